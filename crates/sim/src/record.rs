//! What an observer is told.

use crate::model::{MachineId, Seconds, TaskId};

/// One thing that happened in a run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// When.
    pub time: Seconds,
    /// What.
    pub change: Change,
    /// The task, by its place in the problem.
    pub task: Option<TaskId>,
    /// The machine, by its place in the run's schedule.
    pub machine: Option<MachineId>,
}

/// The kind of a [`Record`].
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

pub(crate) type Observer<'a> = dyn FnMut(&Record) + 'a;
