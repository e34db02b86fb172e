//! A random machine for each task.

use super::{FAMILY, dispatch};
use crate::common::card;
use crate::fleet::{LEASES, fleet};
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, Settings};

/// Each task goes to a machine drawn uniformly from those that may run it.
#[derive(Clone, Debug, Default)]
pub struct Random {
    settings: Settings,
}

impl Catalogued for Random {
    const CARD: Card =
        card("random", FAMILY, "Each task goes to a machine drawn uniformly from those that may run it.")
            .with_source(Fidelity::Published, "Folklore")
            .with_needs("a seed")
            .with_complexity("O(n + e) if every machine can run every task")
            .with_parameters(&[LEASES]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for Random {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let mut rng = run.rng(0);
        dispatch(problem, fleet(problem, self.settings.integer(&LEASES)), run, |members, builder, task| {
            let admits = |at: &usize| members[*at].probe(builder, task).is_some();
            // A second draw among those that admit the task shares out the misses evenly.
            Some(rng.below(members.len())).filter(admits).or_else(|| {
                let admitting: Vec<usize> = (0..members.len()).filter(admits).collect();
                admitting.get(rng.below(admitting.len())).copied()
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Cores, Machine};

    fn drawn(runtime: f64, seed: u64) -> Vec<usize> {
        let machines = [Machine::new("small").with_cores(Cores::from_milli(500)), Machine::new("m").with_count(3)];
        let problem = Problem::new(bag((0..3000).map(|at| runtime * f64::from(at))), machines.into_iter().collect());
        mapping(Random::default().plan(&problem.unwrap(), &Goal::default(), &mut Run::new(seed)).unwrap().best())
    }

    #[test]
    fn draws_are_uniform_and_depend_on_the_seed_alone() {
        let machines = drawn(1.0, 0);
        let counts = [0, 1, 2, 3].map(|machine| machines.iter().filter(|&&at| at == machine).count());
        assert!(counts[0] == 0 && counts[1..].iter().all(|count| count.abs_diff(1000) < 90), "{counts:?}");
        assert_eq!(machines, drawn(0.0, 0));
        assert_ne!(machines, drawn(1.0, 1));
    }
}
