//! Independent jobs of two tasks each.

use super::sketch::{Spread, milliseconds};
use super::{Generator, RUNTIME, Sketch, TASKS, VARIATION, limit};
use crate::model::{Error, Parameter, Seconds, Settings};

const DATA: Parameter = Parameter::real("data", 10.0, 0.0, 1e6, "The mean megabytes that one phase hands to the next");
const MACHINES: Parameter = Parameter::integer(
    "machines",
    0,
    0,
    1000,
    "Gives each task unrelated times of its own on this many machines, named m0, m1, …",
);

pub(super) const GENERATOR: Generator = Generator::new(
    "two-phase",
    "Independent jobs that each pre-process and then process, perhaps on different machines",
    &[TASKS, RUNTIME, VARIATION, DATA, MACHINES],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let machines = settings.integer(&MACHINES);
    limit(sketch.tasks, machines, "run times")?;
    let mut prepared = None;
    for left in (1..=sketch.tasks).rev() {
        // An odd task out is a first job that needs no pre-processing.
        let (stage, share) = if left % 2 == 0 { ("prepare", 0.5) } else { ("process", 1.5) };
        let seconds = share * sketch.runtime(settings);
        let task = (0..machines).fold(sketch.next(stage, seconds), |task, machine| {
            task.with_runtime_on(format!("m{machine}"), Seconds(milliseconds(seconds * sketch.rng.between(0.25, 1.75))))
        });
        let task = sketch.workload.add(task);
        if let Some(parent) = prepared {
            let megabytes = sketch.draw(Spread::about(settings.real(&DATA)));
            sketch.link(parent, task, megabytes);
        }
        prepared = (left % 2 == 0).then_some(task);
    }
    Ok(())
}
