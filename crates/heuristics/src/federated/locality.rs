//! What the MapReduce planners share: a deadline for each task, and a preference for the site of its data.

use std::cmp::Reverse;

use crate::common::{answer, cheapest, is_on_time, least};
use crate::list::Means;
use crate::model::{Error, Fit, Goal, Plans, Problem, Run, ScheduleBuilder, Seconds, TaskId};

pub(super) const EXAMPLE: &[&str] =
    &["builtin:mapreduce", "--platform", "builtin:federated", "--minimize", "cost", "--deadline", "5min"];

/// The time kept for the stages after a task, as multiples of their longest path, which ignores waits for machines.
const RESERVES: [f64; 7] = [1.0, 1.5, 2.0, 3.0, 5.0, 8.0, 16.0];

/// Picks one of a task's fits that are on time, if there are any.
pub(super) type Choose = fn(&ScheduleBuilder<'_>, &[Fit]) -> Option<Fit>;

/// Plans in falling rank. While the plan is late, it starts again and keeps more time for the later stages; in the end
/// every task takes its earliest finish. If that is late too, the shortest plan is the answer.
pub(super) fn plan(problem: &Problem, goal: &Goal, run: &mut Run, choose: Choose) -> Result<Plans, Error> {
    let empty = ScheduleBuilder::new(problem)?;
    let means = Means::new(problem);
    let ranks = means.upward();
    let order = problem.order_by(|task| ranks[task.index()]);
    let deadline = goal.deadline().unwrap_or(Seconds(f64::INFINITY));
    let attempt = |reserve: Option<f64>| {
        let mut builder = empty.clone();
        for &task in &order {
            let due = reserve.map(|reserve| deadline - Seconds(ranks[task.index()] - means.time(task)) * reserve);
            let on_time: Vec<Fit> = builder.fits(task).filter(|fit| Some(fit.finish) <= due).collect();
            let fit = choose(&builder, &on_time).map_or_else(|| builder.earliest(task), Ok)?;
            builder.commit(task, fit.target)?;
        }
        Ok::<_, Error>(builder)
    };
    let mut best = attempt(Some(RESERVES[0]))?;
    for reserve in RESERVES[1..].iter().copied().map(Some).chain([None]) {
        if is_on_time(best.schedule(), goal.deadline()) || run.is_cancelled() {
            break;
        }
        let next = attempt(reserve)?;
        if next.schedule().makespan() < best.schedule().makespan() {
            best = next;
        }
    }
    answer(best, run)
}

/// The cheapest fit at the site that holds the task's largest input, or else the cheapest of all.
pub(super) fn at_home_first(builder: &ScheduleBuilder<'_>, fits: &[Fit]) -> Option<Fit> {
    let problem = builder.problem();
    let home = |task: TaskId| least(problem.inputs(task), |input| Reverse(input.1)).map(|input| input.0);
    let local = fits.iter().filter(|fit| Some(problem.site_of(fit.kind)) == home(fit.task));
    cheapest(builder, local.copied()).or_else(|| cheapest(builder, fits.iter().copied()))
}
