//! Moth-flame optimisation.

use std::f64::consts::TAU;

use crate::operators::points::{Draws, Points, Tabulated};
use crate::prelude::*;

const POPULATION: Parameter = population(30, 1);
const SPIRAL: Parameter = Parameter::real("spiral", 1.0, 0.0, 10.0, "How fast the logarithmic spiral widens (b)");

/// Moth-flame optimisation: moths spiral round the best points found, of which ever fewer stay lit.
#[derive(Clone, Debug)]
pub struct Mfo {
    population: usize,
    spiral: f64,
}

impl Catalogued for Mfo {
    const CARD: Card = card(
        "mfo",
        "emerging",
        "Each moth spirals round one of the best points so far, and these flames go out one by one until the best is left.",
    )
    .with_source(Fidelity::Published, "Mirjalili, Moth-Flame Optimization Algorithm, 2015")
    .with_parameters(&[POPULATION, SPIRAL]);

    fn from_settings(settings: &Settings) -> Self {
        Self { population: settings.integer(&POPULATION), spiral: settings.real(&SPIRAL) }
    }
}

planner!(Mfo);

impl Search for Mfo {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Night::new(self.clone(), driver, rng)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.evaluation_nanos() + 100.0 + 6000.0 / self.population as f64 + 3.0 * space.genes() as f64
    }
}

struct Night {
    spiral: f64,
    moths: Points,
    flames: Points,
    next: Points,
    order: Vec<(Score, usize, usize)>,
    draws: Draws,
}

impl Night {
    fn new(mfo: Mfo, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let (flames, next) = (Points::blank(mfo.population, driver)?, Points::blank(mfo.population, driver)?);
        let moths = Points::new(mfo.population, driver, rng)?;
        Ok(Self { spiral: mfo.spiral, moths, flames, next, order: Vec::new(), draws: Draws::default() })
    }

    /// Makes the best of moths and flames the flames, and moves every moth.
    fn fly(&mut self, spent: f64, rng: &mut Rng) {
        self.next.select([&self.moths, &self.flames], &mut self.order);
        std::mem::swap(&mut self.flames, &mut self.next);
        let size = self.moths.size();
        let lit = (size as f64 - spent * (size - 1) as f64).round() as usize;
        let turns = Tabulated::<256>::new(|draw| {
            let along = 1.0 - (2.0 + spent) * draw;
            libm::exp(self.spiral * along) * libm::cos(TAU * along)
        });
        for moth in 0..size {
            let flame = self.flames.at(moth.min(lit - 1));
            for ((x, flame), &draw) in
                self.moths.at_mut(moth).iter_mut().zip(flame).zip(self.draws.fill(flame.len(), rng))
            {
                *x = (flame - *x).abs() * turns.of(draw) + flame;
            }
        }
    }
}

impl Step for Night {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        self.fly(driver.spent(), rng);
        self.moths.evaluate_all(driver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, flat};

    #[test]
    fn a_moth_on_a_lit_flame_stays_and_the_flames_go_out() {
        for (spent, lit) in [(0.0, 30), (0.5, 16), (1.0, 1)] {
            Probe::new(6, 9, flat).drive(|driver, rng| {
                // All tie, so each moth becomes the flame of its own number.
                let mut night = Night::new(Mfo::default(), driver, rng)?;
                night.fly(spent, rng);
                assert!((0..30).all(|moth| (night.moths.at(moth) == night.flames.at(moth)) == (moth < lit)));
                Ok(())
            });
        }
    }
}
