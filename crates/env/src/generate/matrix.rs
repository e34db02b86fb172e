//! Time matrices by the range-based method of Braun et al. (2001).

use super::sketch::milliseconds;
use super::{Generator, MOST_TASKS, Sketch, limit};
use crate::model::{Error, Parameter, Settings, TimeMatrix, Workload};

const TASKS: Parameter = Parameter::integer("tasks", 512, 1, MOST_TASKS, "The number of tasks");
const MACHINES: Parameter = Parameter::integer("machines", 16, 1, 100_000, "The number of machines");
const CLASS: Parameter = Parameter::choice(
    "class",
    &[
        "u_i_hihi", "u_i_hilo", "u_i_lohi", "u_i_lolo", "u_s_hihi", "u_s_hilo", "u_s_lohi", "u_s_lolo", "u_c_hihi",
        "u_c_hilo", "u_c_lohi", "u_c_lolo",
    ],
    "Inconsistent, semi-consistent or consistent; then how much tasks differ, and how much machines do",
);

pub(super) const GENERATOR: Generator = Generator::new(
    "matrix",
    "Run times of independent tasks on machines m0, m1, …, in one of the twelve classes of Braun et al.",
    &[TASKS, MACHINES, CLASS],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let (machines, class) = (settings.integer(&MACHINES), settings.choice(&CLASS));
    limit(sketch.tasks, machines, "run times")?;
    let task_range = if class.contains("_hi") { 3000.0 } else { 100.0 };
    let machine_range = if class.ends_with("hi") { 1000.0 } else { 10.0 };
    // The columns that every task ranks alike: all, every other one, or only the first.
    let step = match class.split('_').nth(1) {
        Some("c") => 1,
        Some("s") => 2,
        _ => machines,
    };
    let mut times = vec![0.0; sketch.tasks * machines];
    for row in times.chunks_mut(machines) {
        let size = sketch.rng.between(1.0, task_range);
        row.fill_with(|| milliseconds(size * sketch.rng.between(1.0, machine_range)));
        let mut sorted: Vec<f64> = row.iter().copied().step_by(step).collect();
        sorted.sort_by(f64::total_cmp);
        row.iter_mut().step_by(step).zip(sorted).for_each(|(cell, time)| *cell = time);
    }
    sketch.workload = Workload::from_matrix(TimeMatrix::new(machines, times)?);
    Ok(())
}
