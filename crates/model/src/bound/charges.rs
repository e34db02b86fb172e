//! The Lagrangian bound on cost, which charges each task for its share of a machine.
//!
//! A second of a machine's price may be spread over its resources in any proportions, and each task charged the least
//! that any class then asks. Charging each task its *largest* share would not be a bound, since a task that needs
//! cores and one that needs memory can share a machine. With a deadline, classes of limited supply may ask a premium,
//! and time on long paths may be taxed, as long as what these could raise by the deadline is given back. Every choice
//! gives a bound; subgradient steps look for a high one.

use super::cost::CostModel;
use crate::base::{Seconds, TaskId};

/// Tasks times classes times rounds.
const EFFORT: usize = 6_000_000;

pub(super) struct Charges<'a> {
    model: &'a CostModel<'a>,
    rates: &'a [f64],
    deadline: Option<Seconds>,
    /// By class and resource: the part of the price. Each class's sum to 1.
    parts: Vec<f64>,
    /// By class: what it asks for a second on top of its rate.
    premiums: Vec<f64>,
    /// By task: the share of the taxed paths that pass through it.
    flows: Vec<f64>,
    /// On a second of those paths.
    tax: f64,
    /// By class and resource: the machine time that the last assignment takes.
    loads: Vec<f64>,
    /// By task: its time in the last assignment.
    times: Vec<f64>,
}

impl<'a> Charges<'a> {
    pub(super) fn new(model: &'a CostModel<'a>, rates: &'a [f64], deadline: Option<Seconds>) -> Self {
        let (columns, tasks) = (rates.len() * model.classes.resources.len(), model.least_times.len());
        let (parts, loads, premiums) = (vec![0.0; columns], vec![0.0; columns], vec![0.0; rates.len()]);
        Self {
            model,
            rates,
            deadline,
            parts,
            premiums,
            flows: vec![0.0; tasks],
            tax: 0.0,
            loads,
            times: vec![0.0; tasks],
        }
    }

    /// The highest bound found.
    pub(super) fn ascend(mut self) -> f64 {
        let width = self.model.classes.resources.len();
        let mut best = 0.0f64;
        for resource in 0..width {
            self.parts.iter_mut().enumerate().for_each(|(at, part)| *part = f64::from(at % width == resource));
            best = best.max(self.assign());
        }
        self.favour_binding_resources(1.0);
        best = best.max(self.assign());
        if width == 1 && self.deadline.is_none() {
            return best;
        }
        self.favour_binding_resources(0.7);
        let rounds = (EFFORT / (self.times.len() * self.rates.len()).max(1)).min(400);
        let (mut step, shrink) = (0.7, libm::pow(0.01, 1.0 / rounds as f64));
        for round in 0..rounds {
            best = best.max(self.assign());
            self.move_parts(step);
            self.move_premiums(step);
            self.move_tax(step, 1.0 / (round / 4 + 1) as f64);
            step *= shrink;
        }
        best
    }

    /// By class and resource: the part of the price, with all of it on the resource that is loaded most.
    pub(super) fn binding_parts(mut self) -> Vec<f64> {
        self.favour_binding_resources(1.0);
        self.parts
    }

    /// Gives this much of each class's price to the resource that all its possible tasks load most, and spreads the rest.
    fn favour_binding_resources(&mut self, part: f64) {
        let classes = &self.model.classes;
        for (at, (class, parts)) in classes.all.iter().zip(self.parts.chunks_mut(classes.resources.len())).enumerate() {
            let tasks = classes.problem.tasks().map(|task| (task, self.model.time(task, at, self.deadline)));
            let tasks = tasks.filter(|(_, time)| time.is_finite());
            let load =
                |resource| tasks.clone().map(|(task, time)| time * classes.share(task, class, resource)).sum::<f64>();
            let binding =
                (0..parts.len()).map(|resource| (load(resource), resource)).max_by(|a, b| a.0.total_cmp(&b.0));
            parts.fill((1.0 - part) / parts.len() as f64);
            parts[binding.map_or(0, |(_, resource)| resource)] += part;
        }
    }

    /// The machine time that a class has by the deadline, if that is limited.
    fn room(&self, class: usize) -> Option<f64> {
        let class = &self.model.classes.all[class];
        Some(class.supply? as f64 * (self.deadline?.0 - class.from).max(0.0))
    }

    /// The time that a path has, from the first instant at which anything can start.
    fn path_room(&self) -> Option<f64> {
        Some(self.deadline?.0 - self.model.paths.heads.iter().copied().reduce(f64::min)?)
    }

    /// Gives each task to the class that charges it least, and returns the bound.
    fn assign(&mut self) -> f64 {
        let (classes, width) = (&self.model.classes, self.model.classes.resources.len());
        self.loads.fill(0.0);
        let mut total = 0.0;
        for task in classes.problem.tasks() {
            let (mut least, mut chosen) = (f64::INFINITY, (0, 0.0));
            for (at, (class, parts)) in classes.all.iter().zip(self.parts.chunks(width)).enumerate() {
                let time = self.model.time(task, at, self.deadline);
                if time.is_finite() {
                    let share: f64 =
                        parts.iter().enumerate().map(|(r, part)| part * classes.share(task, class, r)).sum();
                    let charge =
                        time * ((self.rates[at] + self.premiums[at]) * share + self.tax * self.flows[task.index()]);
                    if charge < least {
                        (least, chosen) = (charge, (at, time));
                    }
                }
            }
            let (at, time) = chosen;
            (0..width).for_each(|r| self.loads[at * width + r] += time * classes.share(task, &classes.all[at], r));
            self.times[task.index()] = time;
            total += least;
        }
        let premiums: f64 = (0..self.rates.len()).map(|at| self.premiums[at] * self.room(at).unwrap_or(0.0)).sum();
        let refund = premiums + self.tax * self.path_room().unwrap_or(0.0);
        // The difference of two large sums must not rise by rounding.
        total - refund * (1.0 + 1e-9)
    }

    fn move_parts(&mut self, step: f64) {
        let width = self.model.classes.resources.len();
        for (parts, loads) in self.parts.chunks_mut(width).zip(self.loads.chunks(width)) {
            let most = loads.iter().copied().fold(0.0, f64::max);
            if most > 0.0 {
                parts
                    .iter_mut()
                    .zip(loads)
                    .for_each(|(part, load)| *part = (*part * libm::exp(step * (load / most - 1.0))).max(1e-6));
                let sum: f64 = parts.iter().sum();
                parts.iter_mut().for_each(|part| *part /= sum);
            }
        }
    }

    /// The least positive rate, from which premiums and the tax start.
    fn scale(&self) -> f64 {
        self.rates.iter().copied().filter(|&rate| rate > 0.0).reduce(f64::min).unwrap_or(0.0)
    }

    /// Raises a multiplier while its constraint is exceeded and lowers it otherwise, down to 0.
    fn moved(&self, multiplier: f64, used: f64, room: f64, step: f64) -> f64 {
        let excess = if room > 0.0 { (used / room - 1.0).min(1.0) } else { 0.0 };
        (multiplier + step * excess * (multiplier + 0.05 * self.scale())).clamp(0.0, 1e6 * self.scale())
    }

    fn move_premiums(&mut self, step: f64) {
        let width = self.model.classes.resources.len();
        for at in 0..self.rates.len() {
            if let Some(room) = self.room(at) {
                let used = self.loads[at * width..][..width].iter().copied().fold(0.0, f64::max);
                self.premiums[at] = self.moved(self.premiums[at], used, room, step);
            }
        }
    }

    /// Shifts this share of the flow to the path that is now longest.
    fn move_tax(&mut self, step: f64, share: f64) {
        let problem = self.model.classes.problem;
        let Some(room) = self.path_room().filter(|_| !problem.workload().edges().is_empty()) else { return };
        let mut ends = vec![0.0; self.times.len()];
        for &task in problem.topological() {
            let start = problem.parents(task).iter().map(|parent| ends[parent.task.index()]).fold(0.0, f64::max);
            ends[task.index()] = start + self.times[task.index()];
        }
        let later = |a: &TaskId, b: &TaskId| ends[a.index()].total_cmp(&ends[b.index()]);
        let before = |task: &TaskId| problem.parents(*task).iter().map(|parent| parent.task).max_by(later);
        self.flows.iter_mut().for_each(|flow| *flow *= 1.0 - share);
        std::iter::successors(problem.tasks().max_by(later), before).for_each(|task| self.flows[task.index()] += share);
        let used = self.flows.iter().zip(&self.times).map(|(flow, time)| flow * time).sum();
        self.tax = self.moved(self.tax, used, room, step);
    }
}
