//! Scoring the neighbours of one point at the cost of a move.

use super::Driver;
use crate::model::Score;
use crate::search::Stop;
use crate::space::{Change, Evaluation, Evaluator};

/// Debug builds recompute one move in this many.
const AUDIT_EVERY: u64 = 61;

/// The point that a local search stands at.
pub(super) struct Walk<'a> {
    evaluator: Box<dyn Evaluator + 'a>,
    genes: Vec<u32>,
    changes: Vec<Change>,
    /// If `follows_best`, the only genes that may differ from the best point, so that a new best costs no whole copy.
    touched: Vec<usize>,
    pub(super) follows_best: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(evaluator: Box<dyn Evaluator + 'a>, genes: usize) -> Self {
        Self { evaluator, genes: vec![0; genes], changes: Vec::new(), touched: Vec::new(), follows_best: false }
    }

    #[inline]
    fn apply(&mut self, choices: &[(usize, u32)]) {
        self.changes.clear();
        for &(gene, after) in choices {
            self.changes.push(Change { gene, before: std::mem::replace(&mut self.genes[gene], after), after });
        }
    }

    #[inline]
    fn note_changes(&mut self) {
        self.follows_best &= self.touched.len() < self.genes.len() / 4;
        if self.follows_best {
            self.touched.extend(self.changes.iter().map(|change| change.gene));
        }
    }
}

impl Driver<'_> {
    /// Evaluates a point and stands there, ready to try moves.
    pub fn stand_at(&mut self, genes: &[u32]) -> Result<Score, Stop> {
        self.ledger.admit(self.evaluation_nanos)?;
        self.walk.genes.copy_from_slice(genes);
        self.walk.follows_best = false;
        let evaluation = self.walk.evaluator.evaluate(genes, &mut self.objectives);
        self.record(genes, evaluation);
        Ok(evaluation.fitness)
    }

    /// The point that it stands at.
    #[inline]
    pub fn position(&self) -> &[u32] {
        &self.walk.genes
    }

    /// The fitness of the point where each of these genes has the choice beside it. That is one evaluation.
    ///
    /// Call [`stand_at`](Self::stand_at) first.
    #[inline]
    pub fn try_move(&mut self, choices: &[(usize, u32)]) -> Result<Score, Stop> {
        self.ledger.admit(self.move_nanos)?;
        let Self { walk, objectives, evaluators, ledger, .. } = self;
        walk.apply(choices);
        let evaluation = match walk.evaluator.try_move(&walk.genes, &walk.changes, objectives) {
            Some(quick) if cfg!(debug_assertions) && ledger.used.is_multiple_of(AUDIT_EVERY) => {
                let whole = evaluators[0].evaluate(&walk.genes, &mut objectives.clone());
                debug_assert!(agree(quick, whole), "a move scores {quick:?}, but its point {whole:?}");
                quick
            }
            Some(quick) => quick,
            None => evaluators[0].evaluate(&walk.genes, objectives),
        };
        let copy = |best: &mut Vec<u32>| {
            if walk.follows_best {
                let changed = walk.changes.iter().map(|change| &change.gene);
                walk.touched.iter().chain(changed).for_each(|&gene| best[gene] = walk.genes[gene]);
            } else {
                walk.genes.clone_into(best);
            }
        };
        if ledger.record(&walk.genes, evaluation, objectives, copy) {
            walk.touched.clear();
            walk.follows_best = true;
            walk.note_changes();
        }
        walk.changes.iter().rev().for_each(|change| walk.genes[change.gene] = change.before);
        Ok(evaluation.fitness)
    }

    /// Goes to the point that a move leads to. That is no evaluation.
    ///
    /// Call [`stand_at`](Self::stand_at) first.
    #[inline]
    pub fn make_move(&mut self, choices: &[(usize, u32)]) {
        self.walk.apply(choices);
        self.walk.note_changes();
        self.walk.evaluator.make_move(&self.walk.genes, &self.walk.changes);
    }
}

fn agree(a: Evaluation, b: Evaluation) -> bool {
    let near = |a: f64, b: f64| a == b || (a - b).abs() <= 1e-6 * (1.0 + a.abs().min(b.abs()));
    [(a.score, b.score), (a.fitness, b.fitness)]
        .iter()
        .all(|(a, b)| near(a.violation, b.violation) && near(a.value, b.value))
}
