//! Harmony search.

use crate::operators::genetic::Sieve;
use crate::operators::points::Draws;
use crate::prelude::*;

const POPULATION: Parameter = population(30, 1);
const RECALL: Parameter = share("recall", 0.95, "Chance that a gene comes from memory (HMCR)");
const PITCH: Parameter = share("pitch", 0.05, "Chance that a recalled gene moves to a neighbouring machine (PAR)");

/// Harmony search: each new point draws every gene from a different member of a memory.
#[derive(Clone, Debug)]
pub struct Harmony {
    population: usize,
    recall: f64,
    pitch: f64,
}

impl Catalogued for Harmony {
    const CARD: Card = card(
        "harmony",
        "physical",
        "Improvises a mapping gene by gene from all the members of a memory, and replaces the worst if it is better.",
    )
    .with_source(
        Fidelity::Published,
        "Geem, Kim and Loganathan, A New Heuristic Optimization Algorithm: Harmony Search, 2001",
    )
    .with_parameters(&[POPULATION, RECALL, PITCH]);

    fn from_settings(settings: &Settings) -> Self {
        Self { population: settings.integer(&POPULATION), recall: settings.real(&RECALL), pitch: settings.real(&PITCH) }
    }
}

planner!(Harmony);

impl Search for Harmony {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Band {
            memory: driver.populate(self.population, rng)?,
            new: driver.blank(1)?,
            forget: Sieve::new(1.0 - self.recall),
            pitch: Sieve::new(self.pitch),
            draws: Draws::default(),
        }))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.evaluation_nanos() + 200.0 + 6.0 * space.genes() as f64
    }
}

struct Band {
    memory: Population,
    new: Population,
    forget: Sieve,
    pitch: Sieve,
    draws: Draws,
}

impl Step for Band {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let (genes, choices) = (self.new.genes_mut(0), driver.choices());
        for (gene, &draw) in self.draws.fill(genes.len(), rng).iter().enumerate() {
            genes[gene] = self.memory.genes((usize::from(draw) * self.memory.size()) >> 16)[gene];
        }
        self.pitch.each(genes.len(), rng, |gene, rng| {
            genes[gene] =
                genes[gene].saturating_add_signed(if rng.chance(0.5) { 1 } else { -1 }).min(choices[gene] - 1);
        });
        self.forget.mutate(genes, choices, rng);
        driver.evaluate_all(&mut self.new, 0..1)?;
        let worst = self.memory.worst();
        if self.new.fitness(0) < self.memory.fitness(worst) {
            self.memory.copy_from(worst, &self.new, 0);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Probe, flat};

    #[test]
    fn pure_recall_mixes_many_members_column_by_column() {
        let trace = Probe::new(10, 1 << 20, flat).run(&Harmony::with(&[("recall", "1"), ("pitch", "0")]).unwrap(), 60);
        let (memory, children) = trace.split_at(30);
        for child in children {
            assert!((0..10).all(|gene| memory.iter().any(|member| member[gene] == child[gene])));
            assert!(memory.iter().filter(|member| member.iter().zip(child).any(|(a, b)| a == b)).count() >= 3);
        }
    }
}
