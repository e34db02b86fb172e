//! Montage, which joins images of the sky into a mosaic.

use super::sketch::Spread;
use super::{Generator, Sketch, TASKS};
use crate::model::{Error, Settings};

pub(super) const GENERATOR: Generator = Generator::new(
    "montage",
    "A sky mosaic: many short tasks that exchange images, then a chain that joins them",
    &[TASKS],
    draw,
);

/// The stages with one task each.
const SINGLES: usize = 6;
const IMAGE: Spread = Spread(8.28, 8.33, 8.38);

fn draw(sketch: &mut Sketch, _: &Settings) -> Result<(), Error> {
    let many = sketch.tasks.saturating_sub(SINGLES).max(5);
    let images = (many / 6).max(2);
    let overlaps = many - 2 * images;
    let projected: Vec<_> = (0..images).map(|_| sketch.source("mProject", Spread(13.1, 13.6, 14.2))).collect();
    // The images lie in a grid, and each overlaps those to its right and below.
    let side = images.isqrt();
    let steps = [1, side, side + 1, side + images - 2, 2];
    let fits: Vec<_> = (0..overlaps)
        .map(|at| {
            let (image, step) = (at % images, steps[at / images % steps.len()]);
            let other = (image + 1 + (step - 1) % (images - 1)) % images;
            sketch.after(&[projected[image], projected[other]], IMAGE, "mDiffFit", Spread(10.3, 10.6, 10.9))
        })
        .collect();
    let per_image = |amount: f64| Spread::about(amount * images as f64);
    let table = sketch.after(&fits, Spread(0.14, 0.3, 0.43), "mConcatFit", per_image(0.32));
    let model = sketch.after(&[table], per_image(8e-4), "mBgModel", per_image(0.45));
    let corrected: Vec<_> = projected
        .iter()
        .map(|&image| {
            let task = sketch.after(&[image], IMAGE, "mBackground", Spread(10.2, 10.7, 11.2));
            sketch.link(model, task, 5e-5 * images as f64);
            task
        })
        .collect();
    let list = sketch.after(&corrected, IMAGE, "mImgtbl", per_image(0.43));
    let mosaic = sketch.after(&[list], per_image(4e-4), "mAdd", per_image(0.6));
    let per_side = |amount: f64| Spread::about(amount * (images as f64).sqrt());
    let small = sketch.after(&[mosaic], per_side(40.0), "mShrink", per_side(1.7));
    sketch.after(&[small], per_side(0.8), "mJPEG", per_side(0.2));
    Ok(())
}
