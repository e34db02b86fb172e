//! Refuting a makespan case by case: a task starts in the first half of its window, or in the second.
//!
//! A few tasks are tried for each split, those whose splits have narrowed the other windows most so far (after Refalo,
//! "Impact-based search strategies for constraint programming"). A half that fails at once is cut off with no split.

use super::{Margins, Narrowing, Refuted};

/// The tasks that are tried for one split. More make for fewer cases, each of which takes longer.
const CANDIDATES: usize = 6;
/// With more cases than this put off, there is little hope of getting through them.
const MOST_OPEN: usize = 48;
/// The share of all slack that a half which fails counts as taking away.
const FAILURE: f64 = 0.5;
/// The weight of the last try in a task's impact, and by how much the impact may stay above twice that try's.
const RECENCY: f64 = 0.3;
const DOUBT: f64 = 0.002;

impl Narrowing<'_> {
    /// Succeeds if a case cannot be refuted with the effort that is left.
    pub(super) fn refute_cases(&mut self, margins: Margins) -> Result<(), Refuted> {
        let mut open = vec![margins];
        while let Some(case) = open.pop() {
            if open.len() > MOST_OPEN || self.effort >= self.most || self.allowed.is_interrupted() {
                return Ok(());
            }
            let Some(halves) = self.split(&case) else { return Ok(()) };
            open.extend(halves.into_iter().flatten());
        }
        Err(Refuted)
    }

    /// The early and the late half of some window, each unless it is refuted. `None` if no window is left to split.
    fn split(&mut self, case: &Margins) -> Option<[Option<Margins>; 2]> {
        // Halving a window that is far longer than its task settles little.
        let reach = |task: usize| self.slack(case, task).min(2 * self.times[task]) as f64;
        let open = (0..self.times.len()).filter(|&task| !self.uses[task].is_empty() && reach(task) > 0.0);
        let mut tasks: Vec<_> = open.map(|task| (self.impacts[task] * reach(task), task, reach(task))).collect();
        tasks.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        self.effort += 8 * self.times.len();

        let (whole, mut best) = (self.all_slack(case), (-1.0, None));
        for &(_, task, reach) in tasks.iter().take(CANDIDATES) {
            let slack = self.slack(case, task);
            let halves = [(1, slack / 2 + 1), (0, (slack + 1) / 2)].map(|(side, by)| self.half(case, side, task, by));
            let gain =
                |half: &Option<Margins>| half.as_ref().map_or(FAILURE, |half| 1.0 - self.all_slack(half) / whole);
            let score = (gain(&halves[0]) * gain(&halves[1])).sqrt();
            let (impact, last) = (self.impacts[task], score / reach);
            self.impacts[task] = (1.0 - RECENCY) * impact.min(2.0 * last + DOUBT) + RECENCY * last;
            if halves.iter().any(Option::is_none) {
                return Some(halves);
            } else if score > best.0 {
                best = (score, Some(halves));
            }
        }
        best.1
    }

    /// The case with a task's head or tail longer by some ticks, unless that is refuted.
    fn half(&mut self, case: &Margins, side: usize, task: usize, by: i64) -> Option<Margins> {
        let mut half = case.clone();
        self.effort += self.times.len() / 2;
        let narrowed = self.raise(&mut half, side, task, case[side][task] + by).and_then(|()| self.settle(&mut half));
        self.is_stale.fill(false);
        narrowed.ok().map(|()| half)
    }

    fn all_slack(&self, margins: &Margins) -> f64 {
        (0..self.times.len()).map(|task| self.slack(margins, task)).sum::<i64>() as f64
    }
}
