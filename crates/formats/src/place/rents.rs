//! What the nodes of a dump cost. Kubernetes does not say, so each gets the price of the offer that it was rented as.

use std::collections::BTreeSet;

use super::inventory::Inventory;
use super::labels::{CAPACITY_TYPE, INSTANCE_TYPE, LISTED, REGION, with_machine};
use crate::error::{Error, listed};
use crate::model::{Money, Pool};

/// The labels by which Karpenter, EKS, GKE and AKS mark a spot node.
const SPOT: [(&str, &str); 5] = [
    (CAPACITY_TYPE, "spot"),
    ("eks.amazonaws.com/capacityType", "SPOT"),
    ("cloud.google.com/gke-spot", "true"),
    ("cloud.google.com/gke-preemptible", "true"),
    ("kubernetes.azure.com/scalesetpriority", "spot"),
];

pub(super) fn is_spot_offer(offer: &Pool) -> bool {
    offer.machine().name().split('/').any(|part| part == "spot")
}

fn is_spot_node(node: &Pool) -> bool {
    SPOT.iter().any(|&(key, value)| node.label(key) == Some(value))
}

impl Inventory {
    /// The least price of the offers of a node's type, region and market.
    fn rent(&self, node: &Pool) -> Option<Money> {
        let kind = node.label(LISTED).and(node.label(INSTANCE_TYPE))?;
        let (region, is_spot) = (node.label(REGION), is_spot_node(node));
        let is_alike = |offer: &&Pool| {
            !offer.is_fixed()
                && offer.instance_type() == kind
                && is_spot_offer(offer) == is_spot
                && offer.label(REGION).zip(region).is_none_or(|(one, other)| one == other)
        };
        self.pools.iter().filter(is_alike).map(|offer| offer.machine().price_per_hour()).min_by(Money::total_cmp)
    }

    pub(super) fn price_nodes(&mut self) {
        for at in 0..self.pools.len() {
            let node = &self.pools[at];
            if let Some(rent) = self.rent(node) {
                self.pools[at] = with_machine(node, node.machine().clone().with_price_per_hour(rent), None);
            }
        }
    }

    /// Fails if a node of a dump is rented, by its labels of type and region, and no offer gives its price. It would
    /// count as free.
    pub fn ensure_priced(&self) -> Result<(), Error> {
        let name = |node: &Pool| {
            let (region, kind) = node.label(LISTED).and(node.label(REGION)).zip(node.label(INSTANCE_TYPE))?;
            let market = if is_spot_node(node) { "spot/" } else { "" };
            self.rent(node).is_none().then(|| format!("{region}/{market}{kind}"))
        };
        let missing: BTreeSet<_> = self.pools.iter().filter_map(name).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let cure = "give a price list that has them with --nodes; --include keeps more of a list, such as spot";
        Err(Error::new(format!("the cluster rents nodes that have no price: {}; {cure}", listed(missing))))
    }
}
