//! One MapReduce job.

use super::sketch::{Spread, bytes};
use super::{Generator, MOST_TASKS, RUNTIME, Sketch, TASKS, limit};
use crate::model::{Error, Parameter, Settings};

const REDUCERS: Parameter = Parameter::integer(
    "reducers",
    0,
    0,
    MOST_TASKS,
    "The reduce tasks, leaving at least one map; 0 is a tenth of the tasks, up to 8",
);
const BLOCK: Parameter = Parameter::real("block", 128.0, 0.0, 1e6, "The megabytes that a map reads");
const SHUFFLE: Parameter =
    Parameter::real("shuffle", 0.3, 0.0, 100.0, "What a map sends to the reduces, over what it reads");
const SITES: Parameter = Parameter::integer(
    "sites",
    0,
    0,
    1000,
    "The blocks lie in turn at this many sites, named site-0, site-1, …; with 0 they are at hand everywhere",
);

pub(super) const GENERATOR: Generator = Generator::new(
    "mapreduce",
    "Maps that each read a block and send a part to every reduce",
    &[TASKS, REDUCERS, RUNTIME, BLOCK, SHUFFLE, SITES],
    draw,
);

fn draw(sketch: &mut Sketch, settings: &Settings) -> Result<(), Error> {
    let asked = Some(settings.integer(&REDUCERS)).filter(|&reducers| reducers > 0);
    let reducers = asked.unwrap_or((sketch.tasks / 10).clamp(1, 8)).min(sketch.tasks - 1);
    let (runtime, block) = (settings.real(&RUNTIME), settings.real(&BLOCK));
    let blocks = sketch.tasks - reducers;
    limit(blocks, reducers, "edges")?;
    let map = |at: usize| {
        // Equal blocks take much the same time, but for stragglers.
        let seconds = sketch.draw(Spread(0.7 * runtime, 0.8 * runtime, 1.5 * runtime));
        let site = at.checked_rem(settings.integer(&SITES));
        let task = sketch.next("map", seconds);
        sketch.workload.add(site.iter().fold(task, |task, site| task.with_input(format!("site-{site}"), bytes(block))))
    };
    let maps: Vec<_> = (0..blocks).map(map).collect();
    for _ in 0..reducers {
        // Some keys are more common than others, so their reduce gets more data and more work.
        let skew = sketch.draw(Spread(0.5, 0.8, 1.7));
        let megabytes = skew * block * settings.real(&SHUFFLE) / reducers as f64;
        sketch.after(&maps, Spread::about(megabytes), "reduce", Spread::about(skew * runtime));
    }
    Ok(())
}
