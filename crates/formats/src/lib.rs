//! Readers and writers for Stratiform's workloads, platforms and results.

pub use stratiform_model as model;
