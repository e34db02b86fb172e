//! Balanced allocation.

use super::{KUBERNETES, by_least, card, mean_left, rule};
use crate::model::{Aim, Error, Fidelity, Packing, Placement, Placer, Run};

rule!(
    /// Each item goes on the node whose used shares then deviate least from each other.
    BalancedAllocation,
    card("balanced-allocation", "spreading", "Each item goes on the node whose used shares then deviate least from each other.")
        .with_source(Fidelity::Published, KUBERNETES)
);

impl Placer for BalancedAllocation {
    fn place(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        by_least(packing, aim, run, |packer, item, node| {
            let (mean, shares) = (mean_left(packer, item, node), packer.shares(item, node));
            let squares: f64 = shares.clone().map(|(free, need)| (free - need - mean) * (free - need - mean)).sum();
            squares / shares.count().max(1) as f64
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::homes;

    #[test]
    fn evens_out_the_resources_of_a_node() {
        assert_eq!(homes(&super::BalancedAllocation, &[[4, 4]], &[[4, 6], [8, 8], [40, 30]]), [1]);
    }
}
