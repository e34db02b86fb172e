//! QoS vectors on a common scale, from the worst machine (0) to the best (1) in each dimension.

use std::collections::BTreeMap;

use crate::ids::{KindId, TaskId};
use crate::platform::Machine;
use crate::problem::Problem;

/// The range of each QoS dimension that tasks ask about, over a problem's machines.
///
/// A machine that does not set `price` or `speed` has its price an hour and its speed.
#[derive(Clone, Debug)]
pub struct QosScale<'a> {
    problem: &'a Problem,
    /// The worst and the best value.
    ranges: BTreeMap<&'a str, Option<(f64, f64)>>,
}

fn value(machine: &Machine, dimension: &str) -> Option<f64> {
    machine.qos().find(|(name, _)| *name == dimension).map(|(_, value)| value).or(match dimension {
        "price" => Some(machine.price_per_hour().0),
        "speed" => Some(machine.speed()),
        _ => None,
    })
}

impl<'a> QosScale<'a> {
    /// Finds the ranges.
    pub fn new(problem: &'a Problem) -> Self {
        let mut scale = Self { problem, ranges: BTreeMap::new() };
        for expectation in problem.workload().tasks().iter().flat_map(|task| task.expectations()) {
            let dimension = expectation.dimension();
            if !scale.ranges.contains_key(dimension) {
                let values = problem.kinds().filter_map(|kind| value(problem.spec(kind), dimension));
                let range = values.clone().reduce(f64::min).zip(values.reduce(f64::max));
                let turn = |(low, high)| if scale.is_lower_better(dimension) { (high, low) } else { (low, high) };
                scale.ranges.insert(dimension, range.map(turn));
            }
        }
        scale
    }

    /// Whether less of a dimension is better.
    pub fn is_lower_better(&self, dimension: &str) -> bool {
        ["price", "latency"].into_iter().chain(self.problem.platform().lower_is_better()).any(|name| name == dimension)
    }

    /// The value that a kind of machine has in a dimension.
    pub fn value(&self, kind: KindId, dimension: &str) -> Option<f64> {
        value(self.problem.spec(kind), dimension)
    }

    /// A value on the scale of its dimension, clamped to 0..1. It is 1 where all machines are alike.
    pub fn level(&self, dimension: &str, value: f64) -> f64 {
        match self.ranges.get(dimension) {
            Some(&Some((worst, best))) if worst != best => ((value - worst) / (best - worst)).clamp(0.0, 1.0),
            _ => 1.0,
        }
    }

    /// The weighted mean level of a kind of machine over the dimensions that a task enables.
    ///
    /// A dimension that the machine lacks counts as 0. `None` if the task gives no dimension any weight.
    pub fn utility(&self, task: TaskId, kind: KindId) -> Option<f64> {
        let (mut sum, mut weights) = (0.0, 0.0);
        for expectation in self.problem.task(task).expectations() {
            let dimension = expectation.dimension();
            sum += expectation.weight() * self.value(kind, dimension).map_or(0.0, |value| self.level(dimension, value));
            weights += expectation.weight();
        }
        (weights > 0.0).then(|| sum / weights)
    }
}
