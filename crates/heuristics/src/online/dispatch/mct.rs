//! Minimum completion time.

use super::FAMILY;
use crate::common::card;
use crate::immediate::BRAUN;
use crate::model::{Card, Catalogued, Cluster, Event, Fidelity, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::forecast::Forecast;

/// Minimum completion time: each task goes where it finishes first.
#[derive(Clone, Debug)]
pub struct Mct {
    chores: Chores,
    forecast: Forecast,
}

impl Catalogued for Mct {
    const CARD: Card = card(
        "mct",
        FAMILY,
        "Each task joins the queue in which it should finish first, counting the time that its data takes to get \
         there.",
    )
    .with_source(Fidelity::Published, BRAUN)
    .with_needs("estimates")
    .with_complexity("O(m) a task");

    fn from_settings(_: &Settings) -> Self {
        Self { chores: Chores::default(), forecast: Forecast::default() }
    }
}

policy!(Mct);

impl Decide for Mct {
    fn hear(&mut self, event: &Event, _: &Cluster) {
        self.forecast.hear(event);
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        self.forecast.dispatch(desk, |desk, task, machine, start, length| start.max(desk.fed(task, machine)) + length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn load_and_run_time_both_count() {
        assert_eq!(run(Mct::default(), &five_tasks()).outcome(), (vec![0, 1, 2, 2, 1], 17.0));
    }

    #[test]
    fn a_child_stays_with_heavy_data() {
        assert_eq!(run(Mct::default(), &heavy_edge()).machines, [0, 0]);
    }

    #[test]
    fn each_core_is_followed() {
        // The pool has more work in all, but one of its cores is free at time 1.
        let problem = on(bag([100.0, 1.0, 10.0, 5.0]), [pool(2), Machine::new("one").with_speed(0.2)]);
        assert_eq!(run(Mct::default(), &problem).machines, [0; 4]);
    }
}
