//! A fixed list of machines, for rules that count or take turns and so cannot face an endless supply of leases.

use crate::model::{Error, Fit, KindId, MachineId, Parameter, Problem, ScheduleBuilder, Target, TaskId};

pub(crate) const LEASES: Parameter =
    Parameter::integer("leases", 4, 1, 1000, "The machines that each offer counts as, if its quota allows");

/// One machine of a fleet. That of an offer is leased when it gets its first task.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) kind: KindId,
    machine: Option<MachineId>,
}

impl Member {
    fn target(&self) -> Target {
        self.machine.map_or(Target::new_lease(self.kind), Target::machine)
    }

    #[inline]
    pub(crate) fn probe(&self, builder: &ScheduleBuilder<'_>, task: TaskId) -> Option<Fit> {
        builder.probe(task, self.target())
    }

    pub(crate) fn commit(&mut self, builder: &mut ScheduleBuilder<'_>, task: TaskId) -> Result<(), Error> {
        self.machine = Some(builder.commit(task, self.target())?.machine);
        Ok(())
    }
}

/// The fixed machines, then up to `leases` machines of each shortlisted offer.
pub(crate) fn fleet(problem: &Problem, leases: usize) -> Vec<Member> {
    let fixed = problem.machines().map(|machine| Member { kind: problem.kind_of(machine), machine: Some(machine) });
    let leased = problem.shortlist().iter().flat_map(|&kind| {
        std::iter::repeat_n(Member { kind, machine: None }, problem.supply(kind).unwrap_or(leases).min(leases))
    });
    fixed.chain(leased).collect()
}

/// The first member from `turn` on, going round, that may run the task. The turn passes to the one after it.
pub(crate) fn take_turn(
    members: &[Member],
    turn: &mut usize,
    builder: &ScheduleBuilder<'_>,
    task: TaskId,
) -> Option<usize> {
    let chosen = (*turn..members.len()).chain(0..*turn).find(|&at| members[at].probe(builder, task).is_some())?;
    *turn = chosen + 1;
    Some(chosen)
}

/// The cores of a kind of machine; 1 for one that runs a task at a time.
pub(crate) fn cores(problem: &Problem, kind: KindId) -> f64 {
    problem.spec(kind).capacity().cores().map_or(1.0, |cores| cores.get())
}
