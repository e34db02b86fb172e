//! What `simulate` adds to a result document.

use serde_json::json;
use stratiform::commands::risk_figures;
use stratiform::formats::ResultDocument;

use crate::summary::Simulated;

pub(super) fn with_run<'a>(result: ResultDocument<'a>, run: &Simulated<'_>) -> ResultDocument<'a> {
    let report = run.report;
    let mut counts = json!({
        "events": report.events(),
        "machine_failures": report.machine_failures(),
        "wasted_attempts": report.wasted_attempts(),
        "wasted_s": report.wasted_time().0,
    });
    report.cut_short().inspect(|&reason| counts["cut_short"] = reason.into());
    let planned = run.planned.as_ref().map(|planned| json!({"makespan_s": planned.makespan.0, "cost": planned.cost.0}));
    result
        .with_field("conditions", Some(run.conditions.json()))
        .with_field("run", Some(counts))
        .with_field("planned", planned)
        .with_field("risk", run.risk.as_ref().map(|risk| risk_figures(risk, run.target(), run.budget)))
}
