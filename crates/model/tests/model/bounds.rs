use stratiform_model::schedule::Meter;
use stratiform_model::testing::{self, Scope};
use stratiform_model::*;

use crate::timed;

/// Visits the schedule of every order of the tasks on every choice of targets.
fn enumerate(builder: &mut ScheduleBuilder<'_>, visit: &mut impl FnMut(&Schedule)) {
    let (problem, depth) = (builder.problem(), builder.history().len());
    if depth == problem.tasks().len() {
        return visit(builder.schedule());
    }
    for task in problem.tasks().filter(|&task| builder.schedule().slot(task).is_none()).collect::<Vec<_>>() {
        for fit in builder.fits(task).collect::<Vec<_>>() {
            builder.commit(task, fit.target).unwrap();
            enumerate(builder, visit);
            builder.roll_back(depth);
        }
    }
}

#[test]
fn no_bound_exceeds_the_brute_force_optimum() {
    use Objective::*;
    let objectives = [Makespan, Cost, Energy, Carbon, FlowTime, Tardiness];
    let mut met = 0;
    for (scope, seed) in Scope::ALL.into_iter().flat_map(|scope| (0..120).map(move |seed| (scope, seed))) {
        let problem = testing::problem(scope, if seed % 20 == 0 { 5 } else { 2 + seed as usize % 3 }, seed);
        let (mut meter, mut all) = (Meter::new(&problem), Vec::new());
        let mut visit = |schedule: &Schedule| all.push(objectives.map(|objective| meter.value(objective, schedule)));
        enumerate(&mut ScheduleBuilder::new(&problem).unwrap(), &mut visit);
        let least = |at: usize, allowed: &dyn Fn(&[f64; 6]) -> bool| {
            all.iter().filter(|values| allowed(values)).map(|values| values[at]).fold(f64::INFINITY, f64::min)
        };
        let (fastest, cheapest) = (least(0, &|_| true), least(1, &|_| true));
        let mut cases: Vec<_> = (0..objectives.len()).map(|at| (at, Goal::default(), least(at, &|_| true))).collect();
        for factor in [1.0, 1.3, 2.5] {
            let (deadline, budget) = (fastest * factor, cheapest * factor);
            cases.push((
                1,
                Goal::default().with_deadline(Seconds(deadline)),
                least(1, &|values| values[0] <= deadline),
            ));
            cases.push((0, Goal::default().with_budget(Money(budget)), least(0, &|values| values[1] <= budget)));
        }
        for (at, goal, optimum) in cases {
            assert_eq!(Bound::refute(&problem, &goal), None, "{scope:?} {seed}");
            if let Some(bound) = Bound::new(&problem, objectives[at], &goal) {
                assert!(
                    bound.lower <= optimum * (1.0 + 1e-9),
                    "{scope:?} {seed}: {bound:?} above {optimum} for {goal:?}"
                );
                met += usize::from(bound.lower > 0.0 && bound.is_met_by(optimum));
            }
        }
    }
    assert!(met > 1000, "only {met} bounds were tight");
}

fn bound(tasks: Vec<Task>, platform: Platform, goal: &Goal) -> Bound {
    let problem = Problem::new(tasks.into_iter().collect(), platform).unwrap();
    Bound::new(&problem, goal.objective().unwrap(), goal).unwrap()
}

fn equal(count: usize, seconds: f64) -> Vec<Task> {
    (0..count).map(|index| timed(&format!("t{index}"), seconds)).collect()
}

#[test]
fn three_tasks_on_two_machines_need_two_rounds() {
    let found = bound(equal(3, 10.0), Platform::new().with_machine(Machine::new("m").with_count(2)), &Goal::default());
    assert_eq!((found.lower, found.cause.as_str()), (20.0, "the 3 longest tasks, which cannot be split"));
}

#[test]
fn memory_can_be_what_limits() {
    let sizes = [3, 4, 3, 4, 1, 1, 4, 4];
    let tasks = equal(8, 10.0).into_iter().zip(sizes).map(|(task, size)| task.with_memory(Bytes::gib(size))).collect();
    let machine = Machine::new("m").with_cores(Cores::new(64)).with_memory(Bytes::gib(8));
    let found = bound(tasks, Platform::new().with_machine(machine), &Goal::default());
    assert!((found.lower - 30.0).abs() < 1e-6 && found.cause.contains("memory"), "{found:?}");
}

#[test]
fn unrelated_machines_reach_the_linear_programme() {
    // Machine 0 takes its 20 tasks and a third of the others: 20 + 40/3 seconds on each machine.
    let times = (0..60).flat_map(|task| if task < 20 { [1.0, 5.0] } else { [1.0, 1.25] }).collect();
    let platform = ["m0", "m1"].into_iter().map(Machine::new).collect();
    let problem = Problem::new(Workload::from_matrix(TimeMatrix::new(2, times).unwrap()), platform).unwrap();
    let lower = Bound::new(&problem, Objective::Makespan, &Goal::default()).unwrap().lower;
    assert!((lower - 100.0 / 3.0).abs() < 1e-2, "{lower}");
}

#[test]
fn a_few_tasks_are_priced_exactly_and_an_impossible_deadline_is_refuted() {
    let offer = |name, cores, price| {
        let machine = Machine::new(name).with_cores(Cores::new(cores)).with_price_per_hour(Money(price));
        Offer::new(machine).with_billing(Seconds(3600.0)).with_boot(Seconds(120.0))
    };
    let platform = Platform::new().with_offer(offer("small", 2, 0.10)).with_offer(offer("large", 8, 0.36));
    let goal = Goal::new(Objective::Cost).with_deadline(Seconds(4000.0));
    assert!((bound(equal(12, 1800.0), platform.clone(), &goal).lower - 0.56).abs() < 1e-12);
    let problem = Problem::new(equal(12, 1800.0).into_iter().collect(), platform).unwrap();
    let reason = Bound::refute(&problem, &goal.with_deadline(Seconds(1900.0))).unwrap();
    assert!(reason.contains("32 min is the least"), "{reason}");
}

/// A task of this length, then so many of that length side by side, then one of no length.
fn fan(first: f64, count: usize, each: f64) -> Workload {
    let mut workload: Workload = equal(count, each).into_iter().collect();
    let (fork, join) = (workload.add(timed("fork", first)), workload.add(timed("join", 0.0)));
    for task in (0..count).map(TaskId::new) {
        workload.link(fork, task, Bytes::ZERO);
        workload.link(task, join, Bytes::ZERO);
    }
    workload
}

/// At 1 a second, and up after 10 s.
fn two_cores() -> Offer {
    Offer::new(Machine::new("two").with_cores(Cores::new(2)).with_price_per_hour(Money(3600.0)))
        .with_boot(Seconds(10.0))
}

#[test]
fn a_chain_pays_for_idle_cores_and_a_peak_for_its_boots() {
    let problem = Problem::new(fan(100.0, 20, 10.0), Platform::new().with_offer(two_cores())).unwrap();
    let lower = |goal: Goal| Bound::new(&problem, Objective::Cost, &goal).unwrap().lower;
    // 100 s with an idle core, 100 s with both busy, and one boot. By 120 s, it takes ten leases.
    assert!((209.9..=210.0).contains(&lower(Goal::default())));
    assert!((299.9..=300.0).contains(&lower(Goal::default().with_deadline(Seconds(120.0)))));
}

#[test]
fn no_schedule_of_a_workflow_on_leases_costs_less_than_the_bound() {
    let (mut rng, mut shadowed) = (Rng::new(1), 0);
    for _ in 0..150 {
        let mut workload = Workload::new();
        for at in 0..5 {
            let task = timed(&format!("t{at}"), rng.below(40) as f64).with_memory(Bytes::gib(rng.below(4) as u64));
            let task = workload.add(task.with_cores(Cores::new(1 + rng.below(4) as u64 / 3)));
            (0..at)
                .filter(|_| rng.chance(0.35))
                .for_each(|parent| workload.link(TaskId::new(parent), task, Bytes::ZERO));
        }
        let other = Machine::new("other").with_cores(Cores::new(1 << rng.below(3))).with_speed(rng.between(0.5, 2.0));
        let other = other.with_memory(Bytes::gib(4)).with_price_per_hour(Money(rng.between(1000.0, 7000.0)));
        let other = Offer::new(other).with_boot(Seconds(rng.between(5.0, 20.0))).with_minimum(Seconds(30.0));
        let platform = Platform::new().with_offer(two_cores().with_minimum(Seconds(20.0))).with_offer(other);
        let problem = Problem::new(workload, platform).unwrap();
        let (mut meter, mut all) = (Meter::new(&problem), Vec::new());
        let mut visit = |schedule: &Schedule| all.push((schedule.makespan().0, meter.value(Objective::Cost, schedule)));
        enumerate(&mut ScheduleBuilder::new(&problem).unwrap(), &mut visit);
        let fastest = all.iter().map(|point| point.0).fold(f64::INFINITY, f64::min);
        for deadline in [1.0, 1.2, 3.0].map(|factor| fastest * factor) {
            let least =
                all.iter().filter(|point| point.0 <= deadline).map(|point| point.1).fold(f64::INFINITY, f64::min);
            let bound =
                Bound::new(&problem, Objective::Cost, &Goal::default().with_deadline(Seconds(deadline))).unwrap();
            assert!(bound.lower <= least * (1.0 + 1e-9), "{bound:?} above {least} by {deadline}: {problem:?}");
            shadowed += usize::from(bound.cause.contains("must boot"));
        }
    }
    assert!(shadowed >= 5, "{shadowed}");
}
