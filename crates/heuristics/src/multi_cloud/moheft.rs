//! Multi-objective HEFT.

use super::FAMILY;
use super::beam::{SIZE, grow};
use crate::common::card;
use crate::list::Means;
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, ScheduleBuilder, Settings};

/// MOHEFT: HEFT that keeps several partial schedules, and so ends with a Pareto front.
///
/// It trades off the goal's objectives. A single objective is traded against makespan, or makespan against cost, and
/// the answer is the best point. Limits only choose among the finished schedules; [`Cmoheft`](crate::Cmoheft) aims at
/// them.
#[derive(Clone, Debug, Default)]
pub struct Moheft {
    settings: Settings,
}

impl Catalogued for Moheft {
    const CARD: Card = card(
        "moheft",
        FAMILY,
        "In HEFT's order, extends each of several partial schedules onto every machine and a new lease of every \
         offer, and keeps the extensions that are not dominated and least crowded. We also keep HEFT's own, so \
         that the front reaches its makespan.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Durillo, Prodan and Barbosa, Pareto tradeoff scheduling of workflows on federated commercial clouds, \
         2015",
    )
    .with_needs("prices, or two other objectives that conflict")
    .with_complexity("O(K m (n log n + e) + K n²) for K schedules")
    .with_parameters(&[SIZE])
    .with_example(&["builtin:inspiral", "--platform", "builtin:multi-cloud", "--pareto", "makespan,cost"]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for Moheft {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        grow(
            ScheduleBuilder::new(problem)?,
            &Means::new(problem).order(),
            self.settings.integer(&SIZE),
            goal,
            run,
            |_, _| 0.0,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Heft;
    use crate::fixtures::*;
    use crate::model::testing::{self, Scope};
    use crate::model::{Metrics, Objective, PowerCurve, Watts};

    fn front() -> Goal {
        Goal::front([Objective::Makespan, Objective::Cost])
    }

    #[test]
    fn a_dominated_choice_is_dropped() {
        let machines = [priced("a", "s", 6.0, 4.0), priced("b", "s", 3.0, 1.0), priced("c", "s", 2.0, 1.0)];
        let problem = Problem::new(bag([6.0]), machines.into_iter().collect()).unwrap();
        assert_eq!(points(&problem, &plans(&Moheft::default(), &problem, &front())), [(1.0, 4.0), (2.0, 2.0)]);
        assert_eq!(points(&problem, &plans(&Moheft::default(), &problem, &by(9.0))), [(2.0, 2.0)]);
    }

    #[test]
    fn a_full_beam_keeps_both_extremes() {
        let machines = [priced("dear", "s", 1.0, 2.0), priced("cheap", "s", 1.0, 1.0)];
        let problem = Problem::new(bag([1.0; 20]), machines.into_iter().collect()).unwrap();
        let found = points(&problem, &plans(&Moheft::with(&[("size", "4")]).unwrap(), &problem, &front()));
        assert!(found.len() == 4 && found.contains(&(10.0, 30.0)) && found.contains(&(20.0, 20.0)), "{found:?}");
    }

    #[test]
    fn the_fast_end_is_never_slower_than_heft() {
        for seed in 0..40 {
            let problem = testing::problem(Scope::Clouds, 40, seed);
            assert!(outcome(&Moheft::default(), &problem).1 <= outcome(&Heft, &problem).1, "seed {seed}");
        }
    }

    #[test]
    fn it_trades_off_the_objectives_of_the_goal() {
        let machine = |name, speed, watts| {
            priced(name, "s", speed, 0.0).with_power(PowerCurve::linear(Watts::ZERO, Watts(watts)))
        };
        let problem =
            Problem::new(bag([2.0]), [machine("hot", 2.0, 9.0), machine("cool", 1.0, 1.0)].into_iter().collect())
                .unwrap();
        let found = plans(&Moheft::default(), &problem, &Goal::front([Objective::Makespan, Objective::Energy]));
        let joules: Vec<_> =
            found.schedules().iter().map(|one| Metrics::new(&problem, one).energy.unwrap().0).collect();
        assert_eq!(joules, [9.0, 2.0]);
    }
}
