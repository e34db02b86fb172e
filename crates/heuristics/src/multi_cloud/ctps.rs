//! Cloud task partitioning scheduling.

use super::phases::{card, second_phases};
use crate::common::{arrival_order, earliest_in_order};
use crate::model::{Card, Catalogued, Error, Goal, Planner, Plans, Problem, Run, ScheduleBuilder, Settings};

/// CTPS: jobs go in arrival order, and each of their two phases goes where it finishes first.
///
/// A job is a task with its only child, if that has no other parent. Every other task is a job of one phase.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ctps;

impl Catalogued for Ctps {
    const CARD: Card = card(
        "ctps",
        "O(n m + e)",
        "In arrival order, pre-processes each job where that finishes first, and then processes it where that \
         finishes first, perhaps in another cloud.",
    );

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for Ctps {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let seconds = second_phases(problem);
        let mut is_second = vec![false; seconds.len()];
        seconds.iter().flatten().for_each(|second| is_second[second.task.index()] = true);
        let mut order = Vec::with_capacity(seconds.len());
        for &task in arrival_order(problem).iter().filter(|task| !is_second[task.index()]) {
            order.push(task);
            order.extend(seconds[task.index()].map(|second| second.task));
        }
        earliest_in_order(ScheduleBuilder::new(problem)?.appending(), &order, run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mct;
    use crate::fixtures::*;

    #[test]
    fn the_phases_of_a_job_may_use_different_clouds() {
        assert_eq!(outcome(&Ctps, &three_jobs()), (vec![1, 0, 0, 1, 1, 1], 18.0));
    }

    #[test]
    fn a_job_is_placed_whole_before_the_next() {
        let problem = graph(&[[1.0]; 4], &[(0, 2, 0), (1, 3, 0)]);
        let starts = |planner| planned(planner, &problem).slots().map(|(_, slot)| slot.start.0).collect::<Vec<_>>();
        assert_eq!([starts(&Ctps), starts(&Mct)], [[0.0, 2.0, 1.0, 3.0], [0.0, 1.0, 2.0, 3.0]]);
    }
}
