//! First fit decreasing.

use super::{card, in_turn, rule};
use crate::model::internal::{Finder, Packer};
use crate::model::{Aim, Error, Fidelity, Packing, Placement, Placer, Run};

rule!(
    /// First fit, with the items in falling order of their summed shares of the largest node.
    FirstFitDecreasing,
    card("first-fit-decreasing", "packing", "First fit, with the items in falling order of their summed shares of the largest node.")
        .with_source(Fidelity::Published, "Johnson, 1973; for vectors, Panigrahy et al., 2011")
        .with_complexity("about O(n log m), and O(n m) at worst")
);

impl Placer for FirstFitDecreasing {
    fn place(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        let (packer, mut finder) = (Packer::new(packing), Finder::default());
        let items = packer.largest_first(aim);
        in_turn(packer, &items, aim, run, |packer, item| {
            finder.next(packer, item, 0).is_some_and(|node| packer.put(item, node))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::homes;

    #[test]
    fn large_items_go_first() {
        assert_eq!(
            homes(&super::FirstFitDecreasing, &[[3, 1], [3, 1], [7, 1], [7, 1]], &[[10, 10], [10, 10], [10, 10]]),
            [0, 1, 0, 1]
        );
    }
}
