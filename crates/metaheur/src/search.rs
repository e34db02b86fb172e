//! What a search supplies: its start and its step.

use crate::driver::{self, Driver};
use crate::model::{Error, Rng, Run, Score};
use crate::space::Space;

/// A metaheuristic. It proposes points; the [`Driver`] scores them, keeps the best and says when to stop.
///
/// [`Driven`](crate::Driven) makes any search a planner.
pub trait Search: Send + Sync {
    /// Sets up one run, such as by drawing and scoring a first population.
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step>, Stop>;

    /// A guess at the nanoseconds that it spends for each evaluation, that included. It sets the default budget.
    fn nanos(&self, space: &dyn Space) -> f64 {
        space.evaluation_nanos() + 100.0 + 3.0 * space.genes() as f64
    }

    /// Searches a space until the run's budget is spent.
    ///
    /// It returns the best point and, if the space asks for a front, the rest of that. The list is empty only if the
    /// budget allowed no evaluation. The run's warm starts are schedules, so here [`Space::starts`] takes their place.
    fn solve(&self, space: &dyn Space, run: &mut Run) -> Result<Vec<Solution>, Error> {
        driver::drive(self, space, run, Score::WORST)
    }
}

/// A search under way.
pub trait Step {
    /// Does a generation, a sweep or any other piece of work. The driver calls it until it fails with [`Stop`].
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop>;
}

/// The end of a run. Pass it on with `?`, or return it from a search that has nothing left to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop;

/// A point that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The choice of each gene.
    pub genes: Vec<u32>,
    /// Its violation and value.
    pub score: Score,
    /// Its objectives, if the space has any.
    pub objectives: Vec<f64>,
}

impl Solution {
    pub(crate) const NONE: Self = Self { genes: Vec::new(), score: Score::WORST, objectives: Vec::new() };

    /// Becomes another point, reusing its memory.
    pub(crate) fn set(&mut self, genes: &[u32], score: Score, objectives: &[f64]) {
        genes.clone_into(&mut self.genes);
        objectives.clone_into(&mut self.objectives);
        self.score = score;
    }
}
