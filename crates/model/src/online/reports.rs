//! What a driver reports of its tasks.

use super::Event;
use super::attempt::Reported;
use super::cluster::{Cluster, Timer};
use super::job::TaskState;
use crate::base::{Bytes, Error, ErrorKind, TaskId};
use crate::problem::{Neighbour, Task};

pub(super) fn misreport(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// Reports. One that does not fit what the cluster knows is an error, and changes nothing.
impl Cluster {
    /// Takes in a task, with the earlier tasks that it waits for and the data that each sends it.
    #[inline]
    pub fn submit(&mut self, task: &Task, parents: &[(TaskId, Bytes)]) -> Result<TaskId, Error> {
        task.validate()?;
        if parents.iter().any(|parent| self.jobs.get(parent.0.index()).is_none_or(|job| job.is_forgotten())) {
            return Err(misreport(format!(
                "task `{}` names a parent that was not submitted, or is forgotten",
                task.id()
            )));
        }
        if !parents.is_empty()
            && (task.is_divisible() || parents.iter().any(|parent| self.task(parent.0).is_divisible()))
        {
            return Err(misreport(format!("task `{}` has an edge to or from a divisible task", task.id())));
        }
        let is_free = parents.is_empty() && self.suits_every_kind(task);
        let id = self.add_job(task, is_free);
        let mut awaited = usize::from(task.release() > self.now);
        let mut lost_parent = None;
        for &(parent, data) in parents {
            self.jobs[id.index()].rare().parents.push(Neighbour { task: parent, data });
            self.jobs[parent.index()].rare().children.push(Neighbour { task: id, data });
            match self.jobs[parent.index()].state {
                TaskState::Finished(machine) => self.nodes[machine.index()].outputs += 1,
                state if state.is_over() => lost_parent = Some("a parent does not finish".to_owned()),
                _ => awaited += 1,
            }
        }
        if let Some(reason) =
            lost_parent.or_else(|| (!is_free && !self.keeps_misfits).then(|| self.why_misfit(id)).flatten())
        {
            self.drop_task(id, TaskState::Rejected, reason);
        } else if awaited == 0 {
            self.make_ready(id);
        } else {
            self.jobs[id.index()].rare().awaited = awaited;
            self.events.push_back(Event::Announced(id));
            if task.release() > self.now {
                self.set_timer(task.release(), Timer::Release(id));
            }
        }
        Ok(id)
    }

    /// Hears that a started task has its data and runs from now. Without this, its parents' leases stay until it ends.
    pub fn began(&mut self, task: impl Into<Reported>) -> Result<(), Error> {
        let (task, machine) = self.running_on(task.into())?;
        for sign in [-1.0, 1.0] {
            self.count_load(task, machine, sign);
            (0..self.crew(task).len()).for_each(|at| self.count_load(task, self.crew(task)[at], sign));
            self.jobs[task.index()].since = self.now;
        }
        self.let_go_of_data(task);
        Ok(())
    }

    /// Hears that a started task has finished.
    #[inline]
    pub fn finish(&mut self, task: impl Into<Reported>) -> Result<(), Error> {
        let (task, machine) = self.running_on(task.into())?;
        self.events.push_back(Event::Finished(task, machine));
        for at in 0..self.jobs[task.index()].children().len() {
            let child = self.jobs[task.index()].children()[at].task;
            self.nodes[machine.index()].outputs += usize::from(!self.jobs[child.index()].state.is_over());
            self.stop_awaiting(child);
        }
        self.withdraw(task);
        self.end(task, TaskState::Finished(machine));
        Ok(())
    }

    /// Hears that a started task has broken off. It is tried again, or fails for good with this reason.
    pub fn interrupt(&mut self, task: impl Into<Reported>, reason: &str) -> Result<(), Error> {
        let (task, machine) = self.running_on(task.into())?;
        self.events.push_back(Event::Interrupted(task, machine));
        self.jobs[task.index()].interruptions += 1;
        let attempts = self.jobs[task.index()].interruptions;
        if attempts > self.retries {
            self.drop_task(task, TaskState::Failed, format!("{reason}, on attempt {attempts} of {attempts}"));
        } else {
            self.return_to_waiting(task);
        }
        Ok(())
    }

    /// Takes back a task that is not over, and rejects all that lies below it. If it has a machine, the next decision
    /// says to stop it there. The parts of a task that was split are cancelled one by one.
    pub fn cancel(&mut self, task: TaskId) -> Result<(), Error> {
        if self.jobs.get(task.index()).is_none_or(|job| job.state.is_over()) {
            return Err(misreport(format!("task number {} is over, or was not submitted", task.index())));
        }
        self.drop_task(task, TaskState::Cancelled, "it was cancelled".to_owned());
        Ok(())
    }

    /// Whether no rule keeps a task without parents off any kind of machine, which spares asking of each.
    #[inline]
    fn suits_every_kind(&self, task: &Task) -> bool {
        let demand = task.demand();
        let is_small = |least: [u64; 2]| demand.cores().milli() < least[0] && demand.memory().0 < least[1];
        self.least_room.is_some_and(is_small)
            && !demand.is_exotic()
            && task.is_unconfined()
            && self.islands.is_none()
            && self.platform.partitions().is_empty()
            && self.accounts.limits.of(task).is_none()
    }
}
