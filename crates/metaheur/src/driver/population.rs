//! Many points in one block of memory, and scoring them on several threads.

use std::ops::Range;

use super::Driver;
use crate::model::{Rng, Score};
use crate::search::Stop;
use crate::space::Evaluation;

/// The least work in a batch that pays for waking threads.
const PARALLEL_NANOS: f64 = 3e5;
/// A batch is cut into about this many pieces for each thread, so that none waits long for a slower one.
const PIECES: usize = 16;

/// A fixed number of points, each with what it was worth when last evaluated. A [`Driver`] makes one.
///
/// # Panics
/// Like indexing a slice, its methods panic on a member that it does not have.
#[derive(Clone, Debug)]
pub struct Population {
    length: usize,
    width: usize,
    genes: Vec<u32>,
    evaluations: Vec<Evaluation>,
    objectives: Vec<f64>,
}

#[inline]
fn rows(members: Range<usize>, length: usize) -> Range<usize> {
    members.start * length..members.end * length
}

impl Population {
    /// The number of members.
    #[inline]
    pub fn size(&self) -> usize {
        self.evaluations.len()
    }

    /// A member's genes.
    #[inline]
    pub fn genes(&self, member: usize) -> &[u32] {
        &self.genes[rows(member..member + 1, self.length)]
    }

    /// A member's genes, to change. Its fitness is out of date until it is evaluated again.
    #[inline]
    pub fn genes_mut(&mut self, member: usize) -> &mut [u32] {
        &mut self.genes[rows(member..member + 1, self.length)]
    }

    /// A member's fitness; the worst possible before it is evaluated.
    #[inline]
    pub fn fitness(&self, member: usize) -> Score {
        self.evaluations[member].fitness
    }

    /// A member's objectives, or the value of its fitness if the space has none.
    #[inline]
    pub fn objectives(&self, member: usize) -> &[f64] {
        match self.width {
            0 => std::slice::from_ref(&self.evaluations[member].fitness.value),
            width => &self.objectives[rows(member..member + 1, width)],
        }
    }

    /// The fittest member; the first wins a tie.
    pub fn best(&self) -> usize {
        (0..self.size()).min_by_key(|&member| self.fitness(member)).unwrap_or(0)
    }

    /// The least fit member; the last loses a tie.
    pub fn worst(&self) -> usize {
        (0..self.size()).max_by_key(|&member| self.fitness(member)).unwrap_or(0)
    }

    /// Makes a member a copy of one in another population of the same space, its fitness included.
    pub fn copy_from(&mut self, member: usize, other: &Self, source: usize) {
        self.genes_mut(member).copy_from_slice(other.genes(source));
        self.evaluations[member] = other.evaluations[source];
        self.objectives[rows(member..member + 1, self.width)]
            .copy_from_slice(&other.objectives[rows(source..source + 1, self.width)]);
    }

    /// Fills `order` with the members, the fittest first.
    pub(crate) fn rank(&self, order: &mut Vec<usize>) {
        order.clear();
        order.extend(0..self.size());
        order.sort_unstable_by_key(|&member| (self.fitness(member), member));
    }
}

impl Driver<'_> {
    /// A population of the space's starts and then random points, evaluated.
    pub fn populate(&mut self, size: usize, rng: &mut Rng) -> Result<Population, Stop> {
        let mut population = self.blank(size)?;
        for member in 0..size {
            self.check()?;
            self.draw(member, population.genes_mut(member), rng);
        }
        self.evaluate_all(&mut population, 0..size)?;
        Ok(population)
    }

    /// A population to write into, in which every gene is 0 and nothing is evaluated.
    pub fn blank(&mut self, size: usize) -> Result<Population, Stop> {
        let (length, width) = (self.choices.len(), self.objectives.len());
        self.reserve(size, 4 * length + 8 * width + size_of::<Evaluation>())?;
        Ok(Population {
            length,
            width,
            genes: vec![0; size * length],
            evaluations: vec![Evaluation::WORST; size],
            objectives: vec![0.0; size * width],
        })
    }

    /// Evaluates some members, on several threads if that pays. The outcome is that of taking them in order.
    pub fn evaluate_all(&mut self, population: &mut Population, members: Range<usize>) -> Result<(), Stop> {
        let affordable = members.len().min(usize::try_from(self.ledger.left()).unwrap_or(usize::MAX));
        if self.workers.threads() > 1 && affordable > 1 && affordable as f64 * self.evaluation_nanos >= PARALLEL_NANOS {
            let done = self.evaluate_in_parallel(population, members.start..members.start + affordable);
            return if done == members.len() { Ok(()) } else { Err(Stop) };
        }
        for member in members {
            population.evaluations[member] = self.evaluation(population.genes(member))?;
            population.objectives[rows(member..member + 1, population.width)].copy_from_slice(&self.objectives);
        }
        Ok(())
    }

    /// Returns how many were evaluated before any interruption.
    fn evaluate_in_parallel(&mut self, population: &mut Population, members: Range<usize>) -> usize {
        let Population { length, width, .. } = *population;
        let share = members.len().div_ceil(PIECES * self.workers.threads());
        while self.evaluators.len() < members.len().min(self.workers.threads()) {
            self.evaluators.push(self.space.evaluator());
        }
        let mut objectives = &mut population.objectives[rows(members.clone(), width)];
        let shares = population.evaluations[members.clone()].chunks_mut(share).zip(members.step_by(share));
        let mut jobs: Vec<_> = shares
            .map(|(evaluations, first)| {
                let objectives = objectives.split_off_mut(..evaluations.len() * width).unwrap_or_default();
                (evaluations, objectives, first..first)
            })
            .collect();
        let (genes, budget) = (&population.genes, &self.ledger.budget);
        self.workers.share(&mut self.evaluators, &mut jobs, |evaluator, (evaluations, objectives, done)| {
            for (at, evaluation) in evaluations.iter_mut().enumerate().take_while(|_| !budget.is_interrupted()) {
                let point = &genes[rows(done.end..done.end + 1, length)];
                *evaluation = evaluator.evaluate(point, &mut objectives[rows(at..at + 1, width)]);
                done.end += 1;
            }
        });
        let done: Vec<_> = jobs.into_iter().map(|job| job.2).collect();
        for member in done.iter().cloned().flatten() {
            self.objectives.copy_from_slice(&population.objectives[rows(member..member + 1, width)]);
            self.record(population.genes(member), population.evaluations[member]);
        }
        done.iter().map(ExactSizeIterator::len).sum()
    }
}
