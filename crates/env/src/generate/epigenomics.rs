//! Epigenomics, which maps DNA reads to a genome.

use super::sketch::Spread;
use super::{Generator, Sketch, TASKS, shares};
use crate::model::{Error, Settings};

pub(super) const GENERATOR: Generator = Generator::new(
    "epigenomics",
    "DNA mapping: parallel pipelines that each end in a task of hours, then a merge",
    &[TASKS],
    draw,
);

/// The megabytes that each stage of a chunk's pipeline reads, its name and its seconds.
const PIPELINE: [(Spread, &str, Spread); 4] = [
    (Spread(1.0, 8.0, 30.0), "filterContams", Spread(0.1, 0.8, 4.0)),
    (Spread(0.5, 4.0, 15.0), "sol2sanger", Spread(0.05, 0.25, 1.2)),
    (Spread(0.3, 2.5, 12.0), "fastq2bfq", Spread(0.05, 0.4, 2.5)),
    (Spread(0.1, 0.6, 3.0), "map", Spread(9600.0, 12_000.0, 25_000.0)),
];

fn draw(sketch: &mut Sketch, _: &Settings) -> Result<(), Error> {
    let lanes = (sketch.tasks / 140).max(1);
    let piped = sketch.tasks.saturating_sub(2 * lanes + 3).max(1);
    let mut merged = Vec::new();
    let mut left = piped;
    for chunks in shares(piped.div_ceil(PIPELINE.len()), lanes) {
        let per_chunk = |amount: f64| Spread::about(amount * chunks as f64);
        let split = sketch.source("fastqSplit", per_chunk(1.6));
        let mut mapped = Vec::new();
        for _ in 0..chunks {
            // The last chunk skips the first stages if that makes the count come out.
            let stages = &PIPELINE[PIPELINE.len().saturating_sub(left)..];
            left -= stages.len();
            mapped.push(
                stages.iter().fold(split, |last, &(data, stage, seconds)| sketch.after(&[last], data, stage, seconds)),
            );
        }
        merged.push(sketch.after(&mapped, Spread(0.1, 0.7, 3.0), "mapMerge", per_chunk(0.55)));
    }
    let per_lane = |amount: f64| Spread::about(amount * piped as f64 / 140.0);
    let all = sketch.after(&merged, Spread::about(0.27 * (piped / lanes) as f64), "mapMerge", per_lane(23.0));
    let index = sketch.after(&[all], per_lane(34.0), "maqIndex", Spread::about(0.2));
    sketch.after(&[index], per_lane(0.6), "pileup", per_lane(860.0));
    Ok(())
}
