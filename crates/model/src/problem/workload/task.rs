//! One task.

use super::{Expectation, TrustDemand};
use crate::base::{Bytes, Cores, Demand, Error, Faults, Gpus, LARGEST, Seconds, Subject};

/// A piece of work that runs on one machine, or on several at once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Task {
    /// A `String`, so that a cluster can use its memory again.
    id: String,
    work: Option<f64>,
    demand: Demand,
    release: Seconds,
    rare: Option<Box<Rare>>,
}

/// What most tasks lack, kept apart so that they pay one pointer for it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
struct Rare {
    runtimes: Vec<(Box<str>, Seconds)>,
    deadline: Option<Seconds>,
    estimate: Option<Seconds>,
    priority: i32,
    tenant: Option<Box<str>>,
    site: Option<Box<str>>,
    machine: Option<Box<str>>,
    home: Option<Box<str>>,
    command: Option<Box<str>>,
    partition: Option<Box<str>>,
    /// Its machines beyond the first.
    further: usize,
    waited: Option<Seconds>,
    sensitive: bool,
    divisible: bool,
    inputs: Vec<(Box<str>, Bytes)>,
    expectations: Vec<Expectation>,
    trust: Option<TrustDemand>,
}

impl Task {
    /// A task of one core, released at time 0, with no run time yet.
    pub fn new(id: impl Into<Box<str>>) -> Self {
        Self { id: id.into().into_string(), work: None, demand: Demand::default(), release: Seconds::ZERO, rare: None }
    }

    fn with_rare(mut self, change: impl FnOnce(&mut Rare)) -> Self {
        change(self.rare.get_or_insert_default());
        self
    }

    /// Sets its work. It takes `work / speed` seconds on a machine.
    #[must_use]
    pub fn with_work(self, work: f64) -> Self {
        Self { work: Some(work + 0.0), ..self }
    }

    /// Sets its run time at speed 1, which is the same as its work.
    #[must_use]
    pub fn with_runtime(self, runtime: Seconds) -> Self {
        self.with_work(runtime.0)
    }

    /// Adds its own run time on a machine entry, an offer or an instance type, by name.
    ///
    /// Other machines use its work, or cannot run it if it has none.
    #[must_use]
    pub fn with_runtime_on(self, machine: impl Into<Box<str>>, runtime: Seconds) -> Self {
        self.with_rare(|rare| rare.runtimes.push((machine.into(), runtime)))
    }

    /// Sets everything that it holds while it runs.
    #[must_use]
    pub fn with_demand(self, demand: Demand) -> Self {
        Self { demand, ..self }
    }

    /// Sets the cores that it holds. They do not change its run time.
    #[must_use]
    pub fn with_cores(self, cores: Cores) -> Self {
        Self { demand: self.demand.with_cores(cores), ..self }
    }

    /// Sets the memory that it holds.
    #[must_use]
    pub fn with_memory(self, memory: Bytes) -> Self {
        Self { demand: self.demand.with_memory(memory), ..self }
    }

    /// Sets the GPUs that it holds: whole devices, or a share of one.
    #[must_use]
    pub fn with_gpus(self, gpus: Gpus) -> Self {
        Self { demand: self.demand.with_gpus(gpus), ..self }
    }

    /// Sets the time before which it cannot start.
    #[must_use]
    pub fn with_release(self, release: Seconds) -> Self {
        Self { release: release + Seconds::ZERO, ..self }
    }

    /// Sets its own deadline, counted from time 0. Missing it is tardiness, not a broken rule.
    #[must_use]
    pub fn with_deadline(self, deadline: Seconds) -> Self {
        self.with_rare(|rare| rare.deadline = Some(deadline))
    }

    /// Sets the run time at speed 1 that an online policy is told.
    #[must_use]
    pub fn with_estimate(self, estimate: Seconds) -> Self {
        self.with_rare(|rare| rare.estimate = Some(estimate))
    }

    /// Sets its priority. Higher goes first.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        if priority == self.priority() { self } else { self.with_rare(|rare| rare.priority = priority) }
    }

    /// Sets who it belongs to.
    #[must_use]
    pub fn with_tenant(self, tenant: impl Into<Box<str>>) -> Self {
        self.with_rare(|rare| rare.tenant = Some(tenant.into()))
    }

    /// Pins it to a site.
    #[must_use]
    pub fn with_site(self, site: impl Into<Box<str>>) -> Self {
        self.with_rare(|rare| rare.site = Some(site.into()))
    }

    /// Pins it to one machine (`small-2`), or to any machine of an entry or offer (`small`).
    #[must_use]
    pub fn with_machine(self, machine: impl Into<Box<str>>) -> Self {
        self.with_rare(|rare| rare.machine = Some(machine.into()))
    }

    /// Sets on how many machines of one site it runs at once. It holds its demand on each, for as long as the slowest
    /// takes, and its data comes and goes through the first.
    #[must_use]
    pub fn with_nodes(self, nodes: usize) -> Self {
        if nodes.max(1) == self.nodes() { self } else { self.with_rare(|rare| rare.further = nodes.saturating_sub(1)) }
    }

    /// Ties it to the machines of a partition, or of the entry with that name.
    #[must_use]
    pub fn with_partition(self, partition: impl Into<Box<str>>) -> Self {
        self.with_rare(|rare| rare.partition = Some(partition.into()))
    }

    /// Sets how long it waited from its release when it really ran.
    #[must_use]
    pub fn with_waited(self, waited: Seconds) -> Self {
        self.with_rare(|rare| rare.waited = Some(waited))
    }

    /// On how many machines it runs at once.
    #[inline]
    pub fn nodes(&self) -> usize {
        self.rare.as_ref().map_or(1, |rare| rare.further + 1)
    }

    /// The cores that it holds on all its machines together.
    #[inline]
    pub fn total_cores(&self) -> Cores {
        Cores::from_milli(self.demand.cores().milli().saturating_mul(self.nodes() as u64))
    }

    /// The partition that it names.
    #[inline]
    pub fn partition(&self) -> Option<&str> {
        self.rare.as_ref()?.partition.as_deref()
    }

    /// How long it waited when it really ran.
    pub fn waited(&self) -> Option<Seconds> {
        self.rare.as_ref()?.waited
    }

    /// What it would be to a bound if it needed no data, as one of the further machines of a task does.
    pub(crate) fn alone(&self, id: String) -> Self {
        Self { id, ..self.clone() }.with_rare(|rare| (rare.further, rare.inputs, rare.deadline) = (0, Vec::new(), None))
    }

    /// Sets whether it must run on a private site.
    #[must_use]
    pub fn with_sensitive(self, sensitive: bool) -> Self {
        if sensitive == self.is_sensitive() { self } else { self.with_rare(|rare| rare.sensitive = sensitive) }
    }

    /// Sets the site where it is submitted, from which a federation's policies pass it on. It may run elsewhere.
    #[must_use]
    pub fn with_home(self, site: impl Into<Box<str>>) -> Self {
        self.with_rare(|rare| rare.home = Some(site.into()))
    }

    /// Sets the shell command that does it, for an exported plan.
    #[must_use]
    pub fn with_command(self, command: impl Into<Box<str>>) -> Self {
        self.with_rare(|rare| rare.command = Some(command.into()))
    }

    /// Sets whether it may be split into parts that run side by side. Such a task has no edges and takes no GPUs.
    ///
    /// Each part holds the task's whole demand, and has its share of the run time and of the input data.
    #[must_use]
    pub fn with_divisible(self, divisible: bool) -> Self {
        if divisible == self.is_divisible() { self } else { self.with_rare(|rare| rare.divisible = divisible) }
    }

    /// Adds input data that lies at a site. Elsewhere it is sent at the task's release, and priced.
    #[must_use]
    pub fn with_input(self, site: impl Into<Box<str>>, data: Bytes) -> Self {
        self.with_rare(|rare| rare.inputs.push((site.into(), data)))
    }

    /// Adds what it expects of one QoS dimension.
    #[must_use]
    pub fn with_expectation(self, expectation: Expectation) -> Self {
        self.with_rare(|rare| rare.expectations.push(expectation))
    }

    /// Sets the security and reliability that it asks for.
    #[must_use]
    pub fn with_trust(self, trust: TrustDemand) -> Self {
        self.with_rare(|rare| rare.trust = Some(trust))
    }

    /// Its id, unique in a workload.
    #[inline]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its work, which is its run time at speed 1.
    #[inline]
    pub fn work(&self) -> Option<f64> {
        self.work
    }

    /// Its own run times, by the name of a machine entry, an offer or an instance type.
    #[inline]
    pub fn runtimes(&self) -> impl Iterator<Item = (&str, Seconds)> {
        self.rare.iter().flat_map(|rare| &rare.runtimes).map(|(name, time)| (&**name, *time))
    }

    /// What it holds on each of its machines while it runs.
    #[inline]
    pub fn demand(&self) -> &Demand {
        &self.demand
    }

    /// The time before which it cannot start.
    #[inline]
    pub fn release(&self) -> Seconds {
        self.release
    }

    /// Its own deadline.
    #[inline]
    pub fn deadline(&self) -> Option<Seconds> {
        self.rare.as_ref()?.deadline
    }

    /// The run time at speed 1 that an online policy is told, if not the truth.
    pub fn estimate(&self) -> Option<Seconds> {
        self.rare.as_ref()?.estimate
    }

    /// Its priority. Higher goes first.
    #[inline]
    pub fn priority(&self) -> i32 {
        self.rare.as_ref().map_or(0, |rare| rare.priority)
    }

    /// Who it belongs to.
    pub fn tenant(&self) -> Option<&str> {
        self.rare.as_ref()?.tenant.as_deref()
    }

    /// The site that it is pinned to.
    #[inline]
    pub fn site(&self) -> Option<&str> {
        self.rare.as_ref()?.site.as_deref()
    }

    /// The machine, machine entry or offer that it is pinned to.
    #[inline]
    pub fn machine(&self) -> Option<&str> {
        self.rare.as_ref()?.machine.as_deref()
    }

    /// Whether it must run on a private site.
    #[inline]
    pub fn is_sensitive(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.sensitive)
    }

    /// The site where it is submitted.
    pub fn home(&self) -> Option<&str> {
        self.rare.as_ref()?.home.as_deref()
    }

    /// The shell command that does it.
    pub fn command(&self) -> Option<&str> {
        self.rare.as_ref()?.command.as_deref()
    }

    /// Whether it may be split into parts.
    #[inline]
    pub fn is_divisible(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.divisible)
    }

    /// Its input data, by the site where each lies.
    #[inline]
    pub fn inputs(&self) -> impl Iterator<Item = (&str, Bytes)> {
        self.rare.iter().flat_map(|rare| &rare.inputs).map(|(site, data)| (&**site, *data))
    }

    /// Its QoS expectations. A dimension that is not here is masked out.
    pub fn expectations(&self) -> &[Expectation] {
        self.rare.as_ref().map_or(&[], |rare| &rare.expectations)
    }

    /// The security and reliability that it asks for.
    pub fn trust(&self) -> Option<&TrustDemand> {
        self.rare.as_ref()?.trust.as_ref()
    }

    /// The same task under another id.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Checks its quantities.
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        let is_amount = |value: f64| (0.0..=LARGEST).contains(&value);
        if self.is_plain() && !self.demand.is_exotic() && self.work.is_none_or(is_amount) && is_amount(self.release.0) {
            return Ok(());
        }
        let mut faults = Faults::default();
        super::validate::quantities(Subject::Task(0), self, &mut faults);
        faults.finish()
    }

    /// Whether it takes no time and asks for nothing. It then needs no room, and only marks an instant on a machine.
    #[inline]
    pub fn is_milestone(&self) -> bool {
        self.demand.cores() == Cores::ZERO
            && self.work == Some(0.0)
            && self.demand.memory() == Bytes::ZERO
            && !self.demand.is_exotic()
            && self.runtimes().next().is_none()
    }

    /// The task of which a policy is told the true run time.
    #[must_use]
    pub fn without_estimate(mut self) -> Self {
        self.rare.iter_mut().for_each(|rare| rare.estimate = None);
        self
    }

    /// The task on machines that go by other names: without its pin, its partition and its own run times, and unless
    /// it `keeps_work` without that too.
    pub(crate) fn untied(&self, keeps_work: bool) -> Self {
        let mut task = Self { work: self.work.filter(|_| keeps_work), ..self.clone() };
        task.rare.iter_mut().for_each(|rare| (rare.runtimes, rare.machine, rare.partition) = Default::default());
        task
    }

    /// Whether it has no more than work, a demand and a release.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.rare.is_none()
    }

    /// Whether nothing but its demand can keep it off a machine, and it takes `work / speed` on each.
    #[inline]
    pub(crate) fn is_unconfined(&self) -> bool {
        let is_loose = |rare: &Rare| {
            rare.site.is_none()
                && rare.machine.is_none()
                && !rare.sensitive
                && rare.partition.is_none()
                && rare.further == 0
                && rare.inputs.is_empty()
                && rare.runtimes.is_empty()
        };
        self.work.is_some() && self.rare.as_deref().is_none_or(is_loose)
    }

    /// Becomes a task as an online policy is told it: its estimate is its work, and scales its own run times.
    #[inline]
    pub(crate) fn become_estimate_of(&mut self, task: &Self) {
        self.id.clone_from(&task.id);
        self.demand.reuse_for(&task.demand);
        self.rare.clone_from(&task.rare);
        (self.work, self.release) = (task.work, task.release);
        self.rare.iter_mut().for_each(|rare| rare.waited = None);
        if let Some(estimate) = self.rare.as_mut().and_then(|rare| rare.estimate.take()) {
            match task.work.filter(|&work| work > 0.0) {
                Some(work) => self.scale(estimate.0 / work),
                None => self.rare.iter_mut().flat_map(|rare| &mut rare.runtimes).for_each(|own| own.1 = estimate),
            }
            let has_only_runtimes = task.work.is_none() && self.rare.iter().any(|rare| !rare.runtimes.is_empty());
            self.work = (!has_only_runtimes).then_some(estimate.0);
            self.rare.take_if(|rare| **rare == Rare::default());
        }
    }

    /// The task with a share of its run time and of its input data.
    #[must_use]
    pub fn part(&self, share: f64) -> Self {
        let mut part = self.clone();
        part.scale(share);
        part.rare.iter_mut().flat_map(|rare| &mut rare.inputs).for_each(|input| input.1 = input.1.share(share));
        part
    }

    pub(super) fn scale(&mut self, factor: f64) {
        self.work = self.work.map(|work| work * factor);
        for (_, time) in self.rare.iter_mut().flat_map(|rare| &mut rare.runtimes) {
            *time = *time * factor;
        }
    }
}
