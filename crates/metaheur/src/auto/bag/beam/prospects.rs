//! For each machine, how many ways there are to fill the room that it has left with the tasks still to be decided.
//!
//! Every schedule within the target has the same sum of reduced costs and priced idle time, so weighting by that sum
//! changes no count. It does make the machines nearly independent, and belief propagation corrects for the rest: each
//! machine counts with the odds that a task's other machines give it.

use fearless_simd::{Level, dispatch};
use ndarray::Array2;

use super::choices::Choices;
use super::counts::{Item, cast_votes, count_backwards, take_logarithms};

/// The rounds of belief propagation. One more pass then makes the tables.
const ROUNDS: usize = 4;

/// One machine's counts.
#[derive(Debug)]
pub(super) struct Prospects {
    /// The seconds of room that a column stands for.
    pub(super) cell: f64,
    /// By how many of its open tasks are decided, and then by room: the logarithm of the count, up to a constant.
    pub(super) table: Array2<f32>,
}

/// The prospects of every machine. They are worked out one machine at a time, so that no step takes long.
#[derive(Debug)]
pub(super) struct Propagation {
    pub(super) machines: Vec<Prospects>,
    /// By machine: its open tasks, each with the place of the machine among its choices.
    places: Vec<Vec<(usize, usize)>>,
    /// By task and choice: the odds from its reduced cost alone.
    priors: Vec<Vec<f64>>,
    /// By task and choice: how much likelier its machine is to be filled with the task than without.
    votes: Vec<Vec<f64>>,
    steps: usize,
}

impl Propagation {
    pub(super) fn new(choices: &Choices, columns: usize) -> Self {
        let mut places = vec![Vec::new(); choices.room.len()];
        for (task, (_, own)) in choices.open.iter().enumerate() {
            own.iter().enumerate().for_each(|(at, choice)| places[choice.machine].push((task, at)));
        }
        let priors: Vec<Vec<_>> =
            choices.open.iter().map(|task| task.1.iter().map(|at| libm::exp(-at.cost)).collect()).collect();
        let votes = priors.iter().map(|own| vec![1.0; own.len()]).collect();
        let blank = |(room, places): (&f64, &Vec<_>)| Prospects {
            cell: room.max(1e-300) / (columns - 2) as f64,
            table: Array2::zeros((places.len() + 1, columns)),
        };
        Self { machines: choices.room.iter().zip(&places).map(blank).collect(), places, priors, votes, steps: 0 }
    }

    pub(super) fn is_over(&self) -> bool {
        self.steps == (ROUNDS + 1) * self.machines.len()
    }

    /// Counts for the next machine, and returns the cells that it filled.
    pub(super) fn step(&mut self, choices: &Choices) -> usize {
        let (round, at) = (self.steps / self.machines.len(), self.steps % self.machines.len());
        self.steps += 1;
        let (Prospects { cell, table }, places) = (&mut self.machines[at], &self.places[at]);
        let item = |&(task, at): &(usize, usize)| {
            let (priors, time) = (&self.priors[task], choices.open[task].1[at].time);
            let others = priors.iter().zip(&self.votes[task]).enumerate().filter(|other| other.0 != at);
            let elsewhere: f64 = others.map(|(_, (prior, vote))| prior * vote).sum();
            Item::new(priors[at] / (priors[at] + elsewhere), time / *cell)
        };
        let items: Vec<_> = places.iter().map(item).collect();
        let (table, price) = (table.as_slice_mut().unwrap_or_default(), choices.prices[at] * *cell);
        dispatch!(Level::new(), _ => count_backwards(table, &items, price));
        if round < ROUNDS {
            for (&(task, at), vote) in places.iter().zip(dispatch!(Level::new(), _ => cast_votes(table, &items))) {
                self.votes[task][at] = (self.votes[task][at] * vote).sqrt();
            }
        } else {
            dispatch!(Level::new(), _ => take_logarithms(table));
        }
        table.len()
    }
}
