//! How the builder's time grows with the number of tasks, by way of HEFT.

use anyhow::Result;
use stratiform::env::builtin;
use stratiform::model::{Bytes, Cores, Problem, Rng};

use super::inputs::{clusters, generated};
use super::{Bench, publish};
use crate::page::Table;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let [.., one_slot] = clusters();
    let platforms = [
        ("16 one-slot machines", one_slot),
        ("multi-core machines", builtin::platform("single")?),
        ("leases", builtin::platform("multi-cloud")?),
    ];
    let mut table = Table::new(["Workload", "Platform", "30,000 tasks", "300,000 tasks", "Growth"]);
    for (shape, (kind, platform)) in
        ["layered", "bag"].into_iter().flat_map(|shape| platforms.iter().map(move |p| (shape, p)))
    {
        let seconds = |tasks: &str| -> Result<f64> {
            let mut rng = Rng::new(1);
            let workload = generated(shape, &[("tasks", tasks)])?.map_tasks(|task| {
                task.with_cores(Cores::new(1 << rng.below(3))).with_memory(Bytes::mb(rng.below(8000) as u64))
            });
            let problem = Problem::new(workload, platform.clone())?;
            let seconds = || Ok(bench.fastest("heft", &problem, 0.0)?.seconds);
            (0..2).try_fold(f64::INFINITY, |least, _| seconds().map(|seconds: f64| seconds.min(least)))
        };
        let (small, large) = (seconds("30000")?, seconds("300000")?);
        table.add([shape, kind, &format!("{small:.3} s"), &format!("{large:.2} s"), &format!("{:.1}×", large / small)]);
    }
    publish(&table, "scaling")
}
