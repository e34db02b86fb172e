//! Searches that join two methods.

mod iwholf;
mod memetic;
mod mo_cpso;
mod sapso;

pub use iwholf::Iwholf;
pub use memetic::Memetic;
pub use mo_cpso::MoCpso;
pub use sapso::Sapso;
