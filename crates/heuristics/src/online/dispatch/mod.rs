//! Rules that send each task, as it arrives, to the queue of one machine.

mod mct;
mod met;
mod min_min;
mod olb;
mod round_robin;
mod wrr;

pub use mct::Mct;
pub use met::Met;
pub use min_min::MinMin;
pub use olb::Olb;
pub(super) use round_robin::Rota;
pub use round_robin::RoundRobin;
pub use wrr::Wrr;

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
