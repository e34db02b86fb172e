//! Shi and Jiao's CRSMQ against Strict time, Min-min and Fair share.

use anyhow::{Context, Result, ensure};
use stratiform::Registry;
use stratiform::env::Generator;
use stratiform::model::{Cores, Machine, Money, Problem, Rng};
use stratiform::sim::Simulation;

use super::claim::{Claims, Figure};
use super::publish;
use crate::page::{Table, mean};

const SEEDS: u64 = 100;
const VMS: usize = 20;
const TASKS_PER_VM: usize = 50;
const POLICIES: [&str; 4] = ["crsmq", "strict-time", "min-min", "fair-share"];

/// The figures of one policy, each by seed.
#[derive(Default)]
struct Runs {
    makespan: Vec<f64>,
    count_spread: Vec<f64>,
    load_spread: Vec<f64>,
    justice: Vec<f64>,
    injustice: Vec<f64>,
}

fn problem(tasks_per_vm: usize, seed: u64) -> Result<Problem> {
    let mut rng = Rng::stream(seed, 1);
    let vm = |at| {
        Machine::new(format!("vm-{at}"))
            .with_cores(Cores::new((2.5 + rng.normal()).round().clamp(1.0, 4.0) as u64))
            .with_speed(rng.between(0.5, 1.5))
            .with_qos("bandwidth", rng.between(100.0, 1000.0))
            .with_price_per_hour(Money(rng.between(1.0, 10.0)))
            .with_qos("priority", 1.0 + rng.below(5) as f64)
    };
    let workload = Generator::named("qos")?.generate(&[("tasks", &(VMS * tasks_per_vm).to_string())], seed)?;
    Ok(Problem::new(workload, (0..VMS).map(vm).collect())?)
}

/// The deviation over the mean.
fn spread(values: &[f64]) -> f64 {
    let centre = mean(values);
    mean(&values.iter().map(|value| (value - centre) * (value - centre)).collect::<Vec<_>>()).sqrt() / centre
}

fn simulate(name: &str, settings: &[(&str, &str)], tasks_per_vm: usize) -> Result<Runs> {
    let (registry, mut runs) = (Registry::standard(), Runs::default());
    for seed in 0..SEEDS {
        let problem = problem(tasks_per_vm, seed)?;
        let report = Simulation::new(&problem).run(&mut *registry.policy(name)?.build(settings)?)?;
        let metrics = report.metrics();
        ensure!(metrics.finished == problem.tasks().len() && report.check(&problem)?.is_empty(), "{name} went wrong");
        let (mut counts, mut loads) = ([0.0; VMS], [0.0; VMS]);
        for (_, slot) in report.schedule().slots() {
            let cores = problem.spec(problem.kind_of(slot.machine)).capacity().cores().context("no cores")?;
            counts[slot.machine.index()] += 1.0;
            loads[slot.machine.index()] += (slot.finish - slot.start).0 / cores.get();
        }
        runs.makespan.push(metrics.makespan.0);
        runs.count_spread.push(spread(&counts));
        runs.load_spread.push(spread(&loads));
        runs.justice.push(metrics.justice.context("no justice")?);
        runs.injustice.push(metrics.injustice.context("no justice")?);
    }
    Ok(runs)
}

fn compare(tasks_per_vm: usize) -> Result<[Runs; 4]> {
    let [a, b, c, d] = POLICIES.map(|name| simulate(name, &[], tasks_per_vm));
    Ok([a?, b?, c?, d?])
}

pub(super) fn run() -> Result<()> {
    let all = compare(TASKS_PER_VM)?;
    publish(&claims(&all).0, "crsmq-claims")?;

    let mut table = Table::new(["Policy", "Makespan (s)", "Spread of counts", "Spread of load", "Mean J", "Mean |J|"]);
    let mut add = |label: String, runs: &Runs| {
        let rest = [&runs.count_spread, &runs.load_spread, &runs.justice, &runs.injustice];
        let first = [label, format!("{:.1}", mean(&runs.makespan))];
        table.add(first.into_iter().chain(rest.map(|values| format!("{:.3}", mean(values)))));
    };
    POLICIES.iter().zip(&all).for_each(|(name, runs)| add(format!("`{name}`"), runs));
    let variants = [
        ("fair-share", "per", "core"),
        ("crsmq", "preference", "0"),
        ("crsmq", "preference", "0.2"),
        ("crsmq", "preference", "0.8"),
    ];
    for (name, key, value) in variants {
        add(format!("`{name}`, `{key}={value}`"), &simulate(name, &[(key, value)], TASKS_PER_VM)?);
    }
    publish(&table, "crsmq-policies")?;

    let header = ["Tasks per VM".to_owned()].into_iter().chain(POLICIES.map(|name| format!("`{name}` (s)")));
    let mut sweep =
        Table::new(header.chain(["CRSMQ over Min-min", "Its spread of counts over Strict time's"].map(String::from)));
    for tasks_per_vm in [5, 10, 20, 50, 100] {
        let all = compare(tasks_per_vm)?;
        let above = [
            Figure::percent_above(&all[0].makespan, &all[2].makespan),
            Figure::percent_above(&all[0].count_spread, &all[1].count_spread),
        ];
        let makespans = all.iter().map(|runs| format!("{:.1}", mean(&runs.makespan)));
        sweep.add([tasks_per_vm.to_string()].into_iter().chain(makespans).chain(above.map(|figure| figure.text("%"))));
    }
    publish(&sweep, "crsmq-sweep")
}

fn claims([crsmq, strict, min_min, fair]: &[Runs; 4]) -> Claims {
    let (mut claims, above) = (Claims::new(), Figure::percent_above);
    let (balance, counts) = ("Balance is better than under Strict time", "Spread of counts, against Strict time");
    let by_count = above(&crsmq.count_spread, &strict.count_spread);
    claims.add(balance, counts, f64::NEG_INFINITY..=0.0, by_count, "%");
    claims.add("It is better by 17%", counts, f64::NEG_INFINITY..=-17.0, by_count, "%");
    let by_load = above(&crsmq.load_spread, &strict.load_spread);
    claims.add(
        "The same, read as load",
        "Spread of load, against Strict time",
        f64::NEG_INFINITY..=-17.0,
        by_load,
        "%",
    );
    let even = above(&crsmq.count_spread, &min_min.count_spread);
    claims.add(
        "Balance is better than under Min-min",
        "Spread of counts, against Min-min",
        f64::NEG_INFINITY..=0.0,
        even,
        "%",
    );
    let later = above(&crsmq.makespan, &strict.makespan);
    claims.add("It ends slightly after Strict time", "Makespan, against Strict time", 0.0..=5.0, later, "%");
    let later = above(&crsmq.makespan, &min_min.makespan);
    claims.add("It ends slightly after Min-min", "Makespan, against Min-min", 0.0..=5.0, later, "%");
    let slower = above(&fair.makespan, &crsmq.makespan);
    claims.add("Fair share is slow", "Its makespan, against CRSMQ", 10.0..=f64::INFINITY, slower, "%");
    claims.add("J is near 0", "Mean J", -0.05..=0.05, Figure::over(crsmq.justice.iter().copied()), "");
    let nearer = above(&crsmq.injustice, &strict.injustice);
    claims.add("Tasks get what they expect", "Mean |J|, against Strict time", f64::NEG_INFINITY..=0.0, nearer, "%");
    claims
}
