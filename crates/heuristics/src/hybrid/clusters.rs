//! The path clustering heuristic of Bittencourt and Madeira.

use crate::common::least;
use crate::list::Means;
use crate::model::{Problem, TaskId};

/// A workflow cut into paths, each of which is meant for one machine.
#[derive(Debug)]
pub(super) struct Clusters {
    /// Each from parent to child.
    pub(super) paths: Vec<Vec<TaskId>>,
    /// By task.
    pub(super) path_of: Vec<usize>,
    /// The tasks by falling upward rank.
    pub(super) order: Vec<TaskId>,
}

impl Clusters {
    /// A path starts at the free task of highest rank. It goes on to the child with the longest path through it, among
    /// those whose parents are all taken.
    pub(super) fn new(problem: &Problem) -> Self {
        let means = Means::new(problem);
        let (up, down) = (means.upward(), means.downward());
        let order = problem.order_by(|task| up[task.index()]);
        let mut waiting: Vec<usize> = problem.tasks().map(|task| problem.parents(task).len()).collect();
        let (mut paths, mut path_of) = (Vec::new(), vec![usize::MAX; order.len()]);
        for &first in &order {
            let mut next = Some(first).filter(|task| path_of[task.index()] == usize::MAX);
            let mut path = Vec::new();
            while let Some(task) = next {
                path.push(task);
                path_of[task.index()] = paths.len();
                let children = problem.children(task).iter().map(|child| child.task);
                children.clone().for_each(|child| waiting[child.index()] -= 1);
                let free = children.filter(|child| waiting[child.index()] == 0);
                next = least(free, |&child| (-(up[child.index()] + down[child.index()]), child));
            }
            paths.extend((!path.is_empty()).then_some(path));
        }
        Self { paths, path_of, order }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::graph;

    #[test]
    fn a_path_takes_the_longer_branch_and_stops_before_a_join() {
        let diamond = graph(&[[1.0], [2.0], [5.0], [1.0]], &[(0, 1, 0), (0, 2, 0), (1, 3, 0), (2, 3, 0)]);
        assert_eq!(Clusters::new(&diamond).paths, [[0, 2].map(TaskId::new), [1, 3].map(TaskId::new)]);
    }
}
