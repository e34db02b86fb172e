//! Where work can run: fixed machines, offers, sites and the network between them.

mod hosting;
mod machine;
mod network;
mod offer;
mod partition;
mod power;
mod routes;
mod series;
mod site;
mod tenure;
mod validate;

pub use hosting::Hosting;
pub use machine::{Machine, Sharing};
pub use network::{Link, Network, Route};
pub use offer::Offer;
pub use partition::{Partition, Priorities};
pub use power::PowerCurve;
pub(crate) use routes::Routes;
pub use series::Series;
pub use site::{Ownership, Site};
pub(crate) use tenure::Tenure;

use crate::base::{Error, Faults};

/// Fixed machines, offers, and the sites and links that join them.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Platform {
    network: Network,
    sites: Vec<Site>,
    links: Vec<Link>,
    machines: Vec<Machine>,
    offers: Vec<Offer>,
    lower_is_better: Vec<Box<str>>,
    hosting: Hosting,
    partitions: Vec<Partition>,
    priorities: Option<Priorities>,
}

impl Platform {
    /// A platform with no machines and an instant network.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the network between any two machines of one site.
    #[must_use]
    pub fn with_network(self, network: Network) -> Self {
        Self { network, ..self }
    }

    /// Adds a site. Once one is listed, machines may name only listed sites.
    #[must_use]
    pub fn with_site(mut self, site: Site) -> Self {
        self.sites.push(site);
        self
    }

    /// Adds a link between sites. Without any, machines of all sites talk as those of one site do.
    #[must_use]
    pub fn with_link(mut self, link: Link) -> Self {
        self.links.push(link);
        self
    }

    /// Adds an entry of one or more equal fixed machines.
    #[must_use]
    pub fn with_machine(mut self, machine: Machine) -> Self {
        self.machines.push(machine);
        self
    }

    /// Adds a machine type that can be leased.
    #[must_use]
    pub fn with_offer(mut self, offer: Offer) -> Self {
        self.offers.push(offer);
        self
    }

    /// Says that less of a QoS dimension is better, as it always is of `price` and `latency`.
    #[must_use]
    pub fn with_lower_is_better(mut self, dimension: impl Into<Box<str>>) -> Self {
        self.lower_is_better.push(dimension.into());
        self
    }

    /// Sets the sizes of VMs and how the fixed machines host them.
    #[must_use]
    pub fn with_hosting(self, hosting: Hosting) -> Self {
        Self { hosting, ..self }
    }

    /// The sizes of VMs and how the fixed machines host them.
    #[inline]
    pub fn hosting(&self) -> &Hosting {
        &self.hosting
    }

    /// The platform that tasks see when they run on these VMs: each VM as a fixed machine, on the same network.
    #[must_use]
    pub fn of_vms(&self) -> Self {
        self.hosting.vms().iter().cloned().collect::<Self>().with_network(self.network)
    }

    /// Adds the terms of a partition.
    #[must_use]
    pub fn with_partition(mut self, partition: Partition) -> Self {
        self.partitions.push(partition);
        self
    }

    /// Says how its batch system ranks jobs.
    #[must_use]
    pub fn with_priorities(self, priorities: Priorities) -> Self {
        Self { priorities: Some(priorities), ..self }
    }

    /// The partitions that have terms.
    pub fn partitions(&self) -> &[Partition] {
        &self.partitions
    }

    /// How its batch system ranks jobs, if it has one.
    pub fn priorities(&self) -> Option<&Priorities> {
        self.priorities.as_ref()
    }

    /// The partition that a task names, or else the default one.
    #[inline]
    pub fn partition_of<'a>(&'a self, task: &'a super::Task) -> Option<&'a str> {
        task.partition().or_else(|| self.partitions.iter().find(|own| own.is_default).map(|own| &*own.name))
    }

    /// The network between any two machines of one site.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The listed sites.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// The links between sites.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The entries of fixed machines, each with its count.
    #[inline]
    pub fn machines(&self) -> &[Machine] {
        &self.machines
    }

    /// The machine types that can be leased.
    #[inline]
    pub fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// The QoS dimensions of which less was said to be better.
    pub fn lower_is_better(&self) -> impl Iterator<Item = &str> {
        self.lower_is_better.iter().map(|name| &**name)
    }

    /// Whether less of a QoS dimension is better.
    pub fn is_lower_better(&self, dimension: &str) -> bool {
        ["price", "latency"].into_iter().chain(self.lower_is_better()).any(|name| name == dimension)
    }

    /// Checks everything that needs no workload: names, quantities and sites.
    pub fn validate(&self) -> Result<(), Error> {
        let mut faults = Faults::default();
        self.find_faults(&mut faults);
        faults.finish()
    }

    /// Replaces each offer.
    #[must_use]
    pub fn map_offers(self, change: impl FnMut(Offer) -> Offer) -> Self {
        Self { offers: self.offers.into_iter().map(change).collect(), ..self }
    }

    /// Changes the machine of each entry and of each offer.
    #[must_use]
    pub fn map_machines(self, mut change: impl FnMut(Machine) -> Machine) -> Self {
        let changed = self.map_offers(|offer| offer.clone().with_machine(change(offer.machine().clone())));
        Self { machines: changed.machines.into_iter().map(change).collect(), ..changed }
    }

    /// Lists these sites in place of those so far.
    #[must_use]
    pub fn with_sites(self, sites: impl IntoIterator<Item = Site>) -> Self {
        Self { sites: sites.into_iter().collect(), ..self }
    }

    /// Whether a price or a carbon intensity changes over time.
    pub fn has_tariffs(&self) -> bool {
        self.kinds().any(|kind| kind.prices().is_some()) || self.sites.iter().any(|site| site.carbon().is_some())
    }

    /// Its sites and its network alone.
    pub(crate) fn without_machines(&self) -> Self {
        let Self { network, sites, links, lower_is_better, .. } = self;
        Self {
            network: *network,
            sites: sites.clone(),
            links: links.clone(),
            lower_is_better: lower_is_better.clone(),
            ..Self::default()
        }
    }

    /// The platform as a policy may know it.
    pub(crate) fn without_background(mut self) -> Self {
        self.machines = self.machines.into_iter().map(Machine::without_background).collect();
        let hide = |offer: Offer| offer.clone().with_machine(offer.machine().clone().without_background());
        Self { offers: self.offers.into_iter().map(hide).collect(), ..self }
    }

    /// The machine entries, then the machine type of each offer.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = &Machine> {
        self.machines.iter().chain(self.offers.iter().map(Offer::machine))
    }
}

impl FromIterator<Machine> for Platform {
    fn from_iter<I: IntoIterator<Item = Machine>>(machines: I) -> Self {
        Self { machines: machines.into_iter().collect(), ..Self::default() }
    }
}
