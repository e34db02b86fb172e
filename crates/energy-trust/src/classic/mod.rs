//! Beloglazov and Buyya's consolidators: any detector of overload with any selector of VMs.

mod cards;
mod correlation;
mod detector;
mod regression;
mod selector;

pub(crate) use cards::{BELOGLAZOV_BUYYA, all};
pub use detector::Detector;
use detector::Watch;
pub use selector::VmSelector;

use crate::mbfd::Mbfd;
use crate::model::{Consolidator, HostTurn, MachineId};

/// Takes VMs off overloaded hosts, places them where power rises least, and then empties every host that it can.
#[derive(Clone, Debug)]
pub struct DetectorSelector {
    watch: Watch,
    selector: VmSelector,
    mbfd: Mbfd,
}

impl DetectorSelector {
    /// Joins a detector to a selector.
    pub fn new(detector: Detector, selector: VmSelector) -> Self {
        Self { watch: Watch::new(detector), selector, mbfd: Mbfd::default() }
    }

    /// Tries every host for every VM and keeps nothing between tries, as the paper does. It is for comparison.
    #[must_use]
    pub fn scanning(mut self) -> Self {
        (self.mbfd.scans, self.watch.is_plain) = (true, true);
        self
    }
}

impl Consolidator for DetectorSelector {
    fn deploy(&mut self, turn: &mut HostTurn<'_>) {
        self.watch.slowest = None;
        self.mbfd.deploy(turn, turn.centre().vms());
    }

    fn rebalance(&mut self, turn: &mut HostTurn<'_>) {
        self.watch.look(turn);
        let (centre, watch, mut rng) = (turn.centre(), &self.watch, turn.rng());
        let (mut lifted, mut is_overloaded) = (Vec::new(), vec![false; centre.hosts().len()]);
        for host in centre.hosts() {
            while !turn.vms_on(host).is_empty() && watch.is_overloaded(turn, host, None) {
                is_overloaded[host.index()] = true;
                let Some(vm) = self.selector.choose(turn, host, &mut rng).filter(|&vm| turn.lift(vm)) else { break };
                lifted.push((vm, host));
            }
        }
        if !lifted.is_empty() {
            self.mbfd.open(turn, watch, |host| !is_overloaded[host.index()]);
            self.mbfd.place(turn, watch, &mut lifted);
        }

        let is_open = |host: MachineId| turn.was_on(host) && !is_overloaded[host.index()];
        self.mbfd.open(turn, watch, is_open);
        let mut sources: Vec<_> = centre.hosts().filter(|&host| is_open(host) && turn.measured(host) < 1.0).collect();
        sources.sort_by(|&a, &b| turn.measured(a).total_cmp(&turn.measured(b)));
        for host in sources {
            if !self.mbfd.has_received(host) {
                self.mbfd.drain(turn, watch, host);
            }
        }
    }
}
