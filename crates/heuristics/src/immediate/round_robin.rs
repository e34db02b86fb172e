//! Machines take turns.

use super::{FAMILY, dispatch};
use crate::common::card;
use crate::fleet::{LEASES, fleet, take_turn};
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, Settings};

/// Round robin: the machines take turns. One that may not run a task loses its turn.
#[derive(Clone, Debug, Default)]
pub struct RoundRobin {
    settings: Settings,
}

impl Catalogued for RoundRobin {
    const CARD: Card = card("round-robin", FAMILY, "The machines take tasks in turn, whatever their speed and load.")
        .with_source(Fidelity::Published, "Folklore")
        .with_needs("nothing")
        .with_complexity("O(n + e) if every machine can run every task")
        .with_parameters(&[LEASES]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for RoundRobin {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let mut turn = 0;
        dispatch(problem, fleet(problem, self.settings.integer(&LEASES)), run, |members, builder, task| {
            take_turn(members, &mut turn, builder, task)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Machine, Offer, Platform};

    #[test]
    fn machines_take_turns() {
        assert_eq!(outcome(&RoundRobin::default(), &five_tasks()), (vec![0, 1, 2, 0, 1], 34.0));
    }

    #[test]
    fn an_offer_counts_as_a_few_machines_within_its_quota() {
        let platform = Platform::new()
            .with_machine(Machine::new("own"))
            .with_offer(Offer::new(Machine::new("rare").with_speed(2.0)).with_quota(1))
            .with_offer(Offer::new(Machine::new("common")));
        let problem = Problem::new(bag([1.0; 7]), platform).unwrap();
        assert_eq!(outcome(&RoundRobin::default(), &problem).0, [0, 1, 2, 3, 4, 5, 0]);
        assert_eq!(outcome(&RoundRobin::with(&[("leases", "2")]).unwrap(), &problem).0, [0, 1, 2, 3, 0, 1, 2]);
    }
}
