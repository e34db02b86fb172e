//! Ant colony optimisation, in its first form: the Ant System.

use ndarray::Array2;

use crate::operators::scalar::flatten;
use crate::prelude::*;

const POPULATION: Parameter = population(20, 1);
const ALPHA: Parameter = Parameter::real("alpha", 1.0, 0.0, 10.0, "Exponent of the pheromone");
const BETA: Parameter = Parameter::real("beta", 2.0, 0.0, 50.0, "Exponent of the inverse completion time");
const EVAPORATION: Parameter =
    share("evaporation", 0.5, "Share of the pheromone that is lost in each generation (rho)");
const DEPOSIT: Parameter = Parameter::real("deposit", 1.0, 0.0, 1e6, "An ant lays this over its fitness (Q)");

/// Pheromone never falls below this, so that it stays clear of the slow subnormal numbers.
const TRACE: f64 = 1e-150;
/// Choices weighed between looks at the clock.
const CHECK_EVERY: usize = 1 << 14;

/// The Ant System: ants build mappings task by task, led by pheromone and by the space's [`Guide`](crate::Guide).
#[derive(Clone, Debug)]
pub struct Aco {
    population: usize,
    alpha: f64,
    beta: f64,
    evaporation: f64,
    deposit: f64,
}

impl Catalogued for Aco {
    const CARD: Card = card(
        "aco",
        "swarm",
        "Each ant picks a machine for each task by pheromone and early completion, then marks its picks by how well it did.",
    )
    .with_source(Fidelity::Published, "Dorigo, Optimization, Learning and Natural Algorithms, 1992")
    .with_complexity("O(nm) an evaluation on a plain bag, else O(m(n log n + e)); O(nm) memory")
    .with_parameters(&[POPULATION, ALPHA, BETA, EVAPORATION, DEPOSIT]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            population: settings.integer(&POPULATION),
            alpha: settings.real(&ALPHA),
            beta: settings.real(&BETA),
            evaporation: settings.real(&EVAPORATION),
            deposit: settings.real(&DEPOSIT),
        }
    }
}

planner!(Aco);

impl Search for Aco {
    fn start(&self, driver: &mut Driver<'_>, _: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Colony::new(self.clone(), driver)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        let pairs: f64 = (0..space.genes()).map(|gene| f64::from(space.choices(gene))).sum();
        let per_gene = space.evaluation_nanos() / space.genes().max(1) as f64;
        2.0 * space.evaluation_nanos() + 20.0 * space.genes() as f64 + pairs * (8.0 + 0.15 * per_gene)
    }
}

struct Colony {
    aco: Aco,
    ants: Population,
    /// By gene and choice. `None` until the first ants have shown what fitness to expect.
    pheromone: Option<Array2<f64>>,
    /// One for each choice of the gene that has most.
    weights: Vec<f64>,
    costs: Vec<f64>,
}

#[inline]
fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 1.0 {
        base
    } else if exponent == 2.0 {
        base * base
    } else {
        libm::pow(base, exponent)
    }
}

impl Colony {
    fn new(aco: Aco, driver: &mut Driver<'_>) -> Result<Self, Stop> {
        let most = driver.choices().iter().max().map_or(0, |&most| most as usize);
        driver.reserve(driver.choices().len() + 1, most.saturating_mul(size_of::<f64>()))?;
        Ok(Self {
            ants: driver.blank(aco.population)?,
            aco,
            pheromone: None,
            weights: vec![0.0; most],
            costs: Vec::new(),
        })
    }

    fn build(&mut self, ant: usize, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        driver.guide().into_iter().for_each(|guide| guide.restart());
        let check_every = CHECK_EVERY.div_ceil(self.weights.len());
        for (gene, choice) in self.ants.genes_mut(ant).iter_mut().enumerate() {
            if gene % check_every == 0 {
                driver.check()?;
            }
            let weights = &mut self.weights[..driver.choices()[gene] as usize];
            let mut guide = driver.guide();
            match &mut guide {
                Some(guide) => guide.costs(gene, weights),
                None => weights.fill(1.0),
            }
            // Both factors are taken against the gene's best, so that no power overflows.
            let least = weights.iter().fold(f64::INFINITY, |least, &cost| if cost < least { cost } else { least });
            weights
                .iter_mut()
                .for_each(|cost| *cost = if *cost > least { power(least / *cost, self.aco.beta) } else { 1.0 });
            if let Some(trails) = self.pheromone.as_ref().and_then(|pheromone| pheromone.row(gene).to_slice()) {
                let scale =
                    if self.aco.alpha == 1.0 { 1.0 } else { 1.0 / trails.iter().copied().fold(TRACE, f64::max) };
                weights
                    .iter_mut()
                    .zip(trails)
                    .for_each(|(weight, trail)| *weight *= power(trail * scale, self.aco.alpha));
            }
            *choice = rng.weighted(weights) as u32;
            guide.into_iter().for_each(|guide| guide.choose(gene, *choice));
        }
        Ok(())
    }

    fn lay_pheromone(&mut self) {
        let Self { aco, ants, costs, .. } = self;
        flatten((0..ants.size()).map(|ant| ants.fitness(ant)), costs);
        let (low, high) =
            (costs.iter().copied().fold(f64::MAX, f64::min), costs.iter().copied().fold(f64::MIN, f64::max));
        if low <= 0.0 {
            // Deposits divide by fitness, which is not positive where more is better.
            costs.iter_mut().for_each(|cost| *cost = 1.0 + if high > low { (*cost - low) / (high - low) } else { 0.0 });
        }
        let first = costs.iter().map(|cost| 1.0 / cost).sum();
        let shape = (ants.genes(0).len(), self.weights.len());
        let pheromone = self.pheromone.get_or_insert_with(|| Array2::from_elem(shape, first));
        pheromone.mapv_inplace(|trail| ((1.0 - aco.evaporation) * trail).max(TRACE));
        for (ant, cost) in costs.iter().enumerate() {
            let deposit = aco.deposit / cost;
            ants.genes(ant)
                .iter()
                .enumerate()
                .for_each(|(gene, &choice)| pheromone[(gene, choice as usize)] += deposit);
        }
    }
}

impl Step for Colony {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let starts = if self.pheromone.is_none() { driver.space().starts() } else { &[] };
        for ant in 0..self.ants.size() {
            match starts.get(ant) {
                Some(start) => self.ants.genes_mut(ant).copy_from_slice(start),
                None => self.build(ant, driver, rng)?,
            }
            // Building costs more than scoring, so an ant is not kept waiting for the time limit to pass.
            driver.evaluate_all(&mut self.ants, ant..ant + 1)?;
        }
        self.lay_pheromone();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Goal, Machine, Planner, Platform, Problem, Run, Seconds, Task, Workload};
    use crate::testing::Probe;

    #[test]
    fn pheromone_evaporates_everywhere_and_is_laid_on_the_pairs_used() {
        Probe::new(5, 3, |_| 8.0).drive(|driver, rng| {
            let mut colony = Colony::new(Aco::with(&[("population", "1"), ("deposit", "2")]).unwrap(), driver)?;
            colony.pheromone = Some(Array2::from_elem((5, 3), 3.0));
            colony.step(driver, rng)?;
            for ((gene, choice), &trail) in colony.pheromone.unwrap().indexed_iter() {
                assert_eq!(trail, if colony.ants.genes(0)[gene] == choice as u32 { 1.5 + 2.0 / 8.0 } else { 1.5 });
            }
            Ok(())
        });
    }

    #[test]
    fn the_first_ant_already_follows_completion_times() {
        let mut workload = Workload::new();
        (0..8).for_each(|task| _ = workload.add(Task::new(format!("t{task}")).with_runtime(Seconds(1.0))));
        let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("m").with_count(8))).unwrap();
        let greedy = Aco::with(&[("beta", "50")]).unwrap();
        let plans = greedy.plan(&problem, &Goal::default(), &mut Run::new(0).with_evaluations(1)).unwrap();
        assert_eq!(plans.best().makespan(), Seconds(1.0));
    }
}
