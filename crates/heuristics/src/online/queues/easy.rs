//! EASY backfilling.

use super::{FAMILY, start_heads};
use crate::common::card;
use crate::model::{Card, Catalogued, Fidelity, Parameter, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::reservation::Reservation;

const WINDOW: Parameter =
    Parameter::integer("window", 2000, 0, 1_000_000_000, "Tasks behind the head that may pass it");

/// EASY backfilling: a task may pass the oldest one if, by the estimates, it does not delay it.
#[derive(Clone, Debug)]
pub struct Easy {
    chores: Chores,
    window: usize,
}

impl Catalogued for Easy {
    const CARD: Card = card(
        "easy",
        FAMILY,
        "First come, first served, but a blocked head reserves the machine on which it should fit first. Tasks behind \
         it start, in order, if they end by then or leave it enough room.",
    )
    .with_source(Fidelity::Published, "Lifka, The ANL/IBM SP scheduling system, 1995")
    .with_needs("tasks of different widths, with estimates")
    .with_complexity("O(m + window + r log r) an event, with r tasks running")
    .with_parameters(&[WINDOW]);

    fn from_settings(settings: &Settings) -> Self {
        Self { chores: Chores::default(), window: settings.integer(&WINDOW) }
    }
}

policy!(Easy);

impl Decide for Easy {
    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        let Some(head) = start_heads(desk, |desk, task| desk.first_fit(task)) else { return };
        let (mut gap, mut reservation, mut at) = (desk.widest_gap(), None, 1);
        for _ in 0..self.window {
            let Some(&task) = desk.inbox().get(at).filter(|_| gap > 0) else { return };
            at += 1;
            if desk.task(task).demand().cores().milli() > gap || desk.fits(task).next().is_none() {
                continue;
            }
            let Some(kept) = reservation.get_or_insert_with(|| Reservation::earliest(desk, head)) else { return };
            let mut choices = desk.first_fit(task).into_iter().chain(desk.fits(task));
            let allowed = choices.find(|&machine| kept.allows(desk, task, machine));
            drop(choices);
            if let Some(machine) = allowed.filter(|&machine| desk.start(task, machine)) {
                kept.admit(desk, task, machine);
                at -= 1;
                desk.take_at(at);
                gap = desk.widest_gap();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn tasks_pass_if_they_end_in_time_or_fit_the_spare_cores() {
        // The head needs 8 of the 10 cores at time 20. The first long task uses up the other 2.
        let problem = on(jobs(&[(4, 20.0), (8, 10.0), (2, 99.0), (2, 99.0), (3, 20.0)]), [pool(10)]);
        assert_eq!(run(Easy::default(), &problem).starts, [0.0, 20.0, 0.0, 30.0, 0.0]);
        assert_eq!(run(Easy::with(&[("window", "2")]).unwrap(), &problem).starts[4], 30.0);
    }

    #[test]
    fn only_the_machine_that_frees_first_is_reserved() {
        let ran =
            run(Easy::default(), &on(jobs(&[(3, 10.0), (3, 50.0), (4, 5.0), (1, 99.0)]), [pool(4).with_count(2)]));
        assert_eq!((ran.starts, ran.machines), (vec![0.0, 0.0, 10.0, 0.0], vec![0, 1, 0, 1]));
    }
}
