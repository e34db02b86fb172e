//! What a search knows of a problem: genes, their choices, and how to score them.

use crate::model::Score;

/// A problem as a search sees it: a row of genes, each of which takes one of a number of choices.
///
/// Only the first three methods are required. The rest make searches faster or better informed. Each must give the same
/// answer throughout a run.
pub trait Space {
    /// The number of genes.
    fn genes(&self) -> usize;

    /// The number of choices that a gene has, at least 1. Its values are `0..choices`.
    fn choices(&self, gene: usize) -> u32;

    /// A new evaluator. Each stream of work gets its own.
    fn evaluator(&self) -> Box<dyn Evaluator + '_>;

    /// How many objectives an evaluator writes, for the searches that rank by dominance. With none, they use fitness.
    fn objectives(&self) -> usize {
        0
    }

    /// Whether the answer is the Pareto front over the objectives, and not one point.
    fn is_front(&self) -> bool {
        false
    }

    /// Points to start from, ahead of random ones. Each gives every gene one of its choices.
    fn starts(&self) -> &[Vec<u32>] {
        &[]
    }

    /// The place, such as a machine, that a choice stands for. Places are numbered from 0 and shared by all genes.
    fn place(&self, _gene: usize, choice: u32) -> usize {
        choice as usize
    }

    /// The choice that puts a gene in a place, if it may go there. It undoes [`place`](Self::place).
    fn choice(&self, gene: usize, place: usize) -> Option<u32> {
        u32::try_from(place).ok().filter(|&choice| choice < self.choices(gene))
    }

    /// The load that a choice puts on its place, for load-aware mutation.
    fn load(&self, _gene: usize, _choice: u32) -> f64 {
        1.0
    }

    /// Advice for searches that build a point one gene at a time, as ants do.
    fn guide(&self) -> Option<Box<dyn Guide + '_>> {
        None
    }

    /// A guess at the nanoseconds of one [`Evaluator::evaluate`], from the size of the problem and never from a clock.
    ///
    /// It sets the default budget, and decides whether threads are worth their cost.
    fn evaluation_nanos(&self) -> f64 {
        1000.0 + 10.0 * self.genes() as f64
    }

    /// The same guess for one [`Evaluator::try_move`].
    fn move_nanos(&self) -> f64 {
        self.evaluation_nanos()
    }
}

/// Scores points of a [`Space`], with whatever memory it needs.
///
/// An evaluator *stands at* the point that it last evaluated in full, as changed by the moves made since.
pub trait Evaluator: Send {
    /// Scores a point and writes its [objectives](Space::objectives), where less is better. The result must depend on the
    /// genes alone.
    fn evaluate(&mut self, genes: &[u32], objectives: &mut [f64]) -> Evaluation;

    /// Scores `genes`, which differ by `changes` from where it stands, without going there.
    ///
    /// `None`, the default, has the point evaluated in full elsewhere. Debug builds compare a sample of the two.
    fn try_move(&mut self, _genes: &[u32], _changes: &[Change], _objectives: &mut [f64]) -> Option<Evaluation> {
        None
    }

    /// Goes to `genes`, which differ by `changes` from where it stands. It need not be the move last tried.
    fn make_move(&mut self, _genes: &[u32], _changes: &[Change]) {}
}

/// Follows a point while it is built, from the first gene to the last.
pub trait Guide {
    /// Starts a new point.
    fn restart(&mut self);

    /// Writes what each choice of the next gene would cost, such as its finish time. Costs are not negative.
    fn costs(&mut self, gene: usize, costs: &mut [f64]);

    /// Takes a choice for that gene.
    fn choose(&mut self, gene: usize, choice: u32);
}

/// One gene's part in a move.
#[derive(Clone, Debug)]
pub struct Change {
    pub(crate) gene: usize,
    pub(crate) before: u32,
    pub(crate) after: u32,
}

impl Change {
    /// The gene.
    #[inline]
    pub fn gene(&self) -> usize {
        self.gene
    }

    /// Its choice before the move.
    #[inline]
    pub fn before(&self) -> u32 {
        self.before
    }

    /// Its choice after the move.
    #[inline]
    pub fn after(&self) -> u32 {
        self.after
    }
}

/// What a point is worth. Less is better, and a score with a NaN in it is the worst.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    pub(crate) score: Score,
    pub(crate) fitness: Score,
}

impl Evaluation {
    pub(crate) const WORST: Self = Self { score: Score::WORST, fitness: Score::WORST };

    /// A point with this score, which is also its fitness.
    #[inline]
    pub fn new(score: Score) -> Self {
        let score = ordered(score);
        Self { score, fitness: score }
    }

    /// Steers by something other than the score, such as a smoother form of it.
    #[inline]
    #[must_use]
    pub fn with_fitness(self, fitness: Score) -> Self {
        Self { fitness: ordered(fitness), ..self }
    }

    /// What the answer is chosen by.
    #[inline]
    pub fn score(&self) -> Score {
        self.score
    }

    /// What the search steers by.
    #[inline]
    pub fn fitness(&self) -> Score {
        self.fitness
    }
}

/// The sign of a NaN depends on the platform, and would decide whether it sorts first or last.
#[inline]
fn ordered(score: Score) -> Score {
    if score.violation.is_nan() || score.value.is_nan() { Score::WORST } else { score }
}
