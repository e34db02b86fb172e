//! Minimum completion time.

use super::{BRAUN, FAMILY};
use crate::common::{arrival_order, card, earliest_in_order};
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, ScheduleBuilder, Settings};

/// Minimum completion time: each task, in arrival order, goes where it finishes first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mct;

impl Catalogued for Mct {
    const CARD: Card = card("mct", FAMILY, "Each task, in arrival order, goes to the machine where it finishes first.")
        .with_source(Fidelity::Published, BRAUN)
        .with_needs("run times")
        .with_complexity("O(n m + e)");

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for Mct {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        earliest_in_order(ScheduleBuilder::new(problem)?.appending(), &arrival_order(problem), run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Machine, Platform, Seconds};

    #[test]
    fn takes_the_earliest_finish() {
        assert_eq!(outcome(&Mct, &five_tasks()), (vec![0, 1, 2, 2, 1], 17.0));
    }

    #[test]
    fn tasks_arrive_by_release() {
        let workload =
            bag([5.0, 10.0]).map_tasks(|task| if task.id() == "t0" { task.with_release(Seconds(1.0)) } else { task });
        let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("m"))).unwrap();
        assert_eq!(planned(&Mct, &problem).slots().map(|(_, slot)| slot.start.0).collect::<Vec<_>>(), [10.0, 0.0]);
    }
}
