//! Rounds of parallel work between barriers.

use super::sketch::Spread;
use super::{Generator, MOST_TASKS, RUNTIME, Sketch, TASKS, VARIATION, shares};
use crate::model::{Error, Parameter, Settings};

const ROUNDS: Parameter =
    Parameter::integer("rounds", 3, 1, MOST_TASKS, "The forks, each with its join, as far as the tasks allow");
const DATA: Parameter = Parameter::real("data", 50.0, 0.0, 1e6, "The mean megabytes on an edge");

pub(super) const GENERATOR: Generator = Generator::new(
    "fork-join",
    "Rounds of parallel tasks, with one short task before, between and after them",
    &[TASKS, ROUNDS, RUNTIME, VARIATION, DATA],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let rest = (sketch.tasks - 1).max(2);
    let (brief, data) = (Spread::about(settings.real(&RUNTIME) / 10.0), Spread::about(settings.real(&DATA)));
    let mut barrier = sketch.source("fork", brief);
    for round in shares(rest, settings.integer(&ROUNDS).min(rest / 2)) {
        let work = |_| {
            let (seconds, megabytes) = (sketch.runtime(settings), sketch.draw(data));
            let task = sketch.add("work", seconds);
            sketch.link(barrier, task, megabytes);
            task
        };
        let workers: Vec<_> = (1..round).map(work).collect();
        barrier = sketch.after(&workers, data, "join", brief);
    }
    Ok(())
}
