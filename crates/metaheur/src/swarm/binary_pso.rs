//! The binary particle swarm.

use crate::operators::points::{Draws, Rows, Tabulated, limited};
use crate::prelude::*;

const POPULATION: Parameter = population(30, 1);
const PULL: Parameter = Parameter::real("pull", 2.0, 0.0, 10.0, "Pull towards a particle's own best, and the swarm's");
const TOP_SPEED: Parameter =
    Parameter::real("top-speed", 4.0, 0.0, 7.0, "Limit on a velocity, which keeps every bit in doubt");

/// A swarm over a bit for each task and machine, in which a velocity is the log-odds that its bit is set.
#[derive(Clone, Debug)]
pub struct BinaryPso {
    population: usize,
    pull: f32,
    top_speed: f32,
}

impl Catalogued for BinaryPso {
    const CARD: Card = card(
        "binary-pso",
        "swarm",
        "A particle is a bit for each task and machine, set by the sigmoid of its velocity. Keeping each task's fastest \
         set bit is our repair.",
    )
    .with_source(Fidelity::Published, "Kennedy and Eberhart, A Discrete Binary Version of the Particle Swarm Algorithm, 1997")
    .with_complexity("O(nm) an evaluation, plus the schedule; O(population × nm) memory")
    .with_parameters(&[POPULATION, PULL, TOP_SPEED]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            population: settings.integer(&POPULATION),
            pull: settings.real(&PULL) as f32,
            top_speed: settings.real(&TOP_SPEED) as f32,
        }
    }
}

planner!(BinaryPso);

fn bits(space: &dyn Space) -> usize {
    (0..space.genes()).fold(0, |bits, gene| bits.saturating_add(space.choices(gene) as usize))
}

impl Search for BinaryPso {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        let mut velocities = Rows::zeros(self.population, bits(driver.space()), driver)?;
        let (mut bests, particles) = (driver.blank(self.population)?, driver.populate(self.population, rng)?);
        let mut draws = Draws::default();
        for particle in 0..self.population {
            driver.check()?;
            bests.copy_from(particle, &particles, particle);
            draws.scatter(velocities.row_mut(particle), rng);
        }
        Ok(Box::new(Bits { pso: self.clone(), particles, bests, velocities, odds: log_odds(), draws }))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.evaluation_nanos() + 100.0 + 12.0 * space.genes() as f64 + 2.0 * bits(space) as f64
    }
}

/// A bit is set if a draw from this is below its velocity, which happens with the chance `sigmoid(velocity)`.
type LogOdds = Tabulated<2048>;

fn log_odds() -> LogOdds {
    Tabulated::new(|chance| libm::log(chance / (1.0 - chance)))
}

/// Draws the bits of one gene, and returns the set one with the highest velocity, or else the highest of all.
#[inline]
fn choose(velocities: &[f32], draws: &[u16], odds: &LogOdds) -> u32 {
    /// More than the range of velocities.
    const SET: f32 = 16.0;
    let mut best = (f32::MIN, 0);
    for (choice, (&velocity, &draw)) in (0..).zip(velocities.iter().zip(draws)) {
        let claim = velocity + SET * f32::from(u8::from(odds.of(draw) < velocity));
        best = if claim > best.0 { (claim, choice) } else { best };
    }
    best.1
}

struct Bits {
    pso: BinaryPso,
    /// The one set bit of each gene.
    particles: Population,
    bests: Population,
    velocities: Rows,
    odds: LogOdds,
    draws: Draws,
}

impl Step for Bits {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let Self { pso, particles, bests, velocities, odds, draws } = self;
        let leader = bests.best();
        for particle in 0..pso.population {
            driver.check()?;
            let (velocities, mut first) = (velocities.row_mut(particle), 0);
            let draws = draws.fill(velocities.len(), rng);
            for (gene, (set, &count)) in particles.genes_mut(particle).iter_mut().zip(driver.choices()).enumerate() {
                let bits = first..first + count as usize;
                let row = &mut velocities[bits.clone()];
                // A best differs from the particle in two bits of a gene or in none, and only those feel a pull.
                let wanted = [particle, leader].map(|best| bests.genes(best)[gene] as usize);
                for bit in wanted.into_iter().filter(|&bit| bit != *set as usize) {
                    row[bit] = limited(row[bit] + pso.pull * rng.unit() as f32, pso.top_speed);
                    row[*set as usize] = limited(row[*set as usize] - pso.pull * rng.unit() as f32, pso.top_speed);
                }
                first = bits.end;
                *set = choose(row, &draws[bits], odds);
            }
        }
        driver.evaluate_all(particles, 0..pso.population)?;
        for particle in 0..pso.population {
            if particles.fitness(particle) < bests.fitness(particle) {
                bests.copy_from(particle, particles, particle);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bit_is_set_by_the_sigmoid_of_its_velocity() {
        let odds = log_odds();
        for (velocity, wanted) in [(0.0, 0.5), (4.0, 0.982), (-1.0, 0.269)] {
            let set = (0..=u16::MAX).filter(|&draw| odds.of(draw) < velocity).count();
            assert!((set as f64 / 65_536.0 - wanted).abs() < 1e-3);
        }
    }

    #[test]
    fn repair_keeps_the_fastest_set_bit_or_else_the_fastest() {
        let (velocities, odds, [set, clear]) = ([-1.0, 3.0, 0.5], log_odds(), [0, u16::MAX]);
        assert_eq!(choose(&velocities, &[set, clear, set], &odds), 2);
        assert_eq!(choose(&velocities, &[set, clear, clear], &odds), 0);
        assert_eq!(choose(&velocities, &[clear; 3], &odds), 1);
    }
}
