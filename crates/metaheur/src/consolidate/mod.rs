//! Consolidators that contain a search.

mod fractal;
mod moves;
mod pre_ant_policy;

pub use pre_ant_policy::PreAntPolicy;
