//! Looking at few of many alike machines. For a task they differ only in their room, unless they hold some of its data.

use super::desk::Desk;
use crate::model::{MachineId, Seconds, TaskId, TaskState};

impl Desk<'_, '_> {
    /// The machines on which the parents of a task have left their output.
    pub(super) fn sources(&self, task: TaskId) -> impl Iterator<Item = MachineId> {
        self.parents(task).iter().filter_map(|parent| match self.state(parent.task) {
            TaskState::Finished(machine) => Some(machine),
            _ => None,
        })
    }

    /// The allowed machines with room for a task, but for those on which it would stay as long as on an earlier one.
    pub(super) fn distinct_fits(
        &self,
        task: TaskId,
        is_allowed: impl Fn(&MachineId) -> bool + Copy,
    ) -> impl Iterator<Item = MachineId> {
        let next = move |from| self.fits_from(task, from).find(is_allowed);
        let firsts = std::iter::successors(next(0), move |&last| {
            next(if self.shares_time(last) { last.index() + 1 } else { self.alike(last).end })
        });
        let fits = move |&machine: &MachineId| self.has_room(task, machine) && self.estimate(task, machine).is_some();
        firsts.chain(self.sources(task).filter(fits).filter(is_allowed))
    }

    /// The least length of a task on the machines that might be through with it before a time, if they had room now.
    pub(super) fn shortest_before(&self, task: TaskId, time: Seconds) -> Option<Seconds> {
        let entry = |first| (first < self.machines_ever()).then(|| self.alike(MachineId::new(first)));
        let ends_in_time = |stay: Seconds| self.now() + stay < time;
        let length = |first: usize| {
            let kind = self.kind_of(MachineId::new(first));
            let fetch = || self.fetch(task, self.site_of(kind), None).0;
            self.estimate_on(task, kind).filter(|&length| ends_in_time(length) && ends_in_time(length + fetch()))
        };
        let entries = std::iter::successors(entry(0), move |last| entry(last.end));
        let sources = self.sources(task).filter(|&machine| self.stay(task, machine).is_some_and(ends_in_time));
        let at_sources = sources.filter_map(|machine| self.estimate(task, machine));
        entries.filter_map(|entry| length(entry.start)).chain(at_sources).reduce(Seconds::min)
    }
}
