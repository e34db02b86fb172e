//! Prices, carbon and background load that change over time, and tasks that are split.

use stratiform_sim::Simulation;
use stratiform_sim::model::*;

use crate::common::*;

fn every_ten(values: [f64; 2]) -> Series {
    Series::new(Seconds(10.0), values)
}

#[test]
fn each_second_has_the_price_and_the_carbon_of_its_time() {
    let site = Site::new("here").with_carbon(every_ten([3.6e6, 7.2e6]));
    let machine = host(2).with_site("here").with_prices(every_ten([3600.0, 0.0]));
    let platform =
        Platform::new().with_site(site).with_machine(machine.with_power(PowerCurve::linear(Watts(1.0), Watts(3.0))));
    let execution = in_order(&Problem::new(bag(&[(1, 20.0, 5.0), (1, 2.0, 6.0)]), platform).unwrap());
    assert_near(&[execution.metrics().cost.0, execution.metrics().carbon.unwrap()], &[10.0, 35.0 + 30.0 + 2.0]);
}

#[test]
fn a_lease_pays_the_prices_of_its_whole_billing_period() {
    let offer = Offer::new(host(1).with_prices(every_ten([3600.0, 7200.0])))
        .with_billing(Seconds(15.0))
        .with_boot(Seconds(2.0));
    let metrics =
        in_order(&Problem::new(bag(&[(1, 5.0, 4.0)]), Platform::new().with_offer(offer)).unwrap()).metrics().clone();
    assert_near(
        &[metrics.cost.0, metrics.bill.boot.0, metrics.bill.work.0, metrics.bill.rounding.0],
        &[24.0, 2.0, 6.0, 16.0],
    );
}

#[test]
fn background_load_slows_tasks_and_a_policy_sees_only_its_past() {
    for (sharing, wanted) in [(Sharing::Space, [15.0, 30.0]), (Sharing::Time, [30.0, 30.0])] {
        let problem = on(
            bag(&[(1, 10.0, 0.0), (1, 10.0, 0.0)]),
            host(1).with_background(every_ten([0.5, 0.0])).with_sharing(sharing),
        );
        assert_near(&finishes(&in_order(&problem)), &wanted);
    }
    let (problem, mut seen) = (on(bag(&[(1, 1.0, 25.0)]), host(1).with_background(every_ten([0.5, 0.25]))), Vec::new());
    let mut watcher = acting(|event, turn| {
        if let Event::Ready(_) = event {
            assert_eq!(
                (turn.spec(KindId::new(0)).background(), turn.platform().machines()[0].background()),
                (None, None)
            );
            seen = turn.background(MachineId::new(0)).to_vec();
        }
        InOrder.react(event, turn);
    });
    Simulation::new(&problem).run(&mut watcher).unwrap();
    assert_eq!(seen, [0.5, 0.25, 0.5]);
}

fn divisible(machine: Machine) -> Problem {
    on(bag(&[(1, 12.0, 0.0)]).map_tasks(|task| task.with_divisible(true)), machine)
}

/// Splits a quarter off each task, which `then` may do something with.
fn splitting(mut then: impl FnMut(TaskId, &mut Turn<'_>) + Send) -> impl Policy {
    acting(move |event, turn| {
        if let Event::Ready(task) = *event {
            assert_eq!([0.0, 1.0, f64::NAN].map(|share| turn.split(task, share)), [Err(Refusal::Indivisible); 3]);
            let part = turn.split(task, 0.25).unwrap();
            then(part, turn);
        }
        InOrder.react(event, turn);
    })
}

#[test]
fn the_parts_of_a_task_run_side_by_side_and_the_checker_adds_them_up() {
    let problem = divisible(host(2));
    let (task, execution) = (TaskId::new(0), Simulation::new(&problem).run(&mut splitting(|_, _| {})).unwrap());
    let parts: Vec<_> = execution.schedule().parts(task).iter().map(|part| (part.share, part.slot.finish.0)).collect();
    assert_eq!(
        (parts, finishes(&execution), execution.metrics().finished),
        (vec![(0.25, 3.0), (0.75, 9.0)], vec![9.0], 1)
    );
    let faults = |problem: &Problem, count| {
        let mut schedule = Schedule::new(problem);
        execution.schedule().parts(task)[..count].iter().for_each(|&part| schedule.add_part(task, part));
        check(problem, &schedule).into_iter().map(|fault| fault.kind).collect::<Vec<_>>()
    };
    assert_eq!([faults(&problem, 2), faults(&problem, 1)], [vec![], vec![ViolationKind::Duration]]);
    assert_eq!(faults(&divisible(host(1)), 2), [ViolationKind::Capacity]);
    assert_eq!(faults(&on(bag(&[(1, 12.0, 0.0)]), host(2)), 2), [ViolationKind::Repeated]);
}

#[test]
fn a_part_that_is_dropped_takes_its_task_with_it() {
    let problem = divisible(host(2));
    let execution =
        Simulation::new(&problem).run(&mut splitting(|part, turn| turn.reject(part, "no").unwrap())).unwrap();
    assert_eq!(
        (execution.schedule().outcome(TaskId::new(0)), execution.wasted_time()),
        (Outcome::Rejected("no"), Seconds(9.0))
    );
}
