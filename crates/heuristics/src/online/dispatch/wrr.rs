//! Weighted round robin.

use super::{FAMILY, dispatch};
use crate::common::{card, least};
use crate::model::{Card, Catalogued, Fidelity, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::grown;

/// Weighted round robin: machines get tasks in proportion to speed times cores, evenly interleaved.
#[derive(Clone, Debug)]
pub struct Wrr {
    chores: Chores,
    credits: Vec<f64>,
}

impl Catalogued for Wrr {
    const CARD: Card = card(
        "wrr",
        FAMILY,
        "For each task, the machines that may run it are credited with their speed times their cores. The one with \
         most credit gets it, and is debited the sum.",
    )
    .with_source(Fidelity::Published, "Folklore; the smooth form that nginx uses")
    .with_needs("machines that differ in speed or cores")
    .with_complexity("O(m) a task");

    fn from_settings(_: &Settings) -> Self {
        Self { chores: Chores::default(), credits: Vec::new() }
    }
}

policy!(Wrr);

impl Decide for Wrr {
    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        dispatch(desk, |desk, task| {
            let mut sum = 0.0;
            let (richest, _) = least(desk.hosts(task), |&(machine, _)| {
                let weight = desk.spec(desk.kind_of(machine)).speed() * desk.cores(machine).get();
                let credit = grown(&mut self.credits, machine.index());
                (sum, *credit) = (sum + weight, *credit + weight);
                -*credit
            })?;
            self.credits[richest.index()] -= sum;
            Some(richest)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn weights_of_five_one_and_one_interleave() {
        let problem = on(bag([4.0, 1.0, 30.0, 2.0, 8.0, 8.0, 3.0]), [pool(5), Machine::new("b"), Machine::new("c")]);
        assert_eq!(run(Wrr::default(), &problem).machines, [0, 0, 1, 0, 2, 0, 0]);
    }
}
