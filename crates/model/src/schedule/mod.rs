//! An answer to a problem: where and when each task runs, what that is worth, and whether it keeps the rules.

mod check;
mod measure;
mod slots;

pub use check::{Status, Violation, ViolationKind, check, check_run};
pub(crate) use measure::excess;
pub use measure::{Bill, Goal, HeldLease, Meter, Metrics, Objective};
pub use slots::{Lease, Outcome, Part, Schedule, Slot, Transfer};
