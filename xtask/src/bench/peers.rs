//! mealpy's GA and PSO and the HiGHS solver, on the same matrices in the same run.

use std::fs::File;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use stratiform::formats::{Document, Format};
use stratiform::model::{Goal, Problem, Run};

use super::inputs::{generated_matrices, on_own_machines, workloads_in};
use super::matrices::lower_bound;
use super::{Bench, publish};
use crate::page::{Table, mean, percent};
use crate::{venv, workspace};

/// Whose it is, its name there, and its seconds on one thread.
const ROWS: [(&str, &str, f64); 6] = [
    ("mealpy", "ga", 2.0),
    ("Stratiform", "ga", 2.0),
    ("mealpy", "pso", 2.0),
    ("Stratiform", "pso", 2.0),
    ("HiGHS", "highs", 10.0),
    ("Stratiform", "auto", 0.1),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    if !bench.peers("mealpy and HiGHS") {
        return Ok(());
    }
    let (problems, origin) = match bench.data("the Braun instances for the peers") {
        Some(data) => {
            (workloads_in(&data.join("matrices/512x16"))?.into_iter().map(on_own_machines).collect(), "Braun")
        }
        None => (generated_matrices("512"), "generated"),
    };
    // One of each consistency, with different spreads.
    let problems: Vec<Problem> = problems?.into_iter().step_by(5).collect();
    let python = venv::python()?;
    let mut table =
        Table::new([&format!("On {} {origin} matrices", problems.len()), "Time", "Mean gap", "Evaluations a second"]);
    for (owner, name, seconds) in ROWS {
        let (mut gaps, mut rates) = (Vec::new(), Vec::new());
        for problem in &problems {
            let (makespan, rate) = if owner == "Stratiform" {
                let run = Run::default().with_time_limit(Duration::from_secs_f64(seconds));
                let trial = bench.plan(name, problem, &Goal::default(), run)?;
                (trial.metrics.makespan.0, trial.evaluations as f64 / trial.seconds)
            } else {
                peer(Command::new(&python), name, seconds, problem)?
            };
            gaps.push(makespan / lower_bound(problem)? - 1.0);
            rates.push(rate);
        }
        let rate = if mean(&rates) > 0.0 { format!("{:.0}", mean(&rates)) } else { "–".to_owned() };
        table.add([format!("{owner} `{name}`"), format!("{seconds} s"), percent(mean(&gaps), 2), rate]);
    }
    publish(&table, "peers")
}

/// The makespan of a peer's answer, worked out here, and its evaluations a second.
fn peer(mut python: Command, name: &str, seconds: f64, problem: &Problem) -> Result<(f64, f64)> {
    let path = workspace("target/peers/matrix.txt");
    Document::new().with_workload(problem.workload()).write(Format::Matrix, &mut File::create(&path)?)?;
    python.arg(workspace("xtask/peers/matrices.py")).args([name, &seconds.to_string()]).arg(&path);
    let answer: (Vec<usize>, f64) = serde_json::from_str(&venv::output(&mut python)?)?;
    let matrix = problem.workload().matrix().context("no matrix")?;
    let mut loads = vec![0.0; matrix.machines().len()];
    for task in 0..matrix.tasks() {
        let machine = *answer.0.get(task).context("the peer left a task out")?;
        loads[machine] += matrix.get(task, machine).context("the peer named no machine")?.0;
    }
    Ok((loads.into_iter().fold(0.0, f64::max), answer.1))
}
