//! Every figure of one schedule.

use super::meter::mean;
use super::qos::justice;
use super::{Bill, Meter, Objective};
use crate::problem::Problem;
use crate::schedule::{Outcome, Schedule};
use crate::units::{Joules, Money, Seconds};

/// The figures of a schedule, over the tasks that finish. One that the problem lacks the data for is `None`.
///
/// [`Objective`] defines those that can be optimised.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The last finish.
    pub makespan: Seconds,
    /// The whole cost.
    pub cost: Money,
    /// The cost, item by item.
    pub bill: Bill,
    /// The energy that the machines draw.
    pub energy: Option<Joules>,
    /// Grams of CO₂.
    pub carbon: Option<f64>,
    /// The mean time from release to start.
    pub mean_wait: Seconds,
    /// The longest time from release to start.
    pub max_wait: Seconds,
    /// The mean time from release to finish.
    pub flow_time: Seconds,
    /// The time by which tasks miss their own deadlines, in all.
    pub tardiness: Option<Seconds>,
    /// The tasks that miss their own deadlines.
    pub late: usize,
    /// How unevenly busy the machines are.
    pub imbalance: f64,
    /// The share of core time that is used.
    pub utilisation: f64,
    /// Tasks finished a second.
    pub throughput: f64,
    /// The mean QoS utility.
    pub qos: Option<f64>,
    /// The mean over tasks with expectations of `ln(actual / expected)`: positive where they get more than they expect.
    pub justice: Option<f64>,
    /// The mean of its absolute value, in which too much and too little do not cancel.
    pub injustice: Option<f64>,
    /// The mean trust utility.
    pub trust: Option<f64>,
    /// The chance that no machine fails while it runs a task.
    pub reliability: Option<f64>,
    /// The tasks that finish.
    pub finished: usize,
    /// The tasks that fail.
    pub failed: usize,
    /// The tasks that are rejected.
    pub rejected: usize,
}

impl Metrics {
    /// Measures a schedule of this problem.
    pub fn new(problem: &Problem, schedule: &Schedule) -> Self {
        let mut meter = Meter::new(problem);
        let bill = meter.bill(schedule);
        let mut known =
            |objective: Objective| objective.missing_from(problem).is_none().then(|| meter.value(objective, schedule));
        let waits = schedule.slots().map(|(task, slot)| slot.start - problem.task(task).release());
        let count = |is: fn(Outcome<'_>) -> bool| problem.tasks().filter(|&task| is(schedule.outcome(task))).count();
        let finished = schedule.slots().count();
        let late =
            schedule.slots().filter(|&(task, slot)| problem.task(task).deadline().is_some_and(|due| slot.finish > due));
        let justices =
            schedule.slots().filter_map(|(task, slot)| justice(problem, task, schedule.kind_of(problem, slot.machine)));
        let qos = known(Objective::Qos);
        Self {
            makespan: schedule.makespan(),
            cost: Money(known(Objective::Cost).unwrap_or_default()),
            bill,
            energy: known(Objective::Energy).map(Joules),
            carbon: known(Objective::Carbon),
            mean_wait: waits.clone().sum::<Seconds>() / finished.max(1) as f64,
            max_wait: waits.fold(Seconds::ZERO, Seconds::max),
            flow_time: Seconds(known(Objective::FlowTime).unwrap_or_default()),
            tardiness: known(Objective::Tardiness).map(Seconds),
            late: late.count(),
            imbalance: known(Objective::Imbalance).unwrap_or_default(),
            utilisation: known(Objective::Utilisation).unwrap_or_default(),
            throughput: known(Objective::Throughput).unwrap_or_default(),
            qos,
            justice: qos.map(|_| mean(justices.clone())),
            injustice: qos.map(|_| mean(justices.map(f64::abs))),
            trust: known(Objective::Trust),
            reliability: known(Objective::Reliability),
            finished,
            failed: count(|outcome| matches!(outcome, Outcome::Failed(_))),
            rejected: count(|outcome| matches!(outcome, Outcome::Rejected(_))),
        }
    }

    /// The value of an objective.
    pub fn get(&self, objective: Objective) -> Option<f64> {
        match objective {
            Objective::Makespan => Some(self.makespan.0),
            Objective::Cost => Some(self.cost.0),
            Objective::Energy => self.energy.map(|energy| energy.0),
            Objective::Carbon => self.carbon,
            Objective::FlowTime => Some(self.flow_time.0),
            Objective::Tardiness => self.tardiness.map(|time| time.0),
            Objective::Imbalance => Some(self.imbalance),
            Objective::Utilisation => Some(self.utilisation),
            Objective::Throughput => Some(self.throughput),
            Objective::Qos => self.qos,
            Objective::Trust => self.trust,
            Objective::Reliability => self.reliability,
        }
    }
}
