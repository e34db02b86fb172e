//! What an observer is told.

use crate::model::{MachineId, Seconds, TaskId};

/// One thing that happened in a run.
#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    pub(crate) time: Seconds,
    pub(crate) change: Change,
    pub(crate) task: Option<TaskId>,
    pub(crate) machine: Option<MachineId>,
}

impl LogEntry {
    /// When.
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// What.
    pub fn change(&self) -> Change {
        self.change
    }

    /// The task, by its place in the problem.
    pub fn task(&self) -> Option<TaskId> {
        self.task
    }

    /// The machine, by its place in the run's schedule.
    pub fn machine(&self) -> Option<MachineId> {
        self.machine
    }
}

/// What a [`LogEntry`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A task was handed to the policy or, in a replay, released.
    Submitted,
    /// A task joined a machine's queue.
    Queued,
    /// Data for a task set out for a machine. A transfer that takes no time is not recorded.
    Sent,
    /// That data arrived.
    Received,
    /// A task has its room and its data, and runs.
    Started,
    /// A task ran to its end.
    Finished,
    /// The policy took a task off a machine or out of its queue.
    Preempted,
    /// A failure threw a task off a machine or out of its queue.
    Interrupted,
    /// A task was turned away.
    Rejected,
    /// A task was started, but will never finish.
    Failed,
    /// A machine was requested.
    Leased,
    /// A lease has booted, or a machine has been repaired.
    Up,
    /// A machine failed, or its provider took it back.
    Down,
    /// A lease was given back.
    Released,
}

impl Change {
    /// Its name in an event log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Submitted => "submitted",
            Self::Queued => "queued",
            Self::Sent => "sent",
            Self::Received => "received",
            Self::Started => "started",
            Self::Finished => "finished",
            Self::Preempted => "preempted",
            Self::Interrupted => "interrupted",
            Self::Rejected => "rejected",
            Self::Failed => "failed",
            Self::Leased => "leased",
            Self::Up => "up",
            Self::Down => "down",
            Self::Released => "released",
        }
    }
}

pub(crate) type Observer<'a> = dyn FnMut(&LogEntry) + 'a;
