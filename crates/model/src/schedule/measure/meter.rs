//! Measuring one objective at a time, without allocating.

use super::qos::QosScale;
use super::usage::{Detail, Usage, Use, has_price};
use super::{Bill, Objective, bill};
use crate::base::{KindId, Money, Seconds, TaskId};
use crate::problem::Problem;
use crate::schedule::{Schedule, Slot};

/// Measures schedules of one problem, whole or partial, reusing its memory.
///
/// Figures that the problem lacks count as zero here; `Objective::missing_from` tells when that is so.
#[derive(Clone, Debug)]
pub struct Meter<'a> {
    problem: &'a Problem,
    usage: Usage,
    qos: QosScale<'a>,
    fixed_are_free: bool,
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    ratio(sum, count)
}

fn total(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |sum, value| sum + value)
}

pub(super) fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).min(f64::MAX) } else { 0.0 }
}

impl<'a> Meter<'a> {
    /// A meter for a problem.
    pub fn new(problem: &'a Problem) -> Self {
        let fixed_are_free = !problem.platform().machines().iter().any(has_price);
        Self { problem, usage: Usage::default(), qos: QosScale::new(problem), fixed_are_free }
    }

    /// The value of an objective, in the unit that its documentation gives.
    pub fn value(&mut self, objective: Objective, schedule: &Schedule) -> f64 {
        let problem = self.problem;
        let kind = |slot: Slot| schedule.kind_of(problem, slot.machine);
        let slots = schedule.slots();
        match objective {
            Objective::Makespan => schedule.makespan().0,
            Objective::Cost => self.cost(schedule).0,
            Objective::Energy => self.energy(schedule, Detail::Energy),
            Objective::Carbon => self.energy(schedule, Detail::Carbon),
            Objective::FlowTime => mean(slots.map(|(task, slot)| (slot.finish - problem.task(task).release()).0)),
            Objective::Tardiness => {
                total(slots.filter_map(|(task, slot)| Some((slot.finish - problem.task(task).deadline()?).0.max(0.0))))
            }
            Objective::Imbalance => imbalance(self.usage.of(problem, schedule, Detail::Load)),
            Objective::Utilisation => {
                utilisation(problem, schedule, schedule.makespan(), self.usage.of(problem, schedule, Detail::Load))
            }
            Objective::Throughput => ratio(slots.count() as f64, schedule.makespan().0),
            Objective::Qos => mean(slots.filter_map(|(task, slot)| self.qos(task, kind(slot)))),
            Objective::Trust => mean(slots.map(|(task, slot)| self.trust(task, kind(slot), slot.finish))),
            Objective::Reliability => {
                let hazard = |slot: Slot| problem.spec(kind(slot)).failure_rate() * (slot.finish - slot.start).0;
                libm::exp(-total(schedule.pieces().map(|(_, part)| hazard(part.slot))))
            }
        }
    }

    /// The QoS utility of a task on a kind of machine: the weighted mean of the machine's values, each on a scale from
    /// the worst machine (0) to the best (1). `None` if the task expects nothing.
    pub fn qos(&self, task: TaskId, kind: KindId) -> Option<f64> {
        self.qos.utility(task, kind)
    }

    /// The trust utility of a task that finishes at this time on this kind of machine. Without a demand it is 1.
    pub fn trust(&self, task: TaskId, kind: KindId, finish: Seconds) -> f64 {
        let spec = self.problem.spec(kind);
        let demand = self.problem.task(task).trust();
        demand.map_or(1.0, |demand| demand.utility(spec.security(), libm::exp(-spec.failure_rate() * finish.0)))
    }

    /// The bill, the cost, the imbalance and the utilisation of a schedule that ends then, from one sweep.
    pub(super) fn accounts(&mut self, schedule: &Schedule, end: Seconds) -> (Bill, Money, f64, f64) {
        let (problem, uses) = (self.problem, self.usage.of(self.problem, schedule, Detail::Bill));
        let bill = Bill::new(problem, schedule, uses);
        let cost = bill::fixed_cost(problem, uses) + bill::lease_cost(problem, schedule) + bill.transfer;
        (bill, cost, imbalance(uses), utilisation(problem, schedule, end, uses))
    }

    fn cost(&mut self, schedule: &Schedule) -> Money {
        let problem = self.problem;
        let uses = if self.fixed_are_free { &[] } else { self.usage.of(problem, schedule, Detail::Cost) };
        bill::fixed_cost(problem, uses) + bill::lease_cost(problem, schedule) + bill::transfer_cost(problem, schedule)
    }

    /// The joules that the machines draw, or the grams of CO₂ that they emit.
    fn energy(&mut self, schedule: &Schedule, detail: Detail) -> f64 {
        let (problem, end) = (self.problem, schedule.makespan());
        let uses = self.usage.of(problem, schedule, detail);
        total(schedule.machines().zip(spans(problem, schedule, end)).zip(uses).map(|((machine, (from, to)), used)| {
            let kind = schedule.kind_of(problem, machine);
            let idle = problem.spec(kind).power().map_or(0.0, |curve| curve.at(0.0).0);
            let site = problem.site(problem.site_of(kind));
            idle * if detail == Detail::Carbon { site.grams_per_watt(from, to) } else { (to - from).0 } + used.dynamic
        }))
    }
}

fn imbalance(uses: &[Use]) -> f64 {
    let average = mean(uses.iter().map(|used| used.load));
    let spread = total(uses.iter().map(|used| (used.load - average) * (used.load - average)));
    ratio(spread, total(uses.iter().map(|used| used.load * used.load))).sqrt()
}

fn utilisation(problem: &Problem, schedule: &Schedule, end: Seconds, uses: &[Use]) -> f64 {
    let held = spans(problem, schedule, end).map(|(from, to)| (to - from).0);
    ratio(total(uses.iter().map(|used| used.load)), total(held))
}

/// From when to when each machine counts: a lease while it lasts, a fixed machine to the end of the run.
fn spans(problem: &Problem, schedule: &Schedule, end: Seconds) -> impl Iterator<Item = (Seconds, Seconds)> {
    let mut held = schedule.held_leases(problem).into_iter().peekable();
    schedule.machines().map(move |machine| match schedule.lease(machine) {
        Some(lease) => (lease.start, lease.end),
        None => {
            let from = problem.spec(problem.kind_of(machine)).tenure().map_or(Seconds::ZERO, |tenure| tenure.now);
            (from, held.next_if(|held| held.machine == machine).map_or(end, |held| held.end).max(from))
        }
    })
}
