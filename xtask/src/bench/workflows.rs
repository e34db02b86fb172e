//! Workflows on fixed machines: the makespan against HEFT's and against the bound.

use anyhow::Result;
use stratiform::env::builtin;
use stratiform::model::{Cores, Platform, Problem, Rng, Workload};

use super::inputs::{clusters, generated_workflows, workloads_in};
use super::matrices::lower_bound;
use super::{Bench, label, publish};
use crate::page::{Table, geometric_mean, percent};

const ROWS: [(&str, f64); 6] =
    [("min-min", 0.0), ("cpop", 0.0), ("peft", 0.0), ("heft", 0.0), ("auto", 0.05), ("auto", 1.0)];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let workflows = generated_workflows()?;
    publish(&table(bench, &workflows, &clusters())?, "workflows")?;
    let mut rng = Rng::new(1);
    let widened =
        workflows.into_iter().map(|workflow| workflow.map_tasks(|task| task.with_cores(Cores::new(1 << rng.below(3)))));
    publish(&table(bench, &widened.collect::<Vec<_>>(), &[builtin::platform("single")?])?, "workflows, multi-core")?;
    if let Some(data) = bench.data("the real workflows") {
        publish(&table(bench, &workloads_in(&data.join("workflows"))?, &clusters())?, "workflows, public")?;
    }
    Ok(())
}

fn table(bench: &Bench, workflows: &[Workload], platforms: &[Platform]) -> Result<Table> {
    let mut cases = Vec::new();
    for (workflow, platform) in
        workflows.iter().flat_map(|workflow| platforms.iter().map(move |platform| (workflow, platform)))
    {
        let problem = Problem::new(workflow.clone(), platform.clone())?;
        cases.push((bench.fastest("heft", &problem, 0.0)?.metrics.makespan.0, lower_bound(&problem)?, problem));
    }
    let mut table = Table::new([
        &format!("Algorithm, on {} cases", cases.len()),
        "Against HEFT",
        "Above the bound",
        "Proven optimal",
    ]);
    for (name, seconds) in ROWS {
        let (mut shares, mut gaps) = (Vec::new(), Vec::new());
        for (heft, lower, problem) in &cases {
            let makespan = bench.fastest(name, problem, seconds)?.metrics.makespan.0;
            shares.push(makespan / heft);
            gaps.push(makespan / lower);
        }
        let optimal = gaps.iter().filter(|&&gap| gap <= 1.0 + 1e-9).count();
        let [share, gap] = [shares, gaps].map(|ratios| percent(geometric_mean(&ratios) - 1.0, 2));
        table.add([label(name, seconds), share, gap, optimal.to_string()]);
    }
    Ok(table)
}
