//! The room that is kept for a blocked task while others pass it.

use super::desk::Desk;
use super::sizes::resources;
use crate::common::least;
use crate::model::{Demand, MachineId, Seconds, TaskId};

/// A machine and a time that have been promised to a task.
pub(super) struct Reservation {
    machine: MachineId,
    time: Seconds,
    demand: Demand,
    /// What the task leaves over then, in the order of its [`resources`]. `None` if it takes the whole machine.
    spare: Option<Vec<u64>>,
}

impl Reservation {
    /// Keeps the machine on which a task is expected to fit first.
    pub(super) fn earliest(desk: &Desk<'_, '_>, task: TaskId) -> Option<Self> {
        let starts = desk.hosts(task).map(|(machine, _)| (machine, desk.expected_start(task, machine)));
        let (machine, time) = least(starts, |start| start.1)?;
        let demand = desk.task(task).demand().clone();
        let spare = |resource| {
            let ended = desk.running(machine).filter(|&other| desk.expected_finish(other) <= Some(time));
            let freed = ended.map(|other| desk.task(other).demand().amount(resource));
            freed.fold(desk.free(machine, resource), u64::saturating_add).saturating_sub(demand.amount(resource))
        };
        let is_shared = desk.shares_time(machine) || desk.spec(desk.kind_of(machine)).capacity().cores().is_some();
        let spare = is_shared.then(|| resources(&demand).map(spare).collect());
        Some(Self { machine, time, demand, spare })
    }

    fn is_out_of_the_way(&self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> bool {
        machine != self.machine || desk.estimate(task, machine).is_some_and(|length| desk.now() + length <= self.time)
    }

    /// Whether a task can start on a machine now and delay nothing: it ends in time, or takes only what is spare.
    pub(super) fn allows(&self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> bool {
        let asked = resources(&self.demand).map(|resource| desk.task(task).demand().amount(resource));
        self.spare.as_ref().is_some_and(|spare| asked.zip(spare).all(|(asked, &spare)| asked <= spare))
            || self.is_out_of_the_way(desk, task, machine)
    }

    /// Counts a task that it has allowed.
    pub(super) fn admit(&mut self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) {
        if !self.is_out_of_the_way(desk, task, machine) {
            for (spare, resource) in self.spare.iter_mut().flatten().zip(resources(&self.demand)) {
                *spare = spare.saturating_sub(desk.task(task).demand().amount(resource));
            }
        }
    }
}
