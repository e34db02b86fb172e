//! Max memory.

use super::{by_least, card, rule};
use crate::model::{Aim, Error, Fidelity, Packing, Placement, Placer, Run};

rule!(
    /// Each item goes on the node that it fits with the most free memory.
    MaxMemory,
    card("max-memory", "spreading", "Each item goes on the node that it fits with the most free memory.")
        .with_source(Fidelity::Reconstructed, "A baseline of Zhang et al. (the paper of `iac`)")
);

impl Placer for MaxMemory {
    fn place(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        by_least(packing, aim, run, |packer, _, node| -(packer.free(node)[1] as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::homes;

    #[test]
    fn follows_free_memory() {
        assert_eq!(homes(&super::MaxMemory, &[[2, 30], [2, 30], [2, 30]], &[[10, 100], [10, 60]]), [0, 0, 1]);
    }
}
