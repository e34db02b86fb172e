//! The IAC paper: imbalance, tasks carried, and the tuning of its parameters.

use std::ops::RangeInclusive;

use anyhow::Result;
use stratiform::Registry;
use stratiform::env::builtin::{edge_nodes, edge_tasks};
use stratiform::formats::Inventory;
use stratiform::model::{Aim, PlacementMetrics, Run};

use super::claim::{Claims, Figure};
use super::publish;
use crate::page::{Table, mean};

/// An algorithm and its settings.
type Method<'a> = (&'a str, &'a [(&'a str, &'a str)]);

const IAC: Method<'_> = ("iac", &[]);
const METHODS: [Method<'_>; 5] =
    [IAC, ("iac", &[("heuristic", "angle")]), ("aco", &[]), ("round-robin", &[]), ("max-memory", &[])];
const MIXED: f64 = 0.15;

/// The paper's fifty iterations, of ten ants.
const WALKS: u64 = 500;

fn name((name, settings): Method<'_>) -> String {
    settings.iter().fold(format!("`{name}`"), |text, (key, value)| format!("{text} {key}={value}"))
}

/// So many tasks, with this share of large ones, on so many nodes.
type Case = (usize, f64, usize);

/// What a method achieves in a case with a seed.
type Measure = fn(Method<'_>, Case, u64) -> Result<f64>;

/// The imbalance of a method's answer, and how many tasks it leaves out.
fn trial((name, settings): Method<'_>, (tasks, large, nodes): Case, seed: u64) -> Result<(f64, usize)> {
    let mut all = Inventory::from(&edge_tasks(tasks, large, seed));
    all.extend([Inventory::from(&edge_nodes(nodes, seed))]);
    let (packing, placer) = (all.into_packing()?.into_value(), Registry::standard().placer(name)?.build(settings)?);
    let placement = placer.place(&packing, &Aim::Imbalance, &mut Run::new(seed).with_evaluations(WALKS))?;
    let metrics = PlacementMetrics::new(&packing, &placement);
    Ok((metrics.imbalance, metrics.unplaced))
}

fn imbalance(method: Method<'_>, case: Case, seed: u64) -> Result<f64> {
    Ok(trial(method, case, seed)?.0)
}

/// Adds tasks to those of the case until one is left out. A colony stops at the first walk that places all.
fn carried((name, settings): Method<'_>, (mut tasks, large, nodes): Case, seed: u64) -> Result<f64> {
    let hurry = ["iac", "aco"].contains(&name).then_some(("target", "1"));
    let settings: Vec<_> = settings.iter().copied().chain(hurry).collect();
    while trial((name, &settings), (tasks + 1, large, nodes), seed)?.1 == 0 {
        tasks += 1;
    }
    Ok(tasks as f64)
}

/// Publishes the mean of each method in each case, and returns every method's figures in the first case.
fn compare(mark: &str, cases: &[(&str, Case)], seeds: u64, measure: Measure) -> Result<Vec<Vec<f64>>> {
    let (mut table, mut firsts) =
        (Table::new(["Algorithm"].into_iter().chain(cases.iter().map(|case| case.0))), Vec::new());
    for method in METHODS {
        let trials = |case: &(&str, Case)| (0..seeds).map(|seed| measure(method, case.1, seed)).collect();
        let all = cases.iter().map(trials).collect::<Result<Vec<Vec<_>>>>()?;
        let cell = |values: &Vec<f64>| format!("{:.*}", if mean(values) > 1.0 { 1 } else { 3 }, mean(values));
        table.add([name(method)].into_iter().chain(all.iter().map(cell)));
        firsts.extend(all.into_iter().next());
    }
    publish(&table, mark).map(|()| firsts)
}

fn judge(mark: &str, claim: &str, holds: RangeInclusive<f64>, figures: &[Vec<f64>]) -> Result<()> {
    let mut claims = Claims::new();
    for (ours, theirs) in [(0, 3), (0, 2), (1, 3)] {
        let measure = format!("{} against {}, large tasks", name(METHODS[ours]), name(METHODS[theirs]));
        claims.add(claim, &measure, holds.clone(), Figure::percent_above(&figures[ours], &figures[theirs]), "%");
    }
    publish(&claims.0, mark)
}

pub(super) fn run() -> Result<()> {
    let cases = [("200 large", (200, 1.0, 100)), ("100 mixed", (100, MIXED, 100))];
    let figures = compare("iac-imbalance", &cases, 10, imbalance)?;
    judge("iac-claims", "Lower imbalance", f64::NEG_INFINITY..=0.0, &figures)
}

pub(super) fn crowded() -> Result<()> {
    let cases = [("300 mixed", (300, MIXED, 100)), ("500 mixed", (500, MIXED, 100))];
    compare("iac-crowded", &cases, 2, imbalance).map(drop)
}

pub(super) fn load() -> Result<()> {
    // Any one task fits any empty node, so there is room for as many tasks as nodes.
    let cases = [("Large", (20, 1.0, 20)), ("Mixed", (20, MIXED, 20)), ("Small", (20, 0.0, 20))];
    let figures = compare("iac-carried", &cases, 5, carried)?;
    judge("iac-carried-claims", "More tasks carried", 0.0..=f64::INFINITY, &figures)
}

pub(super) fn tuning() -> Result<()> {
    let trials =
        |method: Method<'_>| (0..4).map(|seed| imbalance(method, (200, 1.0, 100), seed)).collect::<Result<Vec<_>>>();
    let (mut table, usual) = (Table::new(["Setting", "Imbalance", "Against the paper's values"]), trials(IAC)?);
    table.add(["alpha=4 beta=5 evaporation=0.6".to_owned(), format!("{:.3}", mean(&usual)), String::new()]);
    for setting in [
        ("alpha", "0"),
        ("alpha", "1"),
        ("beta", "1"),
        ("beta", "3"),
        ("beta", "8"),
        ("evaporation", "0.2"),
        ("evaporation", "0.9"),
    ] {
        let values = trials(("iac", &[setting]))?;
        table.add([
            format!("{}={}", setting.0, setting.1),
            format!("{:.3}", mean(&values)),
            Figure::percent_above(&values, &usual).text("%"),
        ]);
    }
    publish(&table, "iac-tuning")
}
