//! A policy in a service: how long a decision takes, what planning again gains, and what stepping costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Instant;

use anyhow::Result;
use stratiform::model::{Action, Cluster, Cores, Goal, Machine, Platform, Problem, Rng, Run, Seconds, Task, Workload};
use stratiform::sim::{Pause, Simulation};

use super::inputs::{clusters, generated, generated_workflows, workloads_in};
use super::{Bench, publish};
use crate::page::{Table, geometric_mean, percent};

const WAITING: usize = 100_000;
const DECISIONS: usize = 50_000;
/// The mean time between a machine's failures, and that of a repair, as multiples of the planned makespan.
const LIFE: f64 = 4.0;
const REPAIR: f64 = 0.25;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let mut table = Table::new(["Policy `auto`", "Median decision", "99th percentile", "Places for tasks"]);
    let machine = |name, count, speed| Machine::new(name).with_cores(Cores::new(8)).with_count(count).with_speed(speed);
    let platforms = [
        ("1,000 alike machines", vec![machine("m", 1000, 1.0)]),
        ("1,000 machines of two speeds", vec![machine("slow", 500, 1.0), machine("fast", 500, 1.5)]),
        (
            "1,000 machines of four speeds, from 1 to 4",
            vec![machine("a", 400, 1.0), machine("b", 300, 2.0), machine("c", 200, 1.3), machine("d", 100, 4.0)],
        ),
    ];
    for (name, machines) in platforms {
        let (times, places) = decisions(bench, &machines.into_iter().collect())?;
        let [median, slow] = [50, 99].map(|at| format!("{:.1} µs", 1e6 * times[times.len() * at / 100]));
        table.add([name.to_owned(), median, slow, format!("{places} for {}", WAITING + DECISIONS)]);
    }
    publish(&table, "service-decisions")?;
    publish(&stepping(bench)?, "service-stepping")?;
    publish(&replanning(bench, &generated_workflows()?)?, "service-replan")?;
    if let Some(data) = bench.data("planning the real workflows again") {
        let mut workflows = workloads_in(&data.join("workflows"))?;
        workflows.retain(|workflow| workflow.tasks().len() <= 300);
        publish(&replanning(bench, &workflows)?, "service-replan, public")?;
    }
    Ok(())
}

/// The sorted seconds of decisions that each follow a finish and an arrival, and how many ids were used.
fn decisions(bench: &Bench, platform: &Platform) -> Result<(Vec<f64>, usize)> {
    let (mut cluster, mut policy, mut rng) =
        (Cluster::new(platform)?, bench.registry.policy("auto")?.build(&[])?, Rng::new(1));
    let mut task = || Task::new("t").with_work(rng.between(10.0, 500.0)).with_cores(Cores::new(1 << rng.below(3)));
    let (mut running, mut times, mut places) = (BinaryHeap::new(), Vec::new(), 0);
    for at in 0..WAITING + DECISIONS {
        if let Some(Reverse((finish, done))) = (at >= WAITING).then(|| running.pop()).flatten() {
            cluster.advance(Seconds(f64::from_bits(finish)));
            cluster.finish(done)?;
            cluster.forget(done)?;
        }
        places = places.max(cluster.submit(&task(), &[])?.index() + 1);
        let began = Instant::now();
        let actions = cluster.decide(&mut *policy).to_vec();
        times.extend((at >= WAITING).then(|| began.elapsed().as_secs_f64()));
        for action in actions {
            if let Action::Start(task, _) = action {
                running.extend(cluster.expected_finish(task).map(|finish| Reverse((finish.0.to_bits(), task))));
            }
        }
    }
    times.sort_by(f64::total_cmp);
    Ok((times, places))
}

fn stepping(bench: &Bench) -> Result<Table> {
    let machines = Machine::new("m").with_cores(Cores::new(4)).with_count(100);
    let stream = generated("bag", &[("tasks", "500000"), ("interval", "0.3")])?;
    let (problem, policy) =
        (Problem::new(stream, Platform::new().with_machine(machines))?, bench.registry.policy("easy")?);
    let [mut plain, mut stepped, mut starting] = [f64::INFINITY; 3];
    for _ in 0..9 {
        let began = Instant::now();
        Simulation::new(&problem).run(&mut *policy.build(&[])?)?;
        plain = plain.min(began.elapsed().as_secs_f64());
        let (began, mut episode, mut policy) = (Instant::now(), Simulation::new(&problem).start()?, policy.build(&[])?);
        starting = starting.min(began.elapsed().as_secs_f64());
        while episode.advance()? == Pause::Decision {
            episode.decide(&mut *policy)?;
        }
        episode.finish()?;
        stepped = stepped.min(began.elapsed().as_secs_f64());
    }
    let mut table = Table::new(["500,000 tasks under `easy`", "Stepped", "Of which the start", "Ratio"]);
    let [one, other, start] = [plain, stepped, starting].map(|seconds| format!("{seconds:.2} s"));
    table.add([one, other, start, format!("{:.2}", stepped / plain)]);
    Ok(table)
}

/// How much later than `replan` the replay of `auto`'s plan and the best other policies end.
fn replanning(bench: &Bench, workflows: &[Workload]) -> Result<Table> {
    let names: Vec<_> =
        bench.registry.policies().iter().map(|policy| policy.card().name).filter(|&name| name != "replan").collect();
    let (mut replays, mut others) = (Vec::new(), vec![Vec::new(); names.len()]);
    for (workflow, platform) in workflows.iter().flat_map(|workflow| clusters().map(|platform| (workflow, platform))) {
        let sound = Problem::new(workflow.clone(), platform.clone())?;
        let plan = bench.plan(
            "auto",
            &sound,
            &Goal::default(),
            Run::default().with_evaluations(2000).with_judge(super::judge(&sound)),
        )?;
        let length = plan.metrics.makespan;
        let frail = platform
            .map_machines(|machine| machine.with_failure_rate(1.0 / (LIFE * length.0)).with_repair(length * REPAIR));
        let problem = Problem::new(workflow.clone(), frail)?;
        let seed = replays.len() as u64;
        let run = || Simulation::new(&problem).with_seed(seed).with_noise(0.3).with_failures(true).with_retries(1000);
        let end = |name| {
            Ok::<_, anyhow::Error>(run().run(&mut *bench.registry.policy(name)?.build(&[])?)?.metrics().makespan.0)
        };
        let ours = end("replan")?;
        replays.push(ours / run().replay(&plan.schedule)?.metrics().makespan.0);
        for (name, ratios) in names.iter().zip(&mut others) {
            ratios.push(ours / end(name)?);
        }
    }
    let mut rows: Vec<_> = names.iter().map(|name| format!("`{name}`")).zip(others).collect();
    rows.sort_by(|a, b| geometric_mean(&b.1).total_cmp(&geometric_mean(&a.1)));
    let mut table =
        Table::new([&format!("`replan` in {} runs, against", replays.len()), "Makespan", "Runs that it ends sooner"]);
    for (name, ratios) in
        [("the replay of `auto`'s plan".to_owned(), replays)].into_iter().chain(rows.into_iter().take(3))
    {
        table.add([
            name,
            percent(geometric_mean(&ratios) - 1.0, 1),
            ratios.iter().filter(|&&ratio| ratio < 1.0).count().to_string(),
        ]);
    }
    Ok(table)
}
