//! The machine types of the built-in platforms.

use crate::model::{Bytes, Cores, Machine, Money, Offer, PowerCurve, Seconds, Watts};

const YEAR: f64 = 365.0 * 86_400.0;

/// A machine type. Speed 1 is a virtual CPU of an Ice Lake server.
#[derive(Clone, Copy, Debug)]
pub(super) struct Type {
    name: &'static str,
    cores: u64,
    gib: u64,
    speed: f64,
    price_per_hour: f64,
    class: Class,
}

/// Typical figures for a generation of hardware.
#[derive(Clone, Copy, Debug)]
struct Class {
    /// For each core with its share of the host: idle, at half load and at full load.
    watts: [f64; 3],
    failures_a_year: f64,
}

const OLDER: Class = Class { watts: [2.5, 6.0, 8.0], failures_a_year: 4.0 };
const RECENT: Class = Class { watts: [2.0, 5.0, 7.0], failures_a_year: 2.0 };
const NEWEST: Class = Class { watts: [1.8, 5.5, 8.5], failures_a_year: 1.0 };
const OWNED: Class = Class { watts: [7.0, 13.0, 17.0], failures_a_year: 6.0 };
const EMBEDDED: Class = Class { watts: [0.7, 1.3, 1.8], failures_a_year: 24.0 };

// AWS us-east-1, 2026-07-20.
pub(super) const M5_XLARGE: Type = Type::new("m5.xlarge", 4, 16, 0.8, 0.192, OLDER);
pub(super) const M6I_LARGE: Type = Type::new("m6i.large", 2, 8, 1.0, 0.096, RECENT);
pub(super) const C6I_XLARGE: Type = Type::new("c6i.xlarge", 4, 8, 1.0, 0.17, RECENT);
pub(super) const C6I_4XLARGE: Type = Type::new("c6i.4xlarge", 16, 32, 1.0, 0.68, RECENT);
pub(super) const C7I_LARGE: Type = Type::new("c7i.large", 2, 4, 1.15, 0.08925, NEWEST);
pub(super) const C7A_LARGE: Type = Type::new("c7a.large", 2, 4, 1.5, 0.10264, NEWEST);
pub(super) const C7A_XLARGE: Type = Type::new("c7a.xlarge", 4, 8, 1.5, 0.20528, NEWEST);

// Google Cloud us-central1, 2026-05-20.
pub(super) const E2_STANDARD_2: Type = Type::new("e2-standard-2", 2, 8, 0.75, 0.06701, OLDER);
pub(super) const N2D_STANDARD_8: Type = Type::new("n2d-standard-8", 8, 32, 1.05, 0.33797, RECENT);
pub(super) const C2_STANDARD_4: Type = Type::new("c2-standard-4", 4, 16, 1.1, 0.20881, RECENT);

// Azure westeurope, 2026-05-20.
pub(super) const D2S_V5: Type = Type::new("Standard_D2s_v5", 2, 8, 1.0, 0.115, RECENT);
pub(super) const D4AS_V5: Type = Type::new("Standard_D4as_v5", 4, 16, 1.05, 0.208, RECENT);
pub(super) const F8S_V2: Type = Type::new("Standard_F8s_v2", 8, 16, 0.9, 0.388, OLDER);

// The user's own, which are already paid for.
pub(super) const SERVER: Type = Type::new("server", 4, 32, 0.8, 0.0, OWNED);
pub(super) const BOARD: Type = Type::new("board", 4, 8, 0.3, 0.0, EMBEDDED);

impl Type {
    const fn new(name: &'static str, cores: u64, gib: u64, speed: f64, price_per_hour: f64, class: Class) -> Self {
        Self { name, cores, gib, speed, price_per_hour, class }
    }

    pub(super) fn machine(&self) -> Machine {
        Machine::new(self.name)
            .with_cores(Cores::new(self.cores))
            .with_memory(Bytes::gib(self.gib))
            .with_speed(self.speed)
            .with_price_per_hour(Money(self.price_per_hour))
            .with_power(PowerCurve::new(self.class.watts.map(|watts| Watts(watts * self.cores as f64))))
            .with_failure_rate(self.class.failures_a_year / YEAR)
    }

    /// A machine named `SITE/TYPE`.
    pub(super) fn at(&self, site: &str) -> Machine {
        self.machine().with_name(format!("{site}/{}", self.name))
    }

    /// An offer on the usual terms: by the second, for at least a minute, and half a minute to boot.
    pub(super) fn offer(&self, site: &str, quota: usize) -> Offer {
        Offer::new(self.at(site)).with_minimum(Seconds(60.0)).with_boot(Seconds(30.0)).with_quota(quota)
    }
}
