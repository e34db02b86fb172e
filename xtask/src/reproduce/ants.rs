//! The ants that search for VMs: do those that meet find them sooner?

use anyhow::{Result, ensure};
use stratiform::Registry;
use stratiform::model::{Bytes, Machine, Problem, Rng, Seconds, Task};
use stratiform::sim::Simulation;

use super::claim::{Claims, Figure};
use super::publish;
use crate::page::{Table, mean};

const SEEDS: u64 = 500;
const VMS: usize = 500;
const WANTED: usize = 10;
const LENGTH: f64 = 30_000.0;
const DEADLINE: f64 = 24.0;
/// So short that no VM becomes unsuitable during a search.
const HOP: &str = "1e-9";

/// A name, the share of idle VMs, how many next to each other are idle or busy together, and the ants.
const CLOUDS: [(&str, f64, usize, &str); 4] = [
    ("10% idle", 0.1, 1, "20"),
    ("10% idle, 50 ants", 0.1, 1, "50"),
    ("10% idle, in blocks of 10", 0.1, 10, "20"),
    ("40% idle", 0.4, 1, "20"),
];

const SEARCHES: [(&str, Option<&str>); 4] = [
    ("ant-system-search", None),
    ("ant-meet", Some("none")),
    ("ant-meet", Some("share")),
    ("ant-meet", Some("follow")),
];

/// `None` if too few VMs are suitable.
fn cloud(idle: f64, block: usize, seed: u64) -> Result<Option<Problem>> {
    let (mut rng, mut is_idle) = (Rng::new(seed), false);
    let vm = |at: usize| {
        is_idle = if at.is_multiple_of(block) { rng.chance(idle) } else { is_idle };
        let vm = Machine::new(format!("vm{at}")).with_speed(rng.between(500.0, 2000.0));
        let vm = vm
            .with_memory(Bytes::mb(rng.between(512.0, 4096.0) as u64))
            .with_qos("bandwidth", rng.between(100.0, 1000.0));
        vm.with_busy_until(Seconds(if is_idle { 0.0 } else { 1e6 }))
    };
    let vms: Vec<_> = (0..VMS).map(vm).collect();
    let suitable = vms.iter().filter(|vm| vm.busy_until() == Seconds::ZERO && LENGTH / vm.speed() < DEADLINE).count();
    let tasks = (0..WANTED).map(|at| Task::new(format!("map{at}")).with_work(LENGTH).with_deadline(Seconds(DEADLINE)));
    Ok((suitable >= WANTED).then_some(Problem::new(tasks.collect(), vms.into_iter().collect())?))
}

pub(super) fn run() -> Result<()> {
    let (registry, mut claims) = (Registry::standard(), Claims::new());
    let mut table =
        Table::new(["Mean ticks", "Seeds", "Ant system", "Colony, no meeting", "Meeting", "Meeting and following"]);
    for (label, idle, block, ants) in CLOUDS {
        let mut ticks = [const { Vec::new() }; SEARCHES.len()];
        for seed in 0..SEEDS {
            let Some(problem) = cloud(idle, block, seed)? else { continue };
            for ((name, meeting), ticks) in SEARCHES.into_iter().zip(&mut ticks) {
                let settings: Vec<_> =
                    [("hop", HOP), ("ants", ants)].into_iter().chain(meeting.map(|mode| ("meeting", mode))).collect();
                let report =
                    Simulation::new(&problem).with_seed(seed).run(&mut *registry.policy(name)?.build(&settings)?)?;
                ensure!(report.metrics().finished == WANTED, "{name} found too few VMs");
                ticks.push((report.metrics().max_wait.0 / HOP.parse::<f64>()?).round());
            }
        }
        table.add(
            [label.to_owned(), ticks[0].len().to_string()]
                .into_iter()
                .chain(ticks.iter().map(|all| format!("{:.1}", mean(all)))),
        );
        let gains = ticks[2].iter().zip(&ticks[0]).map(|(ours, theirs)| 100.0 * (ours - theirs) / mean(&ticks[0]));
        let measure = format!("Ticks of `ant-meet` over `ant-system-search`'s; {label}");
        claims.add("Ants that meet find VMs sooner", &measure, f64::NEG_INFINITY..=0.0, Figure::over(gains), "%");
    }
    publish(&table, "ants-ticks")?;
    publish(&claims.0, "ants-claims")
}
