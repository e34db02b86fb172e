//! Cloud min-min task partitioning scheduling.

use super::phases::{by_end, card};
use crate::model::{Card, Catalogued, Error, Goal, Planner, Plans, Problem, Run, Settings};

/// CMMTPS: of all ready jobs, the one that [`Ctps`](crate::Ctps) would end first is placed next.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cmmtps;

impl Catalogued for Cmmtps {
    const CARD: Card = card(
        "cmmtps",
        "O(n² m)",
        "Works out when `ctps` would end each ready job, places both phases of the one that ends first, and \
         repeats.",
    );

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for Cmmtps {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        by_end(problem, run, |end| -end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;

    #[test]
    fn the_job_that_ends_first_goes_first() {
        assert_eq!(outcome(&Cmmtps, &three_jobs()).1, 17.0);
    }
}
