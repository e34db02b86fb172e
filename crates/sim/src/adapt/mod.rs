//! Planners as policies, and policies as planners.

mod batch;
mod planner_as_policy;
mod policy_as_planner;

pub use planner_as_policy::PlannerAsPolicy;
pub use policy_as_planner::PolicyAsPlanner;

use crate::model::{Platform, Site};

/// A platform with the network, links and QoS directions of another, and these sites.
fn without_machines<'a>(platform: &Platform, sites: impl Iterator<Item = &'a Site>) -> Platform {
    let bare = sites.cloned().fold(Platform::new().with_network(*platform.network()), Platform::with_site);
    let linked = platform.links().iter().cloned().fold(bare, Platform::with_link);
    platform.lower_is_better().fold(linked, Platform::with_lower_is_better)
}
