//! Planners as policies, and policies as planners.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use stratiform_sim::model::*;
use stratiform_sim::{PlannerAsPolicy, PolicyAsPlanner, Simulation};

use crate::common::*;
use crate::properties::problems;

#[test]
fn a_planner_runs_any_problem_online() {
    for (seed, problem) in problems(150) {
        let mut policy = PlannerAsPolicy::new(Box::new(Earliest)).with_size(1 + seed as usize % 9);
        let execution = Simulation::new(&problem)
            .with_seed(seed)
            .with_noise(0.2)
            .with_failures(true)
            .with_retries(99)
            .run(&mut policy)
            .unwrap();
        assert_eq!(execution.check(&problem).unwrap(), [], "seed {seed}");
        // Where no route joins some sites, an early choice can leave a later task without a machine.
        if problem.sites().all(|site| problem.route(SiteId::new(0), site).is_some()) {
            assert_eq!(execution.metrics().finished, problem.tasks().len(), "seed {seed}: {:?}", execution.cut_short());
        }
    }
}

#[test]
fn one_batch_is_the_plan() {
    for seed in 0..50 {
        let problem = testing::problem(testing::Scope::Bag, 30, seed);
        let execution = Simulation::new(&problem).run(&mut PlannerAsPolicy::new(Box::new(Earliest))).unwrap();
        assert_eq!(*execution.schedule(), earliest(&problem), "seed {seed}");
    }
}

#[test]
fn a_batch_is_bounded_and_planned_around_running_work() {
    struct Measuring(Arc<AtomicUsize>);
    impl Planner for Measuring {
        fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
            self.0.fetch_max(problem.tasks().len(), Ordering::Relaxed);
            Earliest.plan(problem, goal, run)
        }
    }
    let largest = Arc::new(AtomicUsize::new(0));
    let mut policy = PlannerAsPolicy::new(Box::new(Measuring(Arc::clone(&largest)))).with_size(7);
    let execution = Simulation::new(&on(bag(&[(1, 1.0, 0.0); 100]), host(2))).run(&mut policy).unwrap();
    assert_eq!((largest.load(Ordering::Relaxed), execution.metrics().makespan), (7, Seconds(50.0)));

    let platform = [Machine::new("fast").with_speed(2.0), Machine::new("slow")].into_iter().collect();
    let problem = Problem::new(bag(&[(1, 100.0, 0.0), (1, 10.0, 1.0), (1, 10.0, 49.0)]), platform).unwrap();
    assert_eq!(finishes(&Simulation::new(&problem).run(&mut policy).unwrap()), [50.0, 11.0, 55.0]);
}

#[test]
fn an_idle_lease_is_kept_while_it_is_paid_for() {
    let offer =
        Offer::new(host(1).with_price_per_hour(Money(1.0))).with_billing(Seconds(3600.0)).with_boot(Seconds(60.0));
    let workload = bag(&[(1, 10.0, 0.0), (1, 10.0, 1000.0), (1, 10.0, 20_000.0)]);
    let problem = Problem::new(workload, Platform::new().with_offer(offer)).unwrap();
    let execution = Simulation::new(&problem).run(&mut PlannerAsPolicy::new(Box::new(Earliest))).unwrap();
    assert_eq!((starts(&execution), execution.metrics().cost), (vec![60.0, 1000.0, 20_060.0], Money(2.0)));
}

#[test]
fn a_policy_gives_a_valid_plan_or_says_why_not() {
    let plan = |planner: &PolicyAsPlanner, problem: &Problem| planner.plan(problem, &Goal::default(), &mut Run::new(0));
    let planner = PolicyAsPlanner::new(|| Ok(Box::new(InOrder)));
    let shared = on(bag(&[(1, 5.0, 0.0); 3]), host(1).with_sharing(Sharing::Time));
    let connected = problems(60).map(|case| case.1).filter(|problem| problem.platform().offers().is_empty());
    for problem in connected.chain([shared.clone()]) {
        assert_eq!(check(&problem, plan(&planner, &problem).unwrap().best()), []);
    }
    let idle = PolicyAsPlanner::new(|| Ok(Box::new(acting(|_, _| {}))));
    assert!(plan(&idle, &shared).unwrap_err().to_string().contains("left tasks waiting"));
}
