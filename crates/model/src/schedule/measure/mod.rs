//! What a schedule is worth: goals, metrics, the bill and energy.

mod bill;
mod goal;
mod held;
mod meter;
mod metrics;
mod objective;
mod qos;
mod usage;

pub use bill::Bill;
pub use goal::Goal;
pub(crate) use goal::excess;
pub use held::HeldLease;
pub use meter::Meter;
pub use metrics::Metrics;
pub use objective::Objective;
