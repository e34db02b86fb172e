//! Deciding what to lease and what to run where, together.

mod fleet;
mod line;
mod odds;
mod shortlist;

use fleet::Packed;
use line::{Entry, Line};
use odds::Odds;
use shortlist::Shortlist;

use super::WINDOW;
use super::timetable::{Opening, Timetables};
use crate::common::{card, least};
use crate::model::{
    Card, Catalogued, Cluster, Event, Fidelity, MachineId, Money, Parameter, Seconds, Settings, TaskState,
};
use crate::online::desk::{Chores, Decide, Desk, policy};

const WAIT: Parameter =
    Parameter::real("wait", 120.0, 0.0, 1e12, "Seconds that a task without a deadline may wait for a cheaper machine");
const FILL: Parameter =
    Parameter::real("fill", 0.7, 0.0, 1.0, "The share of a new lease that must be of use for it to be requested early");

const RISK: Parameter =
    Parameter::real("risk", 0.05, 0.0, 1.0, "The greatest chance that the loss of a spot lease may make a task late");

/// How often a long backlog is planned in full, in the time that a task may wait.
const REVIEWS: f64 = 30.0;

/// Meets deadlines at the least cost, by planning the backlog on the machines that it holds and those it could lease.
#[derive(Clone, Debug)]
pub struct Elastic {
    chores: Chores,
    wait: Seconds,
    fill: f64,
    window: usize,
    line: Line,
    odds: Odds,
    shortlist: Shortlist,
    /// When it must decide again, unless something happens sooner.
    alarm: Seconds,
    /// When it next plans the whole window of a long backlog.
    next_review: Seconds,
}

impl Catalogued for Elastic {
    const CARD: Card = card(
        "elastic",
        "auto",
        "At each event, plans the backlog by latest start into the gaps of the machines that it holds, each task where it \
         is on time and adds least to the bill, so that own machines and time already paid for go first. For the rest it \
         leases the offer that packs them most cheaply, a boot time ahead of need. A task takes a spot machine only if \
         a loss is unlikely to make it late. An idle lease is given back when its paid time ends.",
    )
    .with_source(Fidelity::Ours, "Stratiform")
    .with_needs("offers, estimates; deadlines if there are any")
    .with_complexity("O(window × (m + running tasks)) an event while tasks wait")
    .with_parameters(&[WAIT, FILL, RISK, WINDOW])
    .with_example(&["builtin:bursty", "--platform", "builtin:hybrid"]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            chores: Chores::default(),
            wait: Seconds(settings.real(&WAIT)),
            fill: settings.real(&FILL),
            window: settings.integer(&WINDOW),
            line: Line::default(),
            shortlist: Shortlist::default(),
            odds: Odds::new(settings.real(&RISK)),
            alarm: Seconds::ZERO,
            next_review: Seconds::ZERO,
        }
    }
}

policy!(Elastic);

impl Decide for Elastic {
    fn hear(&mut self, event: &Event, cluster: &Cluster) {
        if let Event::Finished(task, machine) = *event {
            self.odds.learn(cluster, task, machine);
        }
        self.line.hear(event);
    }

    fn purge(&mut self, cluster: &Cluster) {
        self.line.purge(cluster);
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        // A backlog beyond the window changes little from one finish to the next, so its leases are weighed at a pace.
        let is_long = self.line.len() > self.window;
        let mut is_brief = is_long && desk.inbox().is_empty() && desk.now() < self.next_review;
        if !is_brief {
            self.next_review = desk.now() + self.wait / REVIEWS;
        }
        while let Some(task) = desk.take() {
            self.line.add(desk, task, self.wait);
            self.shortlist.extend_for(desk, task);
        }
        let mut alarm = if is_brief { self.next_review } else { Seconds(f64::INFINITY) };
        // Tasks that start make room in the window.
        while !self.line.is_empty() {
            let (before, mut plan) = (self.line.len(), Plan { tables: Timetables::new(desk), alarm, is_brief });
            self.plan(desk, &mut plan);
            alarm = plan.alarm;
            is_brief &= self.line.len() > self.window;
            if before <= self.window || self.line.len() == before || is_brief && desk.widest_gap() == 0 {
                break;
            }
        }
        if (alarm < self.alarm || self.alarm <= desk.now()) && desk.alarm(alarm) {
            self.alarm = alarm;
        }
    }

    fn keeps(&mut self, machine: MachineId, desk: &mut Desk<'_, '_>) -> bool {
        desk.alarm(desk.paid_until(machine, desk.now()))
    }
}

/// One decision's bookings.
struct Plan {
    tables: Timetables,
    alarm: Seconds,
    /// Whether it only fills the room that is free now.
    is_brief: bool,
}

impl Plan {
    fn is_done(&self, desk: &Desk<'_, '_>, rest: &[Entry]) -> bool {
        self.is_brief && rest.iter().all(|entry| desk.first_fit(entry.task).is_none())
    }
}

impl Elastic {
    fn plan(&mut self, desk: &mut Desk<'_, '_>, plan: &mut Plan) {
        let (entries, mut left) = (self.line.head(self.window), Vec::new());
        for (at, entry) in entries.iter().enumerate() {
            if left.is_empty() && plan.is_done(desk, &entries[at..]) {
                return;
            }
            if desk.state(entry.task) != TaskState::Waiting {
                self.line.remove(entry);
            } else if let Some(opening) =
                cheapest(desk, &self.odds, &self.shortlist, &plan.tables, entry, entries.len() - at)
            {
                self.take(desk, plan, entry, opening);
            } else {
                left.push(*entry);
            }
        }
        while let Some(&first) = left.first().filter(|_| !plan.is_done(desk, &left)) {
            let Some(packed) = Packed::best(desk, &self.odds, &self.shortlist, &left) else {
                left.remove(0);
                left.extend(self.rescue(desk, plan, &first));
                continue;
            };
            let request = desk.now() + packed.slack / 2.0;
            let is_early = packed.fill < self.fill && packed.slack > desk.boot(packed.kind).max(Seconds(1.0)) / 4.0;
            let leased = if is_early { None } else { desk.lease(packed.kind) };
            let lease = leased.map(|machine| plan.tables.add(desk, machine));
            plan.alarm = if is_early { plan.alarm.min(request) } else { plan.alarm };
            for entry in packed.tasks.iter().map(|&at| &left[at]) {
                if let Some(opening) = lease.and_then(|at| plan.tables.opening(desk, entry.task, at)) {
                    self.take(desk, plan, entry, opening);
                }
            }
            packed.tasks.iter().rev().for_each(|&at| _ = left.remove(at));
        }
    }

    fn take(&mut self, desk: &mut Desk<'_, '_>, plan: &mut Plan, entry: &Entry, opening: Opening) {
        if plan.tables.take(desk, entry.task, opening) {
            self.line.remove(entry);
        } else if desk.running(opening.machine).len() > 0 {
            // If the tasks ahead of it overrun, this is about its last chance of a lease.
            let boot = desk.platform().offers().first().map_or(Seconds::ZERO, |offer| offer.boot());
            let last_chance = entry.due - (opening.finish - opening.start) - boot * 1.1;
            plan.alarm = if last_chance > desk.now() { plan.alarm.min(last_chance) } else { plan.alarm };
        }
    }

    /// Deals with a task that no new lease takes on time. Returns it if it should be tried again with a later due time.
    fn rescue(&mut self, desk: &mut Desk<'_, '_>, plan: &mut Plan, entry: &Entry) -> Option<Entry> {
        self.shortlist.extend_for(desk, entry.task);
        let soonest = plan.tables.soonest(desk, entry.task);
        let finish = |&(kind, length): &(_, Seconds)| {
            desk.now() + desk.boot(kind) + desk.fetch(entry.task, desk.site_of(kind), None).0 + length
        };
        let quickest =
            least(self.shortlist.offers(desk, entry.task), |offer| (finish(offer), desk.lease_price(offer.0, offer.1)));
        let quickest = quickest.map(|offer| (offer.0, finish(&offer)));
        let has_hope = desk
            .kinds()
            .filter_map(|kind| desk.estimate_on(entry.task, kind))
            .any(|length| desk.now() + self.odds.likely(length) <= entry.due);
        if entry.is_firm && !has_hope {
            let excused = self.line.excuse(desk, entry, self.wait);
            let Some(opening) = cheapest(desk, &self.odds, &self.shortlist, &plan.tables, &excused, 1) else {
                return Some(excused);
            };
            self.take(desk, plan, &excused, opening);
            return None;
        }
        let is_sooner =
            |offer: &(_, Seconds)| soonest.is_none_or(|held| held.finish > entry.due && offer.1 < held.finish);
        let lease = quickest
            .filter(is_sooner)
            .and_then(|offer| desk.lease(offer.0))
            .map(|machine| plan.tables.add(desk, machine));
        match lease.and_then(|at| plan.tables.opening(desk, entry.task, at)).or(soonest) {
            Some(opening) => self.take(desk, plan, entry, opening),
            None if !desk.house(entry.task) => self.line.remove(entry),
            None => {}
        }
        None
    }
}

/// The opening that is on time and adds least to the bill, unless a lease of the task's own would cost less and no
/// new one is still unused.
///
/// The time by which it prolongs a machine is shared with the `company` that could run beside it.
fn cheapest(
    desk: &Desk<'_, '_>,
    odds: &Odds,
    shortlist: &Shortlist,
    tables: &Timetables,
    entry: &Entry,
    company: usize,
) -> Option<Opening> {
    (desk.now() <= entry.due).then_some(())?;
    let mut has_unused = false;
    let priced = tables.openings(desk, entry.task, entry.due).filter_map(|opening| {
        let (machine, kind) = (opening.machine, desk.kind_of(opening.machine));
        odds.allow(desk, entry, kind, [opening.start, opening.finish]).then_some(())?;
        has_unused |= tables.table(opening.at).is_empty() && desk.now() <= desk.held_since(machine) + desk.boot(kind);
        let end = tables.table(opening.at).end();
        if opening.finish <= end {
            return Some((opening.transfer, opening));
        }
        let paid = desk.paid_until(machine, end);
        let added =
            desk.spec(kind).price_from(paid, (desk.paid_until(machine, opening.finish) - paid).max(Seconds::ZERO));
        let share = desk.load(entry.task, machine).max(1.0 / company as f64);
        Some((added * share * odds.rework(desk, kind, opening.finish - opening.start) + opening.transfer, opening))
    });
    let (price, opening) = least(priced, |(price, opening)| (*price, opening.start, opening.finish))?;
    let is_cheaper = |(kind, length): (_, Seconds)| {
        let start = desk.now() + desk.boot(kind);
        desk.lease_price(kind, length) < price
            && start + length <= entry.due
            && odds.allow(desk, entry, kind, [start, start + length])
    };
    (price == Money::ZERO || has_unused || !shortlist.offers(desk, entry.task).any(is_cheaper)).then_some(opening)
}
