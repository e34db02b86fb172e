//! The bound on the makespan: the strongest of several arguments.

use super::classes::Classes;
use super::effort::Effort;
use super::paths::Paths;
use super::windows::{self, Bottleneck};
use super::work::Pooling;
use super::{
    ROUNDING, assignment, cost, counting, grain, groups, loads, preemptive, staggered, stronger, tenants, together,
};
use crate::base::{Money, Seconds};
use crate::problem::Problem;

/// The most tasks, and pairs of task and class, for the slow arguments. With more, single tasks seldom matter.
const MOST_TASKS: usize = 2000;
const MOST_PAIRS: usize = 40_000;

const WINDOWS: &str = "the times at which tasks would have to run to finish any sooner";

/// The bound and its cause, among schedules that keep to a budget.
pub(super) fn within_budget(problem: &Problem, budget: Option<Money>) -> (f64, String) {
    match budget {
        Some(budget) => problem.proofs.get("makespan", Some(budget.0), || paid_for(problem, budget)),
        None => bound(problem),
    }
}

fn paid_for(problem: &Problem, budget: Money) -> (f64, String) {
    let free = bound(problem);
    let model = cost::CostModel::new(problem);
    let is_too_dear = |deadline| model.quick_bound(Some(Seconds(deadline))).0 > budget.0 * (1.0 + ROUNDING);
    if free.0 == 0.0 || !is_too_dear(free.0) || model.quick_bound(None).0 > budget.0 {
        return free;
    }
    // What is too dear by one deadline is too dear by any earlier one.
    let (mut too_soon, mut factor) = (free.0, 64.0f64);
    for _ in 0..12 {
        factor = factor.sqrt();
        too_soon *= if is_too_dear(too_soon * factor) { factor } else { 1.0 };
    }
    stronger(free, too_soon, || format!("what a budget of {budget} can buy"))
}

pub(super) fn bound(problem: &Problem) -> (f64, String) {
    problem.proofs.get("makespan", None, || strongest(problem))
}

fn strongest(problem: &Problem) -> (f64, String) {
    if problem.tasks().len() == 0 {
        return (0.0, "there being no tasks".to_owned());
    }
    let classes = Classes::new(problem, |_| ());
    let (times, pool) = (classes.least_times(), Pooling::new(&classes));
    let simple = Paths::simple(&classes, &times);
    let mut best = (simple.through, describe_chain(problem, &simple, &times));
    let resource = match classes.resources[pool.binding_resource(&classes)] {
        _ if problem.has_plain_machines() => "machines".to_owned(),
        resource => format!("{resource} of all machines"),
    };
    best = stronger(best, pool.bound, || format!("the total work, spread over the {resource}"));
    let paths = Paths::with_transfers(&classes, &pool.times).unwrap_or(simple);
    best = stronger(best, preemptive::bound(&paths, &pool.times), || {
        format!("the work that crowds the {resource}, with what must come before and after it")
    });
    best = stronger(best, paths.through, || {
        "the critical path, with its transfers and the tasks that crowd it".to_owned()
    });
    if classes.allow(counting::HOLDS_UNDER) {
        let (lower, count) = counting::bound(&classes, &paths);
        best = stronger(best, lower, || format!("the {count} longest tasks, which cannot be split"));
    }
    if classes.allow(tenants::HOLDS_UNDER) {
        best = stronger(best, tenants::bound(&classes, &paths), || "the work of a tenant, within its limit".to_owned());
    }
    if !classes.allow(super::RESTRICTIONS) {
        return best;
    }
    let grain = grain::grain(problem);
    if !suits_slow_arguments(&classes, best.0) {
        return rounded(best, grain);
    }
    let lower = staggered::bound(&classes, &pool, &paths, &problem.tasks().collect::<Vec<_>>(), best.0);
    best = stronger(best, lower, || "the total work, on machines that cannot all start and end together".to_owned());
    slow_arguments(&classes, &pool, &paths, best, Effort::GLANCE)
}

/// Raises a bound that is known by more work.
pub(super) fn refined(problem: &Problem, known: (f64, String), effort: Effort<'_>) -> (f64, String) {
    if problem.tasks().len() > MOST_TASKS || effort.is_interrupted() {
        return known;
    }
    let classes = Classes::new(problem, |_| ());
    if !classes.allow(super::RESTRICTIONS) || !suits_slow_arguments(&classes, known.0) {
        return known;
    }
    let pool = Pooling::new(&classes);
    let paths = Paths::with_transfers(&classes, &pool.times);
    let paths = paths.unwrap_or_else(|| Paths::simple(&classes, &classes.least_times()));
    slow_arguments(&classes, &pool, &paths, known, effort)
}

/// Why no makespan is below this one, if that can be shown.
pub(super) fn meet(problem: &Problem, makespan: f64, effort: Effort<'_>) -> Option<String> {
    let grain = grain::grain(problem).filter(|_| problem.tasks().len() <= MOST_TASKS)?;
    let classes = Classes::new(problem, |_| ());
    if !classes.allow(super::RESTRICTIONS) || !suits_slow_arguments(&classes, makespan) || makespan % grain != 0.0 {
        return None;
    }
    let paths = Paths::with_transfers(&classes, &Pooling::new(&classes).times);
    let paths = paths.unwrap_or_else(|| Paths::simple(&classes, &classes.least_times()));
    let mut bottlenecks = Bottleneck::of_resources(&classes);
    bottlenecks.extend(groups::find(&classes).iter().map(groups::Group::bottleneck));
    bottlenecks.extend(together::shares(&classes, effort).map(Bottleneck::shared));
    windows::refutes(&classes, &paths, &bottlenecks, makespan - grain, grain, effort).then(|| WINDOWS.to_owned())
}

fn suits_slow_arguments(classes: &Classes<'_>, known: f64) -> bool {
    let tasks = classes.problem.tasks().len();
    tasks <= MOST_TASKS && tasks * classes.all.len() <= MOST_PAIRS && known > 0.0
}

fn rounded(best: (f64, String), grain: Option<f64>) -> (f64, String) {
    let cause = format!("{}, rounded up since all times are whole", best.1);
    let lower = grain.map_or(0.0, |grain| grain::round_up(best.0, grain));
    stronger(best, lower, || cause)
}

/// Each of these starts from the bound so far.
fn slow_arguments(
    classes: &Classes<'_>,
    pool: &Pooling,
    paths: &Paths,
    mut best: (f64, String),
    effort: Effort<'_>,
) -> (f64, String) {
    let grain = grain::grain(classes.problem);
    let (groups, mut bottlenecks) = (groups::find(classes), Bottleneck::of_resources(classes));
    for group in &groups {
        let lower = group.bound(classes, paths, best.0, effort);
        best = stronger(best, lower, || format!("the tasks that need {}", group.describe(classes)));
        bottlenecks.push(group.bottleneck());
    }
    if let Some(shares) = together::shares(classes, effort) {
        let pooled: Vec<_> = classes.least_times().iter().zip(&shares).map(|(time, share)| time * share).collect();
        let lower = preemptive::bound(paths, &pooled);
        best = stronger(best, lower, || "the tasks that cannot run side by side".to_owned());
        bottlenecks.push(Bottleneck::shared(shares));
    }
    best = rounded(best, grain);
    let lower = assignment::bound(classes, pool, paths, best.0, grain, effort);
    best = stronger(best, lower, || "every way to share the longest tasks out among the machines".to_owned());
    let lower = grain.map_or(0.0, |grain| loads::bound(classes, pool, best.0, grain, effort));
    best = stronger(best, lower, || "every way to share the work out among the machines".to_owned());
    let lower = windows::bound(classes, paths, &bottlenecks, best.0, grain, effort);
    stronger(best, lower, || WINDOWS.to_owned())
}

fn describe_chain(problem: &Problem, paths: &Paths, times: &[f64]) -> String {
    let chain = paths.chain(problem, times);
    let id = |at: usize| problem.task(chain[at]).id();
    let wait = Seconds(paths.heads[chain[0].index()]);
    let is_released = problem.task(chain[0]).release() >= wait;
    let tasks = match chain.len() {
        1 => format!("task `{}`", id(0)),
        length => format!("the chain of {length} tasks from `{}` to `{}`", id(0), id(length - 1)),
    };
    match wait.0 > 0.0 {
        true if is_released => format!("{tasks} on the fastest machines, released at {wait}"),
        true => format!("{tasks} on the fastest machines, after {wait} for a machine to be ready"),
        false => format!("{tasks} on the fastest machines"),
    }
}
