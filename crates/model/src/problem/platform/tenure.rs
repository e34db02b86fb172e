//! What is owed for a machine that is in use already when a plan is made.

use super::{Machine, Offer};
use crate::base::{Money, Seconds};

/// How a machine counts from the moment of planning on. What was billed or drawn until then is not the plan's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tenure {
    /// The moment of planning.
    pub(crate) now: Seconds,
    /// The load of each task that it runs then, and when that should end.
    pub(crate) work: Vec<(f64, Seconds)>,
    /// If it is a lease: its terms, and when it was requested.
    pub(crate) lease: Option<(Offer, Seconds)>,
}

impl Tenure {
    /// When the work that it has should be through.
    pub(crate) fn busy_to(&self) -> Seconds {
        self.work.iter().map(|work| work.1).fold(self.now, Seconds::max)
    }

    /// The end of the time that is billed if the machine is used up to `end`.
    pub(crate) fn billed_to(&self, end: Seconds) -> Seconds {
        self.lease.as_ref().map_or(end, |(offer, start)| end.max(*start + offer.billed(end - *start)))
    }

    /// What using it up to `end` adds to the bill. A period that has begun is paid in any case.
    pub(crate) fn price_to(&self, spec: &Machine, end: Seconds) -> Money {
        let paid = self.billed_to(self.now);
        spec.price_from(paid, (self.billed_to(end) - paid).max(Seconds::ZERO))
    }
}
