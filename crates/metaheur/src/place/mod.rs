//! Searches that put items on nodes. [`Driven`](crate::Driven) makes a placer of any other.

mod aco;
mod auto;
mod colony;
mod embedding;
mod iac;
mod sa_vne;
mod space;

pub use aco::Aco;
pub use auto::Auto;
pub use iac::Iac;
pub use sa_vne::SaVne;
pub(crate) use space::place;

use crate::model::Card;

const fn card(name: &'static str, family: &'static str, summary: &'static str) -> Card {
    Card::new(name, family, summary).with_needs("nothing").with_package(env!("CARGO_PKG_NAME"))
}

/// Two nodes of (100, 100, 400), the second with 60, 20 and 160 taken, and one more task of (20, 20, 80).
#[cfg(test)]
fn worked_example() -> crate::model::Packing {
    use crate::model::*;
    let node = Machine::new("n").with_count(2).with_cores(Cores::new(100)).with_gpus(Gpus::new(100));
    let item = |id: &str, [cores, gpus, memory]: [u64; 3]| {
        Item::new(
            id,
            Demand::default().with_cores(Cores::new(cores)).with_gpus(Gpus::new(gpus)).with_memory(Bytes(memory)),
        )
    };
    let items = vec![item("held", [60, 20, 160]), item("next", [20, 20, 80])];
    Packing::new(items, vec![node.with_memory(Bytes(400)).into()]).unwrap()
}
