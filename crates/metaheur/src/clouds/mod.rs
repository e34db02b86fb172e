//! Searches for federated, hybrid and multiple clouds.

mod branching;
mod fleets;
mod grasp_cc_fed;
mod mos_pso;
mod mr_exact;
mod secure_ga;

pub use grasp_cc_fed::GraspCcFed;
pub use mos_pso::MosPso;
pub use mr_exact::MrExact;
pub use secure_ga::SecureGa;
