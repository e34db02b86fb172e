//! A schedule as a result states it.

use serde_json::{Value, json};

use super::document::{Point, ResultDocument, known};
use super::rows::{Job, MachineRow, State, TaskPart, TaskRow, TransferRow};
use crate::model::schedule::Transfer;
use crate::model::{Goal, Metrics, Outcome, Part, Problem, Schedule, Status, TaskId, Violation};

impl ResultDocument {
    /// The result of `plan`, for a schedule of this problem. [`Reader::schedule`](crate::Reader::schedule) reads it back.
    pub fn of_schedule(problem: &Problem, goal: &Goal, schedule: &Schedule, status: Status) -> Self {
        let point = Point::of_schedule(problem, schedule, &Metrics::new(problem, schedule), true);
        Self::of_point(point, status).with_goal(goal)
    }

    /// States the objectives and limits of a schedule.
    #[must_use]
    pub fn with_goal(self, goal: &Goal) -> Self {
        let weights = goal.terms().iter().map(|&(objective, weight)| (objective.name(), weight)).collect();
        let limits = known(json!({
            "deadline_s": goal.deadline().map(|time| time.0),
            "budget": goal.budget().map(|money| money.0),
            "least_reliability": goal.least_reliability(),
        }));
        Self { goal: Some(weights), limits: (limits != json!({})).then_some(limits), ..self }
    }

    /// Lists what a checker found. Tasks are named if their problem is given.
    #[must_use]
    pub fn with_violations(self, problem: Option<&Problem>, violations: &[Violation]) -> Self {
        let row = |found: &Violation| {
            let task = found.task.and_then(|task| problem?.workload().tasks().get(task.index()));
            known(json!({"kind": found.kind.to_string(), "task": task.map(|task| task.id()), "message": found.message}))
        };
        Self { violations: Some(violations.iter().map(row).collect()), ..self }
    }
}

impl Point {
    /// A schedule with its figures and leases, and with a row for each task if `has_rows`.
    pub fn of_schedule(problem: &Problem, schedule: &Schedule, metrics: &Metrics, has_rows: bool) -> Self {
        let names = schedule.machine_names(problem);
        let leases = schedule.leases().map(|(machine, lease)| {
            let spec = problem.spec(lease.kind);
            MachineRow {
                zone: None,
                name: names[machine.index()].clone(),
                offer: spec.name().to_owned(),
                lease_start_s: Some(lease.start.0),
                lease_end_s: Some(lease.end.0),
                site: spec.site().map(str::to_owned),
                price_per_hour: spec.price_per_hour().0,
                cost: problem.offer(lease.kind).map(|offer| offer.price_from(lease.start, lease.end - lease.start).0),
            }
        });
        let held = schedule
            .held_leases(problem)
            .into_iter()
            .map(|held| json!({"name": names[held.machine.index()], "lease_end_s": held.end.0, "cost": held.cost.0}));
        let bill = json!({
            "work": metrics.bill.work.0,
            "boot": metrics.bill.boot.0,
            "idle": metrics.bill.idle.0,
            "rounding": metrics.bill.rounding.0,
            "transfer": metrics.bill.transfer.0,
        });
        Self {
            metrics: figures(metrics),
            bill: Some(bill),
            machines: leases.collect(),
            held: held.collect(),
            transfers: schedule
                .transfers()
                .iter()
                .filter(|_| has_rows)
                .filter_map(|one| transfer_row(problem, one))
                .collect(),
            tasks: has_rows.then(|| task_rows(problem, schedule, &names)),
            ..Self::default()
        }
    }
}

/// The tasks in input order, but for those that the schedule says nothing of.
pub(super) fn task_rows(problem: &Problem, schedule: &Schedule, names: &[String]) -> Vec<TaskRow> {
    let part = |&Part { share, slot, .. }: &Part| TaskPart {
        share,
        machine: names[slot.machine.index()].clone(),
        start_s: slot.start.0,
        finish_s: slot.finish.0,
    };
    let row = |task| {
        let row = TaskRow { id: problem.task(task).id().to_owned(), ..TaskRow::default() };
        Some(match schedule.outcome(task) {
            Outcome::Finished(slot) => TaskRow {
                machine: names.get(slot.machine.index()).cloned(),
                start_s: Some(slot.start.0),
                finish_s: Some(slot.finish.0),
                not_before_s: schedule.wait(task).map(|until| until.0),
                job: job(problem, task),
                devices: schedule.devices(task).to_vec(),
                parts: schedule.parts(task).iter().map(part).collect(),
                ..row
            },
            Outcome::Rejected(reason) => TaskRow { state: State::Rejected, reason: Some(reason.to_owned()), ..row },
            Outcome::Failed(reason) => TaskRow { state: State::Failed, reason: Some(reason.to_owned()), ..row },
            _ => return None,
        })
    };
    problem.tasks().filter_map(row).collect()
}

fn job(problem: &Problem, id: TaskId) -> Option<Box<Job>> {
    let (task, demand) = (problem.task(id), problem.task(id).demand());
    Some(Box::new(Job {
        command: task.command()?.to_owned(),
        nodes: Some(task.nodes()).filter(|&nodes| nodes > 1),
        partition: task.partition().map(str::to_owned),
        cores: demand.cores().get(),
        memory_bytes: demand.memory().0,
        gpus: demand.gpus().get(),
        release_s: task.release().0,
        after: problem.parents(id).iter().map(|parent| problem.task(parent.task).id().to_owned()).collect(),
    }))
}

fn transfer_row(problem: &Problem, &Transfer { task, source, start, finish, .. }: &Transfer) -> Option<TransferRow> {
    let row = TransferRow {
        to: problem.task(task).id().to_owned(),
        start_s: start.0,
        finish_s: finish.0,
        ..TransferRow::default()
    };
    let parents = problem.parents(task);
    if let Some(parent) = parents.get(source) {
        return Some(TransferRow {
            from: Some(problem.task(parent.task).id().to_owned()),
            bytes: parent.data.0,
            ..row
        });
    }
    let &(site, data) = problem.inputs(task).get(source - parents.len())?;
    Some(TransferRow { site: Some(problem.site(site).name().to_owned()), bytes: data.0, ..row })
}

fn figures(metrics: &Metrics) -> Value {
    known(json!({
        "makespan_s": metrics.makespan.0,
        "cost": metrics.cost.0,
        "revenue": metrics.revenue.map(|revenue| revenue.0),
        "profit": metrics.revenue.map(|revenue| (revenue - metrics.cost).0),
        "energy_j": metrics.energy.map(|energy| energy.0),
        "carbon_g": metrics.carbon,
        "mean_wait_s": metrics.mean_wait.0,
        "max_wait_s": metrics.max_wait.0,
        "flow_time_s": metrics.flow_time.0,
        "tardiness_s": metrics.tardiness.map(|time| time.0),
        "late": metrics.tardiness.map(|_| metrics.late),
        "imbalance": metrics.imbalance,
        "utilisation": metrics.utilisation,
        "throughput_per_s": metrics.throughput,
        "qos": metrics.qos,
        "justice": metrics.justice,
        "injustice": metrics.injustice,
        "trust": metrics.trust,
        "reliability": metrics.reliability,
        "finished": metrics.finished,
        "failed": metrics.failed,
        "rejected": metrics.rejected,
    }))
}
