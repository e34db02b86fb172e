//! The question: a workload, a platform, and which task may run where.

mod admission;
mod confinement;
mod islands;
mod joined;
mod memo;
mod platform;
mod rules;
mod shortlist;
mod times;
mod unbundled;
mod workload;

pub(crate) use admission::{Destination, Obstacle, short_sites, why_nowhere};
pub(crate) use islands::Islands;
pub use joined::Problem;
pub(crate) use platform::Routes;
pub(crate) use platform::Tenure;
pub use platform::{
    Hosting, Link, Machine, Network, Offer, Ownership, Partition, Platform, PowerCurve, Priorities, Route, Series,
    Sharing, Site,
};
pub use rules::{Rule, Rules};
pub(crate) use workload::Graph;
pub use workload::{
    Edge, Expectation, Neighbour, Relation, Task, Tenant, TenantLimits, TimeMatrix, TrustDemand, Workload,
};
