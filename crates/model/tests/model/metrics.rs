use stratiform_model::*;

use crate::timed;

fn greedy(tasks: Vec<Task>, platform: Platform) -> (Problem, Schedule) {
    let problem = Problem::new(tasks.into_iter().collect(), platform).unwrap();
    let mut builder = ScheduleBuilder::new(&problem).unwrap();
    builder.complete().unwrap();
    let schedule = builder.finish().unwrap();
    (problem, schedule)
}

fn assert_close(got: &[f64], wanted: &[f64]) {
    assert!(got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-9), "{got:?} is not {wanted:?}");
}

#[test]
fn energy_follows_the_curve_and_a_fixed_machine_costs_its_busy_time() {
    let machine = Machine::new("m").with_site("eu").with_cores(Cores::new(2)).with_price_per_hour(Money(3600.0));
    let machine = machine.with_power(PowerCurve::new([100.0, 180.0, 200.0].map(Watts))).with_failure_rate(0.01);
    let platform =
        Platform::new().with_site(Site::new("eu").with_carbon_intensity(360.0).with_pue(1.5)).with_machine(machine);
    let tasks = vec![
        timed("a", 10.0),
        timed("b", 4.0).with_deadline(Seconds(3.0)),
        timed("c", 5.0).with_release(Seconds(15.0)),
    ];
    let (problem, schedule) = greedy(tasks, platform);
    let metrics = Metrics::new(&problem, &schedule);
    let joules = 4.0 * 200.0 + 6.0 * 180.0 + 5.0 * 100.0 + 5.0 * 180.0;
    let wanted = [20.0, 15.0, joules, joules * 1.5e-4, 19.0 / 3.0, 1.0, 0.0, 19.0 / 40.0, 0.15, libm::exp(-0.19)];
    assert_close(&Objective::ALL.iter().filter_map(|&objective| metrics.get(objective)).collect::<Vec<_>>(), &wanted);
    assert_eq!((metrics.late, metrics.qos, metrics.trust), (1, None, None));
}

#[test]
fn the_bill_is_itemised() {
    let vm = Machine::new("vm").with_site("b").with_price_per_hour(Money(3600.0));
    let offer = Offer::new(vm).with_boot(Seconds(2.0)).with_billing(Seconds(60.0)).with_quota(1);
    let platform = Platform::new().with_offer(offer).with_link(Link::new("a", "b").with_price_per_gb(Money(7.0)));
    let tasks = vec![timed("x", 10.0).with_input("a", Bytes::mb(500)), timed("y", 5.0).with_release(Seconds(20.0))];
    let (problem, schedule) = greedy(tasks, platform);
    let Metrics { bill, cost, energy, .. } = Metrics::new(&problem, &schedule);
    assert_close(
        &[bill.work, bill.boot, bill.idle, bill.rounding, bill.transfer, cost].map(|m| m.0),
        &[15.0, 2.0, 8.0, 35.0, 3.5, 63.5],
    );
    assert_eq!(energy, None, "unknown is not zero");
}

#[test]
fn qos_and_trust_score_the_machine_chosen() {
    let machine = |name, speed, bandwidth| {
        Machine::new(name).with_speed(speed).with_qos("bandwidth", bandwidth).with_security(2.0)
    };
    let platform =
        [machine("slow", 1.0, 100.0), machine("quick", 4.0, 300.0), machine("wide", 2.0, 500.0)].into_iter().collect();
    let task = timed("t", 4.0)
        .with_expectation(Expectation::new("bandwidth", 400.0).with_weight(3.0))
        .with_expectation(Expectation::new("speed", 2.0))
        .with_trust(TrustDemand::default().with_security(4.0).with_relation(Relation::Weak));
    let (problem, schedule) = greedy(vec![task], platform);
    let metrics = Metrics::new(&problem, &schedule);
    assert_close(
        &[metrics.qos.unwrap(), metrics.trust.unwrap(), metrics.imbalance],
        &[0.625, 0.75, (2.0f64 / 3.0).sqrt()],
    );
}

#[test]
fn weights_have_no_units_and_limits_come_first() {
    let platform = Platform::new().with_machine(Machine::new("m").with_price_per_hour(Money(5.0)));
    let (problem, schedule) = greedy(vec![timed("t", 720.0)], platform);
    let score = |goal: Goal| Scorer::new(&problem, &goal).unwrap().score(&schedule);
    assert_close(&[score(Goal::weighted([(Objective::Makespan, 2.0), (Objective::Cost, 1.0)])).value], &[3.0]);
    assert_eq!(score(Goal::new(Objective::Utilisation)).value, -1.0);
    let late = score(Goal::default().with_deadline(Seconds(600.0)));
    assert_close(&[late.violation], &[0.2]);
    assert!(Score::new(0.0, 1e9) < late);
    let refusal = Scorer::new(&problem, &Goal::new(Objective::Energy)).unwrap_err().to_string();
    assert_eq!(refusal, "the goal needs energy, but `m` has no `power`");
}
