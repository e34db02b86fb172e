//! Random graphs in layers.

use super::{Generator, MOST_TASKS, RUNTIME, Sketch, TASKS, VARIATION, limit};
use crate::model::{Error, Parameter, Settings, Task, TaskId};

const WIDTH: Parameter =
    Parameter::integer("width", 0, 0, MOST_TASKS, "The tasks in a layer; 0 is the square root of all tasks");
const PARENTS: Parameter =
    Parameter::integer("parents", 3, 1, 100, "The most parents of a task, all in the layer above");
const CCR: Parameter = Parameter::real("ccr", 0.5, 0.0, 100.0, "The mean transfer time over the mean run time");
const BANDWIDTH: Parameter = Parameter::real("bandwidth", 125e6, 1e3, 1e11, "The bytes a second at which `ccr` holds");

pub(super) const GENERATOR: Generator = Generator::new(
    "layered",
    "A random graph in layers, with a chosen ratio of communication to computation",
    &[TASKS, WIDTH, PARENTS, CCR, BANDWIDTH, RUNTIME, VARIATION],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let width = Some(settings.integer(&WIDTH)).filter(|&width| width > 0).unwrap_or(sketch.tasks.isqrt());
    let most_parents = settings.integer(&PARENTS).min(width);
    limit(sketch.tasks, most_parents, "edges")?;
    let mut places: Vec<usize> = (0..width.min(sketch.tasks)).collect();
    let mut edges = Vec::new();
    for at in 0..sketch.tasks {
        let seconds = sketch.runtime(settings);
        let task = sketch.add("task", seconds);
        let Some(above) = (at / width).checked_sub(1) else { continue };
        // The start of a shuffle draws parents without repeats.
        for drawn in 0..=sketch.rng.below(most_parents) {
            places.swap(drawn, drawn + sketch.rng.below(width - drawn));
            edges.push((TaskId::new(above * width + places[drawn]), task, sketch.rng.between(0.1, 1.9)));
        }
    }
    let mean_runtime = sketch.workload.tasks().iter().filter_map(Task::work).sum::<f64>() / sketch.tasks as f64;
    let mean_size = edges.iter().map(|edge| edge.2).sum::<f64>() / edges.len() as f64;
    let megabytes = settings.real(&CCR) * mean_runtime * settings.real(&BANDWIDTH) / 1e6;
    edges.into_iter().for_each(|(parent, child, size)| sketch.link(parent, child, megabytes * size / mean_size));
    Ok(())
}
