//! The parts of the model under their native keys, without those that have their default.

use std::collections::HashSet;

use super::value::{Entries, Value};
use crate::error::name_of;
use crate::model::{
    Bytes, Cores, Demand, Gpus, Hosting, Link, Machine, Network, Offer, Series, Site, Tenant, Workload,
};
use crate::native::keys::{OWNERSHIPS, RELATIONS, SHARINGS, VM};
use crate::native::series::DEFAULT_STEP;

/// A small bare number would be refused as memory.
fn memory(Bytes(bytes): Bytes) -> Value<'static> {
    if (1..1_000_000).contains(&bytes) { format!("{bytes} B").into() } else { bytes.into() }
}

fn processors(milli: u64) -> Value<'static> {
    if milli.is_multiple_of(1000) { (milli / 1000).into() } else { (milli as f64 / 1000.0).into() }
}

fn with_demand<'a>(entries: Entries<'a>, demand: &'a Demand) -> Entries<'a> {
    entries
        .maybe("cores", (demand.cores() != Cores::new(1)).then(|| processors(demand.cores().milli())))
        .maybe("memory", (demand.memory() != Bytes::ZERO).then(|| memory(demand.memory())))
        .maybe("gpus", (demand.gpus() != Gpus::ZERO).then(|| processors(demand.gpus().milli())))
        .map("resources", demand.named())
}

fn with_series<'a>(entries: Entries<'a>, [key, step]: [&'static str; 2], series: Option<&Series>) -> Entries<'a> {
    let Some(series) = series else { return entries };
    entries.list(key, series.values().iter().copied()).unless(step, series.step().0, DEFAULT_STEP)
}

pub(super) fn task(workload: &Workload, index: usize) -> Entries<'_> {
    let task = &workload.tasks()[index];
    let from_matrix = workload.matrix().into_iter().flat_map(|matrix| {
        matrix.machines().enumerate().filter_map(move |(column, name)| Some((name, matrix.get(index, column)?)))
    });
    let mut named = HashSet::new();
    let runtimes = task.runtimes().chain(from_matrix).filter(|(name, _)| named.insert(*name));
    let mut inputs: Vec<(&str, Vec<u64>)> = Vec::new();
    for (site, data) in task.inputs() {
        match inputs.iter_mut().find(|input| input.0 == site) {
            Some(input) => input.1.push(data.0),
            None => inputs.push((site, vec![data.0])),
        }
    }
    let one_or_more = |all: Vec<u64>| if let [only] = all[..] { only.into() } else { Value::from_iter(all) };
    let (wishes, trust) = (task.expectations().iter(), task.trust());
    let entries = Entries::new()
        .with("id", task.id())
        .maybe("runtime", task.work())
        .map("runtimes", runtimes.map(|(name, time)| (name, time.0)));
    with_demand(entries, task.demand())
        .unless("release", task.release().0, 0.0)
        .maybe("deadline", task.deadline().map(|time| time.0))
        .maybe("estimate", task.estimate().map(|time| time.0))
        .unless("priority", task.priority(), 0)
        .maybe("tenant", task.tenant())
        .maybe("site", task.site())
        .maybe("machine", task.machine())
        .unless("sensitive", task.is_sensitive(), false)
        .maybe("home", task.home())
        .unless("divisible", task.is_divisible(), false)
        .map("inputs", inputs.into_iter().map(|(site, all)| (site, one_or_more(all))))
        .map("qos", wishes.clone().map(|wish| (wish.dimension(), wish.value())))
        .map("qos_weights", wishes.filter(|wish| wish.weight() != 1.0).map(|wish| (wish.dimension(), wish.weight())))
        .maybe("security", trust.map(|trust| trust.security()))
        .maybe("reliability", trust.map(|trust| trust.reliability()))
        .maybe("trust", trust.map(|trust| name_of(trust.relation(), &RELATIONS)))
}

pub(super) fn edges(workload: &Workload) -> impl Iterator<Item = Entries<'_>> {
    workload.edges().iter().map(|edge| {
        let [from, to] = [edge.parent, edge.child].map(|end| workload.tasks()[end.index()].id());
        Entries::new().with("from", from).with("to", to).unless("data", edge.data.0, 0)
    })
}

pub(super) fn tenant(tenant: &Tenant) -> Entries<'_> {
    Entries::new()
        .with("name", tenant.name())
        .unless("weight", tenant.weight(), 1.0)
        .maybe("guarantee", tenant.guarantee().map(|cores| processors(cores.milli())))
        .maybe("limit", tenant.limit().map(|cores| processors(cores.milli())))
}

pub(super) fn machine(machine: &Machine) -> Entries<'_> {
    let capacity = machine.capacity();
    let running = machine.running().map(|(demand, until)| with_demand(Entries::new().with("until", until.0), demand));
    let entries = Entries::new()
        .with("name", machine.name())
        .unless("count", machine.count(), 1)
        .maybe("site", machine.site())
        .unless("speed", machine.speed(), 1.0)
        .maybe("cores", capacity.cores().map(|cores| processors(cores.milli())))
        .maybe("memory", capacity.memory().map(memory))
        .maybe("gpus", (capacity.gpus() != Gpus::ZERO).then(|| processors(capacity.gpus().milli())))
        .map("resources", capacity.named())
        .unless("sharing", name_of(machine.sharing(), &SHARINGS), "space")
        .unless("price_per_hour", machine.prices().map_or(machine.price_per_hour().0, |_| 0.0), 0.0);
    let entries = with_series(entries, ["price_per_hour", "price_step"], machine.prices());
    with_series(entries, ["background", "background_step"], machine.background())
        .list("power", machine.power().into_iter().flat_map(|curve| curve.points()).map(|watts| watts.0))
        .unless("failure_rate", machine.failure_rate(), 0.0)
        .maybe("repair", machine.repair().map(|time| time.0))
        .unless("security", machine.security(), 0.0)
        .map("qos", machine.qos())
        .unless("busy_until", machine.busy_until().0, 0.0)
        .list("running", running)
}

pub(super) fn offer(offer: &Offer) -> Entries<'_> {
    machine(offer.machine())
        .unless("billing", offer.billing().0, 1.0)
        .unless("minimum", offer.minimum().0, 0.0)
        .unless("boot", offer.boot().0, 0.0)
        .maybe("quota", offer.quota())
        .unless("interruption_rate", offer.interruption_rate(), 0.0)
}

/// The keys of a machine that mean something for a VM.
pub(super) fn vm(vm: &Machine) -> Entries<'_> {
    let mut entries = machine(vm);
    entries.0.retain(|entry| VM[0].iter().any(|key| key.name == entry.0));
    entries
}

pub(super) fn hosting(hosting: &Hosting) -> Entries<'static> {
    Entries::new()
        .unless("memory_overcommit", hosting.memory_overcommit(), 1.0)
        .unless("sleep_power", hosting.sleep_power().0, 0.0)
        .unless("wake_time", hosting.wake_time().0, 0.0)
        .unless("wake_energy", hosting.wake_energy().0, 0.0)
}

pub(super) fn network(network: &Network) -> Entries<'static> {
    Entries::new().maybe("bandwidth", network.bandwidth().map(|rate| rate.0)).unless(
        "latency",
        network.latency().0,
        0.0,
    )
}

pub(super) fn link(link: &Link) -> Entries<'_> {
    Entries::new()
        .with("from", link.from())
        .with("to", link.to())
        .maybe("bandwidth", link.bandwidth().map(|rate| rate.0))
        .unless("latency", link.latency().0, 0.0)
        .unless("price_per_gb", link.price_per_gb().0, 0.0)
}

pub(super) fn site(site: &Site) -> Entries<'_> {
    let entries = Entries::new()
        .with("name", site.name())
        .unless("ownership", name_of(site.ownership(), &OWNERSHIPS), "public")
        .maybe("carbon_intensity", site.carbon_intensity().filter(|_| site.carbon().is_none()))
        .unless("pue", site.pue(), 1.0);
    let entries = with_series(entries, ["carbon_intensity", "carbon_step"], site.carbon());
    with_series(entries, ["revenue", "revenue_step"], site.revenue())
}
