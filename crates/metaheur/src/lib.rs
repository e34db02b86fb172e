//! Searches for Stratiform under one driver: GA, PSO, ACO, annealing and hybrids.

pub use stratiform_model as model;
