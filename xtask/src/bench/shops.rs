//! Published shop and project instances: `auto` and CP-SAT against the best known makespans.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use stratiform::Answer;
use stratiform::formats::{Reader, Source};
use stratiform::model::{Goal, MachineId, Problem, Schedule, Seconds, Slot, check};

use super::{Bench, publish, within};
use crate::page::{Table, mean, percent};
use crate::{venv, workspace};

const SECONDS: f64 = 5.0;
const FAMILIES: [&str; 3] = ["unrelated", "pinned", "resources"];
/// CP-SAT runs once with each, and gets the better schedule and the better bound.
const WORKERS: [usize; 2] = [2, 8];

/// What one solver made of one instance.
#[derive(Clone, Copy)]
struct Outcome {
    makespan: f64,
    lower: f64,
}

struct Instance {
    family: String,
    best_known: f64,
    /// By solver.
    outcomes: Vec<Outcome>,
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.data("the shops and projects").map(|data| data.join("shops")) else { return Ok(()) };
    let python = bench.peers("CP-SAT").then(venv::python).transpose()?;
    let mut instances = Vec::new();
    for line in fs::read_to_string(folder.join("expected.csv"))?.lines().skip(1) {
        let [file, family, _, _, best_known] = line.split(',').collect::<Vec<_>>()[..] else { continue };
        let path = folder.join(file);
        let input = Reader::new().read(Source::path(&path))?;
        let (workload, platform) = (input.workload().context("no tasks")?, input.platform().context("no machines")?);
        let problem = Problem::new(workload.clone(), platform.clone())?;
        let mut outcomes = vec![ours(bench, "auto", &problem)?];
        outcomes.extend(python.as_deref().map(|python| cp_sat(python, &path, &problem)).transpose()?);
        instances.push(Instance { family: family.to_owned(), best_known: best_known.parse()?, outcomes });
    }

    let above = FAMILIES.map(|family| format!("`{family}`"));
    let rest = ["Bound below the best known", "Proven optimal", "Shorter than `auto`"];
    let mut table = Table::new(["Solver"].into_iter().chain(above.iter().map(String::as_str)).chain(rest));
    for (solver, name) in ["`auto`", "CP-SAT"].into_iter().enumerate().take(1 + python.iter().len()) {
        table.add(row(name, solver, &instances));
    }
    publish(&table, "shops")
}

fn row(name: &str, solver: usize, instances: &[Instance]) -> Vec<String> {
    let mut row = vec![name.to_owned()];
    for family in FAMILIES {
        let own = instances.iter().filter(|instance| instance.family == family);
        let above: Vec<_> =
            own.map(|instance| instance.outcomes[solver].makespan / instance.best_known - 1.0).collect();
        row.push(percent(mean(&above), 2));
    }
    let below: Vec<_> =
        instances.iter().map(|instance| 1.0 - instance.outcomes[solver].lower / instance.best_known).collect();
    let pairs = instances.iter().map(|instance| (instance.outcomes[solver], instance.outcomes[0]));
    let proven = pairs.clone().filter(|(own, _)| own.makespan <= own.lower * (1.0 + 1e-9)).count();
    let wins = pairs.filter(|(own, auto)| own.makespan < auto.makespan).count();
    row.extend([percent(mean(&below), 1), proven.to_string(), wins.to_string()]);
    row
}

fn ours(bench: &Bench, name: &str, problem: &Problem) -> Result<Outcome> {
    let (planner, goal) = (bench.registry.planner_for(problem, name, &[])?, Goal::default());
    let answer = Answer::new(problem, &goal, planner.plan(problem, &goal, &mut within(SECONDS))?);
    ensure!(answer.violations().is_empty(), "{name} broke a rule: {}", answer.violations()[0]);
    Ok(Outcome { makespan: answer.metrics().makespan.0, lower: answer.bound().context("no bound")?.lower })
}

/// Its schedules go through our checker. A run that finds none has an infinite makespan.
fn cp_sat(python: &Path, path: &Path, problem: &Problem) -> Result<Outcome> {
    let mut best = Outcome { makespan: f64::INFINITY, lower: 0.0 };
    for workers in WORKERS {
        let mut command = Command::new(python);
        command.arg(workspace("xtask/peers/shops.py")).args([SECONDS.to_string(), workers.to_string()]).arg(path);
        let (runs, lower): (Vec<(usize, f64, f64)>, f64) = serde_json::from_str(&venv::output(&mut command)?)?;
        best.lower = best.lower.max(lower);
        if !runs.is_empty() {
            let mut schedule = Schedule::new(problem);
            for (task, (machine, start, finish)) in problem.tasks().zip(runs) {
                schedule.set(task, Slot::new(MachineId::new(machine), Seconds(start), Seconds(finish)));
            }
            let violations = check(problem, &schedule);
            ensure!(violations.is_empty(), "CP-SAT broke a rule: {}", violations[0]);
            best.makespan = best.makespan.min(schedule.makespan().0);
        }
    }
    Ok(best)
}
