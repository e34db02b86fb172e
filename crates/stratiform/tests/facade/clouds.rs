//! What sets each policy for several clouds apart, shown in the simulator.

use stratiform::Registry;
use stratiform::env::{Generator, builtin};
use stratiform::model::testing::{Scope, problem};
use stratiform::model::*;
use stratiform::sim::{Execution, Simulation};

fn policy(name: &str, settings: &[(&str, &str)]) -> Box<dyn Policy> {
    Registry::standard().policy(name).unwrap().build(settings).unwrap()
}

fn run(name: &str, settings: &[(&str, &str)], problem: &Problem) -> Execution {
    let report = Simulation::new(problem).run(&mut *policy(name, settings)).unwrap();
    assert_eq!((report.check(problem).unwrap(), report.cut_short()), (vec![], None), "{name}");
    report
}

/// The machine and the start of each task that finishes.
fn starts(name: &str, settings: &[(&str, &str)], problem: &Problem) -> Vec<(String, f64)> {
    let schedule = run(name, settings, problem).into_schedule();
    let names = schedule.machine_names(problem);
    schedule.slots().map(|(_, slot)| (names[slot.machine.index()].clone(), slot.start.0)).collect()
}

fn at(machine: &str, start: f64) -> (String, f64) {
    (machine.to_owned(), start)
}

fn tasks(count: usize, work: f64, change: impl Fn(Task) -> Task) -> Workload {
    (0..count).map(|at| change(Task::new(format!("t{at}")).with_work(work))).collect()
}

/// Sites `a` to `d` in a line, a second apart. All but the last are busy for long.
fn line() -> Problem {
    let machine =
        |site: &str| Machine::new(site).with_site(site).with_busy_until(Seconds(if site == "d" { 0.0 } else { 500.0 }));
    let links = [("a", "b"), ("b", "c"), ("c", "d")].map(|(from, to)| Link::new(from, to).with_latency(Seconds(1.0)));
    let platform = links.into_iter().fold(["a", "b", "c", "d"].map(machine).into_iter().collect(), Platform::with_link);
    Problem::new(tasks(1, 10.0, |task| task.with_home("a")), platform).unwrap()
}

#[test]
fn a_broker_finds_an_idle_site_that_peers_do_not_reach() {
    assert_eq!(starts("fed-central", &[], &line()), [at("d", 3.0)]);
    assert_eq!(starts("fed-p2p", &[], &line())[0].1, 500.0);
    assert_eq!(starts("fed-p2p", &[("hops", "3")], &line()), [at("d", 9.0)]);
}

#[test]
fn even_a_task_that_stays_at_home_passes_the_broker() {
    let problem = Problem::new(tasks(1, 10.0, |task| task.with_home("d")), line().platform().clone()).unwrap();
    assert_eq!(
        [starts("fed-central", &[], &problem), starts("fed-p2p", &[], &problem)],
        [[at("d", 4.0)], [at("d", 0.0)]]
    );
}

fn rented(name: &str, price: f64) -> Offer {
    Offer::new(Machine::new(name).with_site("cloud").with_price_per_hour(Money(price * 3600.0)))
}

fn hybrid(own: Machine, offers: impl IntoIterator<Item = Offer>) -> Platform {
    let platform =
        Platform::new().with_site(Site::new("home").with_ownership(Ownership::Private)).with_site(Site::new("cloud"));
    offers.into_iter().fold(platform.with_machine(own.with_site("home")), Platform::with_offer)
}

#[test]
fn bursting_spends_only_when_private_room_is_used_up() {
    let platform = hybrid(Machine::new("own").with_cores(Cores::new(2)), [rented("dear", 2.0), rented("cheap", 1.0)]);
    let burst = |count, is_sensitive| {
        starts(
            "cloud-burst",
            &[],
            &Problem::new(tasks(count, 10.0, |task| task.with_sensitive(is_sensitive)), platform.clone()).unwrap(),
        )
    };
    assert_eq!(burst(3, false), [at("own", 0.0), at("own", 0.0), at("cheap-0", 0.0)]);
    assert_eq!(burst(3, true), [at("own", 0.0), at("own", 0.0), at("own", 10.0)]);
}

#[test]
fn pilots_bind_late_and_pay_for_one_boot_each() {
    let platform = hybrid(Machine::new("own"), [rented("pilot", 1.0).with_boot(Seconds(30.0)).with_quota(1)]);
    let problem = Problem::new(tasks(2, 10.0, |task| task), platform.clone()).unwrap();
    assert_eq!(
        [starts("gwpilot", &[], &problem)[1].clone(), starts("cloud-burst", &[], &problem)[1].clone()],
        [at("own", 10.0), at("pilot-0", 30.0)]
    );
    let report = run("gwpilot", &[], &Problem::new(tasks(12, 10.0, |task| task), platform).unwrap());
    assert_eq!(
        (report.metrics().bill.boot, report.schedule().slots().filter(|slot| slot.1.machine.index() == 1).count()),
        (Money(30.0), 4)
    );
}

#[test]
fn a_pilot_that_never_boots_strands_no_task_and_counts_against_its_offer() {
    let offers = [rented("stuck", 1.0), rented("sound", 2.0)].map(|offer| offer.with_boot(Seconds(30.0)));
    let (mut cluster, mut pilots) = (
        Cluster::new(&offers.into_iter().fold(Platform::new(), Platform::with_offer)).unwrap(),
        policy("gwpilot", &[]),
    );
    let (task, [first, second]) =
        (cluster.submit(&Task::new("t").with_work(5.0), &[]).unwrap(), [0, 1].map(MachineId::new));
    assert_eq!(cluster.decide(&mut *pilots), [Action::Lease(first)]);
    cluster.advance(cluster.next_wake().unwrap());
    assert_eq!(cluster.decide(&mut *pilots), [Action::Release(first), Action::Lease(second)]);
    cluster.up(second).unwrap();
    assert_eq!(
        (cluster.decide(&mut *pilots).to_vec(), cluster.machine_name(second)),
        (vec![Action::Start(task, second)], "sound-0".into())
    );
}

/// A chain of three tasks of 10 s, whose private machine is busy for 25 s.
fn chain(deadline: f64) -> Problem {
    let mut workload =
        tasks(3, 10.0, |task| if task.id() == "t2" { task.with_deadline(Seconds(deadline)) } else { task });
    (0..2).for_each(|at| workload.link(TaskId::new(at), TaskId::new(at + 1), Bytes::mb(1)));
    Problem::new(workload, hybrid(Machine::new("own").with_busy_until(Seconds(15.0)), [rented("vm", 1.0)])).unwrap()
}

#[test]
fn hiap_keeps_a_chain_in_one_cloud_which_is_the_private_one_if_there_is_time() {
    let machines =
        |name, deadline| starts(name, &[], &chain(deadline)).into_iter().map(|start| start.0).collect::<Vec<_>>();
    assert_eq!([machines("hiap", 50.0), machines("hiap", 40.0)], [["own"; 3], ["vm-0"; 3]]);
    assert_eq!(machines("cloud-burst", 40.0), ["vm-0", "vm-0", "own"]);
    assert_eq!(run("hiap", &[], &chain(29.0)).metrics().rejected, 3);
}

#[test]
fn ttsa_waits_for_a_cheap_slot_if_its_bound_allows() {
    let own = Machine::new("own").with_prices(Series::new(Seconds(60.0), [5.0 * 3600.0, 3600.0]));
    let problem = Problem::new(tasks(1, 60.0, |task| task), hybrid(own, [rented("vm", 3.0)])).unwrap();
    assert_eq!(
        [starts("ttsa", &[("delay", "1")], &problem), starts("ttsa", &[("delay", "0")], &problem)],
        [[at("own", 60.0)], [at("vm-0", 0.0)]]
    );
    assert_eq!(run("ttsa", &[("delay", "1")], &problem).metrics().cost, Money(60.0));
}

#[test]
fn ttsa_keeps_to_the_private_capacity_of_each_slot() {
    let platform = hybrid(Machine::new("own").with_price_per_hour(Money(3600.0)), [rented("vm", 3.0)]);
    let mut all = starts("ttsa", &[("delay", "1")], &Problem::new(tasks(3, 60.0, |task| task), platform).unwrap());
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(all, [at("own", 0.0), at("own", 60.0), at("vm-0", 0.0)]);
}

#[test]
fn pma_waits_for_revenue_that_ttsa_ignores() {
    let site = Site::new("home").with_revenue(Series::new(Seconds(60.0), [60.0, 120.0]));
    let platform = Platform::new()
        .with_site(site)
        .with_machine(Machine::new("own").with_site("home").with_price_per_hour(Money(30.0)));
    let problem = Problem::new(tasks(1, 60.0, |task| task), platform).unwrap();
    assert_eq!(
        ["pma", "ttsa"].map(|name| run(name, &[], &problem).metrics().revenue),
        [2.0, 1.0].map(|sum| Some(Money(sum)))
    );
}

/// The share of the first task that each machine gets, in thousandths, and the makespan.
fn shares(name: &str, settings: &[(&str, &str)], problem: &Problem) -> (Vec<f64>, f64) {
    let (report, mut shares) = (run(name, settings, problem), vec![0.0; problem.machines().len()]);
    report.schedule().parts(TaskId::new(0)).iter().for_each(|part| shares[part.slot.machine.index()] += part.share);
    (shares.into_iter().map(|share| (share * 1e3).round()).collect(), report.metrics().makespan.0)
}

#[test]
fn dss_lets_nodes_finish_together_and_leaves_out_one_that_is_ready_too_late() {
    let machines = [("quick", 1.0, 0.0), ("slow", 0.5, 3.0), ("late", 9.0, 10.0)];
    let platform =
        machines.map(|(name, speed, busy)| Machine::new(name).with_speed(speed).with_busy_until(Seconds(busy)));
    let problem =
        Problem::new(tasks(1, 12.0, |task| task.with_divisible(true)), platform.into_iter().collect()).unwrap();
    assert_eq!(shares("dss", &[("phases", "1")], &problem), (vec![750.0, 250.0, 0.0], 9.0));
    assert!(run("dss", &[], &problem).schedule().parts(TaskId::new(0)).len() > 4);
}

#[test]
fn rpts_gives_more_to_the_host_whose_load_is_falling() {
    let ramp = |slope: f64| Series::new(Seconds(10.0), (-7..6).map(|at| 0.5 + slope * f64::from(at)));
    let platform =
        [("rising", 0.05), ("falling", -0.05)].map(|(name, slope)| Machine::new(name).with_background(ramp(slope)));
    let workload = tasks(1, 10.0, |task| task.with_divisible(true).with_release(Seconds(75.0)));
    let problem = Problem::new(workload, platform.into_iter().collect()).unwrap();
    assert_eq!(
        [shares("rpts", &[], &problem).0, shares("dss", &[("phases", "1")], &problem).0],
        [[450.0, 550.0], [500.0, 500.0]]
    );
}

#[test]
fn the_time_that_ants_take_counts_against_the_deadline() {
    let platform: Platform =
        [Machine::new("slow").with_count(30), Machine::new("fast").with_speed(2.0)].into_iter().collect();
    for name in ["ant-system-search", "ant-meet"] {
        let placed = |deadline| {
            let problem =
                Problem::new(tasks(1, 100.0, |task| task.with_deadline(Seconds(deadline))), platform.clone()).unwrap();
            starts(name, &[("hop", "1"), ("beta", "0"), ("alpha", "0"), ("ants", "4")], &problem).remove(0)
        };
        let (tight, loose) = (placed(101.0), placed(102.0));
        assert!(tight.0 == "fast" && tight.1 >= 2.0 && loose.1 == 2.0, "{name}: {tight:?} {loose:?}");
    }
}

#[test]
fn elastic_waits_for_its_own_machine_as_long_as_a_deadline_allows() {
    let platform = hybrid(Machine::new("own"), [rented("vm", 1.0).with_boot(Seconds(5.0))]);
    let metrics = |name, deadline| {
        let problem =
            Problem::new(tasks(3, 10.0, |task| task.with_deadline(Seconds(deadline))), platform.clone()).unwrap();
        let metrics = run(name, &[], &problem).metrics().clone();
        (metrics.cost.0, metrics.late)
    };
    assert_eq!(
        [metrics("elastic", 30.0), metrics("elastic", 29.0), metrics("cloud-burst", 30.0)],
        [(0.0, 0), (15.0, 0), (30.0, 0)]
    );
    assert_eq!(metrics("auto", 29.0), (15.0, 0));
}

#[test]
fn elastic_uses_an_hour_that_is_paid_for_and_lets_go_when_it_ends() {
    let workload = [0.0, 1000.0, 5000.0].map(|at| Task::new(at.to_string()).with_work(10.0).with_release(Seconds(at)));
    let platform = Platform::new().with_offer(rented("vm", 1.0).with_billing(Seconds(3600.0)));
    let problem = Problem::new(workload.into_iter().collect(), platform).unwrap();
    let leases: Vec<_> = run("elastic", &[], &problem)
        .schedule()
        .leases()
        .map(|(_, lease)| (lease.end - lease.start).0.round())
        .collect();
    assert_eq!(leases, [3600.0, 10.0]);
}

#[test]
fn elastic_takes_a_spot_machine_only_with_time_to_run_again() {
    let platform =
        Platform::new().with_offer(rented("firm", 3.0)).with_offer(rented("spot", 1.0).with_interruption_rate(1e-3));
    let machine = |deadline| {
        let problem =
            Problem::new(tasks(1, 100.0, |task| task.with_deadline(Seconds(deadline))), platform.clone()).unwrap();
        starts("elastic", &[], &problem).remove(0).0
    };
    assert_eq!([machine(120.0), machine(250.0)], ["firm-0", "spot-0"]);
}

#[test]
fn elastic_is_cheaper_than_bursting_and_pilots_and_misses_no_more() {
    let workload = Generator::named("bursty").unwrap().generate(&[("tasks", "300"), ("slack", "8")], 1).unwrap();
    let problem = Problem::new(workload, builtin::platform("hybrid").unwrap()).unwrap();
    let ours = run("elastic", &[], &problem).metrics().clone();
    for theirs in ["cloud-burst", "gwpilot"].map(|name| run(name, &[], &problem).metrics().clone()) {
        assert!(ours.cost < theirs.cost * 0.8 && ours.late <= theirs.late, "{ours:?} {theirs:?}");
    }
}

#[test]
fn a_sensitive_task_never_leaves_a_private_site() {
    let mut kept = 0;
    for seed in 0..25 {
        let (base, mut rng) = (problem(Scope::Clouds, 20, seed), Rng::new(seed));
        let workload = base.workload().clone().map_tasks(|task| task.with_sensitive(rng.chance(0.3)));
        let problem = Problem::new(workload, base.platform().clone()).unwrap();
        for entry in Registry::standard().policies() {
            let report =
                Simulation::new(&problem).with_failures(true).with_seed(seed).run(&mut *entry.build(&[]).unwrap());
            let schedule = report.unwrap().into_schedule();
            for (task, part) in schedule.pieces().filter(|&(task, _)| problem.task(task).is_sensitive()) {
                let site = problem.site(problem.site_of(schedule.kind_of(&problem, part.slot.machine)));
                assert_eq!(site.ownership(), Ownership::Private, "{entry:?}, seed {seed}, {task:?}");
                kept += 1;
            }
        }
    }
    assert!(kept > 500);
}
