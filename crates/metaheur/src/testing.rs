//! A small space that remembers what was evaluated, for the tests of each search.

use std::sync::Mutex;

use crate::model::{Bytes, Machine, Platform, Problem, Run, Seconds, Task, Workload};
use crate::prelude::*;
use crate::space::{Evaluation, Evaluator};

type Function = fn(&[u32]) -> f64;

pub(crate) fn sum(genes: &[u32]) -> f64 {
    genes.iter().map(|&gene| f64::from(gene)).sum()
}

pub(crate) fn flat(_: &[u32]) -> f64 {
    1.0
}

pub(crate) struct Probe {
    genes: usize,
    choices: u32,
    value: Function,
    rival: Option<Function>,
    trace: Mutex<Vec<Vec<u32>>>,
}

impl Probe {
    pub(crate) fn new(genes: usize, choices: u32, value: Function) -> Self {
        Self { genes, choices, value, rival: None, trace: Mutex::default() }
    }

    /// Adds a second objective, and asks for the front.
    pub(crate) fn with_rival(self, rival: Function) -> Self {
        Self { rival: Some(rival), ..self }
    }

    /// The points evaluated since the last call.
    pub(crate) fn trace(&self) -> Vec<Vec<u32>> {
        std::mem::take(&mut self.trace.lock().unwrap())
    }

    /// The points that a search evaluates.
    pub(crate) fn run(&self, search: &dyn Search, evaluations: u64) -> Vec<Vec<u32>> {
        search.solve(self, &mut Run::new(1).with_evaluations(evaluations)).unwrap();
        self.trace()
    }

    /// The evaluations of a search's first step.
    pub(crate) fn generation(&self, search: &dyn Search) -> usize {
        self.drive(|driver, rng| {
            let mut state = search.start(driver, rng)?;
            self.trace();
            state.step(driver, rng)
        });
        self.trace().len()
    }

    /// Lends out a driver with a million evaluations.
    pub(crate) fn drive<T>(&self, work: impl FnOnce(&mut Driver<'_>, &mut Rng) -> Result<T, Stop>) -> T {
        let mut run = Run::new(1).with_evaluations(1_000_000);
        work(&mut Driver::new(self, &mut run, 1.0, Score::WORST).unwrap(), &mut Rng::new(1)).unwrap()
    }
}

impl Space for Probe {
    fn genes(&self) -> usize {
        self.genes
    }

    fn choices(&self, _: usize) -> u32 {
        self.choices
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(self)
    }

    fn objectives(&self) -> usize {
        if self.is_front() { 2 } else { 0 }
    }

    fn is_front(&self) -> bool {
        self.rival.is_some()
    }
}

impl Evaluator for &Probe {
    fn evaluate(&mut self, genes: &[u32], objectives: &mut [f64]) -> Evaluation {
        assert!(genes.len() == self.genes && genes.iter().all(|&gene| gene < self.choices));
        self.trace.lock().unwrap().push(genes.to_vec());
        let values = [(self.value)(genes), self.rival.map_or(0.0, |rival| rival(genes))];
        objectives.copy_from_slice(&values[..objectives.len()]);
        Evaluation::new(Score::new(0.0, values[0] + values[1]))
    }
}

/// Two machines, and four tasks: one that cannot meet its deadline, its child, and two that meet theirs only apart.
pub(crate) fn overdue() -> Problem {
    let mut workload = Workload::new();
    let task = |id, due| Task::new(id).with_runtime(Seconds(10.0)).with_deadline(Seconds(due));
    let [hopeless, child, ..] =
        [task("hopeless", 5.0), task("child", 99.0), task("a", 10.0), task("b", 10.0)].map(|task| workload.add(task));
    workload.link(hopeless, child, Bytes::ZERO);
    Problem::new(workload, Platform::new().with_machine(Machine::new("m").with_count(2))).unwrap()
}
