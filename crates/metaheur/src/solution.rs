//! What a search finds.

use crate::model::Score;

/// The answer of [`Search::solve`](crate::Search::solve).
#[derive(Clone, Debug, PartialEq)]
pub struct Solutions(pub(crate) Vec<Solution>);

impl Solutions {
    /// The point with the least score. There is none only if the run allowed no evaluation.
    pub fn best(&self) -> Option<&Solution> {
        self.0.first()
    }

    /// The best point and, if the space [asks for a front](crate::Space::is_front), then the rest of that.
    pub fn all(&self) -> &[Solution] {
        &self.0
    }
}

/// A point that a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub(crate) genes: Vec<u32>,
    pub(crate) score: Score,
    pub(crate) objectives: Vec<f64>,
}

impl Solution {
    pub(crate) const NONE: Self = Self { genes: Vec::new(), score: Score::WORST, objectives: Vec::new() };

    /// The choice of each gene.
    pub fn genes(&self) -> &[u32] {
        &self.genes
    }

    /// Its violation and value.
    pub fn score(&self) -> Score {
        self.score
    }

    /// Its objectives, if the space has any.
    pub fn objectives(&self) -> &[f64] {
        &self.objectives
    }

    /// Becomes another point, reusing its memory.
    pub(crate) fn set(&mut self, genes: &[u32], score: Score, objectives: &[f64]) {
        genes.clone_into(&mut self.genes);
        objectives.clone_into(&mut self.objectives);
        self.score = score;
    }
}
