//! What a cluster has still to do, as a problem to plan.

use std::collections::BTreeMap;

use super::cluster::Cluster;
use super::job::TaskState;
use super::node::MachineState;
use crate::base::{Bytes, Cores, Demand, Error, KindId, MachineId, Money, Seconds, TaskId, Watts};
use crate::problem::{Machine, Offer, Platform, PowerCurve, Problem, Sharing, Task, Tenure, Workload};

/// A task that has outlived its estimate is expected to go on for this share of it.
const OVERRUN: f64 = 0.1;

/// The cores of a machine that only holds data.
const CRUMB: Cores = Cores::from_milli(1);

/// The rest of a cluster's work as a [`Problem`], and what its parts stand for.
///
/// - A task that runs holds its room until it should end. It is in the problem as a [milestone](Task::is_milestone) at
///   that time, and so is a finished task whose data is still needed, so data travels from where it lies.
/// - Each machine that is held is a fixed machine. One that takes no tasks is there only to send its data. Offers have
///   what is left of their quotas.
/// - Cost and energy count from now on, with the work that runs. A [held lease](crate::schedule::HeldLease) keeps its
///   billing, and is paid until its last task or outgoing transfer ends.
/// - A queued task whose data is on its way stays on its machine.
/// - A tenant whose tasks might exceed its limit starts no more until those that run have ended.
#[derive(Clone, Debug)]
pub struct Remaining {
    problem: Problem,
    tasks: Vec<TaskId>,
    machines: Vec<MachineId>,
    offers: Vec<KindId>,
}

impl Remaining {
    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The problem alone.
    pub fn into_problem(self) -> Problem {
        self.problem
    }

    /// The cluster's task for each of the problem's, in order.
    pub fn tasks(&self) -> &[TaskId] {
        &self.tasks
    }

    /// The cluster's machine for each fixed machine of the problem, in order.
    pub fn machines(&self) -> &[MachineId] {
        &self.machines
    }

    /// The cluster's offer for a kind of machine of the problem.
    pub fn offer(&self, kind: KindId) -> Option<KindId> {
        self.offers.get(kind.index().checked_sub(self.machines.len())?).copied()
    }
}

impl Cluster {
    /// All that is left to do, on the cluster's clock, and with its names.
    pub fn remaining(&self) -> Result<Remaining, Error> {
        self.remaining_as(&|machine| self.machine_name(machine))
    }

    /// The same, with your names for the machines.
    pub fn remaining_as(&self, name: &dyn Fn(MachineId) -> String) -> Result<Remaining, Error> {
        let mut tasks: Vec<_> = self.open().collect();
        tasks.sort_by_key(|&task| self.serial(task));
        Outlook { cluster: self, origin: Seconds::ZERO, name }.remaining(&tasks, true)
    }

    /// Some of it, as a problem whose time 0 is now, at the prices of now. Each task's parents are over, run or come
    /// before it, its id there is its serial number, and it is to run whole.
    pub fn remaining_of(&self, tasks: &[TaskId]) -> Result<Remaining, Error> {
        Outlook { cluster: self, origin: self.now, name: &|machine| format!("#{}", machine.index()) }
            .remaining(tasks, false)
    }

    /// When a running task should end: once its data has come, and later than now.
    pub fn likely_finish(&self, task: TaskId) -> Option<Seconds> {
        let job = &self.jobs[task.index()];
        let TaskState::Running(machine) = job.state else { return None };
        let finish = job.since + self.wait_for_data(task, machine) + job.length;
        Some(if finish >= self.now { finish } else { self.now + job.length * OVERRUN })
    }

    fn wait_for_data(&self, task: TaskId, machine: MachineId) -> Seconds {
        let has_data =
            self.jobs[task.index()].rare.as_ref().is_none_or(|rare| rare.has_data || rare.parents.is_empty());
        if has_data { Seconds::ZERO } else { self.fetch(task, self.site_of_machine(machine), Some(machine)).0 }
    }
}

/// A cluster, seen from a time 0 and under some names.
struct Outlook<'a> {
    cluster: &'a Cluster,
    origin: Seconds,
    name: &'a dyn Fn(MachineId) -> String,
}

impl Outlook<'_> {
    fn remaining(&self, wanted: &[TaskId], is_whole: bool) -> Result<Remaining, Error> {
        let cluster = self.cluster;
        let (mut tasks, mut places, mut edges) = (Vec::new(), BTreeMap::new(), Vec::new());
        let mut place = |task: TaskId| {
            *places.entry(task).or_insert_with(|| {
                tasks.push(task);
                TaskId::new(tasks.len() - 1)
            })
        };
        for &task in wanted {
            let parents = if self.settled_on(task).is_some() { &[] } else { cluster.parents(task) };
            let parents: Vec<_> = parents.iter().map(|parent| (place(parent.task), parent.data)).collect();
            let child = place(task);
            edges.extend(parents.into_iter().map(|(parent, data)| (parent, child, data)));
        }

        let mut machines: Vec<_> =
            cluster.machines().chain(tasks.iter().filter_map(|&task| self.settled_on(task))).collect();
        machines.sort_unstable();
        machines.dedup();
        let offers: Vec<_> = cluster.kinds().filter(|&kind| cluster.may_lease(kind)).collect();
        let has_milestones = tasks.iter().any(|&task| self.settled_on(task).is_some());
        let is_planned = |task| places.contains_key(&task);
        let fixed = machines.iter().map(|&id| {
            let machine = self.machine(id, &is_planned, has_milestones);
            if is_whole { self.in_use(id, machine) } else { machine }
        });
        let platform = fixed.fold(cluster.platform.without_machines(), Platform::with_machine);
        let platform = offers.iter().filter_map(|&kind| self.offer(kind)).fold(platform, Platform::with_offer);

        let (mut workload, waits) = (Workload::new(), self.tenants_waits());
        let mut ids = std::collections::BTreeSet::new();
        for &id in &tasks {
            let (own, serial) = (cluster.task(id).id(), cluster.serial(id));
            let is_own = is_whole && !own.is_empty() && ids.insert(own);
            let name = if is_own {
                own.to_owned()
            } else if is_whole {
                format!("{own}#{serial}")
            } else {
                serial.to_string()
            };
            let task = self.task(id, &offers, &waits).with_id(name);
            workload.add(if task.is_divisible() && !is_whole { task.with_divisible(false) } else { task });
        }
        edges.into_iter().for_each(|(parent, child, data)| workload.link(parent, child, data));
        let tenants = cluster.tenants.iter().filter(|_| is_whole).cloned();
        let problem = Problem::new(tenants.fold(workload, Workload::with_tenant), platform)?;
        Ok(Remaining { problem, tasks, machines, offers })
    }

    /// The machine of a task that runs, has finished, or is queued with its data on the way.
    fn settled_on(&self, task: TaskId) -> Option<MachineId> {
        match self.cluster.state(task) {
            TaskState::Running(machine) | TaskState::Finished(machine) => Some(machine),
            TaskState::Queued(machine) if self.cluster.wait_for_data(task, machine) > Seconds::ZERO => Some(machine),
            _ => None,
        }
    }

    fn time(&self, time: Seconds) -> Seconds {
        (time - self.origin).max(Seconds::ZERO).min(Seconds(1e18))
    }

    /// By tenant with a limit: when its waiting tasks can no longer exceed that together with those that run.
    fn tenants_waits(&self) -> Vec<Seconds> {
        let (cluster, limits) = (self.cluster, &self.cluster.accounts.limits);
        let mut totals = vec![(0_u64, Seconds::ZERO); limits.all().len()];
        for task in cluster.open().take(if totals.is_empty() { 0 } else { usize::MAX }) {
            if let Some((cores, end)) = limits.of(cluster.task(task)).map(|tenant| &mut totals[tenant]) {
                *cores = cores.saturating_add(cluster.task(task).total_cores().milli());
                *end = end.max(cluster.likely_finish(task).unwrap_or_default());
            }
        }
        let wait =
            |(&(cores, end), limit): (&(u64, Seconds), &Cores)| if cores > limit.milli() { end } else { Seconds::ZERO };
        totals.iter().zip(limits.all()).map(wait).collect()
    }

    fn task(&self, id: TaskId, offers: &[KindId], waits: &[Seconds]) -> Task {
        let (cluster, known) = (self.cluster, self.cluster.task(id));
        let with_deadline = |task: Task| match known.deadline() {
            Some(due) => task.with_deadline(self.time(due)),
            None => task,
        };
        if let TaskState::Running(machine) | TaskState::Finished(machine) = cluster.state(id) {
            let milestone = Task::new("").with_work(0.0).with_cores(Cores::ZERO).with_machine((self.name)(machine));
            return match cluster.likely_finish(id) {
                Some(finish) => with_deadline(milestone.with_release(self.time(finish))),
                None => milestone.with_release(self.time(cluster.now)),
            };
        }
        let wait = cluster.accounts.limits.of(known).map_or(Seconds::ZERO, |tenant| waits[tenant]);
        let mut release = known.release().max(cluster.now).max(wait);
        let is_free = known.machine().is_none()
            && cluster.platform.partition_of(known).is_none()
            && known.runtimes().next().is_none()
            && known.demand().cores() > CRUMB
            && cluster.islands.is_none();
        let task = if let Some(machine) = self.settled_on(id) {
            release = release.max(cluster.since(id) + cluster.wait_for_data(id, machine));
            known.untied(false).with_runtime_on((self.name)(machine), cluster.jobs[id.index()].length)
        } else if is_free {
            known.untied(true)
        } else {
            let fixed = cluster.machines().map(|machine| ((self.name)(machine), cluster.estimate(id, machine)));
            let leased =
                offers.iter().map(|&kind| (cluster.spec(kind).name().to_owned(), cluster.estimate_on(id, kind)));
            let times = fixed.chain(leased).filter_map(|(name, time)| Some((name, time?)));
            times.fold(known.untied(false), |task, (name, time)| task.with_runtime_on(name, time))
        };
        with_deadline(task.with_release(self.time(release)))
    }

    /// One machine like those of a kind, without the work that they started with.
    fn like(&self, kind: KindId) -> Machine {
        let spec = self.cluster.spec(kind);
        match spec.prices().filter(|_| self.origin > Seconds::ZERO) {
            Some(prices) => spec.emptied().with_price_per_hour(Money(prices.at(self.origin))),
            None => spec.emptied(),
        }
    }

    /// An offer with what is left of its quota. A new lease is not up before its boot time from now.
    fn offer(&self, kind: KindId) -> Option<Offer> {
        let offer = self.cluster.offer(kind)?.clone().with_machine(self.like(kind));
        let offer = offer.opening_at(self.time(self.cluster.now));
        Some(match offer.quota() {
            Some(quota) => offer.with_quota(quota.saturating_sub(self.cluster.kinds[kind.index()].held)),
            None => offer,
        })
    }

    /// A machine with what is owed for it from now on.
    fn in_use(&self, id: MachineId, machine: Machine) -> Machine {
        let (cluster, node) = (self.cluster, &self.cluster.nodes[id.index()]);
        let work = cluster.running(id).chain(node.guests.iter().copied());
        let load = |task| cluster.spec(node.kind).capacity().load(cluster.task(task).demand());
        let work = work.filter_map(|task| Some((load(task), cluster.likely_finish(task)?))).collect();
        let is_billed = node.is_available() || node.state == MachineState::Draining;
        let lease = cluster.offer(node.kind).filter(|_| is_billed).map(|offer| (offer.clone(), node.since));
        if lease.is_none() && cluster.now == Seconds::ZERO && cluster.running(id).len() == 0 {
            return machine;
        }
        machine.with_tenure(Tenure { now: cluster.now, work, lease })
    }

    /// One machine with the work that it has. Behind a queue that is not planned, it is full until it should be through.
    fn machine(&self, id: MachineId, is_planned: &dyn Fn(TaskId) -> bool, has_milestones: bool) -> Machine {
        let (cluster, node) = (self.cluster, &self.cluster.nodes[id.index()]);
        let (spec, machine) = (cluster.spec(node.kind), self.like(node.kind).with_name((self.name)(id)));
        if !node.is_available() {
            let holder = machine.with_cores(CRUMB).with_memory(Bytes::ZERO);
            return match node.state {
                MachineState::Draining => holder,
                _ => holder.with_price_per_hour(Money::ZERO).with_power(PowerCurve::new([Watts::ZERO])),
            };
        }
        let up = if node.state == MachineState::Booting { node.up_at.max(cluster.now) } else { self.origin };
        let machine = machine.with_sharing(Sharing::Space).with_busy_until(self.time(up));
        if !cluster.queued(id).all(is_planned) || spec.sharing() != Sharing::Space {
            let through = self.time(up.max(cluster.now) + cluster.backlog(id));
            let all = Demand::default().with_cores(spec.capacity().cores().unwrap_or(Cores::new(1)));
            return if has_milestones { machine.with_running(all, through) } else { machine.with_busy_until(through) };
        }
        let tasks = cluster.running(id).chain(node.guests.iter().copied());
        let tasks = tasks.filter_map(|task| Some((cluster.task(task).demand(), cluster.likely_finish(task)?)));
        let running = tasks.chain(spec.running()).filter(|running| running.1 > cluster.now);
        running.fold(machine, |machine, (demand, until)| machine.with_running(demand.clone(), self.time(until)))
    }
}
