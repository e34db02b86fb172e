//! From judged answers to result documents.

use serde_json::{Value, json};

use crate::formats::internal::{Body, PlacementBody, ScheduleBody, StatedBound};
use crate::formats::{Joined, ResultDocument};
use crate::model::{Aim, Goal, Money, Packing, Seconds};
use crate::sim::Risk;
use crate::{Answer, Placed};

/// The result document of a judged schedule.
pub fn document<'a>(joined: &'a Joined, goal: &'a Goal, answer: &'a Answer) -> ResultDocument<'a> {
    document_with(joined, goal, answer, |body| body)
}

/// The same, with what a command adds to its body.
pub fn document_with<'a>(
    joined: &'a Joined,
    goal: &'a Goal,
    answer: &'a Answer,
    add: impl FnOnce(ScheduleBody<'a>) -> ScheduleBody<'a>,
) -> ResultDocument<'a> {
    let body = ScheduleBody {
        metrics: Some(answer.metrics()),
        violations: Some(answer.violations()).filter(|violations| !violations.is_empty()),
        ..ScheduleBody::new(joined.problem(), goal, answer.schedule())
    };
    let bound = answer.bound().map(|bound| StatedBound {
        objective: bound.objective.name().to_owned(),
        lower: bound.lower,
        gap: answer.gap(),
        cause: Some(&bound.cause),
        floor: None,
    });
    let document = ResultDocument::new(Body::Schedule(add(body)), answer.status())
        .with_bound(bound)
        .with_notes(answer.notes().iter().chain(joined.notes()));
    answer.reason().into_iter().fold(document, ResultDocument::with_reason)
}

/// The result document of a judged placement.
pub fn placement_document<'a>(
    packing: &'a Packing,
    aim: &'a Aim,
    budget: Option<Money>,
    placed: &'a Placed<'_>,
) -> ResultDocument<'a> {
    let body = PlacementBody { budget, ..PlacementBody::new(packing, aim, placed.placement()) };
    let bound = |lower| StatedBound { objective: aim.to_string(), lower, gap: placed.gap(), cause: None, floor: None };
    let document =
        ResultDocument::new(Body::Placement(body), placed.status()).with_bound(placed.lower_bound().map(bound));
    placed.reason().into_iter().fold(document, ResultDocument::with_reason)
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
