//! Strict time.

use super::{EXAMPLE, FAMILY, SHI};
use crate::common::card;
use crate::model::{Card, Catalogued, Cluster, Event, Fidelity, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::forecast::Forecast;

/// Strict time: each task goes where it would be computed soonest, whatever else it expects.
#[derive(Clone, Debug)]
pub struct StrictTime {
    chores: Chores,
    forecast: Forecast,
}

impl Catalogued for StrictTime {
    const CARD: Card = card(
        "strict-time",
        FAMILY,
        "Each task joins the queue in which its computing would end first. It weighs neither QoS nor, unlike mct, \
         the time that data takes.",
    )
    .with_source(Fidelity::Reconstructed, SHI)
    .with_needs("estimates")
    .with_complexity("O(m) a task")
    .with_example(EXAMPLE);

    fn from_settings(_: &Settings) -> Self {
        Self { chores: Chores::default(), forecast: Forecast::default() }
    }
}

policy!(StrictTime);

impl Decide for StrictTime {
    fn hear(&mut self, event: &Event, _: &Cluster) {
        self.forecast.hear(event);
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        self.forecast.dispatch(desk, |_, _, _, start, length| start + length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn each_arrival_takes_its_earliest_finish() {
        assert_eq!(run(StrictTime::default(), &slow_and_fast()).outcome(), (vec![1, 0, 1], 5.0));
    }

    #[test]
    fn data_does_not_count() {
        assert_eq!(run(StrictTime::default(), &heavy_edge()).machines, [0, 1]);
    }
}
