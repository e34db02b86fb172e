//! One queue for the whole cluster. A task gets its machine when it starts.

mod easy;
mod fcfs;

pub use easy::Easy;
pub use fcfs::Fcfs;

use super::desk::Desk;
use crate::model::{MachineId, TaskId};

const FAMILY: &str = "queue";

/// Starts the heads of the inbox where `choose` says, and returns the first for which it finds no room.
#[inline]
fn start_heads(desk: &mut Desk<'_, '_>, choose: impl Fn(&Desk<'_, '_>, TaskId) -> Option<MachineId>) -> Option<TaskId> {
    loop {
        let task = desk.take()?;
        if !choose(desk, task).is_some_and(|machine| desk.start(task, machine)) && desk.house(task) {
            desk.put_back(task);
            return Some(task);
        }
    }
}
