//! Tabu search.

use std::collections::VecDeque;

use crate::catalogue::BY_MOVES;
use crate::operators::moves::{begin, shifts_of};
use crate::prelude::*;

const TENURE: Parameter = Parameter::integer("tenure", 7, 0, 1000, "Steps for which a task may not go back");

/// Tabu search: always the best move, uphill or not, unless it undoes a recent one.
#[derive(Clone, Debug)]
pub struct Tabu {
    tenure: usize,
}

impl Catalogued for Tabu {
    const CARD: Card = card(
        "tabu",
        "local",
        "Always makes the best move, even uphill, and bans the way back for a while unless it leads to a new best.",
    )
    .with_source(
        Fidelity::Published,
        "Glover, Future Paths for Integer Programming and Links to Artificial Intelligence, 1986",
    )
    .with_complexity(BY_MOVES)
    .with_parameters(&[TENURE]);

    fn from_settings(settings: &Settings) -> Self {
        Self { tenure: settings.integer(&TENURE) }
    }
}

planner!(Tabu);

impl Search for Tabu {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Trail { record: begin(driver, rng)?, bans: vec![None; self.tenure].into() }))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.move_nanos() + 15.0
    }
}

struct Trail {
    /// The best fitness yet.
    record: Score,
    /// For each of the last steps that moved a gene, the choice that it left.
    bans: VecDeque<Option<(usize, u32)>>,
}

impl Step for Trail {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let (mut best, mut least, mut ties) = (None, Score::WORST, 0);
        for gene in 0..driver.choices().len() {
            shifts_of(gene, driver, |shift, driver| {
                let (fitness, choice) = (driver.try_move(shift.choices())?, shift.choices()[0]);
                if fitness <= least && (fitness < self.record || !self.bans.contains(&Some(choice))) {
                    // Most moves leave a makespan as it is. Always taking the first would circle among a few tasks.
                    ties = if fitness < least { 1 } else { ties + 1 };
                    if rng.below(ties) == 0 {
                        (best, least) = (Some(choice), fitness);
                    }
                }
                Ok(())
            })?;
        }
        self.bans.push_back(best.map(|(gene, _)| (gene, driver.position()[gene])));
        self.bans.pop_front();
        driver.make_move(best.as_slice());
        self.record = self.record.min(least);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn it_climbs_out_of_an_optimum_and_stays_out_for_its_tenure() {
        let heights = Probe::new(12, 2, sum).drive(|driver, rng| {
            let mut trail = Trail { record: driver.stand_at(&[0; 12])?, bans: vec![None; 7].into() };
            (0..9).map(|_| trail.step(driver, rng).map(|()| sum(driver.position()))).collect::<Result<Vec<_>, _>>()
        });
        assert_eq!(heights, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 7.0]);
    }

    #[test]
    fn a_new_best_overrides_a_ban() {
        Probe::new(2, 2, sum).drive(|driver, rng| {
            Trail { record: driver.stand_at(&[1, 0])?, bans: [Some((0, 0))].into() }.step(driver, rng)?;
            assert_eq!(driver.position(), [0, 0]);
            Ok(())
        });
    }
}
