//! CRSMQ, and the two rules that only its paper compares it with.

mod crsmq;
mod fair_share;
mod strict_time;

pub use crsmq::Crsmq;
pub use fair_share::FairShare;
pub use strict_time::StrictTime;

const FAMILY: &str = "qos";
const SHI: &str = "Shi and Jiao, Optimising the online scheduling of cloud resources for multi-dimensional QoS (in Chinese; \
         our translation of the title)";
const EXAMPLE: &[&str] = &["builtin:qos", "--platform", "builtin:qos"];
