//! Seeded random problems for the property tests of every crate.

use crate::{
    Bandwidth, Bytes, Cores, Demand, Gpus, Link, Machine, Money, Network, Offer, Ownership, Platform, PowerCurve,
    Problem, Rng, Seconds, Site, Task, TaskId, Watts, Workload,
};

/// How much of the model a random problem uses. Each has all that the one before has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// A plain bag: one-slot machines, with related or unrelated times, ties and zeros.
    Bag,
    /// Edges and a network.
    Dag,
    /// Cores, memory, GPUs, a named resource, releases, deadlines, pins and busy machines.
    MultiCore,
    /// Sites, links, offers, quotas, sensitive tasks and input data.
    Clouds,
}

impl Scope {
    /// From the least to the most.
    pub const ALL: [Self; 4] = [Self::Bag, Self::Dag, Self::MultiCore, Self::Clouds];
}

/// A random problem with this many tasks, each of which fits some machine. All machines have prices and power.
pub fn problem(scope: Scope, tasks: usize, seed: u64) -> Problem {
    let mut rng = Rng::stream(seed, scope as u64);
    loop {
        let platform = platform(scope, &mut rng);
        let problem = Problem::new(workload(scope, tasks, &platform, &mut rng), platform);
        if let Some(problem) = problem.ok().filter(|problem| problem.ensure_runnable().is_ok()) {
            return problem;
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

const SITES: [&str; 3] = ["home", "east", "west"];

fn machine(name: String, scope: Scope, is_large: bool, rng: &mut Rng) -> Machine {
    let idle = rng.between(0.0, 100.0);
    let power = [idle, idle + rng.between(0.0, 60.0), idle + rng.between(60.0, 120.0)].map(Watts);
    let machine = Machine::new(name)
        .with_speed(pick(rng, &[0.5, 1.0, 1.0, 2.0, 3.0]))
        .with_price_per_hour(Money(pick(rng, &[0.0, 36.0, 90.0, 250.0])))
        .with_power(PowerCurve::new(power.into_iter().take(2 + rng.below(2))))
        .with_failure_rate(rng.between(1e-5, 1e-3));
    if scope < Scope::MultiCore || !is_large && rng.chance(0.2) {
        machine
    } else if is_large {
        machine.with_cores(Cores::new(4)).with_memory(Bytes::gib(8)).with_gpus(Gpus::new(2)).with_resource("seat", 2)
    } else {
        machine.with_cores(Cores::new(pick(rng, &[1, 2, 4, 8]))).with_memory(Bytes::gib(pick(rng, &[2, 4, 16])))
    }
}

fn platform(scope: Scope, rng: &mut Rng) -> Platform {
    let mut platform = Platform::new();
    if scope >= Scope::Dag {
        let network = Network::new(Bandwidth(pick(rng, &[1e6, 1e7, 1e9])));
        platform = platform.with_network(network.with_latency(Seconds(pick(rng, &[0.0, 0.5]))));
    }
    let has_sites = scope >= Scope::Clouds;
    for (index, site) in SITES.into_iter().enumerate().take(rng.below(3) + usize::from(!has_sites)) {
        let mut machine = machine(format!("m{index}"), scope, index == 0, rng).with_count(pick(rng, &[1, 1, 2]));
        if scope >= Scope::MultiCore && rng.chance(0.2) {
            machine = machine.with_busy_until(Seconds(rng.below(5) as f64));
            machine = machine.with_running(Demand::default(), Seconds(rng.below(20) as f64));
        }
        platform = platform.with_machine(if has_sites { machine.with_site(site) } else { machine });
    }
    if has_sites { clouds(platform, rng) } else { platform }
}

fn clouds(mut platform: Platform, rng: &mut Rng) -> Platform {
    for name in SITES {
        let ownership = if name == "home" { Ownership::Private } else { Ownership::Public };
        let site = Site::new(name).with_ownership(ownership).with_carbon_intensity(rng.between(20.0, 600.0));
        platform = platform.with_site(site.with_pue(1.2));
    }
    for (from, to) in [("home", "east"), ("east", "west"), ("west", "east")] {
        if rng.chance(0.7) {
            let link = Link::new(from, to).with_bandwidth(Bandwidth(pick(rng, &[1e6, 1e8])));
            platform =
                platform.with_link(link.with_latency(Seconds(0.25)).with_price_per_gb(Money(rng.below(30) as f64)));
        }
    }
    for index in 0..1 + rng.below(3) {
        let price = Money(pick(rng, &[36.0, 90.0, 250.0]));
        let machine = machine(format!("o{index}"), Scope::Clouds, index == 0, rng).with_price_per_hour(price);
        let offer = Offer::new(machine.with_site(pick(rng, &SITES[1..])))
            .with_billing(Seconds(pick(rng, &[1.0, 1.0, 30.0])))
            .with_minimum(Seconds(pick(rng, &[0.0, 20.0])))
            .with_boot(Seconds(pick(rng, &[0.0, 4.0])));
        platform = platform.with_offer(if rng.chance(0.5) { offer.with_quota(1 + rng.below(2)) } else { offer });
    }
    platform
}

fn workload(scope: Scope, tasks: usize, platform: &Platform, rng: &mut Rng) -> Workload {
    let (is_whole, is_unrelated) = (rng.chance(0.5), rng.chance(0.4));
    let time = |rng: &mut Rng| Seconds(if is_whole { rng.below(12) as f64 } else { rng.between(0.1, 30.0) });
    let mut workload = Workload::new();
    for index in 0..tasks {
        let mut task = Task::new(format!("t{index}")).with_runtime(time(rng));
        for machine in platform.kinds().filter(|_| is_unrelated) {
            task = task.with_runtime_on(machine.name(), time(rng));
        }
        workload.add(if scope >= Scope::MultiCore { demanding(task, scope, platform, rng) } else { task });
    }
    // Edges follow a hidden order, so that input order is not topological.
    let mut order: Vec<_> = (0..tasks).map(TaskId::new).collect();
    rng.shuffle(&mut order);
    let most_parents = if scope >= Scope::Dag { pick(rng, &[0, 1, 2, 3]) } else { 0 };
    for child in 1..tasks {
        for _ in 0..rng.below(most_parents + 1) {
            workload.link(order[rng.below(child)], order[child], Bytes::mb(pick(rng, &[0, 1, 5, 20])));
        }
    }
    workload
}

fn demanding(task: Task, scope: Scope, platform: &Platform, rng: &mut Rng) -> Task {
    let task = task
        .with_cores(Cores::from_milli(pick(rng, &[500, 1000, 1000, 2000, 4000])))
        .with_memory(Bytes::gib(pick(rng, &[0, 1, 2, 6])));
    let has_home = !platform.machines().is_empty();
    match rng.below(24) {
        0..4 => task.with_release(Seconds(rng.below(30) as f64)),
        4..7 => task.with_deadline(Seconds(rng.below(100) as f64)),
        7..10 => task.with_gpus(Gpus::from_milli(pick(rng, &[300, 600, 1000, 2000]))),
        10 => task.with_demand(Demand::default().with_resource("seat", 1 + rng.below(2) as u64)),
        11 if has_home => task.with_machine(platform.machines()[0].name_of(0)),
        12 if scope >= Scope::Clouds && has_home => task.with_sensitive(true),
        13 if scope >= Scope::Clouds && has_home => task.with_site(SITES[0]),
        14 | 15 if scope >= Scope::Clouds => task.with_input(pick(rng, &SITES), Bytes::mb(10)),
        _ => task,
    }
}
