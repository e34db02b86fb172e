//! Queued tasks and the queues that they could move to, as a space to search.

use super::hosts::hosts;
use crate::model::{Cluster, MachineId, Score, TaskId};
use crate::space::{Evaluation, Evaluator, Space};

/// A gene for each task, whose choices are its machines. The score is the longest backlog.
#[derive(Debug)]
pub(super) struct Remapping {
    pub(super) tasks: Vec<TaskId>,
    /// The machines that are held, and their backlogs without these tasks.
    machines: Vec<MachineId>,
    backlogs: Vec<f64>,
    /// By task and choice: the place among the machines, and what the task adds to its backlog.
    options: Vec<Vec<(usize, f64)>>,
    /// At first, where the tasks are.
    pub(super) start: [Vec<u32>; 1],
}

impl Remapping {
    /// Takes at most `most` tasks from the ends of the queues, in rounds from the longest backlog down.
    pub(super) fn new(cluster: &Cluster, most: usize) -> Self {
        let machines: Vec<_> = cluster.machines().collect();
        let mut backlogs: Vec<_> = machines.iter().map(|&machine| cluster.backlog(machine).0).collect();
        let ends = |(at, &machine)| {
            cluster.queued(machine).rev().take(most).enumerate().map(move |(depth, task)| (depth, at, task))
        };
        let mut ends: Vec<(usize, usize, TaskId)> = machines.iter().enumerate().flat_map(ends).collect();
        ends.sort_by(|a, b| a.0.cmp(&b.0).then(backlogs[b.1].total_cmp(&backlogs[a.1])));
        let (mut tasks, mut options, mut start) = (Vec::new(), Vec::new(), Vec::new());
        for &(_, from, task) in ends.iter().take(most).rev() {
            let option = |machine: MachineId| {
                let load = cluster.spec(cluster.kind_of(machine)).capacity().load(cluster.task(task).demand());
                Some((machines.binary_search(&machine).ok()?, load * cluster.estimate(task, machine)?.0))
            };
            let own: Vec<_> = hosts(cluster, task).filter_map(option).collect();
            if let Some(choice) = own.iter().position(|option| option.0 == from) {
                backlogs[from] -= own[choice].1;
                tasks.push(task);
                options.push(own);
                start.push(choice as u32);
            }
        }
        Self { tasks, machines, backlogs, options, start: [start] }
    }

    pub(super) fn machine(&self, gene: usize, choice: u32) -> MachineId {
        self.machines[self.options[gene][choice as usize].0]
    }

    /// The longest backlog, and the sum of their squares to steer by.
    pub(super) fn value(&self, genes: &[u32]) -> Evaluation {
        let mut backlogs = self.backlogs.clone();
        for (options, &choice) in self.options.iter().zip(genes) {
            backlogs[options[choice as usize].0] += options[choice as usize].1;
        }
        let squares = backlogs.iter().map(|backlog| backlog * backlog).sum();
        let longest = backlogs.into_iter().fold(0.0, f64::max);
        Evaluation::new(Score::new(0.0, longest)).with_fitness(Score::new(0.0, squares))
    }
}

impl Space for Remapping {
    fn genes(&self) -> usize {
        self.tasks.len()
    }

    fn choices(&self, gene: usize) -> u32 {
        self.options[gene].len() as u32
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(self)
    }

    fn starts(&self) -> &[Vec<u32>] {
        &self.start
    }
}

impl Evaluator for &Remapping {
    fn evaluate(&mut self, genes: &[u32], _: &mut [f64]) -> Evaluation {
        self.value(genes)
    }
}
