//! The least use of offers that lets every task run.

use crate::common::least;
use crate::model::{Cluster, KindId, MachineId, Seconds, Turn};

/// The leases that have fallen idle at this instant.
#[derive(Clone, Debug, Default)]
pub(super) struct Leases(Vec<MachineId>);

impl Leases {
    /// `None` on a platform without offers.
    pub(super) fn find(cluster: &Cluster) -> Option<Self> {
        (!cluster.platform().offers().is_empty()).then(Self::default)
    }

    /// The offer within its quota that costs least for a task with these times, and of those the quickest.
    #[cold]
    pub(super) fn cheapest(cluster: &Cluster, time: impl Fn(KindId) -> Option<Seconds>) -> Option<KindId> {
        let open = cluster.kinds().filter(|&kind| cluster.may_lease(kind));
        let terms = open.filter_map(|kind| Some((kind, cluster.offer(kind)?, time(kind)?)));
        least(terms, |&(_, offer, time)| (offer.price(offer.boot() + time), offer.boot() + time)).map(|best| best.0)
    }

    pub(super) fn note_idle(&mut self, machine: MachineId) {
        self.0.push(machine);
    }

    /// Gives back those that have been given no work since. The cluster refuses the others.
    pub(super) fn release_idle(&mut self, turn: &mut Turn<'_>) {
        for machine in self.0.drain(..) {
            if turn.is_idle(machine) {
                _ = turn.release(machine);
            }
        }
    }
}
