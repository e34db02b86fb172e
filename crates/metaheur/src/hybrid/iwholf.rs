//! The improved wild horse optimiser with Lévy flights.

use crate::emerging::wild_horse::{Herd, MATING, POPULATION, STALLIONS, WildHorse};
use crate::operators::levy::{FLIGHT, Flights};
use crate::prelude::*;

/// The wild horse optimiser, with a Lévy flight for each stallion after each generation.
#[derive(Clone, Debug)]
pub struct Iwholf {
    horses: WildHorse,
    flight: f64,
}

impl Catalogued for Iwholf {
    const CARD: Card = card(
        "iwholf",
        "hybrid-search",
        "A wild horse herd whose stallions also try Lévy flights, steered by makespan and utilisation alike.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Saravanan et al., Improved wild horse optimization with Lévy flight algorithm for effective task \
         scheduling in cloud computing, 2023, from the abstract; where the flights go and the fitness are ours",
    )
    .with_parameters(&[POPULATION, STALLIONS, MATING, FLIGHT]);

    fn from_settings(settings: &Settings) -> Self {
        Self { horses: WildHorse::from_settings(settings), flight: settings.real(&FLIGHT) }
    }
}

planner!(Iwholf, Steering::by(&[Objective::Makespan, Objective::Utilisation]));

impl Search for Iwholf {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(FlyingHerd {
            herd: Herd::new(self.horses.clone(), driver, rng)?,
            flights: Flights::new(self.flight, rng),
        }))
    }
}

struct FlyingHerd {
    herd: Herd,
    flights: Flights,
}

impl Step for FlyingHerd {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        self.herd.step(driver, rng)?;
        let Herd { stallions, trials, .. } = &mut self.herd;
        let best = stallions.at(stallions.members.best());
        (0..stallions.size()).for_each(|group| self.flights.fly(trials.at_mut(group), stallions.at(group), best, rng));
        self.herd.try_out(driver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn each_stallion_costs_one_more_evaluation() {
        let probe = Probe::new(6, 9, sum);
        assert_eq!((probe.generation(&WildHorse::default()), probe.generation(&Iwholf::default())), (30, 36));
    }
}
