//! Tasks with QoS expectations.

use super::{Generator, Sketch, TASKS};
use crate::model::{Error, Expectation, Parameter, Settings};

const ENABLED: Parameter =
    Parameter::real("enabled", 1.0, 0.0, 1.0, "The chance that a task asks about each dimension");

pub(super) const GENERATOR: Generator = Generator::new(
    "qos",
    "Tasks of 10 to 50 s that expect a bandwidth (100 to 1000), a price (1 to 10) and a priority (1 to 5)",
    &[TASKS, ENABLED],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let hundredths = |value: f64| (value * 100.0).round() / 100.0;
    for _ in 0..sketch.tasks {
        let seconds = sketch.rng.between(10.0, 50.0);
        let (mut task, rng) = (sketch.next("task", seconds), &mut sketch.rng);
        let wishes = [
            ("bandwidth", rng.between(100.0, 1000.0).round()),
            ("price", hundredths(rng.between(1.0, 10.0))),
            ("priority", 1.0 + rng.below(5) as f64),
        ];
        for (dimension, value) in wishes {
            let expectation = Expectation::new(dimension, value).with_weight(hundredths(rng.between(0.1, 1.0)));
            if rng.chance(settings.real(&ENABLED)) {
                task = task.with_expectation(expectation);
            }
        }
        sketch.workload.add(task);
    }
    Ok(())
}
