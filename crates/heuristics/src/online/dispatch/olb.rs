//! Opportunistic load balancing.

use super::FAMILY;
use crate::common::card;
use crate::immediate::BRAUN;
use crate::model::{Card, Catalogued, Cluster, Event, Fidelity, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::forecast::Forecast;

/// Opportunistic load balancing: each task goes where it can start first.
#[derive(Clone, Debug)]
pub struct Olb {
    chores: Chores,
    forecast: Forecast,
}

impl Catalogued for Olb {
    const CARD: Card =
        card("olb", FAMILY, "Each task joins the queue in which it should start first, however slowly it runs there.")
            .with_source(Fidelity::Published, BRAUN)
            .with_needs("nothing")
            .with_complexity("O(m) a task");

    fn from_settings(_: &Settings) -> Self {
        Self { chores: Chores::default(), forecast: Forecast::default() }
    }
}

policy!(Olb);

impl Decide for Olb {
    fn hear(&mut self, event: &Event, _: &Cluster) {
        self.forecast.hear(event);
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        self.forecast.dispatch(desk, |_, _, _, start, _| start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn the_first_free_machine_wins() {
        assert_eq!(run(Olb::default(), &five_tasks()).outcome(), (vec![0, 1, 2, 1, 2], 25.0));
    }
}
