//! Tasks that run, finish, or are thrown off their machines.

use super::agenda::Due;
use super::{Notice, World};
use crate::log::Change;
use crate::model::{MachineId, Outcome, Seconds, Slot, TaskId};

/// A task's present try.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    /// How many came before it.
    pub(super) number: u32,
    /// Transfers on their way to it.
    pub(super) awaited: u32,
    /// Whether it runs, where, and since when.
    is_running: bool,
    machine: u32,
    /// Kept only for parts, of which the schedule says nothing.
    pub(super) is_over: bool,
    start: f64,
    /// Its place among the tasks of a time-sharing machine.
    mark: f64,
}

impl World<'_> {
    /// Runs a task that has its room and its data.
    #[inline]
    pub(crate) fn begin(&mut self, task: TaskId, machine: MachineId) {
        let ((whole, share), clock) = (self.origin(task), self.clock(machine));
        let (host, now) = (&mut self.hosts[machine.index()], clock.read(self.now));
        let nominal = self.problem.duration(whole, host.kind).unwrap_or_default().0;
        let length = share * (nominal * self.conditions.stretch(whole));
        let attempt = &mut self.attempts[task.index()];
        (attempt.is_running, attempt.machine, attempt.start) = (true, machine.index() as u32, self.now);
        if let Some(sharers) = host.sharers.as_mut().filter(|_| self.shares_time) {
            attempt.mark = sharers.tasks.add(now, task, length);
            self.share_again(machine, task, true);
        } else {
            self.agenda.add(clock.moment_of(now + length).max(self.now), Due::Finish(task, attempt.number));
        }
        self.running += 1;
        self.record(Change::Started, task, machine);
    }

    #[inline]
    pub(crate) fn is_running(&self, task: TaskId) -> bool {
        self.attempts[task.index()].is_running
    }

    /// Ends whatever a task is doing. The work that it had done is wasted.
    pub(crate) fn stop(&mut self, task: TaskId) {
        self.break_off_transfers(task);
        self.ledger.is_disturbed = true;
        let Some(slot @ Slot { machine, .. }) = self.end_attempt(task) else { return };
        self.ledger.waste.push((self.origin(task).0, slot));
        let (now, attempt) = (self.clock(machine).read(self.now), &mut self.attempts[task.index()]);
        attempt.number = attempt.number.wrapping_add(1);
        if let Some(sharers) = self.hosts[machine.index()].sharers.as_mut().filter(|_| self.shares_time) {
            sharers.tasks.remove(now, task, attempt.mark);
            self.share_again(machine, task, false);
        }
    }

    /// Stops a task for good. A part takes its whole task with it.
    pub(crate) fn drop_task(&mut self, task: TaskId, has_failed: bool, reason: &str) {
        self.stop(task);
        self.attempts[task.index()].is_over = true;
        let task = self.origin(task).0;
        if matches!(self.schedule.outcome(task), Outcome::Failed(_) | Outcome::Rejected(_)) {
            return;
        }
        self.ledger.waste.extend(self.schedule.parts(task).iter().map(|part| (task, part.slot)));
        if has_failed {
            self.schedule.fail(task, reason);
        } else {
            self.schedule.reject(task, reason);
        }
        self.record(if has_failed { Change::Failed } else { Change::Rejected }, task, None);
    }

    #[inline]
    pub(super) fn finish(&mut self, task: TaskId) -> Option<Notice> {
        let slot = self.end_attempt(task)?;
        if !self.parts.is_empty() && self.parts.contains_key(&task) {
            self.finish_part(task, slot);
        } else {
            self.schedule.set(task, slot);
        }
        self.record(Change::Finished, task, slot.machine);
        Some(Notice::Finished(task, slot.machine))
    }

    /// Where and for how long a task has run, if it was running.
    #[inline]
    fn end_attempt(&mut self, task: TaskId) -> Option<Slot> {
        let attempt = &mut self.attempts[task.index()];
        std::mem::take(&mut attempt.is_running).then_some(())?;
        self.running -= 1;
        Some(Slot::new(MachineId::new(attempt.machine as usize), Seconds(attempt.start), Seconds(self.now)))
    }

    /// Finishes the first task of a time-sharing machine.
    pub(super) fn finish_shared(&mut self, machine: MachineId) -> Option<Notice> {
        let now = self.clock(machine).read(self.now);
        let task = self.hosts[machine.index()].sharers.as_mut()?.tasks.pop(now)?;
        self.share_again(machine, task, false);
        self.finish(task)
    }

    /// Sets the rate of a time-sharing machine that a task has joined or left.
    fn share_again(&mut self, machine: MachineId, task: TaskId, has_joined: bool) {
        let (task, clock) = (self.origin(task).0, self.clock(machine));
        let host = &mut self.hosts[machine.index()];
        let Some(sharers) = &mut host.sharers else { return };
        let declared = self.problem.spec(host.kind).capacity().cores();
        let (cores, wanted) =
            declared.map_or((1, 1), |all| (all.milli(), self.problem.task(task).demand().cores().milli()));
        sharers.wanted =
            if has_joined { sharers.wanted + u128::from(wanted) } else { sharers.wanted - u128::from(wanted) };
        sharers.tasks.set_rate(clock.read(self.now), (cores as f64 / sharers.wanted as f64).min(1.0));
        self.sharing.set(machine.index(), clock.moment_of(sharers.tasks.next()));
    }
}
