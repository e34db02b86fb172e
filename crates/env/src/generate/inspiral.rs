//! LIGO's Inspiral analysis, which searches for gravitational waves.

use super::sketch::Spread;
use super::{Generator, Sketch, TASKS, shares};
use crate::model::{Error, Settings, TaskId};

pub(super) const GENERATOR: Generator = Generator::new(
    "inspiral",
    "Gravitational-wave search: independent groups that each fan out and join twice, with little data",
    &[TASKS],
    draw,
);

fn draw(sketch: &mut Sketch, _: &Settings) -> Result<(), Error> {
    for group in shares(sketch.tasks, (sketch.tasks / 33).max(1)) {
        let many = group.saturating_sub(2).max(4);
        let first = many / 4;
        let banks: Vec<_> = (0..first).map(|_| sketch.source("TmpltBank", Spread(17.3, 18.4, 19.2))).collect();
        // An odd task out is a second search with the first bank.
        let banks: Vec<_> = banks.iter().chain(&banks[..many % 2]).copied().collect();
        let events = search(sketch, &banks, Spread(0.95, 0.99, 1.01));
        let trigger = |_| sketch.after(&[events], Spread(0.017, 0.027, 0.03), "TrigBank", Spread(4.2, 5.1, 5.9));
        let banks: Vec<_> = (first..many / 2).map(trigger).collect();
        search(sketch, &banks, Spread(0.007, 0.012, 0.019));
    }
    Ok(())
}

/// A search with each bank of templates, and the task that looks for coincidences among their results.
fn search(sketch: &mut Sketch, banks: &[TaskId], megabytes: Spread) -> TaskId {
    let searches: Vec<_> =
        banks.iter().map(|&bank| sketch.after(&[bank], megabytes, "Inspiral", Spread(230.0, 445.0, 675.0))).collect();
    sketch.after(&searches, Spread(0.16, 0.31, 0.47), "Thinca", Spread(4.6, 5.3, 5.7))
}
