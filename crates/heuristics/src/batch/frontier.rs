//! Which tasks become ready as others are committed.

use crate::model::{Problem, ScheduleBuilder, TaskId};

#[derive(Debug)]
pub(super) struct Frontier {
    /// By task: the edges from parents that are not committed.
    waiting: Vec<usize>,
    /// The entries of the builder's history that are taken into account.
    seen: usize,
}

impl Frontier {
    pub(super) fn new(problem: &Problem) -> Self {
        Self { waiting: problem.tasks().map(|task| problem.parents(task).len()).collect(), seen: 0 }
    }

    /// Before any commit, the tasks without parents.
    pub(super) fn roots(&self) -> impl Iterator<Item = TaskId> {
        (0..self.waiting.len()).filter(|&task| self.waiting[task] == 0).map(TaskId::new)
    }

    /// Reports each open task whose last parent was committed since the last call.
    pub(super) fn advance(&mut self, builder: &ScheduleBuilder<'_>, mut ready: impl FnMut(TaskId)) {
        for child in builder.history()[self.seen..].iter().flat_map(|&task| builder.problem().children(task)) {
            self.waiting[child.task.index()] -= 1;
            if self.waiting[child.task.index()] == 0 && builder.schedule().slot(child.task).is_none() {
                ready(child.task);
            }
        }
        self.seen = builder.history().len();
    }
}
