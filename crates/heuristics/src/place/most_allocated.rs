//! Most allocated.

use super::{KUBERNETES, by_least, card, mean_left, rule};
use crate::model::{Aim, Error, Fidelity, Packing, Placement, Placer, Run};

rule!(
    /// Each item goes on the node with the highest mean used share once it is there.
    MostAllocated,
    card("most-allocated", "packing", "Each item goes on the node with the highest mean used share once it is there.")
        .with_source(Fidelity::Published, KUBERNETES)
);

impl Placer for MostAllocated {
    fn place(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        by_least(packing, aim, run, mean_left)
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::homes;

    #[test]
    fn counts_shares_and_not_amounts() {
        assert_eq!(homes(&super::MostAllocated, &[[4, 4]], &[[8, 8], [4, 40], [40, 40]]), [1]);
    }
}
