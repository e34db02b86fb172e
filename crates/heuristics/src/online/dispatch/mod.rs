//! Rules that send each task, as it arrives, to the queue of one machine.

mod round_robin;

pub use round_robin::RoundRobin;

use super::desk::Desk;
use crate::model::{MachineId, TaskId};

const FAMILY: &str = "dispatch";

/// Empties the inbox into the queues that `choose` picks from each task's hosts.
#[inline]
pub(super) fn dispatch(desk: &mut Desk<'_, '_>, mut choose: impl FnMut(&Desk<'_, '_>, TaskId) -> Option<MachineId>) {
    while let Some(task) = desk.take_housed() {
        if let Some(machine) = choose(desk, task) {
            desk.queue(task, machine);
        }
    }
}
