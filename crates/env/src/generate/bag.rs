//! Independent tasks.

use super::{Generator, RUNTIME, Sketch, TASKS, VARIATION};
use crate::model::{Cores, Error, Parameter, Seconds, Settings, Task};

pub(super) const CORES: Parameter =
    Parameter::integer("cores", 1, 1, 1024, "The most cores of a task; each asks for a power of two up to this");
const INTERVAL: Parameter =
    Parameter::real("interval", 0.0, 0.0, 1e6, "The mean seconds between Poisson arrivals; 0 releases all at once");

pub(super) const GENERATOR: Generator = Generator::new(
    "bag",
    "Independent tasks with log-normal run times, all at once or arriving at random",
    &[TASKS, RUNTIME, VARIATION, CORES, INTERVAL],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let mut release = 0.0;
    for _ in 0..sketch.tasks {
        let task = task(sketch, settings, release);
        sketch.workload.add(task);
        release += settings.real(&INTERVAL) * sketch.rng.exponential();
    }
    Ok(())
}

/// The next task, by the parameters `runtime`, `variation` and `cores`.
pub(super) fn task(sketch: &mut Sketch, settings: &Settings, release: f64) -> Task {
    let (seconds, sizes) = (sketch.runtime(settings), settings.integer(&CORES).ilog2() as usize + 1);
    let task = sketch.next("task", seconds).with_cores(Cores::new(1 << sketch.rng.below(sizes)));
    task.with_release(Seconds((release * 1e3).round() / 1e3))
}
