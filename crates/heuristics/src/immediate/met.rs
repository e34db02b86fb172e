//! Minimum execution time.

use super::{BRAUN, FAMILY, dispatch};
use crate::common::{card, least};
use crate::fleet::fleet;
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, Settings};

/// Minimum execution time: each task goes where it is shortest, however long the queue.
///
/// Of equal machines it only ever uses the first, so it leases at most one of each offer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Met;

impl Catalogued for Met {
    const CARD: Card =
        card("met", FAMILY, "Each task goes to the machine that runs it in the least time. Load is ignored.")
            .with_source(Fidelity::Published, BRAUN)
            .with_needs("run times that favour different machines for different tasks")
            .with_complexity("O((n + e) m)");

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for Met {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        dispatch(problem, fleet(problem, 1), run, |members, builder, task| {
            let admitting = (0..members.len()).filter(|&at| members[at].probe(builder, task).is_some());
            least(admitting, |&at| problem.time(task, members[at].kind))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;

    #[test]
    fn takes_the_fastest_machine_whatever_its_load() {
        assert_eq!(outcome(&Met, &five_tasks()), (vec![0, 0, 2, 2, 0], 26.0));
    }
}
