//! Constructive scheduling rules for Stratiform: HEFT, Min-min and their relatives.

pub use stratiform_model as model;
