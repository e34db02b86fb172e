//! What `simulate` adds to a result document.

use serde_json::{Value, json};
use stratiform::formats::Answer;

use crate::summary::Simulated;

pub(super) fn with_run<'a>(mut result: Answer<'a>, run: &Simulated<'_>) -> Answer<'a> {
    let report = run.report;
    let mut counts = json!({
        "events": report.events(),
        "machine_failures": report.machine_failures(),
        "wasted_attempts": report.wasted_attempts(),
        "wasted_s": report.wasted_time().0,
    });
    report.cut_short().inspect(|&reason| counts["cut_short"] = reason.into());
    result = result.with_field("conditions", &run.conditions.json()).with_field("run", &counts);
    if let Some(planned) = &run.planned {
        result = result.with_field("planned", &json!({"makespan_s": planned.makespan.0, "cost": planned.cost.0}));
    }
    risk(run).into_iter().fold(result, |result, risk| result.with_field("risk", &risk))
}

fn risk(run: &Simulated<'_>) -> Option<Value> {
    let risk = run.risk.as_ref()?;
    let on_time = run.target().map(|deadline| risk.on_time(deadline));
    let mut figures = json!({
        "runs": risk.runs(),
        "incomplete": risk.incomplete(),
        "deadline_s": run.target().map(|deadline| deadline.0),
        "on_time": on_time.map(|chance| chance.share),
        "interval": on_time.map(|chance| chance.interval),
        "p50_s": risk.finish(0.5).0,
        "p95_s": risk.finish(0.95).0,
        "p50_cost": risk.cost(0.5).0,
        "p95_cost": risk.cost(0.95).0,
    });
    if let Some(chance) = run.budget.map(|budget| risk.within_budget(budget)) {
        (figures["within_budget"], figures["budget_interval"]) = (chance.share.into(), json!(chance.interval));
    }
    Some(figures)
}
