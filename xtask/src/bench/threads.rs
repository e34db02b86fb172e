//! What a second thread gains, for the same work and the same answer.

use std::time::Instant;

use anyhow::{Result, ensure};
use stratiform::env::builtin;
use stratiform::model::{Goal, Objective, Problem, Run, Seconds};

use super::inputs::{clusters, generated, on_own_machines};
use super::{Bench, publish};
use crate::page::Table;

const REPEATS: u32 = 8;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let [.., one_slot] = clusters();
    let montage =
        |platform| Ok::<_, anyhow::Error>(Problem::new(generated("montage", &[("tasks", "300")])?, platform)?);
    let matrix = on_own_machines(generated("matrix", &[("tasks", "512")])?)?;
    let (workflow, cores) = (montage(one_slot)?, montage(builtin::platform("single")?)?);
    let clouds = montage(builtin::platform("multi-cloud")?)?;
    let (fastest, cheapest) = (Goal::default(), Goal::new(Objective::Cost).with_deadline(Seconds(600.0)));
    let cases = [
        ("auto", "a matrix of 512 by 16", &matrix, &fastest, 40_000_000),
        ("auto", "300 tasks on one-slot machines", &workflow, &fastest, 200_000),
        ("auto", "300 tasks on multi-core machines", &cores, &fastest, 20_000),
        ("auto", "the cheapest fleet for 300 tasks", &clouds, &cheapest, 20_000),
        ("ga", "300 tasks on multi-core machines", &cores, &fastest, 20_000),
    ];
    let mut table = Table::new([
        "Search",
        "Problem",
        "Evaluations",
        "One thread",
        "Two threads",
        "Times faster",
        "Two runs at once",
    ]);
    for (name, label, problem, goal, evaluations) in cases {
        let planner = bench.registry.planner_for(problem, name, &[])?;
        let [one, two, pair] = mean_times(|threads| {
            let mut run = Run::default().with_threads(threads).with_evaluations(evaluations);
            Ok(planner.plan(problem, goal, &mut run)?.into_best())
        })?;
        let figures = [
            format!("{one:.2} s"),
            format!("{two:.2} s"),
            format!("{:.2}", one / two),
            format!("{:.2}", 2.0 * one / pair),
        ];
        table.add([format!("`{name}`"), label.to_owned(), evaluations.to_string()].into_iter().chain(figures));
    }
    publish(&table, "threads")
}

/// The mean seconds on one thread, on two, and for two runs at once on one each. They take turns, so that a change in
/// the machine's load meets all three. Every answer must be the same.
fn mean_times<T: PartialEq>(solve: impl Fn(usize) -> Result<T> + Sync) -> Result<[f64; 3]> {
    let beside_another = || {
        std::thread::scope(|scope| {
            scope.spawn(|| solve(1).is_ok());
            solve(1)
        })
    };
    let ways: [&dyn Fn() -> Result<T>; 3] = [&|| solve(1), &|| solve(2), &beside_another];
    let (mut means, first) = ([0.0; 3], solve(1)?);
    for _ in 0..REPEATS {
        for (mean, way) in means.iter_mut().zip(ways) {
            let began = Instant::now();
            ensure!(way()? == first, "the threads changed the answer");
            *mean += began.elapsed().as_secs_f64() / f64::from(REPEATS);
        }
    }
    Ok(means)
}
