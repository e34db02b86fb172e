//! MOHEFT within limits.

use super::FAMILY;
use super::beam::{SIZE, Totals, grow};
use crate::common::card;
use crate::list::Means;
use crate::model::{
    Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, ScheduleBuilder, Settings, TaskId,
};

/// [`Moheft`](crate::Moheft) that drops partial schedules which can no longer meet the goal's limits.
///
/// If none can, it keeps those that are nearest.
#[derive(Clone, Debug, Default)]
pub struct Cmoheft {
    settings: Settings,
}

impl Catalogued for Cmoheft {
    const CARD: Card = card(
        "cmoheft",
        FAMILY,
        "As `moheft`, but it drops each partial schedule that can no longer reach the least reliability, the \
         deadline or the budget.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "The baseline of Hu et al., Multi-objective scheduling for scientific workflow in multicloud environment, \
         2018",
    )
    .with_needs("what `moheft` needs, and a least reliability, a deadline or a budget")
    .with_complexity("O(K m (n log n + e) + K n²) for K schedules")
    .with_parameters(&[SIZE])
    .with_example(&[
        "builtin:inspiral",
        "--platform",
        "builtin:multi-cloud",
        "--pareto",
        "makespan,cost",
        "--deadline",
        "1h",
    ]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for Cmoheft {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let builder = ScheduleBuilder::new(problem)?;
        let order = Means::new(problem).order();
        let to_come = least_to_come(problem, &order);
        let most_hazard = goal.least_reliability().map(|reliability| -libm::log(reliability));
        let limits = [goal.deadline().map(|deadline| deadline.0), goal.budget().map(|budget| budget.0), most_hazard];
        grow(builder, &order, self.settings.integer(&SIZE), goal, run, |fit, totals| {
            let rest = to_come[fit.task.index()];
            let bounds = [totals.makespan.max(fit.finish.0 + rest.makespan), totals.cost, totals.hazard + rest.hazard];
            bounds.into_iter().zip(limits).filter_map(|(bound, limit)| Some(excess(bound, limit?))).sum()
        })
    }
}

/// By task: the least time from its finish to the end, and the least hazard of the tasks after it in the order.
fn least_to_come(problem: &Problem, order: &[TaskId]) -> Vec<Totals> {
    let mut to_come = vec![Totals::default(); order.len()];
    let mut hazard = 0.0;
    for &task in order.iter().rev() {
        to_come[task.index()].hazard = hazard;
        let times = problem.usable_kinds().filter_map(|kind| Some((kind, problem.time(task, kind)?.0)));
        hazard +=
            times.clone().map(|(kind, time)| problem.spec(kind).failure_rate() * time).fold(f64::INFINITY, f64::min);
        let path = to_come[task.index()].makespan + times.map(|(_, time)| time).fold(f64::INFINITY, f64::min);
        for parent in problem.parents(task) {
            let tail = &mut to_come[parent.task.index()].makespan;
            *tail = tail.max(path);
        }
    }
    to_come
}

/// How far a value is above a limit, as a share of the limit. Rounding does not count.
fn excess(value: f64, limit: f64) -> f64 {
    if value <= limit * (1.0 + 1e-12) { 0.0 } else { (value - limit) / if limit > 0.0 { limit } else { 1.0 } }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Moheft;
    use crate::fixtures::*;
    use crate::model::{Metrics, Objective};

    fn with_a_flaky_bargain(tasks: usize) -> Problem {
        let machines = [priced("sound", "s", 2.0, 8.0), priced("flaky", "s", 1.0, 1.0).with_failure_rate(0.05)];
        Problem::new(bag(vec![2.0; tasks]), machines.into_iter().collect()).unwrap()
    }

    #[test]
    fn a_cheap_unreliable_point_is_absent() {
        let (problem, front) = (with_a_flaky_bargain(1), Goal::front([Objective::Makespan, Objective::Cost]));
        assert_eq!(points(&problem, &plans(&Moheft::default(), &problem, &front)), [(1.0, 8.0), (2.0, 2.0)]);
        assert_eq!(
            points(&problem, &plans(&Cmoheft::default(), &problem, &front.with_least_reliability(0.95))),
            [(1.0, 8.0)]
        );
    }

    #[test]
    fn it_meets_a_floor_that_every_schedule_of_moheft_misses() {
        let (problem, goal) = (with_a_flaky_bargain(12), Goal::default().with_least_reliability(0.9));
        let misses = |planner: &dyn Planner| {
            goal.missed(&Metrics::new(&problem, plans(planner, &problem, &goal).best())).count()
        };
        assert_eq!([misses(&Cmoheft::default()), misses(&Moheft::default())], [0, 1]);
    }

    #[test]
    fn a_small_beam_is_spent_within_the_deadline() {
        let (problem, size) = (with_a_flaky_bargain(12), [("size", "2")]);
        let found = |planner: &dyn Planner| points(&problem, &plans(planner, &problem, &by(16.0)));
        assert_eq!(found(&Cmoheft::with(&size).unwrap()), [(16.0, 48.0)]);
        assert_eq!(found(&Moheft::with(&size).unwrap()), [(8.0, 72.0)]);
    }
}
