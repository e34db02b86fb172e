//! How each machine is used over time, integrated exactly over the starts and finishes on it.

use crate::ids::MachineId;
use crate::platform::{Machine, Sharing};
use crate::problem::Problem;
use crate::schedule::Schedule;

/// The totals of one machine.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Use {
    /// Seconds at full load that its tasks amount to.
    pub(super) load: f64,
    /// Seconds in which it runs anything.
    pub(super) busy: f64,
    /// Joules above its idle draw.
    pub(super) dynamic: f64,
}

/// Which totals are wanted beyond the load. They cost a sort where tasks run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Load,
    /// Also the busy time of fixed machines that have a price.
    Cost,
    /// Also the dynamic energy.
    Energy,
    /// Also the busy time of every machine that has a price.
    Bill,
}

#[derive(Clone, Copy, Debug)]
struct Change {
    machine: MachineId,
    time: f64,
    tasks: i32,
    load: f64,
}

/// Room for working out every machine's [`Use`], kept between schedules.
#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    uses: Vec<Use>,
    changes: Vec<Change>,
}

impl Usage {
    /// The use of each machine, by index.
    pub(super) fn of(&mut self, problem: &Problem, schedule: &Schedule, detail: Detail) -> &[Use] {
        self.uses.clear();
        self.uses.resize(schedule.machines().len(), Use::default());
        self.changes.clear();
        for (task, slot) in schedule.slots() {
            let spec = problem.spec(schedule.kind_of(problem, slot.machine));
            let load = spec.capacity().load(problem.task(task).demand());
            let (start, finish, machine) = (slot.start.0, slot.finish.0, slot.machine);
            if finish > start && needs_sweep(spec, schedule.lease(machine).is_none(), detail) {
                self.changes.push(Change { machine, time: start, tasks: 1, load });
                self.changes.push(Change { machine, time: finish, tasks: -1, load: -load });
            } else {
                self.uses[machine.index()].add(spec, load, finish - start, detail);
            }
        }
        self.changes.sort_unstable_by(|a, b| {
            a.machine.cmp(&b.machine).then_with(|| a.time.total_cmp(&b.time)).then_with(|| a.load.total_cmp(&b.load))
        });
        for changes in self.changes.chunk_by(|a, b| a.machine == b.machine) {
            let machine = changes[0].machine;
            let spec = problem.spec(schedule.kind_of(problem, machine));
            let (mut tasks, mut load) = (0, 0.0);
            for pair in changes.windows(2) {
                tasks += pair[0].tasks;
                load = if tasks == 0 { 0.0 } else { load + pair[0].load };
                if tasks > 0 {
                    self.uses[machine.index()].add(spec, load.min(1.0), pair[1].time - pair[0].time, detail);
                }
            }
        }
        &self.uses
    }
}

impl Use {
    #[inline]
    fn add(&mut self, spec: &Machine, load: f64, seconds: f64, detail: Detail) {
        self.load += load * seconds;
        self.busy += seconds;
        if let (Detail::Energy, Some(curve)) = (detail, spec.power()) {
            self.dynamic += (curve.at(load) - curve.at(0.0)).0 * seconds;
        }
    }
}

/// Whether the totals wanted differ from the sums over single tasks.
#[inline]
fn needs_sweep(spec: &Machine, is_fixed: bool, detail: Detail) -> bool {
    spec.sharing() == Sharing::Time
        || spec.capacity().cores().is_some()
            && match detail {
                Detail::Load => false,
                Detail::Cost => is_fixed && spec.price_per_hour().0 > 0.0,
                Detail::Energy => spec.power().is_some_and(|curve| curve.points().len() > 2),
                Detail::Bill => spec.price_per_hour().0 > 0.0,
            }
}
