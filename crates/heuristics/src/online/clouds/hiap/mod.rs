//! Hierarchical iterative application partition.

mod partition;

use std::collections::{BTreeMap, BTreeSet};

use partition::{Partition, Share};

use super::WINDOW;
use super::federation::Target;
use super::timetable::Timetables;
use crate::common::{card, least};
use crate::model::{
    Card, Catalogued, Cluster, Event, Fidelity, KindId, Parameter, Seconds, Settings, TaskId, TaskState,
};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::ordered;

const HOPELESS: Parameter =
    Parameter::choice("hopeless", &["reject", "run"], "What becomes of a workflow that cannot meet its deadline");

/// Cuts each workflow into units with deadlines of their own, and runs them privately while that is on time.
#[derive(Clone, Debug)]
pub struct Hiap {
    chores: Chores,
    rejects: bool,
    window: usize,
    shares: BTreeMap<TaskId, Share>,
    /// The ready tasks, by the bits of when their units are due.
    line: BTreeSet<([u64; 2], TaskId)>,
}

impl Catalogued for Hiap {
    const CARD: Card = card(
        "hiap",
        "hybrid-cloud",
        "Merges each chain of a workflow into a unit that stays at one site, and shares each deadline out over the levels \
         of units by their longest times. The unit that is due first runs privately if that is on time, and otherwise \
         where work and data cost least. A workflow that cannot be on time is rejected.",
    )
    .with_source(Fidelity::Reconstructed, "Lin, Guo and Lin, Online optimization scheduling for scientific workflows with deadline constraint on \
         hybrid clouds, 2016")
    .with_needs("workflows with deadlines, a private site, offers, estimates")
    .with_complexity("O(n log n + e) a workflow, and O(window × m) an event")
    .with_parameters(&[HOPELESS, WINDOW])
    .with_example(&["builtin:workflows", "--platform", "builtin:hybrid"]);

    fn from_settings(settings: &Settings) -> Self {
        let (rejects, window) = (settings.choice(&HOPELESS) == "reject", settings.integer(&WINDOW));
        Self { chores: Chores::default(), rejects, window, shares: BTreeMap::new(), line: BTreeSet::new() }
    }
}

policy!(Hiap);

impl Decide for Hiap {
    fn hear(&mut self, event: &Event, _: &Cluster) {
        if let Event::Finished(task, _) | Event::Forgotten(task) = event {
            self.shares.remove(task);
        }
    }

    fn purge(&mut self, cluster: &Cluster) {
        self.line.retain(|&(_, task)| !cluster.state(task).is_over());
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        while let Some(task) = desk.take() {
            if !self.shares.contains_key(&task) {
                let Partition { shares, is_hopeless } = Partition::new(desk, task);
                if is_hopeless && self.rejects {
                    shares.keys().for_each(|&task| desk.reject(task, "its workflow cannot meet its deadline"));
                    continue;
                }
                self.shares.extend(shares);
            }
            self.line.insert(([ordered(self.shares[&task].due.0), desk.serial(task)], task));
        }
        if self.line.is_empty() {
            return;
        }
        let (mut tables, mut line, mut passed) = (Timetables::new(desk), std::mem::take(&mut self.line), Vec::new());
        while let Some(key @ (_, task)) = (passed.len() < self.window).then(|| line.pop_first()).flatten() {
            if desk.state(task) == TaskState::Waiting && !self.serve(desk, &mut tables, task) && desk.house(task) {
                passed.push(key);
            }
        }
        line.extend(passed);
        self.line = line;
    }
}

impl Hiap {
    /// Gives a task to a machine and says so, or books it on a private one for later.
    fn serve(&self, desk: &mut Desk<'_, '_>, tables: &mut Timetables, task: TaskId) -> bool {
        let share = self.shares[&task];
        let kept = share.follows.and_then(|parent| match desk.state(parent) {
            TaskState::Finished(machine) => Some(desk.site_of(desk.kind_of(machine))),
            _ => None,
        });
        let is_allowed = |kind: KindId| kept.is_none_or(|site| desk.site_of(kind) == site);
        let lateness = |finish: Seconds| (finish + share.rest - share.due).max(Seconds::ZERO);
        let held =
            || tables.openings(desk, task, Seconds(f64::INFINITY)).filter(|at| is_allowed(desk.kind_of(at.machine)));
        let private = least(held().filter(|at| desk.is_private(desk.kind_of(at.machine))), |at| at.finish);
        if let Some(opening) = private.filter(|at| lateness(at.finish) == Seconds::ZERO) {
            return tables.take(desk, task, opening);
        }
        let held = held().map(|at| {
            let work = desk.spec(desk.kind_of(at.machine)).price_from(at.start, at.finish - at.start + share.rest);
            (Target::Held(at.machine), at.finish, work * desk.load(task, at.machine) + at.transfer)
        });
        let new = desk.offers(task).filter(|offer| is_allowed(offer.0)).map(|(kind, length)| {
            let (delay, transfer) = desk.fetch(task, desk.site_of(kind), None);
            let finish = desk.now() + desk.boot(kind).max(delay) + length;
            (Target::New(kind), finish, desk.lease_price(kind, length + share.rest) + transfer)
        });
        let at = match least(held.chain(new), |&(_, finish, price)| (lateness(finish), price, finish)) {
            Some((Target::Held(machine), ..)) => tables.place_of(machine),
            Some((Target::New(kind), ..)) => desk.lease(kind).map(|machine| tables.add(desk, machine)),
            // The site of its unit has lost its machines.
            None => tables.soonest(desk, task).map(|opening| opening.at),
        };
        let Some(opening) = at.and_then(|at| tables.opening(desk, task, at)) else { return false };
        tables.take(desk, task, opening) || desk.queue(task, opening.machine)
    }
}
