//! The genetic algorithm.

use crate::operators::genetic::{Breeder, MUTATIONS, crossover, tournament};
use crate::prelude::*;

pub(crate) const POPULATION: Parameter = population(30, 2);
pub(crate) const CROSSOVER: Parameter = crossover(0.8);
pub(crate) const TOURNAMENT: Parameter =
    Parameter::integer("tournament", 2, 1, 1000, "Members that compete to be a parent");
pub(crate) const ELITES: Parameter =
    Parameter::integer("elites", 1, 0, 10_000, "Fittest members that survive unchanged");

/// A generational genetic algorithm with tournaments, one-point crossover, mutation and elitism.
#[derive(Clone, Debug)]
pub struct Ga {
    pub(crate) population: usize,
    crossover: f64,
    mutations: f64,
    tournament: usize,
    elites: usize,
}

impl Catalogued for Ga {
    const CARD: Card = card(
        "ga",
        "evolutionary",
        "Breeds each generation from tournament winners by one-point crossover and mutation, and keeps the elite.",
    )
    .with_source(Fidelity::Published, "Holland, Adaptation in Natural and Artificial Systems, 1975")
    .with_parameters(&[POPULATION, CROSSOVER, MUTATIONS, TOURNAMENT, ELITES]);

    fn from_settings(settings: &Settings) -> Self {
        let population = settings.integer(&POPULATION);
        Self {
            population,
            crossover: settings.real(&CROSSOVER),
            mutations: settings.real(&MUTATIONS),
            tournament: settings.integer(&TOURNAMENT),
            elites: settings.integer(&ELITES).min(population - 1),
        }
    }
}

planner!(Ga);

impl Search for Ga {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Lineage::new(self.clone(), driver, rng)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.evaluation_nanos() + 120.0 + 0.2 * space.genes() as f64
    }
}

/// One breeding population.
pub(crate) struct Lineage {
    ga: Ga,
    breeder: Breeder,
    pub(crate) members: Population,
    next: Population,
    order: Vec<usize>,
}

impl Lineage {
    pub(crate) fn new(ga: Ga, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let (next, breeder) = (driver.blank(ga.population)?, Breeder::new(ga.crossover, ga.mutations, driver));
        Ok(Self { members: driver.populate(ga.population, rng)?, ga, breeder, next, order: Vec::new() })
    }
}

impl Step for Lineage {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let Self { ga, breeder, members, next, order } = self;
        members.rank(order);
        order.iter().take(ga.elites).enumerate().for_each(|(place, &elite)| next.copy_from(place, members, elite));
        for child in ga.elites..ga.population {
            let mut parent = || members.genes(order[tournament(ga.population, ga.tournament, |rank| rank, rng)]);
            breeder.breed(next.genes_mut(child), [parent(), parent()], driver.choices(), rng);
        }
        driver.evaluate_all(next, ga.elites..ga.population)?;
        std::mem::swap(members, next);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn without_mutation_a_child_is_a_prefix_and_a_suffix() {
        let trace = Probe::new(12, 1000, sum).run(&Ga::with(&[("mutations", "0")]).unwrap(), 59);
        let (parents, children) = trace.split_at(30);
        for child in children {
            let starts = |cut: usize| parents.iter().any(|parent| parent[..cut] == child[..cut]);
            let ends = |cut: usize| parents.iter().any(|parent| parent[cut..] == child[cut..]);
            assert!((1..12).any(|cut| starts(cut) && ends(cut)));
        }
        assert!(children.iter().filter(|child| !parents.contains(child)).count() > 15);
    }

    #[test]
    fn the_elite_survives() {
        Probe::new(12, 9, sum).drive(|driver, rng| {
            let mut lineage = Lineage::new(Ga::with(&[("mutations", "12")]).unwrap(), driver, rng)?;
            let best = lineage.members.genes(lineage.members.best()).to_vec();
            lineage.step(driver, rng)?;
            assert_eq!(lineage.members.genes(0), best);
            Ok(())
        });
    }
}
