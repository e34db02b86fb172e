//! The memetic algorithm: a genetic algorithm whose best members learn.

use crate::catalogue::defaults;
use crate::evolutionary::ga::{CROSSOVER, ELITES, Ga, Lineage, POPULATION, TOURNAMENT};
use crate::model::{Error, ErrorKind, Goal, Planner, Plans, Problem, Run, Schedule};
use crate::operators::genetic::MUTATIONS;
use crate::operators::moves::Neighbours;
use crate::planning::{list_schedule, plan};
use crate::prelude::*;
use crate::seeds::Seeds;

const LEARNERS: Parameter =
    Parameter::integer("learners", 2, 0, 10_000, "Fittest members that local search improves in each generation");
const DEPTH: Parameter = Parameter::integer("depth", 2, 1, 10_000, "Moves that a learner tries, for each task");

/// The evaluations that a seed's planner may use if the run does not limit them.
const SEED_EVALUATIONS: u64 = 1000;

/// A genetic algorithm that starts from heuristics' answers, and writes the gains of local search back into its genes.
///
/// Its own seed is a list schedule by upward rank; [`with_seeds`](Self::with_seeds) gives it others instead.
#[derive(Clone, Debug)]
pub struct Memetic {
    ga: Ga,
    learners: usize,
    depth: usize,
    seeds: Seeds<dyn Planner>,
}

impl Catalogued for Memetic {
    const CARD: Card = card(
        "memetic",
        "hybrid-search",
        "A genetic algorithm seeded with heuristics' answers, in which local search improves the best of each generation.",
    )
    .with_source(Fidelity::Ours, "After Moscato, On Evolution, Search, Optimization, Genetic Algorithms and Martial Arts, 1989")
    .with_parameters(&[POPULATION, CROSSOVER, MUTATIONS, TOURNAMENT, ELITES, LEARNERS, DEPTH]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            ga: Ga::from_settings(settings),
            learners: settings.integer(&LEARNERS),
            depth: settings.integer(&DEPTH),
            seeds: Seeds::default(),
        }
    }
}

defaults!(Memetic);

impl Memetic {
    /// Adds planners whose answers join the first population. Their evaluations count against the budget, and one
    /// that does not support the problem is passed over.
    #[must_use]
    pub fn with_seeds(mut self, seeds: impl IntoIterator<Item = Box<dyn Planner>>) -> Self {
        self.seeds.add(seeds);
        self
    }

    fn sow(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Vec<Schedule>, Error> {
        let (budget, before) = (run.budget(u64::MAX), run.evaluations());
        if self.seeds.is_empty() {
            let seed = if budget.spent(0) < 1.0 { list_schedule(problem, &budget)? } else { None };
            run.count(u64::from(seed.is_some()));
            return Ok(seed.into_iter().collect());
        }
        let share = budget.evaluations().map_or(SEED_EVALUATIONS, |left| left / (2 * self.seeds.len() as u64 + 1));
        let mut seeds = Vec::new();
        for planner in self.seeds.iter() {
            if budget.spent(run.evaluations() - before) >= 1.0 {
                break;
            }
            let mut aside = run.aside().with_evaluations(share.clamp(1, SEED_EVALUATIONS));
            match planner.plan(problem, goal, &mut aside) {
                Ok(plans) => seeds.extend(plans.into_schedules()),
                Err(error) if error.kind() == ErrorKind::Unsupported => {}
                Err(error) => return Err(error),
            }
            run.count(aside.evaluations());
        }
        Ok(seeds)
    }
}

impl Planner for Memetic {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        goal.validate(problem)?;
        let seeds = self.sow(problem, goal, run)?;
        plan(self, &Steering::default(), &seeds, problem, goal, run)
    }
}

impl Search for Memetic {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(School::new(self, driver, rng)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        let (moves, children) = ((self.learners * self.depth) as f64 * space.genes() as f64, self.ga.population as f64);
        (moves * (space.move_nanos() + 30.0) + children * self.ga.nanos(space)) / (moves + children)
    }
}

struct School {
    learners: usize,
    moves: usize,
    lineage: Lineage,
    neighbours: Neighbours,
    order: Vec<usize>,
}

impl School {
    fn new(memetic: &Memetic, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        Ok(Self {
            learners: memetic.learners,
            moves: memetic.depth.saturating_mul(driver.choices().len()),
            lineage: Lineage::new(memetic.ga.clone(), driver, rng)?,
            neighbours: Neighbours::new(driver),
            order: Vec::new(),
        })
    }

    /// Lets each of the fittest make every random move that is no worse.
    fn learn(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let members = &mut self.lineage.members;
        members.rank(&mut self.order);
        for &learner in self.order.iter().take(self.learners) {
            let mut fitness = driver.stand_at(members.genes(learner))?;
            for _ in 0..self.moves {
                let neighbour = self.neighbours.draw(driver, rng);
                let tried = driver.try_move(neighbour.choices())?;
                if tried <= fitness {
                    driver.make_move(neighbour.choices());
                    fitness = tried;
                }
            }
            members.genes_mut(learner).copy_from_slice(driver.position());
            driver.evaluate_all(members, learner..learner + 1)?;
        }
        Ok(())
    }
}

impl Step for School {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        self.learn(driver, rng)?;
        self.lineage.step(driver, rng)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::{Scope, problem};
    use crate::testing::{Probe, sum};

    #[test]
    fn what_is_learnt_is_written_back() {
        Probe::new(30, 9, sum).drive(|driver, rng| {
            let mut school = School::new(&Memetic::default(), driver, rng)?;
            let (best, before) = (school.lineage.members.best(), school.lineage.members.clone());
            school.learn(driver, rng)?;
            let after = &school.lineage.members;
            assert!(after.fitness(best) < before.fitness(best) && after.fitness(best).value == sum(after.genes(best)));
            Ok(())
        });
    }

    #[test]
    fn seeds_are_kept_and_counted() {
        struct Given(Option<Schedule>);
        impl Planner for Given {
            fn plan(&self, _: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
                let schedule = self.0.clone().ok_or_else(|| Error::new(ErrorKind::Unsupported, "not this one"))?;
                run.count(1);
                Ok(schedule.into())
            }
        }
        let (problem, goal) = (problem(Scope::Dag, 60, 1), Goal::default());
        let good =
            Memetic::default().plan(&problem, &goal, &mut Run::new(0).with_evaluations(3000)).unwrap().into_best();
        let seeded = Memetic::default().with_seeds([None, Some(good.clone())].map(|seed| Box::new(Given(seed)) as _));
        let mut run = Run::new(1).with_evaluations(1);
        assert_eq!((seeded.plan(&problem, &goal, &mut run).unwrap().best(), run.evaluations()), (&good, 1));
    }
}
