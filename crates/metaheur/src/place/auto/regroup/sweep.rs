//! A start for a cluster in use: each node in turn, from the least worth keeping, gives its items to better ones.

use super::{Manner, Regroup};
use crate::model::{Aim, Budget};

/// The most effort, which suffices for a few thousand nodes.
const EFFORT: u64 = 400_000_000;

impl Regroup<'_> {
    /// Under a limit on moves it does nothing, since the nodes that take fewest to empty matter more there.
    pub(in super::super) fn sweep(&mut self, budget: &Budget) {
        let packing = self.packer.packing();
        if !packing.has_origins() || packing.most_moves().is_some() || !matches!(self.aim, Aim::Nodes | Aim::Cost) {
            return;
        }
        self.restart();
        self.manner = Manner::Sweeps;
        let in_use = (0..self.packer.nodes()).filter(|&node| !self.packer.items_on(node).is_empty());
        let mut order: Vec<_> = in_use.collect();
        order.sort_by_cached_key(|&node| self.worth(node));
        let mut effort = 0;
        for (at, &node) in order.iter().enumerate() {
            if effort > EFFORT || budget.is_interrupted() {
                break;
            }
            let better = &order[at + 1..];
            let nodes = match better.len() {
                0..=Self::WINDOW => better.to_vec(),
                count => (0..Self::WINDOW).map(|_| better[self.rng.below(count)]).collect(),
            };
            effort += self.attempt(self.packer.items_on(node).to_vec(), nodes, Some(node), None);
        }
        self.consider(self.packer.clone());
    }

    /// Whether a node must stay, its size for what it costs, and how full it is.
    fn worth(&self, node: usize) -> (bool, u64, u64) {
        let (packer, pool) = (&self.packer, self.packer.pool(node));
        let is_pinned = packer.items_on(node).iter().any(|&item| packer.packing().items()[item].is_pinned());
        let shares = packer.room(pool).iter().zip(packer.scale()).take(2).map(|(&room, scale)| room as f64 / scale);
        let price = if *self.aim == Aim::Cost { packer.price(pool).max(f64::MIN_POSITIVE) } else { 1.0 };
        (is_pinned, (shares.sum::<f64>() / price).to_bits(), self.fill(node).to_bits())
    }
}
