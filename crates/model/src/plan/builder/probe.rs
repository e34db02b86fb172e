//! Asking the builder where a task could run, when it would finish and what it would cost.

use super::{Fit, Lane, Place, ScheduleBuilder, Target};
use crate::base::{Demand, Error, KindId, MachineId, Money, Seconds, SiteId, TaskId};

/// Up to this many machines in an entry, on average, it is quickest to try them all.
const FEW_MACHINES: usize = 16;

/// When a task is released and all its data is at the machines of one site.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    site: SiteId,
    /// On every machine but one.
    elsewhere: f64,
    /// The machine whose data arrives last elsewhere, which need not wait for it.
    holder: Option<MachineId>,
    at_holder: f64,
}

/// The part of a probe that is the same for many targets, kept from one to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memo {
    arrival: Option<Arrival>,
    time: Option<(KindId, Option<Seconds>)>,
}

impl ScheduleBuilder<'_> {
    /// The targets worth trying for a task: the fixed machines, open leases, then a new lease of each offer of the
    /// [shortlist](crate::Problem::shortlist) that is within its quota. Some may not admit the task.
    ///
    /// Up to 48 open leases are all listed. Beyond that, the list has those of the task's parents, the newest, and for
    /// each offer the few that come free nearest to the time when the task is ready.
    pub fn targets(&self, task: TaskId) -> impl Iterator<Item = Target> {
        let chosen = self.chosen_leases(task);
        let listed = if chosen.is_some() { self.problem.machines().len() } else { self.lanes.len() };
        let machines = (0..listed).map(MachineId::new).chain(chosen.into_iter().flatten()).map(Target::machine);
        let offers = self.problem.shortlist().iter().filter(|&&kind| self.may_lease(kind));
        machines.chain(offers.map(|&kind| Target::new_lease(kind)))
    }

    /// When a task would run on a target. `None` if it may not run there, or a parent is not committed.
    #[inline]
    pub fn probe(&self, task: TaskId, target: Target) -> Option<Fit> {
        self.fit(task, target, Seconds::ZERO, f64::INFINITY, &mut Memo::default())
    }

    /// The fit of a task on each of its [targets](Self::targets) that admits it, in that order.
    #[inline]
    pub fn fits(&self, task: TaskId) -> impl Iterator<Item = Fit> {
        self.fits_on(task, self.targets(task))
    }

    /// The fit of a task on each of some targets that admits it. It is quicker than probing them one by one.
    #[inline]
    pub fn fits_on(&self, task: TaskId, targets: impl IntoIterator<Item = Target>) -> impl Iterator<Item = Fit> {
        let mut memo = Memo::default();
        targets.into_iter().filter_map(move |target| self.fit(task, target, Seconds::ZERO, f64::INFINITY, &mut memo))
    }

    /// The fit that finishes first; the first target wins a tie. Fails if a parent is not committed.
    #[inline]
    pub fn earliest(&self, task: TaskId) -> Result<Fit, Error> {
        if self.problem.machines().len() > FEW_MACHINES * self.problem.platform().machines().len() {
            return self.earliest_among_many(task);
        }
        let (mut memo, mut best, mut before) = (Memo::default(), None, f64::INFINITY);
        let mut consider = |target| {
            if let Some(fit) = self.fit(task, target, Seconds::ZERO, before, &mut memo) {
                (best, before) = (Some(fit), fit.finish.0);
            }
        };
        if self.lanes.len() == self.problem.machines().len() && self.problem.shortlist().is_empty() {
            self.problem.machines().map(Target::machine).for_each(&mut consider);
        } else {
            self.targets(task).for_each(&mut consider);
        }
        best.ok_or_else(|| self.misuse(task, "was asked about before its parents were committed"))
    }

    /// The same where entries have many machines. Each is searched only up to the first that is as good as an empty one.
    fn earliest_among_many(&self, task: TaskId) -> Result<Fit, Error> {
        let (problem, mut memo, mut best) = (self.problem, Memo::default(), None::<Fit>);
        let before = |best: Option<Fit>| best.map_or(f64::INFINITY, |fit| fit.finish.0);
        let mut better = |best, target| self.fit(task, target, Seconds::ZERO, before(best), &mut memo).or(best);
        for kind in problem.kinds().take(problem.platform().machines().len()) {
            let Some((length, arrival)) = problem.time(task, kind).zip(self.arrival(task, problem.site_of(kind)))
            else {
                continue;
            };
            let floor = arrival.elsewhere.max(super::available_from(problem, kind)) + length.0;
            for machine in problem.machines_of(kind) {
                if before(best) <= floor {
                    let holder = arrival.holder.filter(|&at| at >= machine && self.lanes[at.index()].kind == kind);
                    best = holder.map_or(best, |holder| better(best, Target::machine(holder)));
                    break;
                }
                best = better(best, Target::machine(machine));
            }
        }
        let best = self.targets(task).skip(problem.machines().len()).fold(best, better);
        best.ok_or_else(|| self.misuse(task, "was asked about before its parents were committed"))
    }

    /// How much the bill would grow by committing a fit that was just probed: its machine time, its incoming
    /// transfers, and the longer leases of the parents that send them.
    pub fn added_cost(&self, fit: &Fit) -> Money {
        let (problem, machine) = (self.problem, fit.target.existing());
        let site = problem.site_of(fit.kind);
        let mut cost = match (problem.offer(fit.kind), machine.and_then(|machine| self.schedule.lease(machine))) {
            (Some(offer), None) => offer.price(fit.finish - (fit.start - offer.boot())),
            (Some(offer), Some(lease)) => {
                let length = lease.end.max(fit.finish) - lease.start.min(fit.start - offer.boot());
                offer.price(length) - offer.price(lease.end - lease.start)
            }
            (None, _) => {
                let spec = problem.spec(fit.kind);
                let lane = machine.and_then(|machine| self.lanes.get(machine.index()));
                match (lane.filter(|_| spec.price_per_hour() > Money::ZERO), spec.held_lease()) {
                    (None, _) => Money::ZERO,
                    (Some(lane), Some(tenure)) => {
                        let end = tenure.busy_to().max(Seconds(lane.timeline.end()));
                        tenure.price_to(spec, end.max(fit.finish)) - tenure.price_to(spec, end)
                    }
                    (Some(lane), None) => {
                        spec.price_per_hour() * lane.timeline.added_busy(fit.start.0, fit.finish.0) / 3600.0
                    }
                }
            }
        };
        // The further machines of a task are taken to add as much as its first.
        cost = cost * problem.task(fit.task).nodes() as f64;
        for &(source, data) in problem.inputs(fit.task).iter().filter(|input| input.0 != site) {
            cost += problem.route(source, site).map_or(Money::ZERO, |route| route.price(data));
        }
        let mut longer = Vec::new();
        for (sender, arrival, price) in self.transfers(fit.task, machine, site) {
            cost += price;
            longer.extend(
                self.schedule.lease(sender).filter(|lease| arrival > lease.end).map(|lease| (sender, arrival, lease)),
            );
        }
        longer.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        longer.dedup_by_key(|(sender, ..)| *sender);
        let growth = longer.iter().filter_map(|&(_, end, lease)| {
            problem.offer(lease.kind).map(|offer| offer.price(end - lease.start) - offer.price(lease.end - lease.start))
        });
        cost + growth.sum()
    }

    /// The sender, arrival and price of each edge that comes to a task on this machine and site from another machine.
    pub(super) fn transfers(
        &self,
        task: TaskId,
        machine: Option<MachineId>,
        site: SiteId,
    ) -> impl Iterator<Item = (MachineId, Seconds, Money)> {
        self.problem.parents(task).iter().filter_map(move |parent| {
            let slot = self.schedule.slot(parent.task).filter(|slot| Some(slot.machine) != machine)?;
            let route = self.problem.route(self.lanes[slot.machine.index()].site, site)?;
            Some((slot.machine, slot.finish + route.time(parent.data), route.price(parent.data)))
        })
    }

    #[inline]
    fn may_lease(&self, kind: KindId) -> bool {
        self.opening(kind).is_some()
    }

    /// When a new lease of an offer could be requested and, if the quota is used up, the lease that it would follow.
    #[inline]
    pub(super) fn opening(&self, kind: KindId) -> Option<(Seconds, Option<MachineId>)> {
        let (offer, open) = (self.problem.offer(kind)?, &self.leased[kind.index()]);
        if offer.quota().is_none_or(|quota| open.len() < quota) {
            return Some((offer.opens(), None));
        }
        let done = open.iter().filter(|machine| self.lanes[machine.index()].unsent == 0);
        let ends = done.filter_map(|&machine| Some((self.schedule.lease(machine)?.end, Some(machine))));
        ends.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
    }

    /// The fit of a task that starts no sooner than `not_before`, if it finishes before `before`.
    #[inline(always)]
    pub(super) fn fit(
        &self,
        task: TaskId,
        target: Target,
        not_before: Seconds,
        before: f64,
        memo: &mut Memo,
    ) -> Option<Fit> {
        let problem = self.problem;
        let (kind, site, lane, from) = match target.0 {
            Place::Machine(machine) => {
                let lane = self.lanes.get(machine.index()).filter(|lane| !lane.is_closed)?;
                (lane.kind, lane.site, Some(lane), lane.from)
            }
            Place::NewLease(kind) => {
                let from = self.opening(kind)?.0.0 + super::available_from(problem, kind);
                (kind, problem.site_of(kind), None, from)
            }
        };
        let length = match memo.time {
            Some((known, time)) if known == kind => time,
            _ => memo.time.insert((kind, problem.time(task, kind))).1,
        }?;
        if problem.pinned_machine(task).is_some_and(|pin| Some(pin) != target.existing()) {
            return None;
        }
        let arrival = match memo.arrival {
            Some(known) if known.site == site => known,
            _ => *memo.arrival.insert(self.arrival(task, site)?),
        };
        let is_holder = arrival.holder.is_some() && arrival.holder == target.existing();
        let ready = not_before.max(Seconds(if is_holder { arrival.at_holder } else { arrival.elsewhere }));
        if (ready + length).0 >= before {
            return None;
        }
        let demand = problem.task(task).demand();
        let lane = lane.filter(|_| length.0 > 0.0 || !problem.task(task).is_milestone());
        let with_room = |ready: f64| lane.map_or(ready, |lane| self.room_on(lane, ready, length.0, demand));
        let mut start = with_room(ready.0.max(from));
        if !self.tenants.is_empty()
            && let Some(tenant) = problem.tenant_limits().of(problem.task(task))
        {
            while let later = self.tenants[tenant].earliest(start, length.0, demand)
                && later > start
            {
                start = with_room(later);
            }
        }
        let start = Seconds(start);
        let mut fit = Fit { task, target, kind, start, finish: start + length };
        if problem.has_wide_tasks() && problem.task(task).nodes() > 1 && fit.finish.0 < before {
            fit.start = self.crew(&fit)?.0;
            fit.finish = fit.start + length;
        }
        (fit.finish.0 < before).then_some(fit)
    }

    /// The first time from `ready` at which a machine has room.
    #[inline(always)]
    pub(super) fn room_on(&self, lane: &Lane, ready: f64, length: f64, demand: &Demand) -> f64 {
        let ready = ready.max(lane.from);
        lane.timeline.earliest(if self.appends { ready.max(lane.timeline.queue_end()) } else { ready }, length, demand)
    }

    /// `None` if a parent is not committed, or the task's group is bound to sites that cannot reach this one.
    #[inline]
    fn arrival(&self, task: TaskId, site: SiteId) -> Option<Arrival> {
        let problem = self.problem;
        if let Some(anchor) = problem.islands().and_then(|islands| self.anchors[islands.group(task)]) {
            problem.route(self.lanes[self.schedule.slot(anchor)?.machine.index()].site, site)?;
        }
        let release = problem.task(task).release();
        let mut floor = release;
        for &(source, data) in problem.inputs(task).iter().filter(|input| input.0 != site) {
            floor = floor.max(release + problem.route(source, site)?.time(data));
        }
        // The last arrival, and the last from any other machine than that one's.
        let (mut last, mut holder, mut other) = (floor, None, floor);
        for parent in problem.parents(task) {
            let slot = self.schedule.slot(parent.task)?;
            let at = slot.finish + problem.route(self.lanes[slot.machine.index()].site, site)?.time(parent.data);
            floor = floor.max(slot.finish);
            if holder == Some(slot.machine) {
                last = last.max(at);
            } else if at > last {
                (other, last, holder) = (last, at, Some(slot.machine));
            } else {
                other = other.max(at);
            }
        }
        Some(Arrival { site, elsewhere: last.0, holder, at_holder: other.max(floor).0 })
    }
}
