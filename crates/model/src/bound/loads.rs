//! The bound from every set of loads that a few one-slot machines can have, where times are whole.
//!
//! The tasks are added one by one. Ways that lead to the same loads are followed as one, and a way ends when a machine
//! is over the makespan, or the tasks' [weighted times](super::work) are. If none is left, that makespan is refuted.

use super::ROUNDING;
use super::classes::Classes;
use super::effort::Effort;
use super::work::Pooling;

const MOST_MACHINES: usize = 8;
/// The sets of loads that may be made in all.
const EFFORT: usize = 1_000_000;

/// In grains, by machine. Those of a class are in order, since it does not matter which has which.
type Loads = [u16; MOST_MACHINES];

/// Raises `known`, which is a multiple of the grain.
pub(super) fn bound(classes: &Classes<'_>, pool: &Pooling, known: f64, grain: f64, effort: Effort<'_>) -> f64 {
    if !classes.problem.has_plain_machines() || classes.problem.machines().len() > MOST_MACHINES {
        return known;
    }
    let (mut lower, mut left) = (known, effort.steps_at_once(EFFORT));
    while lower / grain < f64::from(u16::MAX) && may_fit(classes, pool, lower, grain, &mut left) == Some(false) {
        lower += grain;
    }
    lower
}

/// Whether the tasks can be shared out so that no load is above a limit. `None` if the effort is spent first.
fn may_fit(classes: &Classes<'_>, pool: &Pooling, limit: f64, grain: f64, left: &mut usize) -> Option<bool> {
    let (times, weights) = (classes.least_times(), pool.class_weights(classes));
    *left = left.checked_sub(4 * times.len())?;
    let mut tasks: Vec<_> = classes.problem.tasks().collect();
    tasks.sort_by(|a, b| times[b.index()].total_cmp(&times[a.index()]));
    let most = (limit / grain).round();
    // Each with the weighted time that it may still waste.
    let mut ways: Vec<(Loads, f64)> =
        vec![([0; MOST_MACHINES], limit * (1.0 + ROUNDING) - pool.times.iter().sum::<f64>())];
    let mut longer = Vec::new();
    for task in tasks {
        let mut machines = 0..0;
        for (class, weight) in classes.all.iter().zip(&weights) {
            machines = machines.end..machines.end + class.supply.unwrap_or(0);
            let time = classes.time(task, class);
            let (length, waste) = ((time / grain).round(), weight * time - pool.times[task.index()]);
            *left = left.checked_sub(ways.len() * machines.len())?;
            for &(loads, slack) in ways.iter().filter(|way| waste <= way.1) {
                for machine in machines.clone().filter(|&machine| f64::from(loads[machine]) + length <= most) {
                    let mut loads = loads;
                    loads[machine] += length as u16;
                    loads[machines.clone()].sort_unstable();
                    longer.push((loads, slack - waste));
                }
            }
        }
        longer.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        longer.dedup_by_key(|way| way.0);
        ways = std::mem::take(&mut longer);
    }
    Some(!ways.is_empty())
}

#[cfg(test)]
mod tests {
    use super::super::grain::{grain, round_up};
    use super::super::testing::{Shop, gains};
    use super::*;

    #[test]
    fn it_never_exceeds_the_optimum_and_sometimes_gains() {
        for shop in [Shop::Related, Shop::Flexible] {
            let gained = gains(shop, |classes, _, known| {
                let Some(grain) = grain(classes.problem) else { return 0.0 };
                let known = round_up(known, grain);
                let lower = bound(classes, &Pooling::new(classes), known, grain, Effort::GLANCE);
                if lower > known { lower } else { 0.0 }
            });
            assert!(gained > 0, "{shop:?} {gained}");
        }
    }
}
