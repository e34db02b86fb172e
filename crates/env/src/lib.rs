//! Workflow graphs, cloud topologies, seeded generators and built-in inputs for Stratiform.

pub use stratiform_model as model;
