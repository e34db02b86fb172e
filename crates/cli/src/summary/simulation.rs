//! The summary of a simulation: its first run, how that compares with the plan, and the risk over many.

use stratiform::Answer;
use stratiform::formats::Joined;
use stratiform::model::{Goal, Metrics, Money, Outcome, Seconds};
use stratiform::sim::{Chance, Execution, Risk};

use super::schedule::with_figures;
use super::{columns, counted, percent};
use crate::options::Conditions;

/// A plan is unlikely to hold below this chance.
const SAFE: f64 = 0.9;

/// What a simulation found, beyond a judged schedule.
#[derive(Debug)]
pub(crate) struct Simulated<'a> {
    pub(crate) report: &'a Execution,
    pub(crate) conditions: &'a Conditions,
    /// The figures of the plan, in a replay.
    pub(crate) planned: Option<Metrics>,
    /// The one given, or else the plan's.
    pub(crate) deadline: Option<Seconds>,
    pub(crate) budget: Option<Money>,
    pub(crate) risk: Option<Risk>,
}

impl Simulated<'_> {
    /// What being on time means: the deadline, or else the planned finish.
    pub(crate) fn target(&self) -> Option<Seconds> {
        self.deadline.or(self.planned.as_ref().map(|planned| planned.makespan))
    }

    fn figures(&self, joined: &Joined) -> Vec<[String; 2]> {
        let (report, metrics, problem) = (self.report, self.report.metrics(), joined.problem());
        let mut rows = Vec::new();
        let dropped = problem.tasks().find_map(|task| match report.schedule().outcome(task) {
            Outcome::Rejected(reason) | Outcome::Failed(reason) => {
                Some(format!("`{}`: {reason}", problem.task(task).id()))
            }
            _ => None,
        });
        rows.extend(dropped.map(|words| ["The first".into(), words]));
        if self.planned.is_none() {
            rows.push(["Wait".into(), format!("{} on average, {} at most", metrics.mean_wait, metrics.max_wait)]);
            rows.push(["Utilisation".into(), percent(metrics.utilisation)]);
        }
        if let Some(revenue) = metrics.revenue {
            rows.push(["Profit".into(), format!("{}, from a revenue of {revenue}", revenue - metrics.cost)]);
        }
        if self.conditions.failures {
            rows.push(["Failures".into(), counted(report.machine_failures(), "machine failure")]);
        }
        if report.wasted_attempts() > 0 {
            rows.push([
                "Wasted".into(),
                format!("{} in {}", report.wasted_time(), counted(report.wasted_attempts(), "attempt")),
            ]);
        }
        rows
    }

    /// Finish and cost as planned, and as they came out.
    fn comparison(&self) -> String {
        let mut rows: Vec<_> =
            self.planned.iter().map(|planned| ("Planned".to_owned(), planned.makespan, planned.cost)).collect();
        match &self.risk {
            Some(risk) => {
                let names =
                    [(format!("Median of {}", counted(risk.runs(), "run")), 0.5), ("95th percentile".into(), 0.95)];
                rows.extend(names.map(|(name, share)| (name, risk.finish(share), risk.cost(share))));
            }
            None if rows.is_empty() => return String::new(),
            None => rows.push(("Simulated".into(), self.report.metrics().makespan, self.report.metrics().cost)),
        }
        let width = if rows.iter().any(|row| row.2 > Money::ZERO) { 3 } else { 2 };
        let rows = rows.into_iter().map(|(name, finish, cost)| [name, finish.to_string(), cost.to_string()]);
        let header = ["", "Finish", "Cost"].map(String::from);
        format!("\n{}", columns(std::iter::once(header).chain(rows).map(|row| row.into_iter().take(width))))
    }

    fn chances(&self) -> String {
        let Some(risk) = &self.risk else { return String::new() };
        let words = |chance: Chance| {
            let (share, [low, high]) = (chance.share(), chance.interval());
            format!("{} of runs (95% interval {} to {})", percent(share), percent(low), percent(high))
        };
        let name = if self.deadline.is_some() { "the deadline" } else { "the planned time" };
        let lines = [
            self.target().map(|time| format!("Finishes by {name} of {time} in {}.", words(risk.on_time(time)))),
            self.budget
                .map(|budget| format!("Stays within the budget of {budget} in {}.", words(risk.within_budget(budget)))),
            (risk.incomplete() > 0).then(|| {
                format!("Tasks were left unfinished in {}, which meet no limit.", counted(risk.incomplete(), "run"))
            }),
        ];
        let text: String = lines.into_iter().flatten().map(|line| line + "\n").collect();
        if text.is_empty() { text } else { format!("\n{text}") }
    }

    /// What to do about a plan that is unlikely to hold.
    fn advice(&self) -> Option<String> {
        let (planned, target) = (self.planned.as_ref()?.makespan, self.target()?);
        let (finish, verdict) = match &self.risk {
            Some(risk) if risk.on_time(target).share() < SAFE => {
                (risk.finish(0.95), "This plan is unlikely to hold".to_owned())
            }
            None if self.deadline.is_some() => {
                (self.report.metrics().makespan, format!("This misses the deadline of {target}"))
            }
            _ => return None,
        };
        // The overrun, rounded up to a twentieth.
        let margin = ((finish.0 / planned.0 - 1.0) * 20.0).ceil().clamp(1.0, 200.0) / 20.0;
        (finish > target * (1.0 + 1e-9)).then(|| {
            format!(
                "\n{verdict}. Leave room in it: add --margin {margin} to `stratiform plan`, or more to its margin.\n"
            )
        })
    }
}

pub(crate) fn simulation(joined: &Joined, goal: &Goal, answer: &Answer, origin: &str, run: &Simulated<'_>) -> String {
    let origin = if run.risk.is_some() { format!("{origin}; the first run:") } else { origin.to_owned() };
    let first = with_figures(joined, goal, answer, &origin, run.figures(joined));
    [first, run.comparison(), run.chances(), run.advice().unwrap_or_default()].concat()
}
