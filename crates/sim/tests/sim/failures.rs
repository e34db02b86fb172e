//! Failures, repairs, spot interruptions and retries.

use stratiform_sim::model::*;
use stratiform_sim::{Change, Simulation};

use crate::common::*;

#[test]
fn nothing_fails_unless_asked_and_retries_have_a_limit() {
    let mut workload = bag(&[(1, 1000.0, 0.0), (1, 1.0, 0.0)]);
    workload.link(TaskId::new(0), TaskId::new(1), Bytes::ZERO);
    let problem = on(workload, host(1).with_failure_rate(0.1));
    assert_eq!(in_order(&problem).metrics().finished, 2);
    let mut simulation = Simulation::new(&problem).with_failures(true).with_retries(4);
    for execution in [simulation.run(&mut InOrder).unwrap(), simulation.replay(&earliest(&problem)).unwrap()] {
        assert_eq!((execution.wasted_attempts(), execution.machine_failures()), (5, 5));
        assert!(matches!(execution.schedule().outcome(TaskId::new(0)), Outcome::Failed(why) if why.contains("5 of 5")));
        assert!(matches!(execution.schedule().outcome(TaskId::new(1)), Outcome::Rejected(why) if why.contains("`t0`")));
    }
}

#[test]
fn a_restarted_task_takes_the_time_that_theory_gives() {
    // With failures at rate r and repairs of mean m, work w takes (1/r + m)(exp(rw) - 1) on average.
    let machine = host(1).with_failure_rate(0.01).with_repair(Seconds(20.0));
    let problem = on(bag(&[(1, 100.0, 0.0); 5000]), machine.with_power(PowerCurve::linear(Watts(10.0), Watts(30.0))));
    let execution = Simulation::new(&problem).with_failures(true).with_retries(1000).run(&mut InOrder).unwrap();
    let mean = execution.metrics().makespan.0 / 5000.0;
    assert!((mean / (120.0 * (std::f64::consts::E - 1.0)) - 1.0).abs() < 0.03, "{mean}");
    // It is at full load whenever it is up, and draws nothing otherwise.
    assert_near(&[execution.metrics().energy.unwrap().0], &[30.0 * (500_000.0 + execution.wasted_time().0)]);
}

#[test]
fn a_spot_lease_is_replaced_and_every_lease_is_billed() {
    let offer =
        Offer::new(host(1).with_price_per_hour(Money(3600.0))).with_billing(Seconds(1e-9)).with_boot(Seconds(7.0));
    let platform = Platform::new().with_offer(offer.with_interruption_rate(0.03).with_quota(1));
    let problem = Problem::new(bag(&[(1, 100.0, 0.0)]), platform).unwrap();
    let mut simulation = Simulation::new(&problem).with_failures(true).with_retries(1000);
    let (online, replayed) = (simulation.run(&mut InOrder).unwrap(), simulation.replay(&earliest(&problem)).unwrap());
    assert_eq!(online.schedule(), replayed.schedule(), "both meet the same world");
    let leases = online.schedule().leases().len();
    assert!(leases > 1 && leases == online.machine_failures() + 1);
    assert!((online.metrics().cost.0 - (100.0 + 7.0 * leases as f64 + online.wasted_time().0)).abs() < 1e-5);
}

#[test]
fn failures_come_at_the_same_times_whatever_runs() {
    let failures = |tasks: &[_]| {
        let (problem, mut times) = (on(bag(tasks), host(1).with_count(3).with_failure_rate(1e-3)), Vec::new());
        let note = |entry: &stratiform_sim::LogEntry| {
            times.extend((entry.change() == Change::Down).then_some((entry.time(), entry.machine())))
        };
        Simulation::new(&problem).with_failures(true).with_observer(note).run(&mut InOrder).unwrap();
        times[..8].to_vec()
    };
    assert_eq!(failures(&[(1, 1.0, 1e5)]), failures(&[(1, 50.0, 0.0); 2000]));
}
