//! Runs a few streams of one search side by side. They meet only between rounds, so threads change nothing.

use super::Workers;
use crate::model::{Bound, Budget, Run, Score};

/// What one stream may spend in one turn of a round.
pub(crate) struct Pace<'a> {
    /// That of the round, for all streams.
    budget: &'a Budget,
    streams: u64,
    /// The stream's evaluations in its earlier turns of the round, and those after which this turn ends.
    before: u64,
    turn: u64,
    /// The share of the whole search that is over at the start of the round, and at its end.
    span: [f64; 2],
}

impl Pace<'_> {
    /// The evaluations, up to `most`, to make after `used` before asking again. `None` ends the turn.
    pub(crate) fn next(&self, used: u64, most: u64) -> Option<Stride> {
        let used = (used < self.turn).then_some(self.before + used)?;
        let left = self.budget.evaluations().map_or(most, |all| (all / self.streams).saturating_sub(used).min(most));
        let round = self.budget.spent(used.saturating_mul(self.streams));
        let search = self.span[0] + round * (self.span[1] - self.span[0]);
        (left > 0 && round < 1.0).then_some(Stride { evaluations: left, round, search })
    }

    pub(crate) fn opens_round(&self) -> bool {
        self.before == 0
    }
}

/// A few evaluations, and how far the round and the whole search have got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub(crate) evaluations: u64,
    pub(crate) round: f64,
    pub(crate) search: f64,
}

/// One of several searches of the same problem.
pub(crate) trait Stream: Send {
    /// Searches for one turn, or until its best meets the bound. Returns the evaluations made.
    fn advance(&mut self, pace: &Pace<'_>) -> u64;

    /// The score of its best answer.
    fn score(&self) -> Score;

    /// Hears of the best stream after a round that leaves this share of the search done.
    fn learn(&mut self, leader: &Self, done: f64);
}

/// The budget of `auto`, which its phases take from in turn.
pub(crate) struct Rounds<'a> {
    pub(crate) run: &'a mut Run,
    pub(crate) workers: Workers,
    budget: Budget,
    used: u64,
    /// A value that is known to be optimal.
    pub(crate) floor: f64,
    /// Whether the streams' values are those of the user's goal, and so belong in the run's curve.
    is_on_goal: bool,
    /// It is asked once, when the search has mostly found its best, and may spend a share of what is left.
    pub(crate) prover: Option<Prover<'a>>,
    /// The bound behind the floor, if more work has gone into it than every answer gets.
    pub(crate) proof: Option<Bound>,
}

/// Tries to prove within a budget that a value is the least, given the floor.
pub(crate) type Prover<'a> = Box<dyn FnOnce(f64, f64, &Budget) -> Option<Bound> + 'a>;

impl<'a> Rounds<'a> {
    /// Streams where the budget is a count: enough for a laptop's cores, and few enough to leave each a long run.
    const STREAMS: u64 = 4;
    const MOST_STREAMS: u64 = 32;
    /// A stream's turns in a round with a count of evaluations. A thread waits for at most one at the end of the round.
    const TURNS: u64 = 8;
    /// The share of the search after which the prover is asked, and its share of the time that is then left.
    const PROVING: [f64; 2] = [0.3, 0.5];

    pub(crate) fn new(run: &'a mut Run, default_evaluations: u64) -> Self {
        let (budget, workers) = (run.budget(default_evaluations), Workers::new(run.threads()));
        Self { run, workers, budget, used: 0, floor: f64::NEG_INFINITY, is_on_goal: true, prover: None, proof: None }
    }

    /// How many streams to run. With a count of evaluations it depends on that count alone.
    pub(crate) fn streams(&self, default_evaluations: u64) -> u64 {
        let by_count = |count: u64| (count / default_evaluations.max(1)).max(Self::STREAMS);
        self.budget.evaluations().map_or(self.run.threads() as u64, by_count).min(Self::MOST_STREAMS)
    }

    /// How many times some evaluations the budget has, unless only time limits it.
    pub(crate) fn multiple_of(&self, evaluations: u64) -> Option<f64> {
        self.budget.evaluations().map(|all| all as f64 / evaluations.max(1) as f64)
    }

    /// A budget with this share of what is left, for work outside the streams.
    pub(crate) fn part(&self, share: f64) -> Budget {
        self.budget.part(self.used, share)
    }

    /// Gives up all but this share of what is left.
    pub(crate) fn narrow(&mut self, share: f64) {
        (self.budget, self.used) = (self.budget.part(self.used, share), 0);
    }

    /// Turns to another goal than the user's, with at most this many of the evaluations that are left.
    pub(crate) fn turn_aside(&mut self, evaluations: u64) {
        self.narrow(1.0);
        self.budget = self.budget.clone().capped(evaluations);
        (self.floor, self.is_on_goal) = (f64::NEG_INFINITY, false);
    }

    /// Takes a bound that is above the floor.
    pub(crate) fn raise_floor(&mut self, bound: Option<Bound>) {
        if let Some(bound) = bound.filter(|bound| bound.lower > self.floor) {
            (self.floor, self.proof) = (bound.lower * (1.0 + 1e-9), Some(bound));
        }
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.budget.is_interrupted()
    }

    /// Whether there is nothing left to spend or to gain on this score.
    pub(crate) fn is_over(&self, best: Score) -> bool {
        best.feasible().is_some_and(|value| value <= self.floor) || self.budget.spent(self.used) >= 1.0
    }

    /// Counts evaluations that were made outside the streams, as far as the budget goes.
    pub(crate) fn count(&mut self, evaluations: u64) {
        let evaluations = self.budget.evaluations().map_or(evaluations, |all| evaluations.min(all - self.used));
        self.used += evaluations;
        self.run.count(evaluations);
    }

    /// Spends a share of what is left in this many rounds. Returns the index of the best stream.
    pub(crate) fn drive<S: Stream>(&mut self, streams: &mut [S], share: f64, rounds: u32) -> usize {
        let (phase, before) = (self.budget.part(self.used, share), self.used);
        let leader = |streams: &[S]| (0..streams.len()).min_by_key(|&at| streams[at].score()).unwrap_or(0);
        for round in 0..rounds {
            if self.is_over(streams[leader(streams)].score()) {
                break;
            }
            let budget = phase.part(self.used - before, 1.0 / f64::from(rounds - round));
            let span = [round, round + 1].map(|done| f64::from(done) / f64::from(rounds));
            let count = streams.len() as u64;
            let turn = budget.evaluations().map_or(u64::MAX, |all| all / count / Self::TURNS + 1);
            let mut jobs: Vec<_> = streams.iter_mut().map(|stream| (stream, 0)).collect();
            self.workers.take_turns(&mut jobs, |(stream, used)| {
                let made = stream.advance(&Pace { budget: &budget, streams: count, before: *used, turn, span });
                *used += made;
                made >= turn
            });
            self.count(jobs.iter().map(|job| job.1).sum());
            let (ahead, rest) = streams.split_at_mut(leader(streams));
            if let Some((best, behind)) = rest.split_first_mut() {
                ahead.iter_mut().chain(behind).for_each(|stream| stream.learn(best, span[1]));
                self.run.report(self.budget.spent(self.used), best.score().feasible().filter(|_| self.is_on_goal));
                if span[1] >= Self::PROVING[0]
                    && !self.is_over(best.score())
                    && let Some(prove) = self.prover.take()
                {
                    self.raise_floor(prove(best.score().value, self.floor, &self.part(Self::PROVING[1])));
                }
            }
        }
        leader(streams)
    }
}
