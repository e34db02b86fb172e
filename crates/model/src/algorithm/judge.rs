//! What a search is told of a world that the builder does not know.

use std::fmt::Debug;

use crate::problem::Problem;
use crate::schedule::Schedule;

/// Says when the tasks of a schedule would really run, as on a network whose links are shared.
///
/// A [`Run`](super::Run) may bring one. A search that asks it finds what is best in that world. One that does not
/// has its answer timed there all the same.
pub trait Judge: Debug + Send + Sync {
    /// The same tasks on the same machines, at their true times. The order on a machine may change.
    fn time(&self, problem: &Problem, schedule: &Schedule) -> Option<Schedule>;

    /// The times that a schedule is given as an answer, with the order on each machine kept. It may take longer.
    fn settle(&self, problem: &Problem, schedule: &Schedule) -> Option<Schedule> {
        self.time(problem, schedule)
    }
}
