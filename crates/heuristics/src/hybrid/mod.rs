//! Planners for a private cloud that leases public machines when it must.

mod clusters;
mod hcoc;
mod hcoc_deflated;

pub use hcoc::Hcoc;
pub use hcoc_deflated::HcocDeflated;

const FAMILY: &str = "hybrid";
const EXAMPLE: &[&str] =
    &["builtin:inspiral", "--platform", "builtin:hybrid", "--minimize", "cost", "--deadline", "40min"];
