//! Least allocated.

use super::{KUBERNETES, by_least, card, mean_left, rule};
use crate::model::{Aim, Error, Fidelity, Packing, Placement, Placer, Run};

rule!(
    /// Each item goes on the node with the highest mean free share once it is there.
    LeastAllocated,
    card("least-allocated", "spreading", "Each item goes on the node with the highest mean free share once it is there.")
        .with_source(Fidelity::Published, KUBERNETES)
);

impl Placer for LeastAllocated {
    fn place(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        by_least(packing, aim, run, |packer, item, node| -mean_left(packer, item, node))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::homes;

    #[test]
    fn takes_the_emptiest_node() {
        assert_eq!(homes(&super::LeastAllocated, &[[4, 4]], &[[8, 8], [4, 90], [40, 30]]), [2]);
    }
}
