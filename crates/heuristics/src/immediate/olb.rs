//! Opportunistic load balancing.

use super::{BRAUN, FAMILY, dispatch};
use crate::common::{card, least};
use crate::fleet::{LEASES, fleet};
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, Settings};

/// Opportunistic load balancing: each task goes where it can start first, however long it takes there.
#[derive(Clone, Debug, Default)]
pub struct Olb {
    settings: Settings,
}

impl Catalogued for Olb {
    const CARD: Card = card(
        "olb",
        FAMILY,
        "Each task, in arrival order, goes to the machine where it can start first. Run times are ignored.",
    )
    .with_source(Fidelity::Published, BRAUN)
    .with_needs("nothing")
    .with_complexity("O((n + e) m)")
    .with_parameters(&[LEASES]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for Olb {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        dispatch(problem, fleet(problem, self.settings.integer(&LEASES)), run, |members, builder, task| {
            let starts =
                members.iter().enumerate().filter_map(|(at, member)| Some((at, member.probe(builder, task)?.start)));
            least(starts, |&(_, start)| start).map(|(at, _)| at)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;

    #[test]
    fn takes_the_machine_that_is_free_first() {
        assert_eq!(outcome(&Olb::default(), &five_tasks()), (vec![0, 1, 2, 1, 2], 25.0));
    }
}
