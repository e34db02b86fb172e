//! Round robin.

use super::{FAMILY, dispatch};
use crate::common::card;
use crate::model::{Card, Catalogued, Fidelity, MachineId, MachineState, Settings, TaskId};
use crate::online::desk::{Chores, Decide, Desk, policy};

/// Round robin: the machines take turns.
#[derive(Clone, Debug)]
pub struct RoundRobin {
    chores: Chores,
    rota: Rota,
}

impl Catalogued for RoundRobin {
    const CARD: Card = card("round-robin", FAMILY, "Each task joins the queue of the next machine that may run it.")
        .with_source(Fidelity::Published, "Folklore")
        .with_needs("nothing")
        .with_complexity("O(1) a task if every machine can run it");

    fn from_settings(_: &Settings) -> Self {
        Self { chores: Chores::default(), rota: Rota::default() }
    }
}

policy!(RoundRobin);

impl Decide for RoundRobin {
    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        dispatch(desk, |desk, task| self.rota.next(desk, task));
    }
}

/// The index of the machine whose turn it is.
#[derive(Clone, Debug, Default)]
pub(in crate::online) struct Rota(usize);

impl Rota {
    /// The next machine that may run a task.
    pub(in crate::online) fn next(&mut self, desk: &Desk<'_, '_>, task: TaskId) -> Option<MachineId> {
        let due = (self.0 < desk.machines_ever()).then(|| MachineId::new(self.0));
        let due = due.filter(|&machine| desk.machine_state(machine) == MachineState::Up);
        let later = desk.machines().filter(|machine| machine.index() >= self.0);
        let machine =
            due.into_iter().chain(later).chain(desk.machines()).find(|&at| desk.estimate(task, at).is_some())?;
        self.0 = machine.index() + 1;
        Some(machine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn run_times_do_not_matter() {
        assert_eq!(run(RoundRobin::default(), &five_tasks()).outcome(), (vec![0, 1, 2, 0, 1], 34.0));
    }
}
