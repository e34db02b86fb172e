//! Small cases whose answers can be worked out by hand.

use stratiform_sim::model::*;
use stratiform_sim::{Change, Simulation};

use crate::common::*;

#[test]
fn time_sharing_slows_every_task_alike() {
    let shared =
        |tasks: &[_], machine: Machine| finishes(&in_order(&on(bag(tasks), machine.with_sharing(Sharing::Time))));
    assert_near(&shared(&[(1, 1.0, 0.0); 1000], host(1)), &[1000.0; 1000]);
    assert_near(&shared(&[(1, 10.0, 0.0); 4], host(2)), &[20.0; 4]);
    assert_near(&shared(&[(1, 50.0, 0.0), (1, 10.0, 35.0)], host(1)), &[60.0, 55.0]);
    assert_near(&shared(&[(3, 10.0, 0.0), (3, 20.0, 0.0), (1, 0.0, 5.0)], host(4)), &[15.0, 25.0, 5.0]);
    assert_near(&shared(&[(8, 10.0, 0.0), (1, 20.0, 0.0)], Machine::new("plain")), &[20.0, 30.0]);
}

#[test]
fn a_strict_queue_lets_nothing_overtake() {
    let jobs = bag(&[(5, 20.0, 0.0), (6, 15.0, 0.0), (2, 50.0, 0.0), (4, 15.0, 0.0), (9, 15.0, 0.0)]);
    assert_eq!(starts(&in_order(&on(jobs, host(10)))), [0.0, 20.0, 20.0, 35.0, 70.0]);
}

#[test]
fn a_task_that_fits_nowhere_is_rejected_and_blocks_nothing() {
    let execution = in_order(&on(bag(&[(8, 5.0, 0.0), (1, 5.0, 0.0)]), host(4)));
    assert!(matches!(execution.schedule().outcome(TaskId::new(0)), Outcome::Rejected(why) if why.contains("cores")));
    assert_eq!((finishes(&execution), execution.cut_short()), (vec![5.0], None));
}

#[test]
fn energy_is_exact_and_includes_wasted_work() {
    let machine = host(2).with_power(PowerCurve::linear(Watts(100.0), Watts(200.0))).with_price_per_hour(Money(3600.0));
    let problem = on(bag(&[(1, 25.0, 0.0), (1, 0.0, 60.0)]), machine);
    assert_eq!(in_order(&problem).metrics().energy, Some(Joules(25.0 * 150.0 + 35.0 * 100.0)));

    let mut restarting = acting(|event, turn| match *event {
        Event::Up(_) => turn.wake_at(Seconds(10.0), 0).unwrap(),
        Event::Wake(_) => turn.preempt(TaskId::new(0)).unwrap(),
        _ => InOrder.react(event, turn),
    });
    let execution = Simulation::new(&problem).run(&mut restarting).unwrap();
    assert_eq!((execution.wasted_attempts(), execution.wasted_time()), (1, Seconds(10.0)));
    assert_eq!(execution.metrics().energy, Some(Joules(35.0 * 150.0 + 25.0 * 100.0)));
    assert_eq!((execution.metrics().cost, execution.metrics().bill.work), (Money(35.0), Money(35.0)));
}

#[test]
fn a_lease_boots_and_is_billed_until_it_is_released() {
    let offer =
        Offer::new(host(1).with_price_per_hour(Money(3600.0))).with_boot(Seconds(30.0)).with_billing(Seconds(60.0));
    let problem = Problem::new(bag(&[(1, 100.0, 5.0), (1, 1.0, 500.0)]), Platform::new().with_offer(offer)).unwrap();
    let mut log = Vec::new();
    let execution =
        Simulation::new(&problem).with_observer(|entry| log.push((entry.time().0, entry.change()))).run(&mut InOrder);
    let execution = execution.unwrap();
    assert_eq!((starts(&execution), execution.metrics().cost), (vec![35.0, 530.0], Money(180.0 + 60.0)));
    use Change::*;
    let first = [
        (5.0, Submitted),
        (5.0, Leased),
        (5.0, Queued),
        (35.0, Up),
        (35.0, Started),
        (135.0, Finished),
        (135.0, Released),
    ];
    assert_eq!((&log[..7], log.len()), (&first[..], 14));
}

#[test]
fn a_policy_hears_of_finishes_then_arrivals_and_of_a_workflow_all_at_once() {
    let mut workload = bag(&[(1, 1.0, 0.0), (1, 5.0, 0.0), (1, 1.0, 5.0), (1, 1.0, 5.0)]);
    workload.link(TaskId::new(3), TaskId::new(0), Bytes::ZERO);
    let mut heard = Vec::new();
    let mut listening = acting(|event, turn| {
        match *event {
            Event::Ready(task) | Event::Announced(task) | Event::Finished(task, _) => {
                heard.push(format!("{} {}", turn.now().0, turn.task(task).id()));
            }
            _ => {}
        }
        InOrder.react(event, turn);
    });
    Simulation::new(&on(workload, host(4))).run(&mut listening).unwrap();
    assert_eq!(heard[..5], ["0 t1", "5 t1", "5 t2", "5 t3", "5 t0"]);
}

#[test]
fn a_policy_is_told_estimates_and_never_the_noise() {
    let workload = [Task::new("a").with_work(10.0), Task::new("b").with_work(10.0).with_estimate(Seconds(99.0))];
    let mut told = Vec::new();
    let mut asking = acting(|event, turn| {
        if let Event::Ready(task) = *event {
            told.extend(turn.estimate(task, MachineId::new(0)));
        }
        InOrder.react(event, turn);
    });
    let execution =
        Simulation::new(&on(workload.into_iter().collect(), host(2))).with_noise(0.5).run(&mut asking).unwrap();
    assert_eq!(told, [Seconds(10.0), Seconds(99.0)]);
    assert!(finishes(&execution).iter().all(|&finish| finish != 10.0));
}

#[test]
fn a_matrix_gives_the_run_times() {
    let workload = Workload::from_matrix(TimeMatrix::new(2, vec![3.0, 9.0, 8.0, 4.0]).unwrap());
    let problem = Problem::new(workload, ["m0", "m1"].map(Machine::new).into_iter().collect()).unwrap();
    assert_eq!(finishes(&in_order(&problem)), [3.0, 4.0]);
}
