//! Tasks that arrive independently, at a steady rate.

use super::bag::CORES;
use super::stream::{self, INTERVAL, SLACK, TENANTS};
use super::{Generator, RUNTIME, Sketch, TASKS, VARIATION};
use crate::model::{Error, Settings};

pub(super) const GENERATOR: Generator = Generator::new(
    "poisson",
    "Independent tasks that arrive at a steady rate, with deadlines and tenants if wanted",
    &[TASKS, INTERVAL, RUNTIME, VARIATION, CORES, SLACK, TENANTS],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    stream::draw(sketch, settings, |rng| settings.real(&INTERVAL) * rng.exponential());
    Ok(())
}
