//! A start for a cluster in use: each node in turn, from the least worth keeping, gives its items to better ones.

use super::{Manner, Regroup};
use crate::model::{Aim, Budget};

/// The most effort, which suffices for a few thousand nodes.
const EFFORT: u64 = 400_000_000;

impl Regroup<'_> {
    /// Under a limit on moves, a second sweep begins with the nodes that take fewest to empty.
    pub(in super::super) fn sweep(&mut self, budget: &Budget) {
        let (packing, start) = (self.packer.packing(), self.best.clone());
        if !packing.has_origins() || !matches!(self.aim, Aim::Nodes | Aim::Cost) {
            return;
        }
        self.manner = Manner::Sweeps;
        self.restart();
        let mut order: Vec<_> = (0..start.nodes()).filter(|&node| !start.items_on(node).is_empty()).collect();
        order.sort_by_cached_key(|&node| self.worth(node));
        self.empty_in_turn(&order, budget);
        if packing.most_moves().is_some() {
            order.sort_by_key(|&node| start.items_on(node).len());
            self.packer = start;
            self.empty_in_turn(&order, budget);
        }
    }

    fn empty_in_turn(&mut self, order: &[usize], budget: &Budget) {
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
