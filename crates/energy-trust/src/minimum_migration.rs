//! Two thresholds, and the fewest migrations that bring a host back between them.

use crate::card;
use crate::mbfd::{AtMost, Mbfd, SLACK};
use crate::model::{Card, Catalogued, Consolidator, Fidelity, HostTurn, MachineId, Parameter, Settings, VmId};

pub(crate) const LOW: Parameter =
    Parameter::real("low", 0.4, 0.0, 1.0, "A host below this share of its CPU is emptied");
pub(crate) const HIGH: Parameter =
    Parameter::real("high", 0.8, 0.0, 1.0, "A host above this share gives up VMs, and none is filled beyond it");

/// Minimisation of migrations, with modified best fit decreasing to place the VMs.
#[derive(Clone, Debug)]
pub struct MinimumMigration {
    low: f64,
    high: f64,
    mbfd: Mbfd,
}

impl Catalogued for MinimumMigration {
    const CARD: Card = card(
        "mm",
        "two-threshold",
        "A host above the upper threshold gives up its smallest VM that covers the excess, or else its largest, and one \
         below the lower is emptied. VMs go, the largest first, where power rises least (MBFD).",
    )
    .with_source(
        Fidelity::Published,
        "Beloglazov, Abawajy and Buyya, Energy-aware resource allocation heuristics for efficient management of data \
         centers for Cloud computing, 2012",
    )
    .with_needs("power curves")
    .with_complexity("O(v h) a turn at worst, for v VMs and h hosts")
    .with_parameters(&[LOW, HIGH]);

    fn from_settings(settings: &Settings) -> Self {
        Self { low: settings.real(&LOW), high: settings.real(&HIGH), mbfd: Mbfd::default() }
    }
}

impl Default for MinimumMigration {
    fn default() -> Self {
        Self::from_settings(&Settings::default())
    }
}

impl MinimumMigration {
    /// The VM that a host gives up next, if it is above the upper threshold.
    fn victim(&self, turn: &HostTurn<'_>, host: MachineId) -> Option<VmId> {
        let (centre, capacity) = (turn.centre(), turn.centre().capacity(host));
        let excess = Some(turn.load(host) - (self.high + SLACK) * capacity).filter(|&excess| excess > 0.0)?;
        let movable = turn.vms_on(host).iter().filter(|&&vm| !turn.is_moving(vm));
        let loads = movable.map(|&vm| (turn.demand(vm).min(centre.ceiling(vm, host)), vm));
        let covering = loads.clone().filter(|(load, _)| *load >= excess).min_by(|a, b| a.0.total_cmp(&b.0));
        covering.or_else(|| loads.min_by(|a, b| b.0.total_cmp(&a.0))).map(|(_, vm)| vm)
    }
}

impl Consolidator for MinimumMigration {
    fn deploy(&mut self, turn: &mut HostTurn<'_>) {
        self.mbfd.deploy_decreasing(turn);
    }

    fn rebalance(&mut self, turn: &mut HostTurn<'_>) {
        let (centre, limit) = (turn.centre(), &AtMost(self.high));
        let (mut lifted, mut is_source) = (Vec::new(), vec![false; centre.hosts().len()]);
        for host in centre.hosts() {
            while let Some(vm) = self.victim(turn, host).filter(|&vm| turn.lift(vm)) {
                lifted.push((vm, host));
                is_source[host.index()] = true;
            }
        }
        let mut has_received = vec![false; centre.hosts().len()];
        if !lifted.is_empty() {
            self.mbfd.open(turn, limit, |host| !is_source[host.index()]);
            self.mbfd.place(turn, limit, &mut lifted);
            lifted.iter().filter_map(|&(vm, _)| turn.host_of(vm)).for_each(|host| has_received[host.index()] = true);
        }

        let share = |host| turn.load(host) / centre.capacity(host);
        let is_light =
            |&host: &MachineId| !turn.vms_on(host).is_empty() && !has_received[host.index()] && share(host) < self.low;
        let mut light: Vec<_> = centre.hosts().filter(is_light).collect();
        light.sort_by(|&a, &b| share(a).total_cmp(&share(b)));
        if !light.is_empty() {
            self.mbfd.open(turn, limit, |host| !turn.vms_on(host).is_empty() && !is_source[host.index()]);
        }
        for host in light {
            if !self.mbfd.has_received(host) && !self.mbfd.drain(turn, limit, host) {
                self.mbfd.set_open(turn, limit, host, !is_source[host.index()]);
            }
        }
    }
}
