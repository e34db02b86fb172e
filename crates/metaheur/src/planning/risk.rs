//! The risk of running tasks on machines that are less secure than they ask.

use crate::model::{KindId, Problem, Relation, Schedule, TaskId};

/// The violation of a schedule that is just over the cap. It outweighs a missed deadline or budget.
const OVER_THE_CAP: f64 = 1e6;

/// A cap on `1 - exp(-rate × Σ shortfall)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RiskCap {
    pub(crate) cap: f64,
    pub(crate) rate: f64,
}

/// The security level that a task needs; 0 if it has no demand, or one that anything satisfies.
fn required(problem: &Problem, task: TaskId) -> f64 {
    let demand = problem.task(task).trust().filter(|demand| demand.relation() != Relation::None);
    demand.map_or(0.0, |demand| demand.security())
}

/// By how many levels a kind of machine is less secure than a task needs.
pub(crate) fn shortfall(problem: &Problem, task: TaskId, kind: KindId) -> f64 {
    (required(problem, task) - problem.spec(kind).security()).max(0.0)
}

impl RiskCap {
    /// Whether any task needs security.
    pub(crate) fn applies_to(problem: &Problem) -> bool {
        problem.tasks().any(|task| required(problem, task) > 0.0)
    }

    fn hazard(self, problem: &Problem, schedule: &Schedule) -> f64 {
        let shortfalls =
            schedule.slots().map(|(task, slot)| shortfall(problem, task, schedule.kind_of(problem, slot.machine)));
        self.rate * shortfalls.fold(0.0, |sum, shortfall| sum + shortfall)
    }

    pub(crate) fn risk(self, problem: &Problem, schedule: &Schedule) -> f64 {
        0.0 - libm::expm1(-self.hazard(problem, schedule))
    }

    /// 0 within the cap. Beyond it, this grows with the exponent, since the risk itself is soon flat at 1.
    pub(crate) fn violation(self, problem: &Problem, schedule: &Schedule) -> f64 {
        let excess = self.hazard(problem, schedule) + libm::log1p(-self.cap);
        if excess > 0.0 { OVER_THE_CAP * (1.0 + excess) } else { 0.0 }
    }
}
