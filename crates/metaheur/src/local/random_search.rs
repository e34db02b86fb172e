//! Random search, the yardstick.

use crate::prelude::*;

/// Points drawn before they are evaluated together. It does not change the result.
const BATCH: usize = 16;

/// Draws points independently and uniformly. A search that cannot beat it has learnt nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RandomSearch;

impl Catalogued for RandomSearch {
    const CARD: Card = card("random-search", "local", "Draws every mapping afresh and keeps the best: the yardstick.")
        .with_source(Fidelity::Published, "Brooks, A Discussion of Random Methods for Seeking Maxima, 1958");

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

planner!(RandomSearch);

impl Search for RandomSearch {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Batch(driver.populate(BATCH.max(driver.space().starts().len()), rng)?)))
    }
}

struct Batch(Population);

impl Step for Batch {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        (0..BATCH).for_each(|member| driver.randomise(self.0.genes_mut(member), rng));
        driver.evaluate_all(&mut self.0, 0..BATCH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, flat, sum};

    #[test]
    fn its_draws_are_uniform_and_ignore_fitness() {
        let trace = Probe::new(5, 4, sum).run(&RandomSearch, 2000);
        assert_eq!(trace, Probe::new(5, 4, flat).run(&RandomSearch, 2000));
        for (gene, choice) in (0..5).flat_map(|gene| (0..4).map(move |choice| (gene, choice))) {
            assert!(trace.iter().filter(|genes| genes[gene] == choice).count().abs_diff(500) < 80);
        }
    }
}
