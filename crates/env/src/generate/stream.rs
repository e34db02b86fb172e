//! What streams of arriving tasks have in common, whatever their rhythm.

use super::{Sketch, bag};
use crate::model::{Parameter, Rng, Seconds, Settings};

pub(super) const INTERVAL: Parameter = Parameter::real("interval", 5.0, 0.0, 1e6, "The mean seconds between arrivals");
pub(super) const SLACK: Parameter = Parameter::real(
    "slack",
    0.0,
    0.0,
    1e3,
    "A task is due its run time after its release, plus up to this many run times; 0 gives no deadlines",
);
pub(super) const TENANTS: Parameter = Parameter::integer(
    "tenants",
    0,
    0,
    10_000,
    "The number of tenants, of which the k-th sends 1/k as much as the first",
);

/// Draws the tasks, with `gap` seconds between two. Options that are switched on do not change the other draws.
pub(super) fn draw(sketch: &mut Sketch, settings: &Settings, mut gap: impl FnMut(&mut Rng) -> f64) {
    let add = |sum: &mut f64, rank: usize| {
        *sum += 1.0 / rank as f64;
        Some(*sum)
    };
    let shares: Vec<_> = (1..=settings.integer(&TENANTS)).scan(0.0, add).collect();
    let mut now = 0.0;
    for _ in 0..sketch.tasks {
        let mut task = bag::task(sketch, settings, now);
        let (slack, owner) = (settings.real(&SLACK) * sketch.rng.unit(), sketch.rng.unit());
        if settings.real(&SLACK) > 0.0 {
            let due = task.release().0 + task.work().unwrap_or(0.0) * (1.0 + slack);
            task = task.with_deadline(Seconds((due * 1e3).ceil() / 1e3));
        }
        if let Some(total) = shares.last() {
            task = task.with_tenant(format!("tenant-{}", shares.partition_point(|&sum| sum < owner * total)));
        }
        sketch.workload.add(task);
        now += gap(&mut sketch.rng);
    }
}
