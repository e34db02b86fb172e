//! `cargo xtask reproduce`: the experiments of papers, rerun over many seeds and judged by their figures.

mod ants;
mod claim;
mod crsmq;
mod energy_trust;
mod iac;
mod survey;

use anyhow::{Result, bail};

use crate::page::Table;

type Experiment = fn() -> Result<()>;

const EXPERIMENTS: &[(&str, Experiment)] = &[
    ("crsmq", crsmq::run),
    ("ants", ants::run),
    ("survey", survey::run),
    ("iac", iac::run),
    ("iac-crowded", iac::crowded),
    ("iac-carried", iac::load),
    ("energy-trust", energy_trust::run),
    ("iac-tuning", iac::tuning),
];

pub(crate) fn run(names: &[String]) -> Result<()> {
    let known: Vec<_> = EXPERIMENTS.iter().map(|experiment| experiment.0).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("`{unknown}` is no experiment: {}", known.join(", "));
    }
    let mut chosen = EXPERIMENTS.iter().filter(|(own, _)| names.is_empty() || names.iter().any(|name| name == own));
    chosen.try_for_each(|(_, experiment)| experiment())
}

fn publish(table: &Table, name: &str) -> Result<()> {
    table.publish("docs/papers.md", name)
}
