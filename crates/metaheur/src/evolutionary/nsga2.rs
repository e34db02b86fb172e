//! NSGA-II, the standard search for fronts.

use crate::operators::genetic::{Breeder, MUTATIONS, crossover, tournament};
use crate::operators::pareto::Generations;
use crate::prelude::*;

const POPULATION: Parameter = population(100, 2);
const CROSSOVER: Parameter = crossover(0.9);

/// The non-dominated sorting genetic algorithm. With one objective it keeps the fitter half of parents and children.
#[derive(Clone, Debug)]
pub struct Nsga2 {
    population: usize,
    crossover: f64,
    mutations: f64,
}

impl Catalogued for Nsga2 {
    const CARD: Card = card(
        "nsga2",
        "evolutionary",
        "Parents and children compete by Pareto rank and then by crowding, so that the population spreads along the front.",
    )
    .with_source(
        Fidelity::Published,
        "Deb, Pratap, Agarwal and Meyarivan, A Fast and Elitist Multiobjective Genetic Algorithm: NSGA-II, 2002",
    )
    .with_needs("two or more objectives, to give a front")
    .with_parameters(&[POPULATION, CROSSOVER, MUTATIONS])
    .with_example(&["builtin:montage", "--platform", "builtin:hybrid", "--pareto", "makespan,cost"]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            population: settings.integer(&POPULATION),
            crossover: settings.real(&CROSSOVER),
            mutations: settings.real(&MUTATIONS),
        }
    }
}

planner!(Nsga2);

impl Search for Nsga2 {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(self.fronts(driver, rng)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.evaluation_nanos() + 500.0 + 6.0 * self.population as f64 + 0.5 * space.genes() as f64
    }
}

impl Nsga2 {
    fn fronts(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Fronts, Stop> {
        let children = driver.populate(self.population, rng)?;
        let breeder = Breeder::new(self.crossover, self.mutations, driver);
        Ok(Fronts { breeder, generations: Generations::new(&children, driver)?, children })
    }
}

struct Fronts {
    breeder: Breeder,
    generations: Generations,
    children: Population,
}

impl Step for Fronts {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let Self { breeder, generations, children } = self;
        let size = generations.size();
        for child in 0..size {
            let mut parent = || generations.all.genes(tournament(size, 2, |parent| generations.standing(parent), rng));
            breeder.breed(children.genes_mut(child), [parent(), parent()], driver.choices(), rng);
        }
        driver.evaluate_all(children, 0..size)?;
        (0..size).for_each(|child| generations.all.copy_from(size + child, children, child));
        generations.survive(2 * size);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn the_population_spreads_over_the_whole_front() {
        // Every point is on the front, and their sum pulls towards one end.
        let mut sums = Probe::new(8, 2, sum).with_rival(|genes| 4.0 - sum(genes) / 2.0).drive(|driver, rng| {
            let mut fronts = Nsga2::with(&[("population", "40")]).unwrap().fronts(driver, rng)?;
            (0..60).try_for_each(|_| fronts.step(driver, rng))?;
            Ok((0..40).map(|parent| sum(fronts.generations.all.genes(parent)) as u32).collect::<Vec<_>>())
        });
        sums.sort_unstable();
        sums.dedup();
        assert_eq!(sums, [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    }
}
