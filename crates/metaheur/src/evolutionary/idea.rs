//! The improved differential evolution algorithm: DE with Taguchi experiments and Pareto survival.

use super::de::{CROSSOVER, De, Differences, POPULATION, WEIGHT};
use crate::operators::genetic::other;
use crate::operators::pareto::{Generations, beats};
use crate::operators::points::Points;
use crate::prelude::*;

const EXPERIMENTS: Parameter = Parameter::integer("experiments", 2, 0, 1000, "Taguchi crossovers in each generation");

/// The rows of the orthogonal array L8, which has one column fewer.
const ROWS: usize = 8;

/// Differential evolution whose trials are recombined by designed experiments, for makespan and cost at once.
///
/// The time and the price of fetching a task's input data count in both, as they do in every schedule.
#[derive(Clone, Debug)]
pub struct Idea {
    de: De,
    experiments: usize,
}

impl Catalogued for Idea {
    const CARD: Card = card(
        "idea",
        "evolutionary",
        "Differential evolution in which an orthogonal array finds the better of two trials for each group of genes; \
         survivors are chosen by Pareto rank on makespan and cost, input transfers included.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Tsai, Fang and Chou, Optimized task scheduling and resource allocation on cloud computing environment \
         using improved differential evolution algorithm, 2013, from the abstract; the groups and their scoring are \
         ours",
    )
    .with_needs("prices, to trade cost against makespan")
    .with_parameters(&[POPULATION, WEIGHT, CROSSOVER, EXPERIMENTS])
    .with_example(&["builtin:montage", "--platform", "builtin:hybrid", "--pareto", "makespan,cost"]);

    fn from_settings(settings: &Settings) -> Self {
        Self { de: De::from_settings(settings), experiments: settings.integer(&EXPERIMENTS) }
    }
}

planner!(Idea, Steering::by(&[Objective::Makespan, Objective::Cost]));

impl Search for Idea {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Laboratory::new(self.clone(), driver, rng)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        self.de.nanos(space) + 400.0
    }
}

struct Laboratory {
    experiments: usize,
    de: Differences,
    generations: Generations,
    next: Points,
    /// The rows of an experiment, then its child.
    rows: Points,
}

/// The entry of L8 in a row, for a group of genes.
fn takes_second(row: usize, group: usize) -> bool {
    (row & (group + 1)).count_ones() % 2 == 1
}

impl Laboratory {
    fn new(idea: Idea, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let de = Differences::new(idea.de, driver, rng)?;
        let generations = Generations::new(&de.members.members, driver)?;
        let (next, rows) = (Points::blank(de.members.size(), driver)?, Points::blank(ROWS + 1, driver)?);
        Ok(Self { experiments: idea.experiments, de, generations, next, rows })
    }

    /// Writes a row that has each group of genes from one of two trials.
    fn mix(&mut self, row: usize, parents: [usize; 2], takes_second: impl Fn(usize) -> bool) {
        let position = self.rows.at_mut(row);
        let length = position.len();
        for group in 0..ROWS - 1 {
            let genes = group * length / (ROWS - 1)..(group + 1) * length / (ROWS - 1);
            position[genes.clone()]
                .copy_from_slice(&self.de.trials.at(parents[usize::from(takes_second(group))])[genes]);
        }
    }

    /// Leaves in the last row the child that has each group from the parent that did better there on average.
    fn experiment(&mut self, parents: [usize; 2], driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        (0..ROWS).for_each(|row| self.mix(row, parents, |group| takes_second(row, group)));
        self.rows.evaluate(0..ROWS, driver)?;
        let (members, mut results) = (&self.rows.members, [0.0; ROWS]);
        for axis in 0..members.objectives(0).len() {
            let values: [f64; ROWS] = std::array::from_fn(|row| members.objectives(row)[axis]);
            let range = values.into_iter().fold(f64::MIN, f64::max) - values.into_iter().fold(f64::MAX, f64::min);
            let weight = if range > 0.0 { (1.0 - rng.unit()) / range } else { 0.0 };
            results.iter_mut().zip(values).for_each(|(result, value)| *result += weight * value);
        }
        let violations: [f64; ROWS] = std::array::from_fn(|row| members.fitness(row).violation);
        let total = |group, second| {
            let rows = || (0..ROWS).filter(move |&row| takes_second(row, group) == second);
            (rows().map(|row| violations[row]).sum::<f64>(), rows().map(|row| results[row]).sum::<f64>())
        };
        self.mix(ROWS, parents, |group| total(group, true) < total(group, false));
        self.rows.evaluate(ROWS..ROWS + 1, driver)
    }
}

impl Step for Laboratory {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let size = self.next.size();
        self.de.propose(rng);
        self.de.trials.evaluate_all(driver)?;
        for _ in 0..self.experiments {
            let first = rng.below(size);
            self.experiment([first, other(size, &[first], rng)], driver, rng)?;
            if !beats(&self.de.trials.members, first, &self.rows.members, ROWS) {
                self.de.trials.copy_from(first, &self.rows, ROWS);
            }
        }
        let sets = [&self.de.members, &self.de.trials];
        (0..2 * size).for_each(|at| self.generations.all.copy_from(at, &sets[at / size].members, at % size));
        for (place, &at) in self.generations.survive(2 * size).iter().enumerate() {
            self.next.copy_from(place, sets[at / size], at % size);
        }
        std::mem::swap(&mut self.de.members, &mut self.next);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn on_an_additive_fitness_the_child_has_the_better_of_each_group() {
        Probe::new(7, 1000, sum).drive(|driver, rng| {
            let mut lab = Laboratory::new(Idea::default(), driver, rng)?;
            lab.de.trials = lab.de.members.clone();
            lab.experiment([0, 1], driver, rng)?;
            let [a, b] = [0, 1].map(|trial| lab.de.trials.members.genes(trial));
            let better: Vec<_> = a.iter().zip(b).map(|(a, b)| *a.min(b)).collect();
            assert!(lab.rows.members.genes(ROWS) == better && better != a && better != b);
            Ok(())
        });
    }

    #[test]
    fn input_data_counts_in_both_time_and_cost() {
        let mut workload = Workload::new();
        workload.add(Task::new("t").with_runtime(Seconds(100.0)).with_input("here", Bytes::mb(1000)));
        let platform = Platform::new()
            .with_machine(Machine::new("near").with_site("here"))
            .with_machine(Machine::new("far").with_site("there").with_speed(10.0))
            .with_link(Link::new("here", "there").with_bandwidth(Bandwidth(1e8)).with_price_per_gb(Money(2.0)));
        let (problem, goal) =
            (Problem::new(workload, platform).unwrap(), Goal::front([Objective::Makespan, Objective::Cost]));
        let plans = Idea::default().plan(&problem, &goal, &mut Run::new(0)).unwrap();
        let metrics = plans.schedules().iter().map(|plan| Metrics::new(&problem, plan));
        assert_eq!(metrics.map(|m| (m.makespan.0, m.cost.0)).collect::<Vec<_>>(), [(20.0, 2.0), (100.0, 0.0)]);
    }
}
