//! What a second thread gains, for the same work and the same answer.

use std::time::Instant;

use anyhow::{Result, ensure};
use stratiform::env::builtin;
use stratiform::model::{Goal, Objective, Problem, Run, Seconds};

use super::inputs::{clusters, generated, on_own_machines};
use super::{Bench, publish};
use crate::page::Table;

const REPEATS: usize = 3;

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
    let mut table = Table::new(["Search", "Problem", "Evaluations", "One thread", "Two threads", "Times faster"]);
    for (name, label, problem, goal, evaluations) in cases {
        let [one, two] = least_times(|threads| {
            let run = Run::default().with_threads(threads).with_evaluations(evaluations);
            Ok(bench.plan(name, problem, goal, run)?.schedule)
        })?;
        let figures = [format!("{one:.2} s"), format!("{two:.2} s"), format!("{:.2}", one / two)];
        table.add([format!("`{name}`"), label.to_owned(), evaluations.to_string()].into_iter().chain(figures));
    }
    publish(&table, "threads")
}

/// The least seconds on one thread and on two, which take turns. Every answer must be the same.
fn least_times<T: PartialEq>(solve: impl Fn(usize) -> Result<T>) -> Result<[f64; 2]> {
    let (mut least, mut first) = ([f64::INFINITY; 2], None);
    for turn in 0..2 * REPEATS {
        let began = Instant::now();
        let answer = solve(1 + turn % 2)?;
        least[turn % 2] = least[turn % 2].min(began.elapsed().as_secs_f64());
        ensure!(first.as_ref().is_none_or(|first| *first == answer), "the threads changed the answer");
        first = Some(answer);
    }
    Ok(least)
}
