//! Particle swarm optimisation with annealed acceptance.

use crate::operators::points::Points;
use crate::operators::scalar::{Thermometer, accepts, cooled_once, worsening};
use crate::prelude::*;
use crate::swarm::pso::{COGNITIVE, INERTIA, POPULATION, Pso, SOCIAL, Swarm};

const COOLING: Parameter = share("cooling", 0.95, "What the temperature is multiplied by after each generation");
const ACCEPTANCE: Parameter = share("acceptance", 0.8, "Chance at the start of keeping the mean worsening");

/// A swarm in which a particle's move to a worse position is undone, ever more surely as it cools.
#[derive(Clone, Debug)]
pub struct Sapso {
    pso: Pso,
    cooling: f64,
    acceptance: f64,
}

impl Catalogued for Sapso {
    const CARD: Card = card(
        "sapso",
        "hybrid-search",
        "A swarm in which a worse position is kept only by the annealing rule, and otherwise the particle stops where it was.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Yuan et al., 2017 (the paper of `ttsa`), whose abstract only names it; the way the two are joined is ours",
    )
    .with_parameters(&[POPULATION, INERTIA, COGNITIVE, SOCIAL, COOLING, ACCEPTANCE]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            pso: Pso::from_settings(settings),
            cooling: settings.real(&COOLING),
            acceptance: settings.real(&ACCEPTANCE),
        }
    }
}

planner!(Sapso);

impl Search for Sapso {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Cooling::new(self.clone(), driver, rng)?))
    }
}

struct Cooling {
    sapso: Sapso,
    swarm: Swarm,
    /// The last position of each particle that was accepted.
    kept: Points,
    /// Set by the first generation in which a particle worsens.
    temperature: Option<f64>,
}

impl Cooling {
    fn new(sapso: Sapso, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let swarm = Swarm::new(sapso.pso.clone(), driver, rng)?;
        Ok(Self { sapso, kept: swarm.particles.duplicate(driver)?, swarm, temperature: None })
    }
}

impl Step for Cooling {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        self.swarm.step(driver, rng)?;
        let (particles, kept) = (&mut self.swarm.particles, &mut self.kept);
        let worsenings =
            (0..kept.size()).map(|particle| worsening(kept.fitness(particle), particles.fitness(particle)));
        if self.temperature.is_none() && worsenings.clone().any(|worsening| worsening > 0.0) {
            let mut thermometer = Thermometer::default();
            worsenings.for_each(|worsening| thermometer.add(worsening));
            self.temperature = Some(thermometer.temperature(self.sapso.acceptance));
        }
        for particle in 0..kept.size() {
            if accepts(
                worsening(kept.fitness(particle), particles.fitness(particle)),
                self.temperature.unwrap_or(0.0),
                rng,
            ) {
                kept.copy_from(particle, particles, particle);
            } else {
                particles.copy_from(particle, kept, particle);
                self.swarm.velocities.row_mut(particle).fill(0.0);
            }
        }
        self.temperature = self.temperature.map(|temperature| cooled_once(temperature, self.sapso.cooling));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn when_cold_no_particle_worsens() {
        Probe::new(9, 50, sum).drive(|driver, rng| {
            let mut cold = Cooling::new(Sapso::with(&[("acceptance", "0")]).unwrap(), driver, rng)?;
            for _ in 0..10 {
                let before = cold.swarm.particles.clone();
                cold.step(driver, rng)?;
                assert!((0..30).all(|particle| cold.swarm.particles.fitness(particle) <= before.fitness(particle)));
            }
            Ok(())
        });
    }

    #[test]
    fn when_infinitely_hot_it_is_the_plain_swarm() {
        let probe = Probe::new(9, 50, sum);
        assert_eq!(probe.run(&Sapso::with(&[("acceptance", "1")]).unwrap(), 300), probe.run(&Pso::default(), 300));
    }
}
