//! What is taken from a price list, and on what terms.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, choose, name_of};
use crate::merge::BETWEEN_REGIONS;
use crate::model::{Bandwidth, Money, Seconds};

/// A kind of row that a price list leaves out unless it is asked for, since it is not as cheap as it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Include {
    /// Burstable and shared-core types, which cannot keep their cores busy.
    Burstable,
    /// Azure's constrained types, which have fewer cores than they list. They are given the cores that they have.
    Constrained,
    /// GCP's types whose compulsory accelerator is priced apart. Their price is that of the host alone.
    AcceleratorHosts,
    /// Architectures other than x86-64.
    Arm,
    /// Spot prices, as further offers named `REGION/spot/TYPE`.
    Spot,
}

const NAMES: [(&str, Include); 5] = [
    ("burstable", Include::Burstable),
    ("constrained", Include::Constrained),
    ("accelerator-hosts", Include::AcceleratorHosts),
    ("arm", Include::Arm),
    ("spot", Include::Spot),
];

impl Include {
    /// The name of each.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.into_iter().map(|(name, _)| name)
    }
}

impl fmt::Display for Include {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(name_of(*self, &NAMES))
    }
}

impl FromStr for Include {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        choose(text, &NAMES).map_err(Error::new)
    }
}

/// The filters and terms with which a price list becomes offers.
///
/// A filter is a pattern with `*` and `?`, in any letter case. A row must match one of each kind that is given.
#[derive(Clone, Debug, PartialEq)]
pub struct PriceOptions {
    /// Patterns of regions, types and architectures.
    pub(super) filters: [Vec<String>; 3],
    pub(super) included: Vec<Include>,
    pub(super) speed: f64,
    pub(super) billing: Seconds,
    pub(super) minimum: Seconds,
    pub(super) boot: Seconds,
    pub(super) quota: Option<usize>,
    pub(super) bandwidth: Bandwidth,
    pub(super) transfer_bandwidth: Bandwidth,
    pub(super) transfer_price: Money,
}

impl Default for PriceOptions {
    fn default() -> Self {
        Self {
            filters: Default::default(),
            included: Vec::new(),
            speed: 1.0,
            billing: Seconds(1.0),
            minimum: Seconds(60.0),
            boot: Seconds(30.0),
            quota: None,
            bandwidth: Bandwidth(1.25e9),
            transfer_bandwidth: BETWEEN_REGIONS.0,
            transfer_price: BETWEEN_REGIONS.1,
        }
    }
}

impl PriceOptions {
    /// Every ordinary x86-64 type of every region, on the default terms.
    pub fn new() -> Self {
        Self::default()
    }

    fn with_filter(mut self, kind: usize, pattern: &str) -> Self {
        self.filters[kind].push(pattern.trim().to_lowercase());
        self
    }

    /// Adds a pattern of regions to keep, such as `eu-*`.
    #[must_use]
    pub fn with_region(self, pattern: &str) -> Self {
        self.with_filter(0, pattern)
    }

    /// Adds a pattern of instance types to keep, such as `c6i.*`.
    #[must_use]
    pub fn with_type(self, pattern: &str) -> Self {
        self.with_filter(1, pattern)
    }

    /// Adds an architecture to keep, `x86_64` or `arm64`, in place of the default of `x86_64` alone.
    #[must_use]
    pub fn with_architecture(self, name: &str) -> Self {
        self.with_filter(2, &super::types::architecture_named(name))
    }

    /// Keeps a kind of row that is left out by default.
    #[must_use]
    pub fn with_included(mut self, kind: Include) -> Self {
        self.included.push(kind);
        self
    }

    /// Sets the speed of every offer. The default is 1.
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Sets the billing period. The default is 1 s.
    #[must_use]
    pub fn with_billing(self, billing: Seconds) -> Self {
        Self { billing, ..self }
    }

    /// Sets the least time that a lease is billed for. The default is 60 s.
    #[must_use]
    pub fn with_minimum(self, minimum: Seconds) -> Self {
        Self { minimum, ..self }
    }

    /// Sets the time to boot. The default is 30 s.
    #[must_use]
    pub fn with_boot(self, boot: Seconds) -> Self {
        Self { boot, ..self }
    }

    /// Sets the most leases of each offer at a time. The default is no limit.
    #[must_use]
    pub fn with_quota(self, quota: usize) -> Self {
        Self { quota: Some(quota), ..self }
    }

    /// Sets the bandwidth inside a region. The default is 10 Gbit/s.
    #[must_use]
    pub fn with_bandwidth(self, bandwidth: Bandwidth) -> Self {
        Self { bandwidth, ..self }
    }

    /// Sets the bandwidth between regions. The default is 1 Gbit/s.
    #[must_use]
    pub fn with_transfer_bandwidth(self, transfer_bandwidth: Bandwidth) -> Self {
        Self { transfer_bandwidth, ..self }
    }

    /// Sets the price of 10⁹ bytes between regions. The default is 0.02.
    #[must_use]
    pub fn with_transfer_price(self, transfer_price: Money) -> Self {
        Self { transfer_price, ..self }
    }
}
