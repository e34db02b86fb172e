//! Searches that breed a population.

pub(crate) mod ga;
mod nsga2;

pub use ga::Ga;
pub use nsga2::Nsga2;
