use stratiform_model::testing::{self, Scope};
use stratiform_model::*;

use crate::timed;

/// Commits the tasks that are left to random fits, and returns the sum of the added costs.
fn fill_at_random(builder: &mut ScheduleBuilder<'_>, rng: &mut Rng) -> Money {
    let problem = builder.problem();
    let keys: Vec<f64> = problem.tasks().map(|_| rng.unit()).collect();
    let mut cost = Money::ZERO;
    for task in problem.order_by(|task| keys[task.index()]) {
        if builder.schedule().slot(task).is_none() {
            let fits: Vec<_> = builder.fits(task).collect();
            let fit = fits[rng.below(fits.len())];
            assert_eq!(
                builder.earliest(task).unwrap(),
                *fits.iter().min_by(|a, b| a.finish.total_cmp(&b.finish)).unwrap()
            );
            cost += builder.added_cost(&fit);
            let slot = builder.commit(task, fit.target).unwrap();
            assert_eq!((slot.start, slot.finish), (fit.start, fit.finish));
        }
    }
    cost
}

fn cases() -> impl Iterator<Item = (String, Problem, Rng)> {
    Scope::ALL.into_iter().flat_map(|scope| {
        (0..150).map(move |seed| {
            let tasks = if seed % 25 == 0 { 300 } else { 1 + seed as usize % 30 };
            (format!("{scope:?} {seed}"), testing::problem(scope, tasks, seed), Rng::new(seed))
        })
    })
}

#[test]
fn any_choices_give_a_valid_schedule_whose_cost_was_foretold() {
    for (case, problem, mut rng) in cases() {
        let builder = ScheduleBuilder::new(&problem).unwrap();
        for mut builder in [builder.clone(), builder.appending()] {
            let foretold = fill_at_random(&mut builder, &mut rng);
            let schedule = builder.finish().unwrap();
            assert_eq!(check(&problem, &schedule), [], "{case}");
            let metrics = Metrics::new(&problem, &schedule);
            for cost in [foretold, metrics.bill.total()] {
                assert!((cost - metrics.cost).0.abs() <= 1e-7 * metrics.cost.0, "{case}: {cost:?}, {:?}", metrics.cost);
            }
        }
    }
}

#[test]
fn rolling_back_is_as_if_the_rest_had_never_been_committed() {
    for (case, problem, mut rng) in cases() {
        let mut builder = ScheduleBuilder::new(&problem).unwrap();
        fill_at_random(&mut builder, &mut rng);
        let keep = rng.below(problem.tasks().len() + 1);
        let mut fresh = builder.clone();
        fresh.reset();
        for &task in &builder.history()[..keep] {
            let machine = builder.schedule().slot(task).unwrap().machine;
            let is_open = machine.index() < fresh.schedule().machines().len();
            let kind = builder.schedule().kind_of(&problem, machine);
            fresh.commit(task, if is_open { Target::machine(machine) } else { Target::new_lease(kind) }).unwrap();
        }
        builder.roll_back(keep);
        assert_eq!(builder.schedule(), fresh.schedule(), "{case}");
        fill_at_random(&mut builder, &mut rng.clone());
        fill_at_random(&mut fresh, &mut rng);
        assert_eq!(builder.schedule(), fresh.schedule(), "{case}");
    }
}

fn starts(mut builder: ScheduleBuilder<'_>) -> Vec<f64> {
    builder.complete().unwrap();
    builder.finish().unwrap().slots().map(|(_, slot)| slot.start.0).collect()
}

#[test]
fn gaps_are_filled_unless_the_builder_appends() {
    let workload = [timed("late", 5.0).with_release(Seconds(10.0)), timed("short", 10.0)].into_iter().collect();
    let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("m"))).unwrap();
    assert_eq!(starts(ScheduleBuilder::new(&problem).unwrap()), [10.0, 0.0]);
    assert_eq!(starts(ScheduleBuilder::new(&problem).unwrap().appending()), [10.0, 15.0]);
}

#[test]
fn running_work_holds_its_cores_until_it_ends() {
    let running = Demand::default().with_cores(Cores::new(3));
    let machine = Machine::new("m").with_cores(Cores::new(4)).with_running(running, Seconds(7.0));
    let workload = [timed("wide", 1.0).with_cores(Cores::new(2)), timed("narrow", 1.0)].into_iter().collect();
    let problem = Problem::new(workload, Platform::new().with_machine(machine)).unwrap();
    assert_eq!(starts(ScheduleBuilder::new(&problem).unwrap()), [7.0, 0.0]);
}

#[test]
fn a_share_of_a_gpu_comes_from_one_device() {
    let machine = Machine::new("m").with_cores(Cores::new(8)).with_gpus(Gpus::new(2));
    let workload = ["a", "b", "c"].map(|id| timed(id, 5.0).with_gpus(Gpus::from_milli(600))).into_iter().collect();
    let problem = Problem::new(workload, Platform::new().with_machine(machine)).unwrap();
    assert_eq!(starts(ScheduleBuilder::new(&problem).unwrap()), [0.0, 0.0, 5.0]);
}

#[test]
fn targets_stay_few_however_many_leases_are_open() {
    let workload = (0..2000).map(|index| timed(&format!("t{index}"), 10.0)).collect();
    let problem = Problem::new(workload, Platform::new().with_offer(Offer::new(Machine::new("vm")))).unwrap();
    let mut builder = ScheduleBuilder::new(&problem).unwrap();
    builder.complete().unwrap();
    assert_eq!(builder.schedule().leases().len(), 2000);
    assert!(builder.targets(TaskId::new(0)).count() < 16);
}

#[test]
fn misuse_is_an_error_and_rejection_spreads_to_children() {
    let mut workload = Workload::new();
    let [parent, child] = ["parent", "child"].map(|id| workload.add(timed(id, 1.0)));
    workload.link(parent, child, Bytes::ZERO);
    let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("m"))).unwrap();
    let mut builder = ScheduleBuilder::new(&problem).unwrap();
    assert!(builder.commit(child, Target::machine(MachineId::new(0))).is_err());
    assert!(builder.commit(parent, Target::machine(MachineId::new(1))).is_err());
    assert!(builder.clone().finish().is_err());
    builder.reject(parent, "too late").unwrap();
    assert!(builder.commit(parent, Target::machine(MachineId::new(0))).is_err());
    let schedule = builder.finish().unwrap();
    assert_eq!(schedule.outcome(child), Outcome::Rejected("its parent `parent` was rejected"));
    assert_eq!(check(&problem, &schedule), []);
}
