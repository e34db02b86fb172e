//! The vocabulary and the rules of Stratiform, with no I/O, no global state and no clock unless given a time limit.
//!
//! A [`Workload`] and a [`Platform`] make a [`Problem`]. A [`Planner`] answers it with a [`Schedule`], usually made
//! with a [`ScheduleBuilder`]. Then [`check`] says whether the answer is valid, [`Metrics`] what it is worth, and
//! [`Bound`] how far it can be from the best.
//!
//! ```
//! use stratiform_model::*;
//!
//! let mut workload = Workload::new();
//! let align = workload.add(Task::new("align").with_runtime(Seconds(600.0)));
//! let call = workload.add(Task::new("call").with_runtime(Seconds(200.0)));
//! workload.link(align, call, Bytes::mb(100));
//! let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("fast").with_speed(2.0)))?;
//!
//! let mut builder = ScheduleBuilder::new(&problem)?;
//! builder.complete()?;
//! let schedule = builder.finish()?;
//!
//! assert!(check(&problem, &schedule).is_empty());
//! assert_eq!(Metrics::new(&problem, &schedule).makespan, Seconds(400.0));
//! assert!(Bound::new(&problem, Objective::Makespan, &Goal::default()).is_some_and(|bound| bound.is_met_by(400.0)));
//! # Ok::<(), Error>(())
//! ```

// Each module uses only those above it.
mod units;

mod ids;

mod error;

mod rng;

mod resource;

mod workload;

mod platform;

mod problem;

mod schedule;

mod measure;

mod check;

mod bound;

mod algorithm;

mod plan;

mod online;

mod place;

mod consolidate;

#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;

pub use algorithm::{Algorithm, Budget, Cancel, Card, Catalogued, Fidelity, Parameter, Progress, Run, Settings};
pub use bound::Bound;
pub use check::{Status, Violation, ViolationKind, check};
pub use consolidate::{
    CentreMetrics, CentreRecord, Consolidator, DataCentre, HostTurn, Hosts, Interval, LoadTrace, Loads, Mark,
    Migration, MigrationRecord, Regime, TrustMetrics,
};
pub use error::{Error, ErrorKind, Fault, Subject};
pub use ids::{KindId, MachineId, SiteId, TaskId, VmId};
pub use measure::{Bill, Goal, Metrics, Objective};
pub use online::{Action, Cluster, Event, MachineState, Policy, Refusal, TaskState, Turn};
pub use place::{
    Aim, Flow, Item, Packing, Placement, PlacementMetrics, Placer, Pool, Requirement, Resilience, ResourceUse,
    Selector, Spot, Taint, Toleration, check_placement,
};
pub use plan::{Fit, Planner, Plans, ScheduleBuilder, Score, Scorer, Target};
pub use platform::{
    Hosting, Link, Machine, Network, Offer, Ownership, Platform, PowerCurve, Route, Series, Sharing, Site,
};
pub use problem::{Problem, Rule, Rules};
pub use resource::{Capacity, Demand, Resource};
pub use rng::Rng;
pub use schedule::{Lease, Outcome, Part, Schedule, Slot};
pub use units::{Bandwidth, Bytes, Cores, Gpus, Joules, Money, Seconds, Watts};
pub use workload::{Edge, Expectation, Neighbour, Relation, Task, Tenant, TimeMatrix, TrustDemand, Workload};

/// What only Stratiform's own crates share. It may change in any version.
#[doc(hidden)]
pub mod internal {
    pub use crate::algorithm::Range;
    pub use crate::bound::{Partition, cheapest_partition, machine_weights};
    pub use crate::check::check_run;
    pub use crate::consolidate::{Quirk, draw};
    pub use crate::error::{did_you_mean, nearest};
    pub use crate::measure::Meter;
    pub use crate::online::Held;
    pub use crate::place::{Cutter, Finder, Packer, Parts, spread};
    pub use crate::plan::{Bag, crowding, dominates, knee, non_dominated};
    pub use crate::units::rounded;
}
