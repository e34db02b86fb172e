//! The paths that most of a run's time goes to. `cargo xtask bench hot-paths` runs them.
#![allow(missing_docs, clippy::unwrap_used)]

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use stratiform::Registry;
use stratiform::env::{Generator, builtin};
use stratiform::formats::{Document, Format, Reader, Source};
use stratiform::model::*;
use stratiform::sim::Simulation;

fn generated(name: &str, tasks: usize) -> Workload {
    Generator::named(name).unwrap().generate(&[("tasks", &tasks.to_string())], 1).unwrap()
}

fn sixteen_machines() -> Platform {
    let machines = (0..16).map(|index| Machine::new(format!("m{index}")).with_speed(0.5 * f64::from(1 + index / 4)));
    machines.collect::<Platform>().with_network(Network::new(Bandwidth(12.5e6)))
}

fn plan(name: &str, problem: &Problem, goal: &Goal, evaluations: u64) -> Schedule {
    let planner = Registry::standard().planner_for(problem, name, &[]).unwrap();
    planner.plan(problem, goal, &mut Run::default().with_evaluations(evaluations)).unwrap().into_best()
}

fn planning(criterion: &mut Criterion) {
    let on = |workload, platform| Problem::new(workload, platform).unwrap();
    let one_slot = on(generated("layered", 10_000), sixteen_machines());
    let multi_core = on(generated("layered", 10_000), builtin::platform("single").unwrap());
    let matrix = on(generated("matrix", 512), sixteen_machines());
    let montage = on(generated("montage", 100), sixteen_machines());
    let clouds = on(generated("montage", 100), builtin::platform("multi-cloud").unwrap());
    let (fastest, cheapest) = (Goal::default(), Goal::new(Objective::Cost).with_deadline(Seconds(600.0)));
    let cases = [
        ("heft/10,000 tasks on one-slot machines", "heft", &one_slot, &fastest, 1),
        ("heft/10,000 tasks on multi-core machines", "heft", &multi_core, &fastest, 1),
        ("min-min/512x16", "min-min", &matrix, &fastest, 1),
        ("sufferage/512x16", "sufferage", &matrix, &fastest, 1),
        ("ga/10,000 evaluations of 512x16", "ga", &matrix, &fastest, 10_000),
        ("auto/1,000,000 evaluations of 512x16", "auto", &matrix, &fastest, 1_000_000),
        ("auto/10,000 evaluations of a workflow", "auto", &montage, &fastest, 10_000),
        ("auto/1,000 evaluations of a fleet", "auto", &clouds, &cheapest, 1000),
    ];
    for (label, name, problem, goal, evaluations) in cases {
        criterion.bench_function(label, |bencher| bencher.iter(|| plan(name, problem, goal, evaluations)));
    }
    let schedule = plan("heft", &one_slot, &fastest, 1);
    criterion.bench_function("check/10,000 tasks", |bencher| bencher.iter(|| check(&one_slot, &schedule)));
    for (label, problem) in [("bound/10,000 tasks", &one_slot), ("bound/512x16", &matrix)] {
        criterion.bench_function(label, |bencher| bencher.iter(|| Bound::new(problem, Objective::Makespan, &fastest)));
    }
}

fn simulating(criterion: &mut Criterion) {
    let mut rng = Rng::new(1);
    let task = |at: u32| {
        Task::new(format!("t{at}")).with_release(Seconds(f64::from(at) / 13.0)).with_work(rng.between(10.0, 50.0))
    };
    let machines = Platform::new().with_machine(Machine::new("m").with_count(100).with_cores(Cores::new(4)));
    let (problem, registry) = (Problem::new((0..100_000).map(task).collect(), machines).unwrap(), Registry::standard());
    for name in ["fcfs", "easy"] {
        criterion.bench_function(&format!("{name}/100,000 arrivals"), |bencher| {
            bencher.iter(|| {
                Simulation::new(&problem).run(&mut *registry.policy_for(&problem, name, &[]).unwrap()).unwrap()
            });
        });
    }
}

fn reading(criterion: &mut Criterion) {
    let mut json = Vec::new();
    Document::new().with_workload(&generated("layered", 10_000)).write(Format::Json, &mut json).unwrap();
    criterion.bench_function("read/10,000 tasks of JSON", |bencher| {
        bencher.iter(|| Reader::new().workload(Source::bytes("tasks.json", json.clone())).unwrap());
    });
}

criterion_group! {
    name = hot_paths;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = planning, simulating, reading
}
criterion_main!(hot_paths);
