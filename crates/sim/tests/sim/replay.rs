//! Carrying out plans.

use stratiform_sim::model::*;
use stratiform_sim::{Contention, Simulation};

use crate::common::*;
use crate::properties::problems;

/// A plan that takes tasks in a random order to random targets, filling gaps.
fn random_plan(problem: &Problem, seed: u64) -> Schedule {
    let (mut rng, mut builder) = (Rng::new(seed), ScheduleBuilder::new(problem).unwrap());
    for task in problem.order_by(|task| Rng::stream(seed, task.index() as u64).unit()) {
        let fits: Vec<_> = builder.fits(task).collect();
        builder.commit(task, fits[rng.below(fits.len())].target).unwrap();
    }
    builder.finish().unwrap()
}

#[test]
fn with_an_ideal_network_it_is_the_plan_to_the_last_bit() {
    for (seed, problem) in problems(500) {
        for plan in [earliest(&problem), random_plan(&problem, seed)] {
            let execution = Simulation::new(&problem).with_network(Contention::Ideal).replay(&plan).unwrap();
            assert_eq!(*execution.schedule(), plan, "seed {seed}");
            assert_eq!(*execution.metrics(), Metrics::new(&problem, &plan));
        }
    }
}

#[test]
fn a_task_that_was_held_back_or_padded_starts_as_soon_as_it_can() {
    let problem = on(bag(&[(1, 5.0, 0.0), (1, 5.0, 0.0)]), host(1));
    let mut plan = Schedule::new(&problem);
    plan.set(TaskId::new(0), Slot::new(MachineId::new(0), Seconds(50.0), Seconds(57.0)));
    plan.set(TaskId::new(1), Slot::new(MachineId::new(0), Seconds(10.0), Seconds(17.0)));
    assert_eq!(starts(&Simulation::new(&problem).replay(&plan).unwrap()), [5.0, 0.0]);
}

#[test]
fn a_lease_waits_for_the_quota_when_the_one_before_overruns() {
    let offer = Offer::new(host(1)).with_quota(1).with_boot(Seconds(2.0));
    let problem = Problem::new(bag(&[(1, 20.0, 0.0), (1, 5.0, 0.0)]), Platform::new().with_offer(offer)).unwrap();
    let mut plan = Schedule::new(&problem);
    for (task, start) in problem.tasks().zip([0.0, 7.0].map(Seconds)) {
        let machine = plan.add_lease(Lease::new(KindId::new(0), start, start + Seconds(7.0)));
        plan.set(task, Slot::new(machine, start + Seconds(2.0), start + Seconds(7.0)));
    }
    let execution = Simulation::new(&problem).replay(&plan).unwrap();
    assert_eq!((starts(&execution), execution.check(&problem).unwrap()), (vec![2.0, 24.0], vec![]));
}

#[test]
fn a_plan_that_cannot_be_carried_out_is_refused() {
    let problem = on(bag(&[(2, 5.0, 0.0)]), host(1));
    let refusal = |plan: &Schedule| Simulation::new(&problem).replay(plan).unwrap_err().to_string();
    let mut plan = Schedule::new(&problem);
    assert!(refusal(&plan).contains("`t0` is not in the plan"));
    plan.set(TaskId::new(0), Slot::new(MachineId::new(0), Seconds(0.0), Seconds(5.0)));
    assert!(refusal(&plan).contains("where it cannot run"));
    plan.set(TaskId::new(0), Slot::new(MachineId::new(9), Seconds(0.0), Seconds(5.0)));
    assert!(refusal(&plan).contains("this problem cannot have"));
    plan.reject(TaskId::new(0), "too wide");
    let execution = Simulation::new(&problem).replay(&plan).unwrap();
    assert_eq!(execution.schedule().outcome(TaskId::new(0)), Outcome::Rejected("too wide"));
}
