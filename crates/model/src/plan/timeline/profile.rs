//! What is free of two resources over time, on a machine that runs tasks side by side.

use super::gaps::Gaps;
use super::steps::{Place, Step, Steps};

/// Amounts of the two resources.
pub(super) type Amount = [u64; 2];

#[inline]
pub(super) fn fits(demand: Amount, free: Amount) -> bool {
    demand[0] <= free[0] && demand[1] <= free[1]
}

#[inline]
fn less(free: Amount, demand: Amount) -> Amount {
    [free[0].saturating_sub(demand[0]), free[1].saturating_sub(demand[1])]
}

/// Up to this many steps, a scan is quicker than an index.
const SHORT: usize = 64;
/// Up to this many steps, every hole is tried. Beyond, a search tries the first few and then the last steps, since a
/// long profile keeps ever more holes that are too small in one resource or the other.
const EXHAUSTIVE: usize = 4096;
const FIRST_HOLES: usize = 16;
const LAST_STEPS: usize = 128;

/// Typical demands, by which long profiles are indexed. Each list rises.
#[derive(Clone, Debug, Default)]
pub(super) struct Levels {
    pub(super) by_resource: [Vec<Amount>; 2],
    /// No task asks for less.
    pub(super) least: Amount,
    /// No task that has a length is shorter, as far as is known.
    pub(super) shortest: f64,
}

/// A step function of free amounts. The last step has everything free.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    capacity: Amount,
    steps: Steps,
    /// For each of the [`Levels`], when at least that much is free. Empty while the profile is short.
    index: [Vec<(Amount, Gaps)>; 2],
    /// The end of the last step that has no room for any task.
    full_until: f64,
}

#[inline]
fn all_free(capacity: Amount, time: f64) -> Step {
    Step { time, free: capacity, across: capacity, instant: [0; 2], tasks: 0 }
}

impl Profile {
    pub(super) fn new(capacity: Amount, from: f64) -> Self {
        Self { capacity, steps: Steps::new(all_free(capacity, from)), index: Default::default(), full_until: from }
    }

    /// Frees everything from a time on.
    #[inline]
    pub(super) fn reset(&mut self, from: f64) {
        self.steps.reset(all_free(self.capacity, from));
        self.index.iter_mut().for_each(Vec::clear);
        self.full_until = from;
    }

    pub(super) fn full_until(&self) -> f64 {
        self.full_until
    }

    #[inline]
    fn start(&self) -> f64 {
        self.steps[Place::default()].time
    }

    /// The time from which everything is free.
    #[inline]
    pub(super) fn end(&self) -> f64 {
        self.steps[self.steps.before_last(0)].time
    }

    /// The first start, from `ready` on, at which a demand fits for this long. It must fit the capacity.
    #[inline]
    pub(super) fn earliest(&self, ready: f64, length: f64, demand: Amount) -> f64 {
        let mut start = ready.max(self.start());
        if start >= self.end() {
            return start;
        }
        // The step that holds the start, once that is known.
        let (mut at, mut tried) = (None, 0);
        loop {
            let last = self.steps.before_last(LAST_STEPS);
            if tried == FIRST_HOLES && self.steps.len() > EXHAUSTIVE && at < Some(last) {
                (start, at) = (self.steps[last].time, Some(last));
            }
            tried += 1;
            let skipped = self.skip(start, length, demand);
            let first = at.filter(|_| skipped <= start).unwrap_or_else(|| self.steps.holding(skipped));
            let Some(next) = self.obstruction(first, skipped, skipped + length, demand) else { return skipped };
            (start, at) = (self.steps[next].time, Some(next));
        }
    }

    /// Passes over time in which the index shows too little room.
    #[inline]
    fn skip(&self, start: f64, length: f64, demand: Amount) -> f64 {
        let levels = self.index.iter().filter_map(|levels| levels.iter().rfind(|(level, _)| fits(*level, demand)));
        // The index knows nothing of instants, so it cannot speak for a task of no length.
        levels.filter(|_| length > 0.0).fold(start, |start, (_, gaps)| gaps.earliest(start, length))
    }

    /// The step to try next, if the demand does not fit from `start`, which is in step `at`, to `finish`.
    #[inline]
    fn obstruction(&self, mut at: Place, start: f64, finish: f64, demand: Amount) -> Option<Place> {
        let first = &self.steps[at];
        let is_instant = finish == start && first.time == start;
        if !fits(demand, if is_instant { first.across } else { first.free }) {
            return self.steps.after(at);
        }
        loop {
            at = self.steps.after(at).filter(|&next| self.steps[next].time < finish)?;
            let step = &self.steps[at];
            if !fits(demand, step.free) {
                return self.steps.after(at);
            } else if !fits(demand, less(step.across, step.instant)) {
                return Some(at);
            }
        }
    }

    /// The step that starts at a time, which is made if need be.
    #[inline]
    fn split(&mut self, time: f64) -> Place {
        let at = self.steps.holding(time);
        let step = self.steps[at];
        if step.time >= time {
            at
        } else {
            self.steps.insert_after(at, Step { time, across: step.free, instant: [0; 2], ..step })
        }
    }

    /// Takes a planned task's demand from `start` to `finish`.
    #[inline]
    pub(super) fn occupy(&mut self, start: f64, finish: f64, demand: Amount, levels: &Levels) {
        self.take(start, finish, demand, 1, levels);
    }

    /// Takes the demand of work that began earlier, and so runs across the first instant too.
    pub(super) fn hold(&mut self, until: f64, demand: Amount, levels: &Levels) {
        if until > self.start() {
            self.take(self.start(), until, demand, 0, levels);
            let first = &mut self.steps[Place::default()];
            first.across = less(first.across, demand);
        }
    }

    #[inline]
    fn take(&mut self, start: f64, finish: f64, demand: Amount, tasks: u32, levels: &Levels) {
        let end = self.split(finish);
        let end = self.steps[end].time;
        let first = self.split(start);
        if self.steps[first].time == end {
            let instant = &mut self.steps[first].instant;
            *instant = [instant[0].max(demand[0]), instant[1].max(demand[1])];
        }
        let mut at = first;
        while let Some(next) = self.steps.after(at).filter(|_| self.steps[at].time < end) {
            let until = self.steps[next].time;
            let step = &mut self.steps[at];
            let before = step.free;
            step.free = less(before, demand);
            step.tasks += tasks;
            if at > first {
                step.across = less(step.across, demand);
            }
            if !fits(levels.least, step.free) {
                self.full_until = self.full_until.max(until);
            }
            for (level, gaps) in self.index.iter_mut().flatten() {
                if fits(*level, before) && !fits(*level, step.free) {
                    gaps.occupy(step.time, until);
                }
            }
            at = next;
        }
        if self.steps.len() > SHORT && self.index.iter().all(Vec::is_empty) {
            self.index = [0, 1].map(|resource| self.index_of(&levels.by_resource[resource], levels.shortest));
        }
    }

    fn index_of(&self, levels: &[Amount], shortest: f64) -> Vec<(Amount, Gaps)> {
        let gaps_of = |&level: &Amount| {
            let (mut gaps, steps) = (Gaps::new(self.start(), shortest), self.steps.from(Place::default()));
            let tight = steps.clone().zip(steps.skip(1)).filter(|pair| !fits(level, pair.0.free));
            tight.for_each(|pair| gaps.occupy(pair.0.time, pair.1.time));
            (level, gaps)
        };
        levels.iter().filter(|&&level| fits(level, self.capacity)).map(gaps_of).collect()
    }

    /// The time from `start` to `finish` in which no planned task runs.
    pub(super) fn idle_within(&self, start: f64, finish: f64) -> f64 {
        let steps = self.steps.from(self.steps.holding(start));
        let ends = steps.clone().skip(1).map(|step| step.time).chain([f64::INFINITY]);
        let within = steps.zip(ends).take_while(|(step, _)| step.time < finish);
        within
            .filter(|(step, _)| step.tasks == 0)
            .fold(0.0, |sum, (step, end)| sum + (end.min(finish) - step.time.max(start)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    const CAPACITY: Amount = [8, 20];
    type Run = (f64, f64, Amount);

    /// The rule itself: at each start, what runs must fit; a task of no length meets only those that run across it.
    fn is_valid(runs: &[Run]) -> bool {
        runs.iter().enumerate().all(|(index, &(now, finish, own))| {
            let meets = |&(other, &(from, to, _)): &(usize, &Run)| {
                other != index && to > now && (from < now || from == now && finish > now)
            };
            let held =
                runs.iter().enumerate().filter(meets).fold(own, |sum, (_, run)| [sum[0] + run.2[0], sum[1] + run.2[1]]);
            fits(held, CAPACITY)
        })
    }

    #[test]
    fn finds_the_first_start_that_the_rule_allows() {
        let levels = Levels { by_resource: [vec![[1, 0], [4, 0]], vec![[1, 8]]], least: [1, 0], shortest: 1.0 };
        for seed in 0..3 {
            let mut rng = Rng::new(seed);
            let (mut profile, mut runs) = (Profile::new(CAPACITY, 0.0), Vec::new());
            for count in 0..130 {
                let (ready, length) = (rng.below(2 * count + 5) as f64, rng.below(7) as f64);
                let demand = [1 + rng.below(6) as u64, rng.below(14) as u64];
                let allowed = |&start: &f64| {
                    let near = runs.iter().copied().filter(|run: &Run| run.1 >= start - 7.0 && run.0 <= start + 7.0);
                    is_valid(&near.chain([(start, start + length, demand)]).collect::<Vec<_>>())
                };
                let wanted = (0..).map(|delay| ready + f64::from(delay)).find(allowed).unwrap();
                assert_eq!(profile.earliest(ready, length, demand), wanted, "seed {seed}, task {count}");
                profile.occupy(wanted, wanted + length, demand, &levels);
                runs.push((wanted, wanted + length, demand));
            }
            assert!(!profile.index[0].is_empty(), "the index was never used");
        }
    }
}
