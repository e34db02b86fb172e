//! A fractal forecast of the whole load says how many hosts to keep on, and ants move the VMs onto them.

use super::fractal::forecast;
use super::moves::Moves;
use crate::Aco;
use crate::catalogue::defaults;
use crate::model::{
    Card, Catalogued, Consolidator, Fidelity, HostTurn, MachineId, Parameter, Rng, Run, Settings, VmId,
};
use crate::search::Search;

const WINDOW: Parameter = Parameter::integer("window", 32, 3, 10_000, "The samples that the forecast reads");
const TARGET: Parameter =
    Parameter::real("target", 0.8, 0.05, 1.0, "The share of the hosts' CPU that the forecast may fill");
const ANTS: Parameter = Parameter::integer("ants", 40, 1, 100_000, "The ants of each search, in generations of 20");

/// The VMs of one search, and the hosts that it chooses from.
const BATCH: usize = 32;
const CANDIDATES: usize = 32;

/// Duan and others' prediction-triggered ant colony.
#[derive(Clone, Debug)]
pub struct PreAntPolicy {
    window: usize,
    target: f64,
    ants: u64,
    /// The demand of all VMs at the last turns, oldest first.
    totals: Vec<f64>,
}

impl Catalogued for PreAntPolicy {
    const CARD: Card = Card::new(
        "pre-ant-policy",
        "predictive",
        "Forecasts the whole load from its Hurst exponent and keeps just enough hosts on for that. Ants led by the least \
         added power move the VMs off the hosts that are not needed, and off those that the forecast would overfill.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Duan, Chen, Min and Wu, Energy-aware scheduling of virtual machines in heterogeneous cloud computing systems, 2017",
    )
    .with_needs("power curves")
    .with_complexity("O(v h) a turn at worst, for v VMs and h hosts")
    .with_package(env!("CARGO_PKG_NAME"))
    .with_parameters(&[WINDOW, TARGET, ANTS]);

    fn from_settings(settings: &Settings) -> Self {
        let (window, ants) = (settings.integer(&WINDOW), settings.integer(&ANTS) as u64);
        Self { window, target: settings.real(&TARGET), ants, totals: Vec::new() }
    }
}

defaults!(PreAntPolicy);

impl PreAntPolicy {
    /// The hosts to keep on, and the others that are: the fullest are kept, then the most efficient that sleep.
    fn choose(&self, turn: &HostTurn<'_>, expected: f64) -> [Vec<MachineId>; 2] {
        let centre = turn.centre();
        // Where the rules ignore memory, all of it is free.
        let held = |host| centre.host_memory(host).0.saturating_sub(turn.free_memory(host).0) as f64;
        let rank = |host| match turn.vms_on(host).is_empty() {
            false => {
                -(turn.load(host) / centre.capacity(host)).max(held(host) / centre.host_memory(host).0 as f64) - 1.0
            }
            true => centre.power(host, 1.0).0 / centre.capacity(host),
        };
        let mut ranked: Vec<_> = centre.hosts().map(|host| (rank(host), host)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut cpu, mut memory) = (expected, centre.hosts().map(held).sum::<f64>());
        let (mut kept, mut spare) = (Vec::new(), Vec::new());
        for (_, host) in ranked {
            if cpu > 0.0 || memory > 0.0 || kept.is_empty() {
                (cpu, memory) = (cpu - self.target * centre.capacity(host), memory - centre.host_memory(host).0 as f64);
                kept.push(host);
            } else if !turn.vms_on(host).is_empty() {
                spare.push(host);
            }
        }
        [kept, spare]
    }

    /// Has the ants move some VMs to the roomiest hosts that could take one.
    fn assign(&self, turn: &mut HostTurn<'_>, vms: &mut [VmId], kept: &[MachineId], fill: f64, rng: &mut Rng) {
        let centre = turn.centre();
        vms.sort_by(|&a, &b| turn.demand(b).total_cmp(&turn.demand(a)));
        let room = |host| fill * centre.capacity(host) - turn.load(host);
        let mut hosts = kept.to_vec();
        hosts.retain(|&host| room(host) >= 0.0 && vms.iter().any(|&vm| turn.fits(vm, host)));
        hosts.sort_by(|&a, &b| room(b).total_cmp(&room(a)));
        hosts.truncate(CANDIDATES);
        let space = Moves { turn, vms, hosts: &hosts, fill };
        let mut run = Run::new(rng.bits()).with_evaluations(self.ants);
        let found = Aco::default().solve(&space, &mut run).ok();
        for (vm, host) in found.and_then(|found| Some(space.decode(found.best()?.genes()))).unwrap_or_default() {
            _ = turn.lift(vm) && turn.put(vm, host);
        }
    }
}

/// The VMs that a host must give up, the smallest first, to stay within a share of its CPU.
fn excess(turn: &HostTurn<'_>, host: MachineId, fill: f64) -> Vec<VmId> {
    let mut over = turn.load(host) - fill * turn.centre().capacity(host);
    let mut vms: Vec<_> = turn.vms_on(host).iter().copied().filter(|&vm| over > 0.0 && !turn.is_moving(vm)).collect();
    vms.sort_by(|&a, &b| turn.demand(b).total_cmp(&turn.demand(a)));
    let mut leaving = Vec::new();
    while over > 0.0 && vms.len() > 1 {
        // The smallest that covers what is over, or else the largest.
        let vm = vms.remove(vms.iter().rposition(|&vm| turn.demand(vm) >= over).unwrap_or(0));
        over -= turn.demand(vm);
        leaving.push(vm);
    }
    leaving
}

impl Consolidator for PreAntPolicy {
    fn rebalance(&mut self, turn: &mut HostTurn<'_>) {
        let (centre, mut rng) = (turn.centre(), turn.rng());
        let total: f64 = centre.vms().filter(|&vm| turn.host_of(vm).is_some()).map(|vm| turn.demand(vm)).sum();
        self.totals.drain(..(self.totals.len() + 1).saturating_sub(self.window));
        self.totals.push(total);
        let expected = forecast(&self.totals);
        let [kept, spare] = self.choose(turn, expected);
        // Each VM is expected to grow as the whole does.
        let fill = if expected > total { self.target * total / expected } else { self.target };

        let is_short = kept.iter().any(|&host| turn.vms_on(host).is_empty());
        let is_crowded = |&&host: &&MachineId| is_short || turn.load(host) > centre.capacity(host);
        let mut leaving: Vec<_> = kept.iter().filter(is_crowded).flat_map(|&host| excess(turn, host, fill)).collect();
        let mut is_source = vec![false; centre.hosts().len()];
        leaving.iter().filter_map(|&vm| turn.host_of(vm)).for_each(|host| is_source[host.index()] = true);
        let targets: Vec<_> = kept.into_iter().filter(|host| !is_source[host.index()]).collect();
        leaving.chunks_mut(BATCH).for_each(|vms| self.assign(turn, vms, &targets, fill, &mut rng));

        for &host in spare.iter().rev() {
            let (start, mut vms) = (turn.mark(), turn.vms_on(host).to_vec());
            if vms.iter().all(|&vm| targets.iter().any(|&target| turn.fits(vm, target))) {
                vms.chunks_mut(BATCH).for_each(|vms| self.assign(turn, vms, &targets, fill, &mut rng));
            }
            if !turn.vms_on(host).is_empty() {
                turn.undo(start);
                self.assign(turn, &mut excess(turn, host, 1.0), &targets, fill, &mut rng);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::*;

    /// The hosts that hold a VM after each turn, when ten VMs ask for these totals on hosts of 10.5.
    fn hosts_on(totals: &[f64]) -> Vec<usize> {
        let host = Machine::new("host")
            .with_count(3)
            .with_speed(10.5)
            .with_power(PowerCurve::linear(Watts(100.0), Watts(200.0)));
        let hosting = Hosting::default().with_vm(Machine::new("vm").with_count(10));
        let centre =
            DataCentre::new(Platform::new().with_machine(host).with_hosting(hosting), Regime::Physical).unwrap();
        let mut policy = PreAntPolicy::default();
        let mut hosts = Hosts::deploy(&centre, &mut policy, 0).unwrap();
        let turn = |(at, total): (usize, &f64)| {
            centre.vms().for_each(|vm| hosts.observe(vm, total / 10.0));
            hosts.rebalance(Seconds(at as f64), &mut policy).into_iter().for_each(|migration| hosts.arrive(migration));
            centre.hosts().filter(|&host| !hosts.vms_on(host).is_empty()).count()
        };
        totals.iter().enumerate().map(turn).collect()
    }

    #[test]
    fn a_ramp_wakes_a_host_before_it_is_needed_and_a_spike_does_not() {
        // One host may carry 8.4.
        assert_eq!(hosts_on(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 3.0]), [1, 1, 1, 1, 1, 1, 1, 2, 1]);
        assert_eq!(hosts_on(&[2.0, 2.0, 2.0, 2.0, 2.0, 9.0]), [1; 6]);
    }
}
