//! A workload while it is drawn.

use statrs::distribution::{ContinuousCDF, Triangular};

use super::{RUNTIME, VARIATION};
use crate::model::{Bytes, Rng, Seconds, Settings, Task, TaskId, Workload};

/// The least, likeliest and most of a quantity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread(pub(super) f64, pub(super) f64, pub(super) f64);

impl Spread {
    /// Within a fifth of a value.
    pub(super) const fn about(value: f64) -> Self {
        Self(0.8 * value, value, 1.2 * value)
    }
}

/// Takes tasks until it has the number asked for, and ignores the rest and their edges.
#[derive(Debug)]
pub(super) struct Sketch {
    pub(super) workload: Workload,
    pub(super) tasks: usize,
    pub(super) rng: Rng,
}

impl Sketch {
    pub(super) fn new(tasks: usize, seed: u64) -> Self {
        Self { workload: Workload::new(), tasks, rng: Rng::new(seed) }
    }

    /// The inverse of the triangular distribution needs only a square root, so it is the same on every platform.
    pub(super) fn draw(&mut self, Spread(least, likeliest, most): Spread) -> f64 {
        let unit = self.rng.unit();
        Triangular::new(least, most, likeliest).map_or(likeliest, |shape| shape.inverse_cdf(unit))
    }

    /// A run time by the parameters `runtime` and `variation`.
    pub(super) fn runtime(&mut self, settings: &Settings) -> f64 {
        settings.real(&RUNTIME) * self.rng.log_normal(settings.real(&VARIATION))
    }

    /// The next task, named after its stage and position, with its run time in whole milliseconds.
    pub(super) fn next(&self, stage: &str, seconds: f64) -> Task {
        Task::new(format!("{stage}-{}", self.workload.tasks().len())).with_runtime(Seconds(milliseconds(seconds)))
    }

    pub(super) fn add(&mut self, stage: &str, seconds: f64) -> TaskId {
        if self.workload.tasks().len() < self.tasks {
            self.workload.add(self.next(stage, seconds))
        } else {
            TaskId::new(self.tasks)
        }
    }

    pub(super) fn link(&mut self, parent: TaskId, child: TaskId, megabytes: f64) {
        if child.index() < self.tasks {
            self.workload.link(parent, child, bytes(megabytes));
        }
    }

    /// Adds a task without parents.
    pub(super) fn source(&mut self, stage: &str, seconds: Spread) -> TaskId {
        let seconds = self.draw(seconds);
        self.add(stage, seconds)
    }

    /// Adds a task that gets some megabytes from each of these parents.
    pub(super) fn after(&mut self, parents: &[TaskId], megabytes: Spread, stage: &str, seconds: Spread) -> TaskId {
        let task = self.source(stage, seconds);
        for &parent in parents {
            let megabytes = self.draw(megabytes);
            self.link(parent, task, megabytes);
        }
        task
    }
}

pub(super) fn bytes(megabytes: f64) -> Bytes {
    Bytes((megabytes * 1e6).round() as u64)
}

/// Rounds to a whole number of milliseconds, at least 1, so that files stay readable.
pub(super) fn milliseconds(seconds: f64) -> f64 {
    (seconds * 1e3).round().max(1.0) / 1e3
}
