//! Searches modelled on flocks and colonies.

pub(crate) mod pso;

pub use pso::Pso;
