//! Tasks that run, finish, or are thrown off their machines.

use super::agenda::Due;
use super::{Notice, World};
use crate::model::{MachineId, Seconds, Slot, TaskId};
use crate::record::Change;

/// A task's present try.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    /// How many came before it.
    pub(super) number: u32,
    /// Transfers on their way to it.
    pub(super) awaited: u32,
    /// Where it runs, and since when.
    pub(super) machine: Option<MachineId>,
    start: f64,
    /// Its place among the tasks of a time-sharing machine.
    mark: f64,
}

impl World<'_> {
    /// Runs a task that has its room and its data.
    #[inline]
    pub(crate) fn begin(&mut self, task: TaskId, machine: MachineId) {
        let host = &mut self.hosts[machine.index()];
        let length = self.problem.duration(task, host.kind).unwrap_or_default().0 * self.conditions.stretch(task);
        let attempt = &mut self.attempts[task.index()];
        (attempt.machine, attempt.start) = (Some(machine), self.now);
        if let Some(sharers) = host.sharers.as_mut().filter(|_| self.shares_time) {
            attempt.mark = sharers.tasks.add(self.now, task, length);
            self.share_again(machine, task, true);
        } else {
            self.agenda.add(self.now + length, Due::Finish(task, attempt.number));
        }
        self.running += 1;
        self.record(Change::Started, task, machine);
    }

    #[inline]
    pub(crate) fn is_running(&self, task: TaskId) -> bool {
        self.attempts[task.index()].machine.is_some()
    }

    /// Ends whatever a task is doing. The work that it had done is wasted.
    pub(crate) fn stop(&mut self, task: TaskId) {
        self.break_off_transfers(task);
        self.ledger.is_disturbed = true;
        let attempt = &mut self.attempts[task.index()];
        let Some(machine) = attempt.machine.take() else { return };
        attempt.number = attempt.number.wrapping_add(1);
        self.running -= 1;
        self.ledger.waste.push((task, Slot::new(machine, Seconds(attempt.start), Seconds(self.now))));
        if let Some(sharers) = self.hosts[machine.index()].sharers.as_mut().filter(|_| self.shares_time) {
            sharers.tasks.remove(self.now, task, attempt.mark);
            self.share_again(machine, task, false);
        }
    }

    /// Stops a task for good.
    pub(crate) fn drop_task(&mut self, task: TaskId, has_failed: bool, reason: &str) {
        self.stop(task);
        if has_failed {
            self.schedule.fail(task, reason);
        } else {
            self.schedule.reject(task, reason);
        }
        self.record(if has_failed { Change::Failed } else { Change::Rejected }, task, None);
    }

    #[inline]
    pub(super) fn finish(&mut self, task: TaskId) -> Option<Notice> {
        let attempt = &mut self.attempts[task.index()];
        let machine = attempt.machine.take()?;
        self.schedule.set(task, Slot::new(machine, Seconds(attempt.start), Seconds(self.now)));
        self.running -= 1;
        self.record(Change::Finished, task, machine);
        Some(Notice::Finished(task, machine))
    }

    /// Finishes the first task of a time-sharing machine.
    pub(super) fn finish_shared(&mut self, machine: MachineId) -> Option<Notice> {
        let task = self.hosts[machine.index()].sharers.as_mut()?.tasks.pop(self.now)?;
        self.share_again(machine, task, false);
        self.finish(task)
    }

    /// Sets the rate of a time-sharing machine that a task has joined or left.
    fn share_again(&mut self, machine: MachineId, task: TaskId, has_joined: bool) {
        let host = &mut self.hosts[machine.index()];
        let Some(sharers) = &mut host.sharers else { return };
        let declared = self.problem.spec(host.kind).capacity().cores();
        let (cores, wanted) =
            declared.map_or((1, 1), |all| (all.milli(), self.problem.task(task).demand().cores().milli()));
        sharers.wanted =
            if has_joined { sharers.wanted + u128::from(wanted) } else { sharers.wanted - u128::from(wanted) };
        sharers.tasks.set_rate(self.now, (cores as f64 / sharers.wanted as f64).min(1.0));
        self.sharing.set(machine.index(), sharers.tasks.next());
    }
}
