//! Each topology has its own routes.

use stratiform_env::model::*;
use stratiform_env::{Cloud, Routing, Topology};

fn cloud(name: &str) -> Cloud {
    Cloud::new(Site::new(name)).with_machine(Machine::new(format!("{name}-node")))
}

fn wire(bandwidth: f64, latency: f64) -> Network {
    Network::new(Bandwidth(bandwidth)).with_latency(Seconds(latency))
}

fn routing(topology: &Topology) -> Routing {
    Routing::new(topology.platform().unwrap()).unwrap()
}

fn path(topology: &Topology, from: &str, to: &str) -> String {
    routing(topology).path(from, to).unwrap_or_default().join(" ")
}

#[test]
fn the_same_members_are_joined_differently() {
    let (members, wan) = (|| ["a", "b", "c", "d", "e", "f"].map(cloud), wire(1.0, 1.0));
    assert_eq!(path(&Topology::central(cloud("hub"), members(), wan), "a", "c"), "a hub c");
    assert_eq!(path(&Topology::peer_to_peer(members(), 1, wan), "a", "c"), "a b c");
    assert_eq!(Topology::peer_to_peer(members(), 2, wan).neighbours("a"), ["b", "c", "e", "f"]);
    assert_eq!(Topology::multi_cloud(members(), wan).platform().unwrap().links().len(), 15);
    assert_eq!(Topology::peer_to_peer(["a", "b"].map(cloud), 0, wan).platform().unwrap().links().len(), 1);
}

#[test]
fn edge_traffic_climbs_no_higher_than_it_must() {
    let gateways = [(cloud("g0"), vec![cloud("a"), cloud("b")]), (cloud("g1"), vec![cloud("c")])];
    let topology = Topology::edge(cloud("core"), gateways, wire(9.0, 10.0), wire(5.0, 1.0));
    assert_eq!([path(&topology, "a", "b"), path(&topology, "a", "c")], ["a g0 b", "a g0 core g1 c"]);
    let route = routing(&topology).route("a", "c").unwrap();
    assert_eq!((route.latency, route.bandwidth), (Seconds(22.0), Bandwidth(5.0)));
}

#[test]
fn a_hybrid_keeps_sensitive_tasks_home_and_charges_only_the_way_out_of_the_provider() {
    let rented =
        Cloud::new(Site::new("aws")).with_offer(Offer::new(Machine::new("vm"))).with_egress_per_gb(Money(0.09));
    let topology = Topology::hybrid(cloud("home"), [rented], wire(1.0, 0.0)).with_network(wire(7.0, 0.0));
    let routing = routing(&topology);
    let prices = [("home", "aws"), ("aws", "home")].map(|(from, to)| routing.route(from, to).unwrap().price_per_gb.0);
    assert_eq!((prices, routing.route("aws", "aws").unwrap().bandwidth), ([0.0, 0.09], Bandwidth(7.0)));
    let secret = [Task::new("secret").with_work(1.0).with_sensitive(true)].into_iter().collect();
    let problem = Problem::new(secret, topology.platform().unwrap()).unwrap();
    assert_eq!(
        problem.kinds().map(|kind| problem.time(TaskId::new(0), kind).is_some()).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn clouds_are_apart_until_they_are_connected() {
    let apart = Topology::single(cloud("a")).with_cloud(cloud("b")).with_cloud(cloud("c"));
    assert!(apart.platform().unwrap_err().to_string().contains("no connection"));
    assert!(apart.clone().with_connection("a", "z", wire(1.0, 0.0)).is_err());
    let partly = apart.with_connection("a", "b", wire(1.0, 0.0)).unwrap();
    assert!(!partly.is_connected() && routing(&partly).route("a", "c").is_none());
    let whole =
        partly.with_connection("b", "a", wire(3.0, 0.0)).unwrap().with_connection("b", "c", wire(4.0, 0.0)).unwrap();
    assert!(whole.is_connected());
    assert_eq!(routing(&whole).route("c", "a").unwrap().bandwidth, Bandwidth(3.0));
    assert!(Topology::multi_cloud(["a", "a"].map(cloud), wire(1.0, 0.0)).platform().is_err());
}
