//! CyberShake, which estimates the hazard of earthquakes at a place.

use super::sketch::Spread;
use super::{Generator, Sketch, TASKS, shares};
use crate::model::{Error, Settings};

pub(super) const GENERATOR: Generator = Generator::new(
    "cybershake",
    "Earthquake hazard: a few tasks send hundreds of megabytes to each of many simulations",
    &[TASKS],
    draw,
);

fn draw(sketch: &mut Sketch, _: &Settings) -> Result<(), Error> {
    let many = sketch.tasks.saturating_sub(2).max(3);
    let variations = (many - (many / 12).max(1)) / 2;
    let ruptures = many - 2 * variations;
    let (mut seismograms, mut peaks) = (Vec::new(), Vec::new());
    for share in shares(variations, ruptures) {
        let tensors = sketch.source("ExtractSGT", Spread(80.0, 160.0, 205.0));
        for _ in 0..share {
            let seismogram =
                sketch.after(&[tensors], Spread(250.0, 470.0, 630.0), "SeismogramSynthesis", Spread(22.0, 42.0, 64.0));
            peaks.push(sketch.after(&[seismogram], Spread::about(0.024), "PeakValCalc", Spread(0.55, 1.1, 1.6)));
            seismograms.push(seismogram);
        }
    }
    sketch.after(&seismograms, Spread::about(0.024), "ZipSeis", Spread::about(0.018 * variations as f64));
    sketch.after(&peaks, Spread::about(2e-4), "ZipPSA", Spread::about(0.008 * variations as f64));
    Ok(())
}
