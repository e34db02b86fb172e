//! Rules that place each task as it arrives, at the end of a machine's queue.

mod mct;
mod met;
mod olb;
mod random;
mod round_robin;
mod wrr;

pub use mct::Mct;
pub use met::Met;
pub use olb::Olb;
pub use random::Random;
pub use round_robin::RoundRobin;
pub use wrr::Wrr;

use crate::common::{answer, arrival_order, no_fit};
use crate::fleet::Member;
use crate::model::{Error, Plans, Problem, Run, ScheduleBuilder, TaskId};

const FAMILY: &str = "immediate";
pub(crate) const BRAUN: &str = "Braun et al., A comparison of eleven static heuristics for mapping a class of independent tasks \
                     onto heterogeneous distributed computing systems, 2001";

/// Appends each task, in arrival order, to the member of the fleet that `choose` picks.
pub(crate) fn dispatch(
    problem: &Problem,
    mut members: Vec<Member>,
    run: &mut Run,
    mut choose: impl FnMut(&[Member], &ScheduleBuilder<'_>, TaskId) -> Option<usize>,
) -> Result<Plans, Error> {
    let mut builder = ScheduleBuilder::new(problem)?.appending();
    for &task in arrival_order(problem).iter() {
        let chosen = choose(&members, &builder, task).ok_or_else(|| no_fit(problem, task))?;
        members[chosen].commit(&mut builder, task)?;
    }
    answer(builder, run)
}
