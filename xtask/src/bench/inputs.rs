//! The problems that the families share.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use stratiform::env::Generator;
use stratiform::formats::{Reader, Source};
use stratiform::model::{Bandwidth, Machine, Network, Platform, Problem, Workload};

pub(super) fn generated(name: &str, settings: &[(&str, &str)]) -> Result<Workload> {
    Ok(Generator::named(name)?.generate(settings, 1)?)
}

/// A workload with a matrix, on the machines of its columns.
pub(super) fn on_own_machines(workload: Workload) -> Result<Problem> {
    let platform = workload.matrix().context("no matrix")?.machines().map(Machine::new).collect();
    Ok(Problem::new(workload, platform)?)
}

/// One matrix of each of the twelve classes of Braun et al., on 16 machines.
pub(super) fn generated_matrices(tasks: &str) -> Result<Vec<Problem>> {
    let classes = ["c", "i", "s"]
        .into_iter()
        .flat_map(|order| ["hihi", "hilo", "lohi", "lolo"].map(|spread| format!("u_{order}_{spread}")));
    classes.map(|class| on_own_machines(generated("matrix", &[("tasks", tasks), ("class", &class)])?)).collect()
}

pub(super) fn generated_workflows() -> Result<Vec<Workload>> {
    let shapes = ["montage", "cybershake", "epigenomics", "inspiral", "fork-join", "mapreduce", "layered"];
    shapes.into_iter().map(|shape| generated(shape, &[("tasks", "150")])).collect()
}

/// The workloads in a folder, by name, without its tables of figures and its subfolders.
pub(super) fn workloads_in(folder: &Path) -> Result<Vec<Workload>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.is_file() && path.extension().is_none_or(|extension| extension != "csv"));
    paths.sort();
    paths
        .iter()
        .map(|path| Reader::new().workload(Source::path(path))?.workload().cloned().context("no workload"))
        .collect()
}

/// One-slot machines: 4 on a fast network, 8 on a slow one, and 16 on one in between.
pub(super) fn clusters() -> [Platform; 3] {
    let cluster = |speeds: &[f64], copies: usize, bandwidth: f64| {
        let speeds = speeds.iter().flat_map(|&speed| std::iter::repeat_n(speed, copies));
        let machines = speeds.enumerate().map(|(index, speed)| Machine::new(format!("m{index}")).with_speed(speed));
        machines.collect::<Platform>().with_network(Network::new(Bandwidth(bandwidth)))
    };
    [
        cluster(&[1.0, 1.0, 2.0, 4.0], 1, 125e6),
        cluster(&[0.25, 0.25, 0.5, 0.5, 1.0, 1.0, 2.0, 4.0], 1, 1.25e6),
        cluster(&[0.5, 1.0, 1.5, 2.0], 4, 12.5e6),
    ]
}
