//! Transfers share uplinks, downlinks and links max-min fairly.

use stratiform_sim::model::*;
use stratiform_sim::{Contention, Simulation};

use crate::common::*;

/// A task on each machine, at the sites given. Senders take no time, and the edges are in megabytes at 100 MB/s.
fn problem(sites: &[&str], edges: &[(usize, usize, u64)], platform: Platform) -> Problem {
    let name = |at: usize| format!("m{at}");
    let mut workload: Workload =
        (0..sites.len()).map(|at| Task::new(name(at)).with_work(0.0).with_machine(name(at))).collect();
    edges.iter().for_each(|&(from, to, size)| workload.link(TaskId::new(from), TaskId::new(to), Bytes::mb(size)));
    let machines = sites.iter().enumerate().map(|(at, &site)| Machine::new(name(at)).with_site(site));
    Problem::new(workload, machines.fold(platform, Platform::with_machine)).unwrap()
}

fn lan() -> Platform {
    Platform::new().with_network(Network::new(Bandwidth(1e8)))
}

/// The starts in a replay, which a policy must get too.
fn arrivals(problem: &Problem, network: Contention) -> Vec<f64> {
    let mut simulation = Simulation::new(problem).with_network(network);
    let replayed = starts(&simulation.replay(&earliest(problem)).unwrap());
    assert_near(&starts(&simulation.run(&mut InOrder).unwrap()), &replayed);
    replayed
}

#[test]
fn one_uplink_is_shared_unless_the_network_is_ideal() {
    let fan_out = problem(&["a"; 4], &[(0, 1, 100), (0, 2, 200), (0, 3, 300)], lan());
    assert_near(&arrivals(&fan_out, Contention::Shared), &[0.0, 3.0, 5.0, 6.0]);
    assert_near(&arrivals(&fan_out, Contention::Ideal), &[0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn what_a_slowed_transfer_cannot_use_goes_to_the_others() {
    // Three transfers into m3 get a third each, which leaves two thirds of m0's uplink for m4.
    let crossing = problem(&["a"; 5], &[(0, 3, 100), (1, 3, 100), (2, 3, 100), (0, 4, 100)], lan());
    assert_near(&arrivals(&crossing, Contention::Shared), &[0.0, 0.0, 0.0, 3.0, 1.5]);
}

#[test]
fn a_link_is_shared_along_the_route_and_has_two_directions() {
    let link = |from, to| Link::new(from, to).with_bandwidth(Bandwidth(1e7)).with_latency(Seconds(0.5));
    let platform = lan().with_link(link("a", "b")).with_link(link("b", "c"));
    let crossing = problem(&["a", "b", "c", "c", "c", "b"], &[(0, 2, 10), (1, 3, 20), (4, 5, 10)], platform);
    assert_near(&arrivals(&crossing, Contention::Shared), &[0.0, 0.0, 3.0, 3.5, 0.0, 1.5]);
}

#[test]
fn input_data_crosses_links_and_only_what_was_sent_is_paid_for() {
    let link = Link::new("a", "b").with_bandwidth(Bandwidth(1e8)).with_price_per_gb(Money(1.0));
    let task = Task::new("t").with_work(1.0).with_input("a", Bytes::mb(1000));
    let platform = Platform::new().with_link(link).with_machine(host(1).with_site("b"));
    let problem = Problem::new([task].into_iter().collect(), platform).unwrap();
    for network in [Contention::Shared, Contention::Ideal] {
        let mut restarting = acting(|event, turn| match *event {
            Event::Up(_) => turn.wake_at(Seconds(4.0), 0).unwrap(),
            Event::Wake(_) => turn.preempt(TaskId::new(0)).unwrap(),
            _ => InOrder.react(event, turn),
        });
        let execution = Simulation::new(&problem).with_network(network).run(&mut restarting).unwrap();
        assert_near(
            &[starts(&execution)[0], execution.metrics().cost.0, execution.metrics().bill.transfer.0],
            &[14.0, 1.4, 1.4],
        );
    }
}

#[test]
fn bandwidth_noise_only_slows_and_within_its_share() {
    let pair = problem(&["a"; 2], &[(0, 1, 100)], lan());
    let risk = Simulation::new(&pair).with_bandwidth_noise(0.5).risk(300, |mut run| run.run(&mut InOrder)).unwrap();
    assert!(risk.finish(0.0).0 >= 1.0 && (1.9..=2.0).contains(&risk.finish(1.0).0));
    assert!((risk.finish(0.5).0 - 1.0 / 0.75).abs() < 0.06);
}

/// Sends all edges at once, raising every rate together until a port is full, over and over.
fn by_water_filling(machines: usize, edges: &[(usize, usize, u64)]) -> Vec<f64> {
    let (mut left, mut done) = (edges.iter().map(|edge| edge.2 as f64).collect::<Vec<_>>(), vec![0.0; machines]);
    let mut now = 0.0;
    while left.iter().any(|&left| left > 1e-9) {
        let (mut rates, mut spare) = (vec![0.0; edges.len()], vec![100.0; machines]);
        let mut rising: Vec<_> = (0..edges.len()).filter(|&at| left[at] > 1e-9).collect();
        let active = rising.clone();
        while !rising.is_empty() {
            let users = |port: usize| rising.iter().filter(|&&at| edges[at].0 == port || edges[at].1 == port).count();
            let step = (0..machines).filter(|&port| users(port) > 0).map(|port| spare[port] / users(port) as f64);
            let step = step.fold(f64::MAX, f64::min);
            (0..machines).for_each(|port| spare[port] -= step * users(port) as f64);
            rising.iter().for_each(|&at| rates[at] += step);
            rising.retain(|&at| spare[edges[at].0] > 1e-9 && spare[edges[at].1] > 1e-9);
        }
        let step = active.iter().map(|&at| left[at] / rates[at]).fold(f64::MAX, f64::min);
        now += step;
        for at in active {
            (left[at], done[edges[at].1]) = (left[at] - step * rates[at], now);
        }
    }
    done
}

#[test]
fn random_patterns_agree_with_plain_water_filling() {
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let edges: Vec<_> =
            (0..2 + rng.below(25)).map(|_| (rng.below(6), 6 + rng.below(6), 1 + rng.below(300) as u64)).collect();
        assert_near(&arrivals(&problem(&["a"; 12], &edges, lan()), Contention::Shared), &by_water_filling(12, &edges));
    }
}
