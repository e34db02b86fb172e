//! One site and what stands there.

use crate::model::{Machine, Money, Offer, Ownership, Platform, Site};

/// A site with its machines and offers: a data centre, a region of a provider, or an edge location.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    site: Site,
    machines: Vec<Machine>,
    offers: Vec<Offer>,
    egress_per_gb: Money,
}

impl Cloud {
    /// A site with no machines, which charges nothing for data.
    pub fn new(site: Site) -> Self {
        Self { site, machines: Vec::new(), offers: Vec::new(), egress_per_gb: Money::ZERO }
    }

    /// Adds fixed machines and moves them to this site. Their name must be unique in the whole topology.
    #[must_use]
    pub fn with_machine(mut self, machine: Machine) -> Self {
        self.machines.push(machine.with_site(self.site.name()));
        self
    }

    /// Adds a machine type that can be leased and moves it to this site. Its name must be unique in the whole topology.
    #[must_use]
    pub fn with_offer(mut self, offer: Offer) -> Self {
        let machine = offer.machine().clone().with_site(self.site.name());
        self.offers.push(offer.with_machine(machine));
        self
    }

    /// Sets the price of 10⁹ bytes that leave it, whether they start there or pass through.
    #[must_use]
    pub fn with_egress_per_gb(self, egress_per_gb: Money) -> Self {
        Self { egress_per_gb, ..self }
    }

    /// Its site.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// The price of 10⁹ bytes that leave it.
    pub fn egress_per_gb(&self) -> Money {
        self.egress_per_gb
    }

    pub(super) fn owned(self, ownership: Ownership) -> Self {
        Self { site: self.site.with_ownership(ownership), ..self }
    }

    pub(super) fn add_to(&self, platform: Platform) -> Platform {
        let platform =
            self.machines.iter().cloned().fold(platform.with_site(self.site.clone()), Platform::with_machine);
        self.offers.iter().cloned().fold(platform, Platform::with_offer)
    }
}
