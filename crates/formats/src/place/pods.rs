//! What joining takes when the items are pods: the pods that belong to a node, and what a node gives pods.

use std::collections::BTreeSet;

use super::inventory::Inventory;
use super::labels::{CAPACITY_TYPE, LISTED, NAME, with_machine};
use super::rents::is_spot_offer;
use crate::error::listed;
use crate::model::{Item, Requirement, Selector};
use crate::prices::{Provider, USUAL_PODS};

/// A pod of a dump that belongs to its node.
#[derive(Clone, Debug)]
pub(super) struct Tie {
    pub(super) item: usize,
    pub(super) node: String,
    /// Whether every node has such a pod. Else it is a static one.
    pub(super) is_daemon: bool,
    /// The pod that its DaemonSet would put on a new node. Only the first tie of each has it.
    pub(super) for_new_nodes: Option<Item>,
}

impl Inventory {
    pub(super) fn asks_for(&self, resource: &str) -> bool {
        self.items.iter().any(|item| item.demand().named().any(|(name, _)| name == resource))
    }

    /// A DaemonSet's pod is on its node as long as that exists, so it must not make the node count as in use. Where there
    /// are nodes that no dump knows, DaemonSets go on each of them, and the pods of absent nodes are dropped.
    pub(super) fn settle_ties(&mut self) {
        let names: BTreeSet<_> =
            self.pools.iter().filter_map(|pool| pool.label(LISTED).and(pool.label(NAME))).collect();
        let has_new_nodes = self.pools.iter().any(|pool| pool.label(LISTED).is_none());
        let mut items: Vec<_> = self.items.drain(..).map(Some).collect();
        let (mut daemons, mut skipped) = (Vec::new(), Vec::new());
        for Tie { item, node, is_daemon, for_new_nodes } in std::mem::take(&mut self.ties) {
            let is_listed = names.contains(&*node);
            if is_listed && is_daemon {
                items[item] = items[item].take().map(|pod| pod.with_everywhere(true));
            } else if !is_listed && has_new_nodes {
                skipped.extend(items[item].take().filter(|_| !is_daemon));
            }
            if let Some(daemon) = for_new_nodes.filter(|_| has_new_nodes) {
                daemons.push(daemon.with_affinity([Selector::default().with(LISTED, Requirement::Absent)]));
            }
        }
        self.items = items.into_iter().flatten().chain(daemons).collect();
        if !skipped.is_empty() {
            self.warn(&format!(
                "skipped the static pods of nodes that are not here: {}",
                listed(skipped.iter().map(Item::id))
            ));
        }
    }

    /// Makes the offers of price lists the nodes that their providers would make of them.
    pub(super) fn install_kubelets(&mut self) {
        let mut providers = BTreeSet::new();
        for pool in &mut self.pools {
            let Some(listing) = pool.label(NAME).and_then(|name| self.listings.get(name)) else { continue };
            if listing.is_raw {
                let provider = Provider::of(pool.instance_type());
                let node = provider.node(pool.instance_type(), pool.machine().clone(), !self.has_own_reserve);
                *pool = with_machine(pool, node, pool.most());
                providers.insert(provider.service());
            }
            *pool = pool.clone().with_label(CAPACITY_TYPE, if is_spot_offer(pool) { "spot" } else { "on-demand" });
        }
        if !providers.is_empty() && !self.has_own_reserve {
            self.warn(&format!(
                "the price list gives raw capacity, so nodes get the usual kubelet reserve and pod limit of {}; \
                 --reserve replaces that reserve",
                Vec::from_iter(providers).join(" or ")
            ));
        }
    }

    /// Nodes from other formats do not say how many pods they take, or how much disk.
    pub(super) fn host_pods(&mut self) {
        let mut lacks_disk = false;
        for pool in &mut self.pools {
            for (name, usual) in [("pods", USUAL_PODS), ("ephemeral-storage", u64::MAX)] {
                if pool.machine().capacity().named().all(|(known, _)| known != name) {
                    *pool = pool.clone().with_resource(name, usual);
                    lacks_disk |= usual == u64::MAX;
                }
            }
        }
        if lacks_disk && self.asks_for("ephemeral-storage") {
            self.warn("some nodes do not give their ephemeral-storage, so it is taken to have no limit there");
        }
    }
}
