//! A number for each task and usable kind of machine.

use ndarray::Array2;

use crate::model::{Error, ErrorKind, KindId, Problem, TaskId};

/// The most entries, unless the workload came as a larger matrix: 256 MiB.
const MOST: usize = 1 << 25;

#[derive(Debug)]
pub(super) struct Table {
    /// A row for each task, and a column for each usable kind in order.
    pub(super) cells: Array2<f64>,
    /// By kind.
    columns: Vec<usize>,
}

impl Table {
    /// A table of zeros, or a refusal in the name of the algorithm that needs it.
    pub(super) fn new(problem: &Problem, algorithm: &str) -> Result<Self, Error> {
        let (tasks, kinds) = (problem.tasks().len(), problem.usable_kinds().count());
        let given = problem.workload().matrix().map_or(0, |matrix| matrix.tasks() * matrix.machines().len());
        if tasks.saturating_mul(kinds) > MOST.max(given) {
            let message = format!(
                "`{algorithm}` needs a table of {tasks} tasks by {kinds} kinds of machine, which is more than {MOST} \
                 entries; list equal machines once with a `count`, or use `heft`"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut columns = vec![0; problem.kinds().len()];
        problem.usable_kinds().enumerate().for_each(|(column, kind)| columns[kind.index()] = column);
        Ok(Self { cells: Array2::zeros((tasks, kinds)), columns })
    }

    #[inline]
    pub(super) fn get(&self, task: TaskId, kind: KindId) -> f64 {
        self.cells[(task.index(), self.columns[kind.index()])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::bag;
    use crate::model::{Machine, Platform};

    #[test]
    fn only_unlike_machines_make_it_too_large() {
        let table = |platform| Table::new(&Problem::new(bag([1.0; 6000]), platform).unwrap(), "peft");
        assert_eq!(
            table(Platform::new().with_machine(Machine::new("m").with_count(6000))).unwrap().cells.dim(),
            (6000, 1)
        );
        let error = table((0..6000).map(|at| Machine::new(format!("m{at}"))).collect()).unwrap_err();
        assert!(error.to_string().contains("6000 tasks by 6000 kinds"), "{error}");
    }
}
