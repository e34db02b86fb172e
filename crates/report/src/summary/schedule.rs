//! The summary of a judged schedule.

use stratiform::Answer;
use stratiform::front::Scheduled;
use stratiform::model::Status;
use stratiform::model::{Goal, Metrics, Money, Objective};
use stratiform::words::{title, words};

use super::leases::{itemised, returns, shopping_list};
use super::{columns, counted, percent};
use stratiform::formats::printable;

/// The most violations, and the most points of a front, that are shown.
const MOST_ROWS: usize = 12;

/// `origin` says where the schedule came from, and `more` are further rows of figures.
pub(super) fn schedule(scheduled: &Scheduled, origin: &str, more: Vec<[String; 2]>) -> String {
    let (problem, goal, answer) = (scheduled.problem(), &scheduled.goal, &scheduled.answer);
    let schedule = answer.schedule();
    let mut machines: Vec<_> = schedule.slots().map(|(_, slot)| slot.machine).collect();
    machines.sort_unstable();
    machines.dedup();
    let size = format!("{} on {}", counted(problem.tasks().len(), "task"), counted(machines.len(), "machine"));
    let mut text = format!("{size}, {}\n", printable(origin));
    if answer.status() == Status::Invalid {
        let violations = answer.violations();
        text += &format!("\nInvalid: {}\n", counted(violations.len(), "violation"));
        text += &columns(
            violations.iter().take(MOST_ROWS).map(|violation| [format!("  {}", violation.kind), violation.to_string()]),
        );
        text += if violations.len() > MOST_ROWS { "  … --json lists more\n" } else { "" };
    } else {
        let figures = columns(figures(goal, answer, more));
        text += &format!("\n{figures}{}{}", front(goal, answer), shopping_list(problem, schedule));
        text += &returns(problem, schedule);
    }
    text
}

fn figures(goal: &Goal, answer: &Answer, more: Vec<[String; 2]>) -> Vec<[String; 2]> {
    let metrics = answer.metrics();
    let is_asked = |objective| goal.terms().iter().copied().chain(goal.limits()).any(|term| term.0 == objective);
    let is_shown = |objective| match objective {
        Objective::Cost => metrics.cost > Money::ZERO,
        Objective::Makespan
        | Objective::Energy
        | Objective::Carbon
        | Objective::Tardiness
        | Objective::Qos
        | Objective::Trust => true,
        _ => false,
    };
    let figure = |&objective: &Objective| {
        let value = metrics.get(objective).filter(|_| is_asked(objective) || is_shown(objective))?;
        Some([title(objective), format!("{}{}", words(objective, value), remark(objective, goal, metrics))])
    };
    let mut rows: Vec<_> = Objective::ALL.iter().filter_map(figure).collect();
    if metrics.rejected + metrics.failed > 0 {
        rows.push(["Unfinished".into(), format!("{} rejected, {} failed", metrics.rejected, metrics.failed)]);
    }
    rows.extend(more);
    if let Some(bound) = answer.bound().filter(|_| answer.status().is_success()) {
        let (name, lower) = (bound.objective.name().replace('-', " "), words(bound.objective, bound.lower));
        // A front is judged by its best point, not by its knee.
        let best = answer.front().filter_map(|point| point.1.get(bound.objective)).reduce(f64::min);
        let gap = match best.map_or(answer.gap(), |best| bound.gap(best)) {
            Some(0.0) => format!("none: no schedule has a lower {name}"),
            Some(gap) => format!("at most {} above the best possible {name}, which is {lower} or more", percent(gap)),
            None => format!("unknown: the best possible {name} may be 0"),
        };
        rows.push([if best.is_some() { "Front's gap" } else { "Gap" }.into(), gap]);
        rows.extend((bound.lower > 0.0).then(|| ["Limited by".into(), bound.cause.clone()]));
    }
    let mut clauses = answer.reason().unwrap_or("the checker found no fault").split("; ");
    let status = answer.status().name().replace('-', " ");
    rows.push(["Status".into(), format!("{status}: {}", clauses.next().unwrap_or_default())]);
    rows.extend(clauses.map(|clause| [String::new(), clause.to_owned()]));
    rows
}

/// What there is to add to a figure: its parts, and its limit.
fn remark(objective: Objective, goal: &Goal, metrics: &Metrics) -> String {
    let parts = match objective {
        Objective::Cost => itemised(&metrics.bill).map(|items| format!(" = {items}")),
        Objective::Tardiness => Some(format!(" in {}", counted(metrics.late, "late task"))),
        _ => None,
    };
    let limit = goal
        .limits()
        .find(|limit| limit.0 == objective)
        .map(|(_, limit)| format!(" (limit {})", words(objective, limit)));
    parts.unwrap_or_default() + &limit.unwrap_or_default()
}

/// Evenly spread points of the front, with its ends and its knee.
fn front(goal: &Goal, answer: &Answer) -> String {
    let count = answer.front().len();
    let objectives = || goal.terms().iter().map(|term| term.0);
    let rows = answer.front().enumerate().filter_map(|(index, (schedule, metrics))| {
        let is_knee = std::ptr::eq(schedule, answer.schedule());
        let values = objectives().map(|objective| words(objective, metrics.get(objective).unwrap_or_default()));
        let is_shown = is_knee || index + 1 == count || index.is_multiple_of(count.div_ceil(MOST_ROWS));
        is_shown.then(|| values.chain(is_knee.then(|| "the knee, shown above".to_owned())).collect::<Vec<_>>())
    });
    let table = columns(std::iter::once(objectives().map(title).collect()).chain(rows));
    if count == 0 { String::new() } else { format!("\nThe front has {}\n{table}", counted(count, "point")) }
}
