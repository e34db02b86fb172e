//! The body of a result that holds a schedule.

#![expect(missing_docs, reason = "only our own crates see this")]

use std::io::{self, Write};

use super::rows::Rows;
use crate::model::{Goal, Metrics, Problem, Schedule, Violation};
use crate::write::value::{Entries, Object};

#[derive(Clone, Debug)]
pub struct ScheduleBody<'a> {
    pub problem: &'a Problem,
    pub goal: &'a Goal,
    pub schedule: &'a Schedule,
    /// The names of its machines, in place of the usual ones.
    pub names: Option<&'a [String]>,
    /// In place of those that it measures.
    pub metrics: Option<&'a Metrics>,
    pub violations: Option<&'a [Violation]>,
    pub front: Option<Vec<(&'a Schedule, &'a Metrics)>>,
    /// The evaluations made at each improvement, and the value reached.
    pub curve: Option<&'a [(u64, f64)]>,
}

impl<'a> ScheduleBody<'a> {
    pub fn new(problem: &'a Problem, goal: &'a Goal, schedule: &'a Schedule) -> Self {
        Self { problem, goal, schedule, names: None, metrics: None, violations: None, front: None, curve: None }
    }

    /// `remarks` go between the figures and the rows.
    pub(super) fn write_json(&self, remarks: Entries<'_>, is_summary: bool, object: &mut Object<'_>) -> io::Result<()> {
        let write_rows = |schedule, names, object: &mut Object<'_>| {
            let rows = Rows::new(self.problem, schedule, names);
            object.rows("machines", rows.leases())?;
            if is_summary { Ok(()) } else { object.rows("tasks", rows.tasks()) }
        };
        object.entries(self.goal())?;
        object.entries(self.metrics.map_or_else(|| figures(&Metrics::new(self.problem, self.schedule)), figures))?;
        object.entries(remarks)?;
        if let Some(violations) = self.violations {
            object.rows("violations", violations.iter().map(|found| violation(Some(self.problem), found)))?;
        }
        write_rows(self.schedule, self.names, object)?;
        if let Some(front) = &self.front {
            object.items("front", front, |&(schedule, metrics), out, depth| {
                let mut point = Object::open(out, depth)?;
                point.entries(figures(metrics))?;
                write_rows(schedule, None, &mut point)?;
                point.close()
            })?;
        }
        let point =
            |&(evaluations, best): &(u64, f64)| Entries::new().with("evaluations", evaluations).with("best", best);
        self.curve.map_or(Ok(()), |curve| object.rows("curve", curve.iter().map(point)))
    }

    pub(super) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        Rows::new(self.problem, self.schedule, self.names).csv(out)
    }

    fn goal(&self) -> Entries<'a> {
        let weights = self.goal.terms().iter().map(|(objective, weight)| (objective.name(), *weight));
        let limits = Entries::new()
            .maybe("deadline_s", self.goal.deadline().map(|time| time.0))
            .maybe("budget", self.goal.budget().map(|money| money.0))
            .maybe("least_reliability", self.goal.least_reliability());
        Entries::new().map("goal", weights).map("limits", limits.0)
    }
}

pub(super) fn violation<'a>(problem: Option<&'a Problem>, found: &'a Violation) -> Entries<'a> {
    let task = found.task.and_then(|task| problem?.workload().tasks().get(task.index()));
    let entries = Entries::new().with("kind", found.kind.to_string()).maybe("task", task.map(|task| task.id()));
    entries.with("message", &*found.message)
}

fn figures(measured: &Metrics) -> Entries<'static> {
    Entries::new().with("metrics", metrics(measured)).with("bill", bill(measured))
}

fn metrics(metrics: &Metrics) -> Entries<'static> {
    Entries::new()
        .with("makespan_s", metrics.makespan.0)
        .with("cost", metrics.cost.0)
        .maybe("revenue", metrics.revenue.map(|revenue| revenue.0))
        .maybe("profit", metrics.revenue.map(|revenue| (revenue - metrics.cost).0))
        .maybe("energy_j", metrics.energy.map(|energy| energy.0))
        .maybe("carbon_g", metrics.carbon)
        .with("mean_wait_s", metrics.mean_wait.0)
        .with("max_wait_s", metrics.max_wait.0)
        .with("flow_time_s", metrics.flow_time.0)
        .maybe("tardiness_s", metrics.tardiness.map(|time| time.0))
        .maybe("late", metrics.tardiness.map(|_| metrics.late))
        .with("imbalance", metrics.imbalance)
        .with("utilisation", metrics.utilisation)
        .with("throughput_per_s", metrics.throughput)
        .maybe("qos", metrics.qos)
        .maybe("justice", metrics.justice)
        .maybe("injustice", metrics.injustice)
        .maybe("trust", metrics.trust)
        .maybe("reliability", metrics.reliability)
        .with("finished", metrics.finished)
        .with("failed", metrics.failed)
        .with("rejected", metrics.rejected)
}

fn bill(Metrics { bill, .. }: &Metrics) -> Entries<'static> {
    Entries::new()
        .with("work", bill.work.0)
        .with("boot", bill.boot.0)
        .with("idle", bill.idle.0)
        .with("rounding", bill.rounding.0)
        .with("transfer", bill.transfer.0)
}
