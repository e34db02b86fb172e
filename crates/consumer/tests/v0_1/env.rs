//! `stratiform-env`: workflows, topologies, generators and built-in inputs.

use stratiform_env::builtin::{self, Builtin};
use stratiform_env::model::*;
use stratiform_env::{Cloud, Generator, Routing, Topology, Workflow};

#[test]
fn a_workflow_is_built_measured_and_reduced() -> Result<(), Error> {
    let mut workflow: Workflow = Workflow::new();
    let [fetch, align, report]: [TaskId; 3] = [("fetch", 5.0), ("align", 60.0), ("report", 1.0)]
        .map(|(id, work)| workflow.add(Task::new(id).with_work(work)));
    workflow.connect(fetch, align, Bytes::mb(10))?;
    workflow.connect(align, report, Bytes::ZERO)?;
    workflow.connect(fetch, report, Bytes::ZERO)?;
    let cycle: Result<(), Error> = workflow.connect(report, fetch, Bytes::ZERO);
    let (path, time): (Vec<TaskId>, Seconds) = (workflow.critical_path(), workflow.critical_time());
    let (depth, width): (usize, usize) = (workflow.depth(), workflow.width());
    assert!(cycle.is_err() && path == [fetch, align, report] && time == Seconds(66.0) && (depth, width) == (3, 1));
    let second: Option<&Task> = workflow.task(path[1]);
    assert_eq!(second.map(Task::id), Some("align"));

    let reduced: Workflow = workflow.clone().reduced();
    let workload: Workload = reduced.into();
    assert_eq!(
        (workload.edges().len(), Workflow::try_from(&workload)?.depth(), Workflow::default().depth()),
        (2, 3, 0)
    );
    Ok(())
}

fn cloud(name: &str) -> Cloud {
    Cloud::new(Site::new(name)).with_machine(Machine::new(format!("{name}-node")))
}

#[test]
fn each_topology_routes_as_it_says() -> Result<(), Error> {
    let (wan, members) = (Network::new(Bandwidth(1e6)), || ["a", "b", "c", "d", "e"].map(cloud));
    let cases: [(Topology, &[&str]); 5] = [
        (Topology::central(cloud("hub"), members(), wan), &["a", "hub", "c"]),
        (Topology::peer_to_peer(members(), 1, wan), &["a", "b", "c"]),
        (Topology::multi_cloud(members(), wan), &["a", "c"]),
        (Topology::edge(cloud("a"), [(cloud("gate"), vec![cloud("c")])], wan, wan), &["a", "gate", "c"]),
        (Topology::single(cloud("a")).with_cloud(cloud("c")).with_connection("a", "c", wan)?, &["a", "c"]),
    ];
    for (topology, wanted) in cases {
        let (routing, is_connected): (Routing, bool) = (Routing::new(topology.platform()?)?, topology.is_connected());
        let (path, neighbours): (Option<Vec<&str>>, Vec<&str>) = (routing.path("a", "c"), topology.neighbours("a"));
        assert!(is_connected && path.as_deref() == Some(wanted) && neighbours.contains(&wanted[1]));
    }

    let rented =
        Cloud::new(Site::new("sky")).with_offer(Offer::new(Machine::new("vm"))).with_egress_per_gb(Money(0.09));
    let hybrid = Topology::hybrid(cloud("home"), [rented], wan).with_network(Network::new(Bandwidth(1e9)));
    let terms: Vec<(&Site, Money)> = hybrid.clouds().map(|cloud| (cloud.site(), cloud.egress_per_gb())).collect();
    assert_eq!((terms[0].0.ownership(), terms[1].1), (Ownership::Private, Money(0.09)));
    let platform: Platform = hybrid.platform()?;
    let route: Option<Route> = Routing::new(platform)?.route("sky", "home");
    assert_eq!(route.map(|route| route.price_per_gb), Some(Money(0.09)));
    Ok(())
}

#[test]
fn generators_are_found_by_name_and_follow_their_seed() -> Result<(), Error> {
    let (all, layered): (&'static [Generator], &'static Generator) = (Generator::all(), Generator::named("layered")?);
    let (description, parameters): (&'static str, &'static [Parameter]) = (layered.description(), layered.parameters());
    assert!(!description.is_empty() && parameters.iter().any(|parameter| parameter.name == "ccr"));
    let names: Vec<&'static str> = all.iter().map(Generator::name).collect();
    let promised = "matrix bag poisson bursty workflows layered montage cybershake epigenomics inspiral fork-join \
                    mapreduce two-phase qos trust";
    for name in promised.split(' ') {
        let draw = || Generator::named(name)?.generate(&[("tasks", "20")], 7);
        let workload: Workload = draw()?;
        assert!(names.contains(&name) && workload.tasks().len() == 20 && workload == draw()?, "{name}");
    }
    Ok(())
}

/// Each of these names is listed, and is found as it is listed.
fn assert_known<T: PartialEq>(names: &str, all: Vec<&Builtin<T>>, find: fn(&str) -> Result<T, Error>) {
    for name in names.split(' ') {
        let known = all.iter().find(|known| known.name() == name).unwrap();
        let (description, built): (&'static str, Result<T, Error>) = (known.description(), known.build());
        assert!(!description.is_empty() && built.unwrap() == find(name).unwrap(), "{name}");
    }
}

#[test]
fn built_in_inputs_keep_their_names() -> Result<(), Error> {
    let workloads = "montage cybershake epigenomics inspiral fork-join layered mapreduce mapreduce-small two-phase bag \
                     poisson bursty workflows divisible qos trust tenants edge-tasks";
    let platforms = "single federated peer-to-peer hybrid multi-cloud edge tariffs shared qos edge-nodes planetlab \
                     trust-centre trust-vms";
    assert_known::<Workload>(workloads, builtin::workloads().collect(), builtin::workload);
    assert_known::<Platform>(platforms, builtin::platforms().collect(), builtin::platform);
    assert_known::<Loads>("day", builtin::loads().collect(), builtin::load);
    let (hosts, day): (Platform, Loads) = (builtin::planetlab(6), builtin::day(4, 0)?);
    let centre = DataCentre::for_loads(hosts, &day, Regime::default())?;
    assert_eq!((centre.hosts().len(), centre.vms().len(), day.samples()), (6, 4, 288));
    Ok(())
}

#[test]
fn its_types_cross_threads() {
    fn shared<T: Clone + std::fmt::Debug + Send + Sync>() {}
    shared::<(Workflow, Cloud, Topology, Routing, Generator, Builtin<Workload>)>();
}
