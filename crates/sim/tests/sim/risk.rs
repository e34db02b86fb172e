//! Many runs.

use stratiform_sim::Simulation;
use stratiform_sim::model::*;

use crate::common::*;

#[test]
fn one_task_has_the_quantiles_of_its_log_normal_time() {
    let problem = on(bag(&[(1, 100.0, 0.0)]), host(1).with_price_per_hour(Money(36.0)));
    let risk = Simulation::new(&problem).with_noise(0.2).risk(4000, |mut run| run.run(&mut InOrder)).unwrap();
    // Its logarithm has a deviation of 0.198, so the median is 98.06 s and the 95th percentile 135.8 s.
    assert!((risk.finish(0.5).0 - 98.06).abs() < 1.0 && (risk.finish(0.95).0 - 135.8).abs() < 2.5);
    assert_near(&[risk.cost(0.95).0], &[risk.finish(0.95).0 / 100.0]);
    let [low, high] = risk.on_time(Seconds(135.8)).interval();
    assert!(low < 0.95 && 0.95 < high && high - low < 0.02);
    assert_eq!(risk.within_budget(Money(1.358)), risk.on_time(Seconds(135.8)));
}

#[test]
fn threads_change_nothing_and_the_first_run_is_that_of_the_seed() {
    let problem = testing::problem(testing::Scope::Clouds, 30, 1);
    let (plan, simulation) =
        (earliest(&problem), || Simulation::new(&problem).with_seed(5).with_noise(0.3).with_failures(true));
    let risk = |runs, threads| simulation().with_threads(threads).risk(runs, |mut run| run.replay(&plan)).unwrap();
    assert_eq!(risk(50, 1), risk(50, 3));
    assert_eq!(risk(1, 8).finish(0.5), simulation().replay(&plan).unwrap().metrics().makespan);
}

#[test]
fn many_runs_with_nothing_random_are_an_error() {
    let problem = on(bag(&[(1, 100.0, 0.0)]), host(1));
    let simulation = Simulation::new(&problem).with_failures(true).with_bandwidth_noise(0.5);
    assert!(
        simulation.risk(10, |mut run| run.run(&mut InOrder)).unwrap_err().to_string().contains("nothing is random")
    );
    assert!(Simulation::new(&problem).with_noise(0.1).risk(0, |mut run| run.run(&mut InOrder)).is_err());
    assert!(Simulation::new(&problem).with_noise(f64::NAN).run(&mut InOrder).is_err());
}
