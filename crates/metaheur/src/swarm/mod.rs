//! Searches modelled on flocks and colonies.

mod abc;
mod aco;
mod bfo;
mod binary_pso;
pub(crate) mod cuckoo;
pub(crate) mod pso;
mod pso_cogent;

pub use abc::Abc;
pub use aco::Aco;
pub use bfo::Bfo;
pub use binary_pso::BinaryPso;
pub use cuckoo::Cuckoo;
pub use pso::Pso;
pub use pso_cogent::PsoCogent;
