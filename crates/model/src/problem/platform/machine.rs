//! One kind of machine.

use super::{PowerCurve, Series, Tenure};
use crate::base::{Bytes, Capacity, Cores, Demand, GpuType, Gpus, Money, Seconds};

/// How a simulated machine treats more tasks than it has cores for. Plans never ask for more than it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Sharing {
    /// They wait.
    #[default]
    Space,
    /// They all run, more slowly.
    Time,
}

/// One or more equal machines, or the machine type of an [`Offer`](crate::Offer).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Machine {
    name: Box<str>,
    count: usize,
    /// Those of its first machines that have their own.
    names: Vec<Box<str>>,
    site: Option<Box<str>>,
    speed: f64,
    capacity: Capacity,
    sharing: Sharing,
    price_per_hour: Money,
    prices: Option<Box<Series>>,
    background: Option<Box<Series>>,
    power: Option<PowerCurve>,
    failure_rate: f64,
    repair: Option<Seconds>,
    security: f64,
    qos: Vec<(Box<str>, f64)>,
    partitions: Vec<Box<str>>,
    busy_until: Seconds,
    running: Vec<(Demand, Seconds)>,
    #[cfg_attr(feature = "serde", serde(skip))]
    tenure: Option<Box<Tenure>>,
}

impl Machine {
    /// One free machine of speed 1 that runs one task at a time.
    pub fn new(name: impl Into<Box<str>>) -> Self {
        Self {
            name: name.into(),
            count: 1,
            names: Vec::new(),
            site: None,
            speed: 1.0,
            capacity: Capacity::default(),
            sharing: Sharing::default(),
            price_per_hour: Money::ZERO,
            prices: None,
            background: None,
            partitions: Vec::new(),
            power: None,
            failure_rate: 0.0,
            repair: None,
            security: 0.0,
            qos: Vec::new(),
            busy_until: Seconds::ZERO,
            running: Vec::new(),
            tenure: None,
        }
    }

    /// Renames it, and its machines with it.
    #[must_use]
    pub fn with_name(self, name: impl Into<Box<str>>) -> Self {
        Self { name: name.into(), names: Vec::new(), ..self }
    }

    /// Gives its first machines names of their own, in place of `name-0`, `name-1`, ….
    #[must_use]
    pub fn with_names(self, names: impl IntoIterator<Item = impl Into<Box<str>>>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// The names that its machines were given.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().take(self.count).map(|name| &**name)
    }

    /// Sets how many there are. More than one are named `name-0`, `name-1`, ….
    #[must_use]
    pub fn with_count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// Sets its site.
    #[must_use]
    pub fn with_site(self, site: impl Into<Box<str>>) -> Self {
        Self { site: Some(site.into()), ..self }
    }

    /// Adds it to a partition.
    #[must_use]
    pub fn with_partition(mut self, partition: impl Into<Box<str>>) -> Self {
        self.partitions.push(partition.into());
        self
    }

    /// The partitions that it was added to. It is also in one of its own name.
    pub fn partitions(&self) -> impl Iterator<Item = &str> + Clone {
        self.partitions.iter().map(|name| &**name)
    }

    /// Whether it is in a partition.
    pub fn is_in(&self, partition: &str) -> bool {
        *self.name == *partition || self.partitions().any(|own| own == partition)
    }

    /// Sets the work that each task on it gets done in a second.
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Gives it cores, so that tasks run side by side while every resource fits.
    #[must_use]
    pub fn with_cores(mut self, cores: Cores) -> Self {
        self.capacity.cores = Some(cores);
        self
    }

    /// Limits its memory.
    #[must_use]
    pub fn with_memory(mut self, memory: Bytes) -> Self {
        self.capacity.memory = Some(memory);
        self
    }

    /// Gives it GPUs.
    #[must_use]
    pub fn with_gpus(mut self, gpus: Gpus) -> Self {
        self.capacity.gpus = gpus;
        self
    }

    /// Says what its GPUs are. Without this, they serve any task.
    #[must_use]
    pub fn with_gpu_type(mut self, gpu_type: GpuType) -> Self {
        self.capacity.gpu_type = Some(Box::new(gpu_type));
        self
    }

    /// Gives it an amount of a named resource.
    #[must_use]
    pub fn with_resource(mut self, name: &str, amount: u64) -> Self {
        self.capacity.named.set(name, amount);
        self
    }

    /// Sets how it treats more tasks than it has cores for, in a simulation.
    #[must_use]
    pub fn with_sharing(self, sharing: Sharing) -> Self {
        Self { sharing, ..self }
    }

    /// Sets its price. A fixed machine costs this for the time in which it runs anything.
    #[must_use]
    pub fn with_price_per_hour(self, price_per_hour: Money) -> Self {
        Self { price_per_hour, prices: None, ..self }
    }

    /// Sets a price for an hour that changes over time. Every second is billed at the price then in force.
    #[must_use]
    pub fn with_prices(self, prices: Series) -> Self {
        let price_per_hour = Money(prices.least());
        Self { price_per_hour, prices: (prices.values().len() != 1).then(|| Box::new(prices)), ..self }
    }

    /// Sets the share of its speed, from 0 to 0.99, that other users' work takes over time.
    #[must_use]
    pub fn with_background(self, shares: Series) -> Self {
        Self { background: Some(Box::new(shares)), ..self }
    }

    /// Sets the power that it draws.
    #[must_use]
    pub fn with_power(self, power: PowerCurve) -> Self {
        Self { power: Some(power), ..self }
    }

    /// Sets how often it fails, in failures a second.
    #[must_use]
    pub fn with_failure_rate(self, failure_rate: f64) -> Self {
        Self { failure_rate, ..self }
    }

    /// Sets the mean time that a fixed machine stays down after a simulated failure.
    #[must_use]
    pub fn with_repair(self, repair: Seconds) -> Self {
        Self { repair: Some(repair), ..self }
    }

    /// Sets its security level, on the scale that tasks' demands use.
    #[must_use]
    pub fn with_security(self, security: f64) -> Self {
        Self { security, ..self }
    }

    /// Sets one dimension of its QoS vector.
    #[must_use]
    pub fn with_qos(mut self, dimension: &str, value: f64) -> Self {
        self.qos.retain(|(name, _)| **name != *dimension);
        self.qos.push((dimension.into(), value));
        self
    }

    /// Says that nothing can start on it before this time.
    #[must_use]
    pub fn with_busy_until(self, busy_until: Seconds) -> Self {
        Self { busy_until, ..self }
    }

    /// Adds work that is already running and holds `demand` until a time, so that a service can plan around it.
    ///
    /// Work on a GPU blocks whole devices. Its cost and energy are not the plan's.
    #[must_use]
    pub fn with_running(mut self, demand: Demand, until: Seconds) -> Self {
        self.running.push((demand, until));
        self
    }

    /// Its name, without a suffix.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of one of the [`count`](Self::count) machines.
    pub fn name_of(&self, copy: usize) -> String {
        match self.names.get(copy) {
            Some(own) => own.to_string(),
            None if self.count == 1 => self.name.to_string(),
            None => format!("{}-{copy}", self.name),
        }
    }

    /// How many there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The name of its site.
    #[inline]
    pub fn site(&self) -> Option<&str> {
        self.site.as_deref()
    }

    /// The work that each task on it gets done in a second.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Its cores, memory and other resources.
    #[inline]
    pub fn capacity(&self) -> &Capacity {
        &self.capacity
    }

    /// How it treats more tasks than it has cores for, in a simulation.
    #[inline]
    pub fn sharing(&self) -> Sharing {
        self.sharing
    }

    /// Its price for an hour or, if that changes, the least.
    #[inline]
    pub fn price_per_hour(&self) -> Money {
        self.price_per_hour
    }

    /// Its price for an hour over time, if that changes.
    #[inline]
    pub fn prices(&self) -> Option<&Series> {
        self.prices.as_deref()
    }

    /// What it costs for a length of time from a moment on.
    #[inline]
    pub fn price_from(&self, start: Seconds, length: Seconds) -> Money {
        let flat = self.price_per_hour.0 * length.0;
        Money(self.prices().map_or(flat, |prices| prices.integral(start, start + length)) / 3600.0)
    }

    /// The share of its speed that other users' work takes over time. A policy is not shown it.
    #[inline]
    pub fn background(&self) -> Option<&Series> {
        self.background.as_deref()
    }

    /// One machine of this kind, without the work that it started with.
    pub(crate) fn emptied(&self) -> Self {
        Self {
            count: 1,
            busy_until: Seconds::ZERO,
            running: Vec::new(),
            partitions: Vec::new(),
            tenure: None,
            ..self.clone()
        }
    }

    pub(crate) fn with_tenure(self, tenure: Tenure) -> Self {
        Self { tenure: Some(Box::new(tenure)), ..self }
    }

    /// What is owed for it, in [what remains](crate::Cluster::remaining) of a cluster.
    #[inline]
    pub(crate) fn tenure(&self) -> Option<&Tenure> {
        self.tenure.as_deref()
    }

    /// Its tenure, if it is a lease that is held already.
    #[inline]
    pub(crate) fn held_lease(&self) -> Option<&Tenure> {
        self.tenure().filter(|tenure| tenure.lease.is_some())
    }

    pub(crate) fn without_background(self) -> Self {
        Self { background: None, ..self }
    }

    /// The power that it draws, if known.
    #[inline]
    pub fn power(&self) -> Option<&PowerCurve> {
        self.power.as_ref()
    }

    /// Failures a second.
    #[inline]
    pub fn failure_rate(&self) -> f64 {
        self.failure_rate
    }

    /// The mean time that it stays down after a failure, if given.
    pub fn repair(&self) -> Option<Seconds> {
        self.repair
    }

    /// Its security level.
    pub fn security(&self) -> f64 {
        self.security
    }

    /// The QoS dimensions that were set.
    pub fn qos(&self) -> impl Iterator<Item = (&str, f64)> {
        self.qos.iter().map(|(name, value)| (&**name, *value))
    }

    /// Its value in a QoS dimension. Unless they were set, `price` is its price an hour and `speed` its speed.
    pub fn qos_value(&self, dimension: &str) -> Option<f64> {
        self.qos().find(|(name, _)| *name == dimension).map(|(_, value)| value).or(match dimension {
            "price" => Some(self.price_per_hour.0),
            "speed" => Some(self.speed),
            _ => None,
        })
    }

    /// The time before which nothing can start on it.
    pub fn busy_until(&self) -> Seconds {
        self.busy_until
    }

    /// What already runs on it, and until when.
    pub fn running(&self) -> impl Iterator<Item = (&Demand, Seconds)> {
        self.running.iter().map(|(demand, until)| (demand, *until))
    }

    /// Whether this is the own or the suffixed name of one of its machines.
    pub(crate) fn has_copy(&self, name: &str) -> bool {
        if self.names().any(|own| own == name) {
            return true;
        }
        let Some(suffix) = name.strip_prefix(&*self.name).and_then(|rest| rest.strip_prefix('-')) else { return false };
        let is_canonical = suffix == "0" || !suffix.starts_with(['0', '+']);
        self.count > 1
            && is_canonical
            && suffix.parse().is_ok_and(|copy: usize| (self.names.len()..self.count).contains(&copy))
    }

    /// Each GPU device that running work blocks, from device 0 up, as the time when it comes free.
    pub(crate) fn blocked_devices(&self) -> impl Iterator<Item = Seconds> {
        let each = self.running().flat_map(|(demand, until)| std::iter::repeat_n(until, demand.devices().0));
        each.take(self.capacity.devices())
    }
}
