//! The bound from refuting a makespan: it leaves each task a window of time, and the windows narrow until one is empty.
//!
//! A task's head and tail grow through its edges and through the resources that it competes for. If that settles, the
//! [cases] of an early and a late start of some task are refuted one by one.
//!
//! Times are whole ticks, rounded down. Rounding a valid schedule's starts down keeps it valid for those times, so what
//! is refuted here is impossible there.

mod cases;
mod energetic;
mod ordering;

use super::ROUNDING;
use super::classes::Classes;
use super::effort::Effort;
use super::paths::Paths;
use crate::base::TaskId;

/// The pairs of tasks that the whole argument may look at.
const EFFORT: usize = 40_000_000;
/// The bound is about 2 to this power in ticks, unless the times are whole and fewer ticks do.
const TICK_BITS: i32 = 14;
/// The most sets of tasks that exclude each other to look for on one machine.
const CLIQUES: usize = 8;

/// Something of which tasks take shares, and no more than 1 at a time.
#[derive(Clone, Debug)]
pub(super) struct Bottleneck {
    users: Vec<(usize, f64)>,
    is_exclusive: bool,
}

impl Bottleneck {
    /// `shares` is by task.
    pub(super) fn shared(shares: Vec<f64>) -> Self {
        let users: Vec<_> = shares.into_iter().enumerate().filter(|user| user.1 > 0.0).collect();
        Self { is_exclusive: users.iter().all(|user| user.1 > 0.5 + ROUNDING), users }
    }

    /// Each resource of a platform whose machines are alike and have cores. With one machine, also sets of long tasks
    /// no two of which fit it together.
    pub(super) fn of_resources(classes: &Classes<'_>) -> Vec<Self> {
        let ([class], tasks) = (&classes.all[..], classes.problem.tasks()) else { return Vec::new() };
        let Some(supply) = class.supply.filter(|_| !class.is_one_slot) else { return Vec::new() };
        let row = |resource| tasks.clone().map(|task| classes.share(task, class, resource) / supply as f64).collect();
        let rows: Vec<Vec<f64>> = (0..classes.resources.len()).map(row).collect();
        let clash = |a: usize, b: usize| rows.iter().any(|row| row[a] + row[b] > 1.0 + ROUNDING);
        let times = classes.least_times();
        let mut by_time: Vec<_> = (0..times.len()).filter(|&task| times[task] > 0.0).collect();
        by_time.sort_by(|&a, &b| times[b].total_cmp(&times[a]));
        let mut all: Vec<Self> = Vec::new();
        for &seed in by_time.iter().take(if supply == 1 { 4 * CLIQUES } else { 0 }) {
            if all.len() < CLIQUES && all.iter().all(|clique| clique.users.iter().all(|user| user.0 != seed)) {
                let mut users = vec![(seed, 1.0)];
                for &task in &by_time {
                    if users.iter().all(|user| user.0 != task && clash(user.0, task)) {
                        users.push((task, 1.0));
                    }
                }
                all.extend((users.len() > 2).then_some(Self { users, is_exclusive: true }));
            }
        }
        all.extend(rows.into_iter().map(Self::shared));
        all
    }
}

/// A task on a bottleneck, seen forwards in time or backwards.
#[derive(Clone, Copy, Debug)]
struct Window {
    task: usize,
    from: i64,
    until: i64,
    time: i64,
    share: f64,
    /// A later `from`, once one is proven.
    raised: i64,
}

/// Some task has no time left to run in.
#[derive(Debug)]
struct Refuted;

/// Heads, and then tails, by task.
type Margins = [Vec<i64>; 2];

struct Narrowing<'a> {
    classes: &'a Classes<'a>,
    bottlenecks: Vec<Bottleneck>,
    /// By task.
    times: Vec<i64>,
    uses: Vec<Vec<usize>>,
    horizon: i64,
    /// By bottleneck: whether a window of its tasks has narrowed since it was looked at.
    is_stale: Vec<bool>,
    windows: Vec<Window>,
    /// By task: how much splitting its window has narrowed the others, for each tick of it.
    impacts: Vec<f64>,
    effort: usize,
    most: usize,
    allowed: Effort<'a>,
}

/// Raises `known`, which is positive, and a multiple of the grain if there is one.
pub(super) fn bound(
    classes: &Classes<'_>,
    paths: &Paths,
    all: &[Bottleneck],
    known: f64,
    grain: Option<f64>,
    allowed: Effort<'_>,
) -> f64 {
    let fine = finest_tick(known);
    let tick = grain.filter(|&grain| grain >= fine).unwrap_or(fine);
    let Some((mut narrowing, margins)) = Narrowing::new(classes, paths, all, tick, allowed) else { return known };

    // The makespan is at least `lower` ticks. Steps are halved once one has failed. Until then they double,
    // but not while cases are split, where each try takes longer than the last.
    let (mut lower, all_effort) = ((known / tick) as i64, narrowing.most);
    for splits in [false, true] {
        let (mut step, mut is_rising) = (1 + lower / 200, true);
        while step > 0 && narrowing.effort < all_effort && !allowed.is_interrupted() {
            narrowing.most = if splits && step > 1 { narrowing.effort.midpoint(all_effort) } else { all_effort };
            if narrowing.try_horizon(lower + step - 1, margins.clone(), splits).is_err() {
                lower += step;
            } else {
                is_rising = false;
            }
            if !is_rising {
                step /= 2;
            } else if !splits {
                step *= 2;
            }
        }
    }
    known.max(lower as f64 * tick)
}

/// Whether no schedule ends by a horizon, which is a multiple of the grain.
pub(super) fn refutes(
    classes: &Classes<'_>,
    paths: &Paths,
    all: &[Bottleneck],
    horizon: f64,
    grain: f64,
    allowed: Effort<'_>,
) -> bool {
    let narrowing =
        (horizon > 0.0 && grain >= finest_tick(horizon)).then(|| Narrowing::new(classes, paths, all, grain, allowed));
    narrowing
        .flatten()
        .is_some_and(|(mut it, margins)| it.try_horizon((horizon / grain) as i64, margins, true).is_err())
}

/// Dividing by a power of two is exact.
fn finest_tick(makespan: f64) -> f64 {
    libm::scalbn(1.0, libm::ilogb(makespan) - TICK_BITS)
}

impl<'a> Narrowing<'a> {
    /// With the margins that hold at any horizon. `None` if no tasks compete.
    fn new(
        classes: &'a Classes<'a>,
        paths: &Paths,
        all: &[Bottleneck],
        tick: f64,
        allowed: Effort<'a>,
    ) -> Option<(Self, Margins)> {
        let ticks = |times: &[f64]| times.iter().map(|time| (time / tick) as i64).collect::<Vec<_>>();
        let times = ticks(&classes.least_times());
        let (mut bottlenecks, mut uses) = (all.to_vec(), vec![Vec::new(); times.len()]);
        bottlenecks.iter_mut().for_each(|bottleneck| bottleneck.users.retain(|user| times[user.0] > 0));
        bottlenecks.retain(|bottleneck| bottleneck.users.iter().map(|user| user.1).sum::<f64>() > 1.0);
        if bottlenecks.is_empty() || !tick.is_normal() {
            return None;
        }
        for (at, bottleneck) in bottlenecks.iter().enumerate() {
            bottleneck.users.iter().for_each(|user| uses[user.0].push(at));
        }
        let narrowing = Self {
            classes,
            is_stale: vec![true; bottlenecks.len()],
            bottlenecks,
            impacts: vec![1.0; times.len()],
            times,
            uses,
            horizon: 0,
            windows: Vec::new(),
            effort: 0,
            most: allowed.steps(EFFORT),
            allowed,
        };
        Some((narrowing, [ticks(&paths.heads), ticks(&paths.tails)]))
    }

    fn try_horizon(&mut self, horizon: i64, mut margins: Margins, splits: bool) -> Result<(), Refuted> {
        self.horizon = horizon;
        self.is_stale.fill(true);
        (0..self.times.len())
            .try_for_each(|task| if self.slack(&margins, task) < 0 { Err(Refuted) } else { Ok(()) })?;
        self.settle(&mut margins)?;
        if splits { self.refute_cases(margins) } else { Ok(()) }
    }

    fn slack(&self, margins: &Margins, task: usize) -> i64 {
        self.horizon - margins[0][task] - self.times[task] - margins[1][task]
    }

    /// Raises a head or a tail, and those that follow from it through edges.
    fn raise(&mut self, margins: &mut Margins, side: usize, task: usize, to: i64) -> Result<(), Refuted> {
        let (problem, mut pending) = (self.classes.problem, Vec::new());
        let mut next = Some((task, to));
        while let Some((task, to)) = next.take().or_else(|| pending.pop()).filter(|_| self.effort < self.most) {
            self.effort += 4;
            if to > margins[side][task] {
                margins[side][task] = to;
                if self.slack(margins, task) < 0 {
                    return Err(Refuted);
                }
                self.uses[task].iter().for_each(|&at| self.is_stale[at] = true);
                let id = TaskId::new(task);
                let edges = if side == 0 { problem.children(id) } else { problem.parents(id) };
                let mut onward = edges.iter().map(|edge| (edge.task.index(), to + self.times[task]));
                next = onward.next();
                pending.extend(onward);
            }
        }
        Ok(())
    }

    /// Narrows the windows until nothing changes, or the effort is spent.
    fn settle(&mut self, margins: &mut Margins) -> Result<(), Refuted> {
        let mut at = 0;
        while let Some(stale) = (at..self.is_stale.len()).chain(0..at).find(|&at| self.is_stale[at]) {
            if self.effort >= self.most {
                break;
            }
            (self.is_stale[stale], at) = (false, stale + 1);
            for side in 0..2 {
                let (bottleneck, mut windows) = (&self.bottlenecks[stale], std::mem::take(&mut self.windows));
                let window = |&(task, share): &(usize, f64)| {
                    let (from, until) = (margins[side][task], self.horizon - margins[1 - side][task]);
                    Window { task, from, until, time: self.times[task], share, raised: from }
                };
                windows.clear();
                windows.extend(bottleneck.users.iter().map(window));
                windows.sort_unstable_by_key(|window| (window.from, window.task));
                self.effort += if bottleneck.is_exclusive {
                    ordering::narrow(&mut windows)?
                } else {
                    energetic::narrow(&mut windows)?
                };
                for window in windows.iter().filter(|window| window.raised > window.from) {
                    self.raise(margins, side, window.task, window.raised)?;
                }
                self.windows = windows;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::grain::{grain, round_up};
    use super::super::groups;
    use super::super::testing::{Shop, gains};
    use super::*;

    #[test]
    fn it_never_exceeds_the_optimum_and_often_gains() {
        for shop in [Shop::Pinned, Shop::Flexible, Shop::Shared] {
            let gained = gains(shop, |classes, paths, known| {
                let mut all = Bottleneck::of_resources(classes);
                all.extend(groups::find(classes).iter().map(groups::Group::bottleneck));
                let grain = grain(classes.problem);
                let known = grain.map_or(known, |grain| round_up(known, grain));
                let effort = Effort::new(1.0, None);
                let mut lower = bound(classes, paths, &all, known, grain, effort);
                while let Some(grain) = grain.filter(|&grain| refutes(classes, paths, &all, lower, grain, effort)) {
                    lower += grain;
                }
                if lower > known { lower } else { 0.0 }
            });
            assert!(gained >= 10, "{shop:?} {gained}");
        }
    }

    /// Narrows five random windows at a time, and sets that against every choice of starts.
    fn narrowings(share: impl Fn(usize) -> f64, narrow: fn(&mut [Window]) -> Result<usize, Refuted>) -> usize {
        let (mut rng, mut narrowed) = (crate::base::Rng::new(1), 0);
        for _ in 0..400 {
            let mut window = |task| {
                let (from, time) = (rng.below(8) as i64, 1 + rng.below(3) as i64);
                let until = from + time + rng.below(6) as i64;
                Window { task, from, until, time, share: share(rng.below(3)), raised: from }
            };
            let mut windows = [0, 1, 2, 3, 4].map(&mut window);
            windows.sort_by_key(|window| window.from);
            let mut earliest = [i64::MAX; 5];
            for choice in 0..6i64.pow(5) {
                let starts = [0, 1, 2, 3, 4].map(|at| windows[at].from + choice / 6i64.pow(at as u32) % 6);
                let runs = || windows.iter().zip(starts);
                let load = |now| {
                    runs()
                        .filter(|(w, start)| (*start..start + w.time).contains(&now))
                        .map(|(w, _)| w.share)
                        .sum::<f64>()
                };
                if runs().all(|(window, start)| start + window.time <= window.until)
                    && starts.into_iter().all(|now| load(now) <= 1.0)
                {
                    earliest.iter_mut().zip(starts).for_each(|(earliest, start)| *earliest = start.min(*earliest));
                }
            }
            let is_possible = earliest[0] < i64::MAX;
            assert!(narrow(&mut windows).is_ok() || !is_possible, "{windows:?}");
            assert!(windows.iter().zip(earliest).all(|(window, earliest)| window.raised <= earliest), "{windows:?}");
            narrowed += usize::from(is_possible && windows.iter().any(|window| window.raised > window.from));
        }
        narrowed
    }

    #[test]
    fn no_rule_cuts_off_a_start_that_is_possible() {
        assert!(narrowings(|_| 1.0, ordering::narrow) > 50);
        assert!(narrowings(|size| [0.25, 0.5, 0.75][size], energetic::narrow) > 20);
    }
}
