//! Lower bounds that hold for every valid schedule, and proofs that limits cannot be met.

mod assignment;
mod charges;
mod classes;
mod cost;
mod counting;
mod crowding;
mod effort;
mod energy;
mod grain;
mod groups;
mod loads;
mod makespan;
mod partition;
mod paths;
mod preemptive;
mod punctuality;
mod shadow;
mod span;
mod staggered;
mod tenants;
#[cfg(test)]
mod testing;
mod together;
mod traffic;
mod windows;
mod work;

pub use grain::grain;
pub use partition::{Partition, cheapest_partition};
pub use work::machine_weights;

use crate::algorithm::Budget;
use crate::base::{Money, Seconds};
use crate::problem::{Problem, Rule, Rules};
use crate::schedule::{Goal, Objective};

/// Values within this share of each other are taken to be equal.
const ROUNDING: f64 = 1e-9;

/// The rules that only take schedules away. An argument that leaves one of them out still holds.
///
/// Each argument says under which rules it holds, and counts for nothing under any other. So a new rule weakens every
/// bound until someone has thought about it.
const RESTRICTIONS: Rules = Rules::of(&[
    Rule::Precedence,
    Rule::Release,
    Rule::Capacity,
    Rule::Pin,
    Rule::Sensitive,
    Rule::Input,
    Rule::Route,
    Rule::Lease,
    Rule::Busy,
    Rule::TenantLimit,
    Rule::Background,
    Rule::Nodes,
]);

/// The rules of an argument that is linear in the share of a task, and so holds for parts too.
const LINEAR: Rules = RESTRICTIONS.with(Rule::Divisible);

/// A value that no valid schedule which finishes every task can beat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bound {
    /// What is bounded.
    pub objective: Objective,
    /// The value, in the objective's unit.
    pub lower: f64,
    /// What sets it, as a noun phrase.
    pub cause: String,
}

impl Bound {
    /// The bound on an objective among schedules within the limits of a goal.
    ///
    /// There is one for each objective of which less is better, if every task fits some machine and the figures are known.
    pub fn new(problem: &Problem, objective: Objective, limits: &Goal) -> Option<Self> {
        if !LINEAR.covers(problem.rules())
            || objective.missing_from(problem).is_some()
            || problem.ensure_runnable().is_err()
        {
            return None;
        }
        let is_by_tasks = matches!(objective, Objective::FlowTime | Objective::Tardiness);
        let problem = problem.unbundled().filter(|_| !is_by_tasks).unwrap_or(problem);
        let (lower, cause) = match objective {
            Objective::Makespan => makespan::within_budget(problem, limits.budget()),
            Objective::Cost => {
                let bound = cost::bound(problem, limits.deadline());
                if bound.0.is_finite() { bound } else { cost::bound(problem, None) }
            }
            Objective::Energy | Objective::Carbon => {
                problem.proofs.get(objective.name(), None, || energy::bound(problem, objective))
            }
            Objective::FlowTime | Objective::Tardiness => {
                problem.proofs.get(objective.name(), None, || punctuality::bound(problem, objective))
            }
            Objective::Imbalance => (0.0, "equal loads".to_owned()),
            _ => return None,
        };
        Some(Self { objective, lower, cause })
    }

    /// The bound on the makespan that holds only where transfers share links.
    pub fn of_traffic(problem: &Problem) -> Option<Self> {
        problem.ensure_runnable().ok()?;
        let cause = "the data that the links of one machine must carry, with what must come before and after it";
        let (lower, cause) = problem.proofs.get("traffic", None, || (traffic::bound(problem), cause.to_owned()));
        Some(Self { objective: Objective::Makespan, lower, cause })
    }

    /// The bound on the makespan, with more work on the slow arguments than [`new`](Self::new) spends.
    ///
    /// An `effort` of 1 is about a tenth of a second on a hard problem. It ends early if the budget is interrupted, and
    /// counts no evaluations.
    pub fn refined(problem: &Problem, effort: f64, budget: &Budget) -> Option<Self> {
        let known = Self::new(problem, Objective::Makespan, &Goal::default())?;
        let (problem, effort) = (problem.unbundled().unwrap_or(problem), effort::Effort::new(effort, Some(budget)));
        let (lower, cause) = makespan::refined(problem, (known.lower, known.cause), effort);
        Some(Self { objective: Objective::Makespan, lower, cause })
    }

    /// The bound that meets a makespan, if this effort refutes every shorter one. That needs times that are whole.
    pub fn meeting(problem: &Problem, makespan: Seconds, effort: f64, budget: &Budget) -> Option<Self> {
        let (problem, effort) = (problem.unbundled().unwrap_or(problem), effort::Effort::new(effort, Some(budget)));
        problem.ensure_runnable().ok()?;
        let cause = makespan::meet(problem, makespan.0, effort)?;
        Some(Self { objective: Objective::Makespan, lower: makespan.0, cause })
    }

    /// Takes a higher bound that an algorithm proved.
    #[must_use]
    pub fn raised_to(self, lower: f64, cause: impl Into<String>) -> Self {
        if lower > self.lower && lower.is_finite() { Self { lower, cause: cause.into(), ..self } } else { self }
    }

    /// Whether a value meets the bound, and so is optimal.
    pub fn is_met_by(&self, value: f64) -> bool {
        value <= self.lower * (1.0 + ROUNDING)
    }

    /// How far a value is above the bound, as a share of the bound. `None` if the bound is 0 and the value is not.
    pub fn gap(&self, value: f64) -> Option<f64> {
        if self.is_met_by(value) { Some(0.0) } else { Some(value / self.lower - 1.0).filter(|gap| gap.is_finite()) }
    }

    /// Why no valid schedule can meet the limits of a goal, if a bound proves that.
    pub fn refute(problem: &Problem, goal: &Goal) -> Option<String> {
        if !LINEAR.covers(problem.rules()) || problem.ensure_runnable().is_err() {
            return None;
        }
        let (whole, problem) = (problem, problem.unbundled().unwrap_or(problem));
        let exceeds = |lower: f64, limit: f64| lower > limit * (1.0 + ROUNDING);
        if let Some(deadline) = goal.deadline() {
            let (lower, cause) = makespan::within_budget(problem, None);
            if exceeds(lower, deadline.0) {
                let lower = Seconds(lower);
                return Some(format!("nothing can finish by {deadline}: {lower} is the least, set by {cause}"));
            }
        }
        if let Some(budget) = goal.budget() {
            let (lower, cause) = cost::bound(problem, goal.deadline());
            let when = goal.deadline().map(|deadline| format!(" by {deadline}")).unwrap_or_default();
            if lower.is_infinite() {
                return Some(format!("nothing can finish{when}: no machine has time for some of the tasks"));
            } else if exceeds(lower, budget.0) {
                return Some(format!(
                    "nothing can finish{when} for {budget}: {} is the least, set by {cause}",
                    Money(lower)
                ));
            }
        }
        let (least, problem) = (goal.least_reliability()?, whole);
        let hazard = |task| {
            let hazards = problem
                .relevant_kinds()
                .filter_map(|kind| Some(problem.spec(kind).failure_rate() * problem.time(task, kind)?.0));
            hazards.fold(f64::INFINITY, f64::min)
        };
        let most = libm::exp(-problem.tasks().map(hazard).sum::<f64>());
        exceeds(least, most)
            .then(|| format!("the reliability is at most {most:.6}, with each task on its safest machine"))
    }
}

/// The higher of two bounds with their causes. The first wins unless the second is clearly higher.
fn stronger(first: (f64, String), lower: f64, cause: impl FnOnce() -> String) -> (f64, String) {
    if lower > first.0 * (1.0 + ROUNDING) { (lower, cause()) } else { (first.0.max(lower), first.1) }
}
