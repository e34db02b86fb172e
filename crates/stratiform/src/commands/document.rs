//! From judged answers to result documents.

use serde_json::{Value, json};

use crate::formats::{self, Joined, PlacementAnswer};
use crate::model::{Aim, Goal, Money, Packing, Seconds};
use crate::sim::Risk;
use crate::{Answer, Placed, Status};

/// The result document of a judged schedule.
pub fn document<'a>(joined: &'a Joined, goal: &'a Goal, answer: &'a Answer) -> formats::Answer<'a> {
    let status = status(answer.status());
    let mut document = formats::Answer::new(joined.problem(), status)
        .with_goal(goal)
        .with_schedule(answer.schedule())
        .with_metrics(answer.metrics())
        .with_notes(answer.notes().iter().chain(joined.notes()));
    document = answer.reason().into_iter().fold(document, formats::Answer::with_reason);
    if let Some(bound) = answer.bound() {
        document = document.with_bound(bound.objective, bound.lower, answer.gap()).with_bound_limit(&bound.cause);
    }
    if answer.violations().is_empty() { document } else { document.with_violations(answer.violations()) }
}

pub(super) fn status(status: Status) -> formats::Status {
    match status {
        Status::Optimal => formats::Status::Optimal,
        Status::Feasible => formats::Status::Feasible,
        Status::NotFound => formats::Status::NotFound,
        Status::Infeasible => formats::Status::Infeasible,
        _ => formats::Status::Invalid,
    }
}

/// The result document of a judged placement.
pub fn placement_document<'a>(packing: &'a Packing, aim: &'a Aim, placed: &'a Placed<'_>) -> PlacementAnswer<'a> {
    let document = PlacementAnswer::new(packing, placed.placement(), aim, status(placed.status()));
    placed.lower_bound().into_iter().fold(document, |document, lower| document.with_bound(lower, placed.gap()))
}

/// The `risk` of a result.
pub fn risk_figures(risk: &Risk, deadline: Option<Seconds>, budget: Option<Money>) -> Value {
    let on_time = deadline.map(|deadline| risk.on_time(deadline));
    let mut figures = json!({
        "runs": risk.runs(),
        "incomplete": risk.incomplete(),
        "deadline_s": deadline.map(|deadline| deadline.0),
        "on_time": on_time.as_ref().map(|chance| chance.share()),
        "interval": on_time.as_ref().map(|chance| chance.interval()),
        "p50_s": risk.finish(0.5).0,
        "p95_s": risk.finish(0.95).0,
        "p50_cost": risk.cost(0.5).0,
        "p95_cost": risk.cost(0.95).0,
    });
    if let Some(chance) = budget.map(|budget| risk.within_budget(budget)) {
        (figures["within_budget"], figures["budget_interval"]) = (chance.share().into(), json!(chance.interval()));
    }
    figures
}
