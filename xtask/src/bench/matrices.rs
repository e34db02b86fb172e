//! Independent tasks on unrelated machines: the gap to the bound of the linear programme.

use anyhow::{Context, Result};
use stratiform::model::{Bound, Goal, Objective, Problem};

use super::inputs::{generated_matrices, on_own_machines, workloads_in};
use super::{Bench, label, publish};
use crate::page::{Table, mean, percent};

const ROWS: [(&str, f64); 5] = [("min-min", 0.0), ("sufferage", 0.0), ("auto", 0.03), ("auto", 0.1), ("auto", 1.0)];
/// The run that is set against the best published schedules.
const RECORD: (&str, f64) = ("auto", 10.0);

pub(super) fn run(bench: &Bench) -> Result<()> {
    publish(&table(bench, &generated_matrices("512")?, &ROWS)?, "matrices")?;
    if let Some(data) = bench.data("the Braun instances") {
        let problems = workloads_in(&data.join("matrices/512x16"))?.into_iter().map(on_own_machines);
        let rows: Vec<_> = ROWS.into_iter().chain([RECORD]).collect();
        publish(&table(bench, &problems.collect::<Result<Vec<_>>>()?, &rows)?, "matrices, public")?;
    }
    Ok(())
}

pub(super) fn lower_bound(problem: &Problem) -> Result<f64> {
    Ok(Bound::new(problem, Objective::Makespan, &Goal::default()).context("no bound")?.lower)
}

fn table(bench: &Bench, problems: &[Problem], rows: &[(&str, f64)]) -> Result<Table> {
    let bounds = problems.iter().map(lower_bound).collect::<Result<Vec<_>>>()?;
    let mut table = Table::new(["Algorithm", "Mean gap", "Worst gap"]);
    for &(name, seconds) in rows {
        let gap =
            |(problem, lower): (_, &f64)| Ok(bench.fastest(name, problem, seconds)?.metrics.makespan.0 / lower - 1.0);
        let gaps = problems.iter().zip(&bounds).map(gap).collect::<Result<Vec<_>>>()?;
        table.add([
            label(name, seconds),
            percent(mean(&gaps), 3),
            percent(gaps.iter().copied().fold(0.0, f64::max), 3),
        ]);
    }
    Ok(table)
}
