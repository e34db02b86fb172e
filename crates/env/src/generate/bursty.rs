//! Tasks that arrive in bursts, with lulls between them.

use super::bag::CORES;
use super::stream::{self, INTERVAL, SLACK, TENANTS};
use super::{Generator, RUNTIME, Sketch, TASKS, VARIATION};
use crate::model::{Error, Parameter, Settings};

const BURST: Parameter = Parameter::real("burst", 30.0, 1.0, 1e6, "The mean number of tasks in a burst");
const PEAK: Parameter = Parameter::real("peak", 10.0, 1.0, 1e6, "The rate within a burst, over the mean rate");

pub(super) const GENERATOR: Generator = Generator::new(
    "bursty",
    "Independent tasks that arrive in bursts, with deadlines and tenants if wanted",
    &[TASKS, INTERVAL, BURST, PEAK, RUNTIME, VARIATION, CORES, SLACK, TENANTS],
    draw,
);

/// Each task is the last of its burst with one chance, and the lull after it makes up the mean interval.
fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let (interval, burst) = (settings.real(&INTERVAL), settings.real(&BURST));
    let within = interval / settings.real(&PEAK);
    let lull = within + (interval - within) * burst;
    stream::draw(sketch, settings, |rng| if rng.chance(1.0 / burst) { lull } else { within } * rng.exponential());
    Ok(())
}
