//! A workload and a platform, validated and joined.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::confinement::Confinement;
use super::memo::Memo;
use super::times::Times;
use super::{
    Graph, Islands, Machine, Neighbour, Offer, Platform, Route, Routes, Site, Task, TenantLimits, Workload, shortlist,
};
use crate::base::{Bytes, Error, ErrorKind, Faults, KindId, MachineId, Seconds, SiteId, TaskId};

/// A valid workload on a valid platform, indexed for planning.
///
/// Run times are worked out on demand: it holds a dense table only if the workload came as one.
///
/// # Panics
/// Like indexing a slice, its methods panic on an id that is not from this problem.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) workload: Workload,
    pub(super) platform: Platform,
    pub(super) graph: Graph,
    pub(super) routes: Routes,
    pub(super) kinds: Vec<Kind>,
    pub(super) machines: Vec<KindId>,
    pub(super) times: Times,
    /// By task; empty if no task is confined.
    pub(super) confinements: Vec<Confinement>,
    /// By task: whether every kind admits it.
    pub(super) anywhere: Vec<bool>,
    pub(super) islands: Option<Islands>,
    pub(super) undominated: Vec<KindId>,
    pub(super) shortlist: Vec<KindId>,
    pub(crate) proofs: Memo,
    limits: TenantLimits,
    has_tenant_limits: bool,
    pub(super) has_wide_tasks: bool,
    /// What bounds are taken from, where tasks run on several nodes.
    pub(super) unbundled: OnceLock<Option<Arc<Self>>>,
    counts_losses: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Kind {
    speed: f64,
    /// How often a second a task is lost and done again, where its time is to count that.
    loss_rate: f64,
    site: SiteId,
    machines: Range<usize>,
}

impl Problem {
    /// Validates and joins the two. The error lists every fault found, up to twenty.
    ///
    /// A task that fits no machine is not a fault here, since an online scheduler rejects it and goes on. Planners
    /// refuse it through [`ensure_runnable`](Self::ensure_runnable).
    pub fn new(workload: Workload, platform: Platform) -> Result<Self, Error> {
        let mut faults = Faults::default();
        let graph = workload.graph(&mut faults);
        platform.find_faults(&mut faults);
        faults.finish()?;
        let graph = graph.ok_or_else(|| Error::new(ErrorKind::Invalid, "the edges do not form a task graph"))?;
        let routes = Routes::new(&platform);
        let (mut kinds, mut machines) = (Vec::new(), Vec::new());
        for (index, machine) in platform.kinds().enumerate() {
            let first = machines.len();
            if index < platform.machines().len() {
                machines.resize(first + machine.count(), KindId::new(index));
            }
            let site = routes.find(machine.site().unwrap_or_default()).unwrap_or(SiteId::new(0));
            kinds.push(Kind { speed: machine.speed(), loss_rate: 0.0, site, machines: first..machines.len() });
        }
        let limits = TenantLimits::new(workload.tenants());
        let mut problem = Self {
            counts_losses: false,
            has_wide_tasks: workload.tasks().iter().any(|task| task.nodes() > 1),
            unbundled: OnceLock::new(),
            has_tenant_limits: workload.tasks().iter().any(|task| limits.of(task).is_some()),
            limits,
            times: Times::new(&workload, &platform),
            workload,
            platform,
            graph,
            routes,
            kinds,
            machines,
            confinements: Vec::new(),
            anywhere: Vec::new(),
            islands: None,
            undominated: Vec::new(),
            shortlist: Vec::new(),
            proofs: Memo::default(),
        };
        problem.confinements = problem.resolve_confinements()?;
        problem.count_nodes();
        problem.anywhere = problem.find_unrestricted();
        problem.islands = Islands::find(&problem);
        problem.undominated = shortlist::undominated(&problem);
        problem.shortlist = shortlist::shortlist(&problem);
        Ok(problem)
    }

    /// The same problem, in which a task on a spot offer takes the time to be expected with all its lost attempts.
    #[must_use]
    pub fn counting_lost_work(&self) -> Self {
        let mut problem =
            Self { counts_losses: true, proofs: Memo::default(), unbundled: OnceLock::from(None), ..self.clone() };
        for kind in self.kinds() {
            problem.kinds[kind.index()].loss_rate = self.offer(kind).map_or(0.0, Offer::interruption_rate);
        }
        problem
    }

    /// The workload that it was made from.
    pub fn workload(&self) -> &Workload {
        &self.workload
    }

    /// The platform that it was made from.
    pub fn platform(&self) -> &Platform {
        &self.platform
    }

    /// The tenants that have a limit.
    #[inline]
    pub fn tenant_limits(&self) -> &TenantLimits {
        &self.limits
    }

    /// Whether some task belongs to one of them.
    #[inline]
    pub fn has_tenant_limits(&self) -> bool {
        self.has_tenant_limits
    }

    /// Whether some task runs on several nodes.
    #[inline]
    pub fn has_wide_tasks(&self) -> bool {
        self.has_wide_tasks
    }

    /// The tasks, in input order.
    #[inline]
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = TaskId> + DoubleEndedIterator + Clone + use<> {
        (0..self.workload.tasks().len()).map(TaskId::new)
    }

    /// One task.
    #[inline]
    pub fn task(&self, task: TaskId) -> &Task {
        &self.workload.tasks()[task.index()]
    }

    /// The edges into a task, in input order.
    #[inline]
    pub fn parents(&self, task: TaskId) -> &[Neighbour] {
        self.graph.parents(task)
    }

    /// The edges out of a task, in input order.
    #[inline]
    pub fn children(&self, task: TaskId) -> &[Neighbour] {
        self.graph.children(task)
    }

    /// The tasks with parents before children, and otherwise as near to input order as that allows.
    pub fn topological(&self) -> &[TaskId] {
        self.graph.topological()
    }

    /// Repeatedly takes the task of highest priority among those whose parents are taken. The lowest task wins a tie.
    pub fn order_by(&self, priority: impl Fn(TaskId) -> f64) -> Vec<TaskId> {
        self.graph.order_by(|task| {
            // The bits of a float, turned so that they sort from the largest down.
            let bits = (priority(task) + 0.0).to_bits();
            if bits >> 63 == 0 { !bits & (u64::MAX >> 1) } else { bits }
        })
    }

    /// The fixed machines.
    #[inline]
    pub fn machines(&self) -> impl ExactSizeIterator<Item = MachineId> + DoubleEndedIterator + Clone + use<> {
        (0..self.machines.len()).map(MachineId::new)
    }

    /// The kind of a fixed machine.
    #[inline]
    pub fn kind_of(&self, machine: MachineId) -> KindId {
        self.machines[machine.index()]
    }

    /// The name of a fixed machine, with its suffix.
    pub fn machine_name(&self, machine: MachineId) -> String {
        let kind = self.kind_of(machine);
        self.spec(kind).name_of(machine.index() - self.kinds[kind.index()].machines.start)
    }

    /// The kinds of machine: each machine entry, then each offer.
    #[inline]
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = KindId> + DoubleEndedIterator + Clone + use<> {
        (0..self.kinds.len()).map(KindId::new)
    }

    /// The fixed machines of a kind. An offer has none.
    #[inline]
    pub fn machines_of(&self, kind: KindId) -> impl ExactSizeIterator<Item = MachineId> + Clone + use<> {
        self.kinds[kind.index()].machines.clone().map(MachineId::new)
    }

    /// What machines of a kind are like.
    #[inline]
    pub fn spec(&self, kind: KindId) -> &Machine {
        let entries = self.platform.machines();
        entries.get(kind.index()).unwrap_or_else(|| self.platform.offers()[kind.index() - entries.len()].machine())
    }

    /// The terms of a kind that is leased.
    #[inline]
    pub fn offer(&self, kind: KindId) -> Option<&Offer> {
        self.platform.offers().get(kind.index().checked_sub(self.platform.machines().len())?)
    }

    /// The offers that planners choose from.
    ///
    /// An offer is left out if one without a quota at the same site is at least as good in every respect. Where that
    /// still leaves about a hundred, only the sites that suit the workload best are kept.
    pub fn shortlist(&self) -> &[KindId] {
        &self.shortlist
    }

    /// The machine entries that have machines, then the [shortlist](Self::shortlist).
    pub fn usable_kinds(&self) -> impl Iterator<Item = KindId> + Clone {
        self.fixed_kinds().chain(self.shortlist.iter().copied())
    }

    /// Kinds among which some best answer lies, as lower bounds need.
    pub(crate) fn relevant_kinds(&self) -> impl Iterator<Item = KindId> + Clone {
        self.fixed_kinds().chain(self.undominated.iter().copied())
    }

    fn fixed_kinds(&self) -> impl Iterator<Item = KindId> + Clone {
        self.kinds().take(self.platform.machines().len()).filter(|&kind| self.machines_of(kind).len() > 0)
    }

    /// The sites: those listed, then those that only machines or links name.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = SiteId> + Clone + use<> {
        (0..self.routes.sites().len()).map(SiteId::new)
    }

    /// One site.
    pub fn site(&self, site: SiteId) -> &Site {
        &self.routes.sites()[site.index()]
    }

    /// The site with this name.
    pub fn find_site(&self, name: &str) -> Option<SiteId> {
        self.routes.find(name)
    }

    /// Where machines of a kind stand.
    #[inline]
    pub fn site_of(&self, kind: KindId) -> SiteId {
        self.kinds[kind.index()].site
    }

    /// The way between two different machines at these sites, if there is one.
    #[inline]
    pub fn route(&self, from: SiteId, to: SiteId) -> Option<&Route> {
        self.routes.between(from, to)
    }

    /// The sites along that route, both ends included.
    pub fn path(&self, from: SiteId, to: SiteId) -> Option<Vec<SiteId>> {
        self.routes.path(from, to)
    }

    /// The one route between any two machines, on a platform without links.
    #[inline]
    pub fn uniform_route(&self) -> Option<&Route> {
        self.routes.is_uniform().then(|| self.route(SiteId::new(0), SiteId::new(0))).flatten()
    }

    /// A task's input data, by the site where each lies.
    #[inline]
    pub fn inputs(&self, task: TaskId) -> &[(SiteId, Bytes)] {
        self.confinements.get(task.index()).map_or(&[], |confinement| &confinement.inputs)
    }

    /// How long a task takes on a kind of machine, or `None` if no machine of that kind may run it.
    #[inline]
    pub fn time(&self, task: TaskId, kind: KindId) -> Option<Seconds> {
        let allowed = (self.anywhere[task.index()] || self.obstacle(task, kind).is_none())
            && self.islands.as_ref().is_none_or(|islands| islands.allows(task, self.site_of(kind)));
        if allowed { self.duration(task, kind) } else { None }
    }

    /// How long a task takes on a fixed machine, or `None` if it may not run there.
    #[inline]
    pub fn time_on(&self, task: TaskId, machine: MachineId) -> Option<Seconds> {
        self.time(task, self.kind_of(machine)).filter(|_| self.pinned_machine(task).is_none_or(|pin| pin == machine))
    }

    /// How long a task would take on a kind of machine, whether or not the rules let it run there.
    #[inline]
    pub fn duration(&self, task: TaskId, kind: KindId) -> Option<Seconds> {
        let own = self.times.own(&self.workload, task, kind);
        let time = own.or_else(|| self.task(task).work().map(|work| Seconds(work / self.kinds[kind.index()].speed)))?;
        Some(if self.counts_losses { self.with_lost_work(time, kind) } else { time })
    }

    /// A task that starts again whenever its lease is lost needs `exp(rate × time) - 1` new leases on average.
    #[cold]
    fn with_lost_work(&self, time: Seconds, kind: KindId) -> Seconds {
        /// Beyond this a task is hopeless, and its time must stay finite.
        const MOST_HAZARD: f64 = 12.0;
        let rate = self.kinds[kind.index()].loss_rate;
        let Some(offer) = self.offer(kind).filter(|_| rate > 0.0) else { return time };
        let losses = libm::expm1((rate * time.0).min(MOST_HAZARD));
        time.max(Seconds(losses / rate)) + offer.boot() * losses
    }

    /// Kinds of equal speed and equal key give every task the same time.
    pub(crate) fn time_key(&self, kind: KindId) -> impl Ord + use<> {
        (self.times.key(kind), self.kinds[kind.index()].loss_rate.to_bits())
    }

    /// Whether every run time is `work / speed`.
    pub fn has_uniform_speeds(&self) -> bool {
        self.times.is_empty() && !self.counts_losses
    }

    /// The keys of tasks' own run times that match no machine entry, offer or instance type.
    pub fn unmatched_runtimes(&self) -> impl Iterator<Item = &str> {
        self.times.unmatched()
    }

    /// Whether each machine is fixed, free from time 0, runs one task at a time, has terms that never change, and
    /// waits for no tenant's limit and for no other machine.
    pub fn has_plain_machines(&self) -> bool {
        let plain = |machine: &Machine| {
            machine.capacity().cores().is_none()
                && machine.busy_until() == Seconds::ZERO
                && machine.running().next().is_none()
                && machine.background().is_none()
                && machine.tenure().is_none()
        };
        self.shortlist.is_empty()
            && !self.has_tenant_limits
            && !self.has_wide_tasks
            && !self.workload.tasks().iter().any(Task::is_milestone)
            && !self.platform.has_tariffs()
            && self.platform.machines().iter().all(plain)
    }

    /// Whether a schedule is no more than a machine for each task: [plain machines](Self::has_plain_machines), and no
    /// edges, releases or input data. Each machine then finishes at the sum of its tasks' times.
    pub fn is_plain_bag(&self) -> bool {
        self.workload.edges().is_empty()
            && self.has_plain_machines()
            && self.tasks().all(|task| self.task(task).release() == Seconds::ZERO && self.inputs(task).is_empty())
    }

    /// A task with its row of the workload's matrix as its own run times, as a [`Cluster`](crate::Cluster) needs it.
    #[inline]
    pub fn task_with_times(&self, task: TaskId) -> Cow<'_, Task> {
        let Some(matrix) = self.workload.matrix() else { return Cow::Borrowed(self.task(task)) };
        let row = matrix.machines().enumerate().filter_map(|(at, name)| Some((name, matrix.get(task.index(), at)?)));
        Cow::Owned(row.fold(self.task(task).clone(), |task, (name, time)| task.with_runtime_on(name, time)))
    }

    pub(crate) fn islands(&self) -> Option<&Islands> {
        self.islands.as_ref()
    }
}
