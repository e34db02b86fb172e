//! The order in which a policy hears of tasks.

use crate::model::{Problem, Seconds, TaskId};

/// The tasks by the time when they are submitted, and otherwise in input order with parents first.
///
/// Tasks that edges join form a workflow, which is submitted whole when the first of its entry tasks is released.
#[derive(Debug)]
pub(crate) struct Arrivals {
    order: Vec<(Seconds, TaskId)>,
}

impl Arrivals {
    pub(crate) fn new(problem: &Problem) -> Self {
        let times = (!problem.workload().edges().is_empty()).then(|| workflow_times(problem));
        let time =
            |task: TaskId| times.as_ref().map_or_else(|| problem.task(task).release(), |times| times[task.index()]);
        let mut order: Vec<_> = problem.topological().iter().map(|&task| (time(task), task)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { order }
    }

    /// The time and the task of an arrival. A cluster numbers its tasks in this order.
    #[inline]
    pub(crate) fn get(&self, number: usize) -> Option<(Seconds, TaskId)> {
        self.order.get(number).copied()
    }

    /// The problem's task that a cluster knows by this id.
    #[inline]
    pub(crate) fn task(&self, submitted: TaskId) -> TaskId {
        self.order[submitted.index()].1
    }
}

fn workflow_times(problem: &Problem) -> Vec<Seconds> {
    let mut times = vec![None; problem.tasks().len()];
    let mut entries: Vec<_> = problem.tasks().filter(|&task| problem.parents(task).is_empty()).collect();
    entries.sort_by(|&a, &b| problem.task(a).release().total_cmp(&problem.task(b).release()));
    let mut open = Vec::new();
    for entry in entries {
        open.push(entry);
        while let Some(task) = open.pop() {
            if times[task.index()].is_none() {
                times[task.index()] = Some(problem.task(entry).release());
                open.extend(problem.parents(task).iter().chain(problem.children(task)).map(|next| next.task));
            }
        }
    }
    times.into_iter().map(Option::unwrap_or_default).collect()
}
