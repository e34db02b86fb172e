//! Every public item of `stratiform-env`.

use std::fmt::Debug;

use super::*;

const _: () = { fn day(vms: usize, seed: u64) -> Result<Loads, Error> { env::builtin::day(vms, seed) } };
const _: () = { fn planetlab(hosts: usize) -> Platform { env::builtin::planetlab(hosts) } };
const _: () = {
    fn name<T>(it: &env::builtin::Builtin<T>) -> &'static str { env::builtin::Builtin::name(it) }
    fn description<T>(it: &env::builtin::Builtin<T>) -> &'static str { env::builtin::Builtin::description(it) }
    fn build<T>(it: &env::builtin::Builtin<T>) -> Result<T, Error> { env::builtin::Builtin::build(it) }
};
const _: () = { fn workloads() -> impl Iterator<Item = &'static env::builtin::Builtin<Workload>> + Clone { env::builtin::workloads() } };
const _: () = { fn platforms() -> impl Iterator<Item = &'static env::builtin::Builtin<Platform>> + Clone { env::builtin::platforms() } };
const _: () = { fn loads() -> impl Iterator<Item = &'static env::builtin::Builtin<Loads>> + Clone { env::builtin::loads() } };
const _: () = { fn workload(name: &str) -> Result<Workload, Error> { env::builtin::workload(name) } };
const _: () = { fn platform(name: &str) -> Result<Platform, Error> { env::builtin::platform(name) } };
const _: () = { fn load(name: &str) -> Result<Loads, Error> { env::builtin::load(name) } };
const _: () = {
    has!(env::Generator: Send + Sync + Clone + Debug);
    fn all() -> &'static [env::Generator] { env::Generator::all() }
    fn named(name: &str) -> Result<&'static env::Generator, Error> { env::Generator::named(name) }
    fn name(it: &env::Generator) -> &'static str { env::Generator::name(it) }
    fn description(it: &env::Generator) -> &'static str { env::Generator::description(it) }
    fn parameters(it: &env::Generator) -> &'static [Parameter] { env::Generator::parameters(it) }
    fn generate(it: &env::Generator, settings: &[(&str, &str)], seed: u64) -> Result<Workload, Error> { env::Generator::generate(it, settings, seed) }
};
const _: () = {
    has!(env::Cloud: Send + Sync + Clone + Debug + PartialEq);
    fn new(site: Site) -> env::Cloud { env::Cloud::new(site) }
    fn with_machine(it: env::Cloud, machine: Machine) -> env::Cloud { env::Cloud::with_machine(it, machine) }
    fn with_offer(it: env::Cloud, offer: Offer) -> env::Cloud { env::Cloud::with_offer(it, offer) }
    fn with_egress_per_gb(it: env::Cloud, egress_per_gb: Money) -> env::Cloud { env::Cloud::with_egress_per_gb(it, egress_per_gb) }
    fn site(it: &env::Cloud) -> &Site { env::Cloud::site(it) }
    fn egress_per_gb(it: &env::Cloud) -> Money { env::Cloud::egress_per_gb(it) }
};
const _: () = {
    has!(env::Routing: Send + Sync + Clone + Debug);
    fn new(platform: Platform) -> Result<env::Routing, Error> { env::Routing::new(platform) }
    fn route(it: &env::Routing, from: &str, to: &str) -> Option<Route> { env::Routing::route(it, from, to) }
    fn path<'s>(it: &'s env::Routing, from: &str, to: &str) -> Option<Vec<&'s str>> { env::Routing::path(it, from, to) }
};
const _: () = {
    has!(env::Topology: Send + Sync + Clone + Debug);
    fn single(cloud: env::Cloud) -> env::Topology { env::Topology::single(cloud) }
    fn central(broker: env::Cloud, members: impl IntoIterator<Item = env::Cloud>, connection: Network) -> env::Topology { env::Topology::central(broker, members, connection) }
    fn peer_to_peer(members: impl IntoIterator<Item = env::Cloud>, reach: usize, connection: Network) -> env::Topology { env::Topology::peer_to_peer(members, reach, connection) }
    fn hybrid(private: env::Cloud, public: impl IntoIterator<Item = env::Cloud>, connection: Network) -> env::Topology { env::Topology::hybrid(private, public, connection) }
    fn multi_cloud(clouds: impl IntoIterator<Item = env::Cloud>, connection: Network) -> env::Topology { env::Topology::multi_cloud(clouds, connection) }
    fn edge(core: env::Cloud, gateways: impl IntoIterator<Item = (env::Cloud, Vec<env::Cloud>)>, backhaul: Network, access: Network) -> env::Topology { env::Topology::edge(core, gateways, backhaul, access) }
    fn with_network(it: env::Topology, network: Network) -> env::Topology { env::Topology::with_network(it, network) }
    fn with_cloud(it: env::Topology, cloud: env::Cloud) -> env::Topology { env::Topology::with_cloud(it, cloud) }
    fn with_connection(it: env::Topology, first: &str, second: &str, connection: Network) -> Result<env::Topology, Error> { env::Topology::with_connection(it, first, second, connection) }
    fn clouds(it: &env::Topology) -> impl Iterator<Item = &env::Cloud> { env::Topology::clouds(it) }
    fn neighbours<'s>(it: &'s env::Topology, site: &str) -> Vec<&'s str> { env::Topology::neighbours(it, site) }
    fn is_connected(it: &env::Topology) -> bool { env::Topology::is_connected(it) }
    fn platform(it: &env::Topology) -> Result<Platform, Error> { env::Topology::platform(it) }
};
const _: () = {
    has!(env::Workflow: Send + Sync + Clone + Debug + Default + TryFrom<&'static Workload>);
    fn new() -> env::Workflow { env::Workflow::new() }
    fn add(it: &mut env::Workflow, task: Task) -> TaskId { env::Workflow::add(it, task) }
    fn connect(it: &mut env::Workflow, parent: TaskId, child: TaskId, data: Bytes) -> Result<(), Error> { env::Workflow::connect(it, parent, child, data) }
    fn task(it: &env::Workflow, b: TaskId) -> Option<&Task> { env::Workflow::task(it, b) }
    fn depth(it: &env::Workflow) -> usize { env::Workflow::depth(it) }
    fn width(it: &env::Workflow) -> usize { env::Workflow::width(it) }
    fn critical_path(it: &env::Workflow) -> Vec<TaskId> { env::Workflow::critical_path(it) }
    fn critical_time(it: &env::Workflow) -> Seconds { env::Workflow::critical_time(it) }
    fn reduced(it: env::Workflow) -> env::Workflow { env::Workflow::reduced(it) }
};
