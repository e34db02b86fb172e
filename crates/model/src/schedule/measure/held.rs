//! The leases that were held before a plan was made.

use crate::base::{MachineId, Money, Seconds};
use crate::problem::Problem;
use crate::schedule::Schedule;

/// A lease in [what remains](crate::Cluster::remaining) of a cluster, where it is one of the fixed machines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldLease {
    /// Which it is.
    pub machine: MachineId,
    /// When it can be given back: after the work that it has, its last task and its last outgoing transfer.
    pub end: Seconds,
    /// What that costs beyond giving it back at the moment of planning.
    pub cost: Money,
}

impl Schedule {
    /// The leases that were held already, in the order of their machines.
    pub fn held_leases(&self, problem: &Problem) -> Vec<HeldLease> {
        if !problem.platform().machines().iter().any(|machine| machine.held_lease().is_some()) {
            return Vec::new();
        }
        let spec = |machine| problem.spec(self.kind_of(problem, machine));
        let mut ends = vec![Seconds::ZERO; self.machines().len()];
        let mut keep = |machine: MachineId, until| ends[machine.index()] = ends[machine.index()].max(until);
        for (task, part) in self.pieces().filter(|piece| !problem.task(piece.0).is_milestone()) {
            keep(part.slot.machine, part.slot.finish);
            let site = |machine| problem.site_of(self.kind_of(problem, machine));
            for parent in problem.parents(task) {
                let Some(from) = self.slot(parent.task).filter(|from| from.machine != part.slot.machine) else {
                    continue;
                };
                let route = problem.route(site(from.machine), site(part.slot.machine));
                keep(from.machine, from.finish + route.map_or(Seconds::ZERO, |route| route.time(parent.data)));
            }
        }
        for transfer in self.transfers() {
            if let Some(from) = problem.parents(transfer.task).get(transfer.source).and_then(|to| self.slot(to.task)) {
                keep(from.machine, transfer.finish);
            }
        }
        let held = |machine: MachineId| {
            let tenure = spec(machine).held_lease()?;
            let end = ends[machine.index()].max(tenure.busy_to());
            Some(HeldLease { machine, end, cost: tenure.price_to(spec(machine), end) })
        };
        problem.machines().filter_map(held).collect()
    }
}
