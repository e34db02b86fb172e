//! List scheduling that counts every outgoing transfer.

use super::FAMILY;
use crate::common::{card, earliest_in_order};
use crate::list::Means;
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, ScheduleBuilder, Settings};

/// HEFT with a rank that counts all of a task's outgoing transfers, not only that on the longest path.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TransferAware;

impl Catalogued for TransferAware {
    const CARD: Card = card(
        "transfer-aware",
        FAMILY,
        "Ranks each task by its mean run time, the sum of its outgoing transfer times and the highest rank of a \
         child. In falling rank, each takes its earliest finish over the real links.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Gupta, Kumar and Jana, Transfer time-aware workflow scheduling for multi-cloud environment, 2016",
    )
    .with_needs("edges with data, and links between sites")
    .with_complexity("O(n m log n + e)")
    .with_example(&["builtin:cybershake", "--platform", "builtin:multi-cloud"]);

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for TransferAware {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let builder = ScheduleBuilder::new(problem)?;
        let means = Means::new(problem);
        let mut ranks = vec![0.0; problem.tasks().len()];
        for &task in problem.topological().iter().rev() {
            let children = problem.children(task).iter();
            let sending: f64 = children.clone().map(|child| means.transfer(child.data)).sum();
            ranks[task.index()] =
                means.time(task) + sending + children.map(|child| ranks[child.task.index()]).fold(0.0, f64::max);
        }
        earliest_in_order(builder, &problem.order_by(|task| ranks[task.index()]), run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Heft;
    use crate::fixtures::*;
    use crate::model::TaskId;

    #[test]
    fn many_medium_outputs_go_before_one_larger_one() {
        let problem = graph(&[[1.0]; 6], &[(0, 2, 8), (1, 3, 5), (1, 4, 5), (1, 5, 5)]);
        let starts = |planner| [0, 1].map(|task| planned(planner, &problem).slot(TaskId::new(task)).unwrap().start.0);
        assert_eq!([starts(&TransferAware), starts(&Heft)], [[1.0, 0.0], [0.0, 1.0]]);
    }
}
