//! No policy can hang a run.

use stratiform_sim::Simulation;
use stratiform_sim::model::*;

use crate::common::*;

fn reason(policy: &mut dyn Policy, failures: bool) -> String {
    let platform = Platform::new()
        .with_machine(host(1).with_count(50).with_failure_rate(0.1))
        .with_offer(Offer::new(Machine::new("rented")));
    let problem = Problem::new(bag(&[(1, 5.0, 0.0), (1, 5.0, 9.0)]), platform).unwrap();
    let execution = Simulation::new(&problem).with_failures(failures).with_event_limit(100_000).run(policy).unwrap();
    let (reason, metrics) = (execution.cut_short().unwrap(), execution.metrics());
    assert_eq!((metrics.finished, metrics.rejected + metrics.failed), (0, 2));
    assert!(metrics.cost.0.is_finite() && execution.check(&problem).unwrap().is_empty());
    assert!(
        matches!(execution.schedule().outcome(TaskId::new(0)), Outcome::Rejected(why) | Outcome::Failed(why) if why == reason)
    );
    reason.to_owned()
}

#[test]
fn one_that_never_acts() {
    assert!(reason(&mut acting(|_, _| {}), false).contains("left tasks waiting"));
    assert!(reason(&mut acting(|_, _| {}), true).contains("nothing ran"));
}

#[test]
fn one_that_asks_for_the_impossible() {
    let mut policy = acting(|_, turn| _ = turn.start(TaskId::new(0), MachineId::new(999)));
    assert!(reason(&mut policy, false).contains("the machine is not in a state"));
}

#[test]
fn one_that_wakes_itself_for_ever() {
    let waking = |step: f64| {
        acting(move |event, turn| {
            if *event == Event::Settled {
                turn.wake_at(turn.now() + Seconds(step), 0).ok();
            }
        })
    };
    assert!(reason(&mut waking(1.0), false).contains("nothing ran for 1000 events"));
    assert!(reason(&mut waking(0.0), false).contains("too many actions"));
    assert!(reason(&mut waking(f64::INFINITY), false).contains("left tasks waiting"));
}

#[test]
fn one_that_only_leases_or_never_lets_a_task_finish() {
    let mut leasing = acting(|event, turn| {
        if *event == Event::Settled {
            turn.lease(KindId::new(1)).ok();
        }
    });
    assert!(reason(&mut leasing, false).contains("too many actions"));
    let mut restarting = acting(|event, turn| {
        if *event == Event::Settled {
            (0..2).for_each(|task| _ = turn.preempt(TaskId::new(task)));
            turn.wake_at(turn.now() + Seconds(1.0), 0).unwrap();
        }
        InOrder.react(event, turn);
    });
    assert!(reason(&mut restarting, false).contains("limit of 100000 events"));
}

#[test]
fn a_cancelled_run_stops() {
    let (problem, cancel) = (on(bag(&[(1, 5.0, 0.0)]), host(1)), Cancel::new());
    cancel.cancel();
    let execution = Simulation::new(&problem).with_cancel(cancel).run(&mut InOrder).unwrap();
    assert_eq!((execution.cut_short(), execution.metrics().failed), (Some("the run was interrupted"), 1));
}
