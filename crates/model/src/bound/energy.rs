//! The bound on energy and carbon: fixed machines idle for the least makespan, and each task adds the least it can.

use super::classes::Classes;
use super::makespan;
use crate::base::KindId;
use crate::problem::{PowerCurve, Problem};
use crate::schedule::Objective;

/// The least watts above idle that the curve charges for a unit of load.
fn least_slope(curve: &PowerCurve) -> f64 {
    let points = curve.points();
    let steps = points.len().saturating_sub(1) as f64;
    let slopes = (1..).zip(&points[1..]).map(|(at, &watts)| (watts - points[0]).0 * steps / f64::from(at));
    slopes.reduce(f64::min).unwrap_or(0.0)
}

pub(super) fn bound(problem: &Problem, objective: Objective) -> (f64, String) {
    // The idle watts and the least slope of a kind, in the objective's unit.
    let rates = |kind: KindId| {
        let grams = problem.site(problem.site_of(kind)).grams_per_joule().unwrap_or(0.0);
        let factor = if objective == Objective::Carbon { grams } else { 1.0 };
        let is_one_slot = problem.spec(kind).capacity().cores().is_none();
        let slope =
            |curve: &PowerCurve| if is_one_slot { (curve.at(1.0) - curve.at(0.0)).0 } else { least_slope(curve) };
        problem.spec(kind).power().map_or([0.0; 2], |curve| [curve.at(0.0).0 * factor, slope(curve) * factor])
    };
    let classes = Classes::new(problem, |kind| (problem.offer(kind).is_some(), rates(kind).map(f64::to_bits)));
    let class_rates: Vec<_> = classes.all.iter().map(|class| rates(class.kinds[0])).collect();
    let least = |task| {
        let on = classes.all.iter().zip(&class_rates).filter_map(|(class, [idle, slope])| {
            let (kind, time) = (class.kinds[0], Some(classes.time(task, class)).filter(|time| time.is_finite())?);
            let leased = if problem.offer(kind).is_some() { idle * classes.share(task, class, 0) } else { 0.0 };
            Some(time * (leased + slope * problem.spec(kind).capacity().load(problem.task(task).demand())))
        });
        on.fold(f64::INFINITY, f64::min)
    };
    let work = problem.tasks().map(least).fold(0.0, |sum, joules| sum + joules);
    let fixed = problem.machines().map(|machine| problem.kind_of(machine));
    let fixed = fixed.filter(|&kind| problem.spec(kind).held_lease().is_none() && rates(kind)[0] > 0.0);
    let since = |kind| problem.spec(kind).tenure().map_or(0.0, |tenure| tenure.now.0);
    let mut end = None;
    let mut idle_time = |kind| (*end.get_or_insert_with(|| makespan::bound(problem).0) - since(kind)).max(0.0);
    let idle: f64 = fixed.map(|kind| rates(kind)[0] * idle_time(kind)).sum();
    let cause = "each task on the machine where it draws least";
    if idle > 0.0 {
        (work + idle, format!("{cause}, and the fixed machines' idle draw for the least makespan"))
    } else {
        (work, cause.to_owned())
    }
}
