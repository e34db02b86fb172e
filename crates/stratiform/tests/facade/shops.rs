//! `auto` on tasks that are tied to machines, and on machines that run several at once.

use stratiform::exact::Exact;
use stratiform::metaheur;
use stratiform::model::*;

use crate::solve;

/// Six chains that each visit five machines. With a choice, half of the tasks may use the next machine too.
fn job_shop(seed: u64, has_choice: bool) -> Problem {
    let (mut rng, mut workload) = (Rng::new(seed), Workload::new());
    for job in 0..6 {
        let (mut route, mut last) = ([0, 1, 2, 3, 4], None);
        rng.shuffle(&mut route);
        for machine in route {
            let mut task = Task::new(format!("t{job}-{machine}"));
            for other in machine..=machine + usize::from(has_choice && rng.chance(0.5)) {
                task = task.with_runtime_on(format!("m{}", other % 5), Seconds((1 + rng.below(20)) as f64));
            }
            let task = workload.add(task);
            if let Some(before) = last.replace(task) {
                workload.link(before, task, Bytes(0));
            }
        }
    }
    Problem::new(workload, (0..5).map(|at| Machine::new(format!("m{at}"))).collect()).unwrap()
}

/// Twelve tasks that compete for cores and memory.
fn project(seed: u64, machines: usize) -> Problem {
    let (mut rng, mut workload) = (Rng::new(seed), Workload::new());
    for index in 0..12 {
        let [time, cores, memory] = [9, 6, 6].map(|most| 1 + rng.below(most) as u64);
        let task = Task::new(format!("t{index}")).with_work(time as f64);
        let task = workload.add(task.with_cores(Cores::new(cores)).with_memory(Bytes::gib(memory)));
        if index > 2 {
            workload.link(TaskId::new(rng.below(index)), task, Bytes(0));
        }
    }
    let size = if machines == 1 { 10 } else { 7 };
    let machine = Machine::new("m").with_count(machines).with_cores(Cores::new(size)).with_memory(Bytes::gib(size));
    Problem::new(workload, Platform::new().with_machine(machine)).unwrap()
}

#[test]
fn the_searches_reach_what_the_solver_proves_and_no_bound_passes_it() {
    let kinds: [fn(u64) -> Problem; 4] =
        [|seed| job_shop(seed, false), |seed| job_shop(seed, true), |seed| project(seed, 1), |seed| project(seed, 2)];
    let goal = Goal::default();
    for (kind, make) in kinds.into_iter().enumerate() {
        let mut missed_by_seeds = 0;
        for problem in (0..4).map(make) {
            let [one, three] = [1, 3].map(|threads| {
                let mut run = Run::new(1).with_evaluations(20_000).with_threads(threads);
                metaheur::Auto::default().plan(&problem, &goal, &mut run).unwrap()
            });
            assert_eq!(one, three);
            assert_eq!(check(&problem, one.best()), []);
            let (found, mut run) = (one.best().makespan().0, Run::default().with_warm_start(one.into_best()));
            assert_eq!(Exact::default().plan(&problem, &goal, &mut run).unwrap().proven_bound(), Some(found), "{kind}");
            assert!(Bound::refined(&problem, 1.0, &run.budget(1)).unwrap().lower <= found * (1.0 + 1e-9), "{kind}");
            let seeds = solve("auto", &problem, &goal, Run::default().with_evaluations(0));
            missed_by_seeds += usize::from(seeds.metrics().makespan.0 > found);
        }
        assert!(missed_by_seeds > 0, "{kind}");
    }
}

#[test]
fn a_bound_meets_the_least_makespan_and_no_longer_one() {
    for problem in (0..4).map(|seed| job_shop(seed, false)) {
        let least = Exact::default().plan(&problem, &Goal::default(), &mut Run::default()).unwrap().proven_bound();
        let meeting = |more| Bound::meeting(&problem, Seconds(least.unwrap() + more), 1.0, &Run::default().budget(1));
        assert_eq!([0.0, 1.0].map(|more| meeting(more).map(|bound| bound.lower)), [least, None]);
    }
}

#[test]
fn the_solver_closes_a_gap_that_the_bounds_leave() {
    // One of the three middle tasks pays for both its edges of 4 s, or two of them share a machine.
    let mut workload = Workload::new();
    let ids = [1.0, 9.0, 9.0, 9.0, 1.0]
        .map(|work| workload.add(Task::new(format!("t{}", workload.tasks().len())).with_work(work)));
    for middle in &ids[1..4] {
        workload.link(ids[0], *middle, Bytes(4));
        workload.link(*middle, ids[4], Bytes(4));
    }
    let platform =
        Platform::new().with_machine(Machine::new("m").with_count(3)).with_network(Network::new(Bandwidth(1.0)));
    let problem = Problem::new(workload, platform).unwrap();
    assert!(Bound::new(&problem, Objective::Makespan, &Goal::default()).unwrap().lower < 19.0);
    let answer = solve("auto", &problem, &Goal::default(), Run::default());
    assert_eq!((answer.metrics().makespan.0, answer.status()), (19.0, Status::Optimal));
}
