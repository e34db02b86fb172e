//! The wild horse optimiser.

use std::f64::consts::TAU;

use crate::operators::genetic::other;
use crate::operators::points::{Draws, Points, Tabulated, unit};
use crate::prelude::*;

pub(crate) const POPULATION: Parameter = population(30, 6);
pub(crate) const STALLIONS: Parameter =
    Parameter::real("stallions", 0.2, 0.0, 0.5, "Share of the herd that leads a group; at least three do");
pub(crate) const MATING: Parameter =
    share("mating", 0.13, "Chance that a foal is replaced by the offspring of two other groups");

/// The wild horse optimiser: foals graze round their group's stallion, and stallions round the best point.
#[derive(Clone, Debug)]
pub struct WildHorse {
    groups: usize,
    foals: usize,
    mating: f64,
}

impl Catalogued for WildHorse {
    const CARD: Card = card(
        "wild-horse",
        "emerging",
        "Foals graze round their stallion or come from two other groups, stallions circle the best point, and a better \
         foal takes the lead.",
    )
    .with_source(Fidelity::Published, "Naruei and Keynia, Wild Horse Optimizer, 2022")
    .with_parameters(&[POPULATION, STALLIONS, MATING]);

    fn from_settings(settings: &Settings) -> Self {
        let population = settings.integer(&POPULATION);
        let groups =
            ((settings.real(&STALLIONS) * population as f64 - 1e-9).ceil() as usize).min(population / 2).max(3);
        Self { groups, foals: population - groups, mating: settings.real(&MATING) }
    }
}

planner!(WildHorse);

impl Search for WildHorse {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Herd::new(self.clone(), driver, rng)?))
    }
}

/// Swings round a centre. As the run goes on, ever more genes swing alike.
struct Grazing {
    swings: Tabulated<1024>,
    draws: Draws,
}

impl Grazing {
    /// Writes `swing × (centre - from) + side × centre`.
    fn roam(&mut self, to: &mut [f32], [from, centre]: [&[f32]; 2], side: f32, spent: f32, rng: &mut Rng) {
        let shared = rng.bits() as u16;
        let (coins, own) = self.draws.fill(2 * to.len(), rng).split_at(to.len());
        for ((to, (x, centre)), (&coin, &own)) in to.iter_mut().zip(from.iter().zip(centre)).zip(coins.iter().zip(own))
        {
            let draw = std::hint::select_unpredictable(unit(coin) < spent, shared, own);
            *to = self.swings.of(draw) * (centre - x) + side * centre;
        }
    }
}

pub(crate) struct Herd {
    rules: WildHorse,
    /// One for each group. The best of them is the best point yet.
    pub(crate) stallions: Points,
    /// One for each stallion.
    pub(crate) trials: Points,
    /// Dealt out to the groups in turn.
    foals: Points,
    next: Points,
    grazing: Grazing,
}

impl Herd {
    pub(crate) fn new(rules: WildHorse, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let (trials, next) = (Points::blank(rules.groups, driver)?, Points::blank(rules.foals, driver)?);
        let (mut stallions, mut foals) = (trials.duplicate(driver)?, next.duplicate(driver)?);
        let all = Points::new(rules.groups + rules.foals, driver, rng)?;
        (0..rules.groups).for_each(|group| stallions.copy_from(group, &all, group));
        (0..rules.foals).for_each(|foal| foals.copy_from(foal, &all, rules.groups + foal));
        let swings = Tabulated::new(|z| 2.0 * z * libm::cos(TAU * (4.0 * z - 2.0)));
        let mut herd =
            Self { rules, stallions, trials, foals, next, grazing: Grazing { swings, draws: Draws::default() } };
        herd.promote();
        Ok(herd)
    }

    fn group(&self, group: usize) -> impl Iterator<Item = usize> + use<> {
        (group..self.rules.foals).step_by(self.rules.groups)
    }

    /// Swaps each stallion with its best foal, if that is better.
    fn promote(&mut self) {
        for group in 0..self.rules.groups {
            let best = self.group(group).min_by_key(|&foal| self.foals.fitness(foal)).unwrap_or(group);
            if self.foals.fitness(best) < self.stallions.fitness(group) {
                self.trials.copy_from(group, &self.stallions, group);
                self.stallions.copy_from(group, &self.foals, best);
                self.foals.copy_from(best, &self.trials, group);
            }
        }
    }

    /// Evaluates the trials, and moves each stallion to its own if that is better.
    pub(crate) fn try_out(&mut self, driver: &mut Driver<'_>) -> Result<(), Stop> {
        self.trials.evaluate_all(driver)?;
        self.stallions.take(&self.trials, Score::lt);
        Ok(())
    }
}

impl Step for Herd {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let (WildHorse { groups, foals, mating }, spent) = (self.rules.clone(), driver.spent() as f32);
        for foal in 0..foals {
            let group = foal % groups;
            if rng.chance(mating) {
                let first = other(groups, &[group], rng);
                let worst = |group| self.group(group).max_by_key(|&foal| self.foals.fitness(foal)).unwrap_or(group);
                let [a, b] =
                    [first, other(groups, &[group, first], rng)].map(worst).map(|parent| self.foals.at(parent));
                self.next.at_mut(foal).iter_mut().zip(a.iter().zip(b)).for_each(|(x, (a, b))| *x = (a + b) / 2.0);
            } else {
                self.grazing.roam(
                    self.next.at_mut(foal),
                    [self.foals.at(foal), self.stallions.at(group)],
                    1.0,
                    spent,
                    rng,
                );
            }
        }
        std::mem::swap(&mut self.foals, &mut self.next);
        self.foals.evaluate_all(driver)?;
        let best = self.stallions.at(self.stallions.members.best());
        for group in 0..groups {
            let side = if rng.chance(0.5) { 1.0 } else { -1.0 };
            self.grazing.roam(self.trials.at_mut(group), [self.stallions.at(group), best], side, spent, rng);
        }
        self.try_out(driver)?;
        self.promote();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn every_stallion_is_the_best_of_its_group_after_each_generation() {
        Probe::new(20, 1000, sum).drive(|driver, rng| {
            let mut herd = Herd::new(WildHorse::default(), driver, rng)?;
            assert_eq!((herd.stallions.size(), herd.foals.size()), (6, 24));
            for _ in 0..20 {
                herd.step(driver, rng)?;
                assert!((0..24).all(|foal| herd.stallions.fitness(foal % 6) <= herd.foals.fitness(foal)));
            }
            Ok(())
        });
    }
}
