//! Which kinds of machine may run a task, and why the others may not.

use std::collections::{BTreeMap, HashMap};

use super::Problem;
use crate::error::{Error, Faults, Subject, did_you_mean};
use crate::ids::{KindId, MachineId, SiteId, TaskId};
use crate::platform::{Ownership, Site};
use crate::resource::{Demand, Resource};
use crate::units::Bytes;
use crate::workload::Task;

/// The names in a task that tie it to places, resolved.
#[derive(Clone, Debug, Default)]
pub(super) struct Confinement {
    site: Option<SiteId>,
    pub(super) kind: Option<KindId>,
    machine: Option<MachineId>,
    pub(super) inputs: Box<[(SiteId, Bytes)]>,
}

/// What keeps a task off a kind of machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle<'a> {
    Absent,
    Pin,
    Site,
    Sensitive,
    Input,
    Lacks(Resource<'a>),
    NoTime,
}

fn is_confined(task: &Task) -> bool {
    task.site().is_some() || task.machine().is_some() || task.inputs().next().is_some()
}

impl Problem {
    /// The one fixed machine that a task is pinned to.
    #[inline]
    pub(crate) fn pinned_machine(&self, task: TaskId) -> Option<MachineId> {
        self.confinements.get(task.index())?.machine
    }

    /// Whether no rule keeps a task off any machine. It may still lack a run time for some.
    pub(crate) fn runs_anywhere(&self, task: TaskId) -> bool {
        self.anywhere[task.index()]
    }

    /// The most machines of a kind that can be in use at once, if there is a limit.
    pub fn supply(&self, kind: KindId) -> Option<usize> {
        self.offer(kind).map_or(Some(self.machines_of(kind).len()), |offer| offer.quota())
    }

    pub(super) fn resolve_confinements(&self) -> Result<Vec<Confinement>, Error> {
        let tasks = self.workload.tasks();
        if !tasks.iter().any(|task| is_confined(task) || task.home().is_some()) {
            return Ok(Vec::new());
        }
        let mut pins = HashMap::new();
        if tasks.iter().any(|task| task.machine().is_some()) {
            pins.extend(self.kinds().map(|kind| (self.spec(kind).name().to_owned(), (kind, None))));
            pins.extend(self.machines().map(|id| (self.machine_name(id), (self.kind_of(id), Some(id)))));
        }
        let mut faults = Faults::default();
        let resolve = |(index, task): (usize, &Task)| {
            let subject = Subject::Task(index);
            let mut find_site = |name: &str| {
                let site = self.find_site(name);
                if site.is_none() {
                    let hint = || did_you_mean(name, self.routes.sites().iter().map(Site::name));
                    faults
                        .add(subject, || format!("task `{}`: the platform has no site `{name}`{}", task.id(), hint()));
                }
                site
            };
            let site = task.site().and_then(&mut find_site);
            task.home().and_then(&mut find_site);
            let inputs = task.inputs().filter_map(|(name, data)| Some((find_site(name)?, data))).collect();
            let pin = task.machine().and_then(|name| pins.get(name));
            if let (Some(name), None) = (task.machine(), pin) {
                let hint = || did_you_mean(name, self.kinds().map(|kind| self.spec(kind).name()));
                faults.add(subject, || format!("task `{}`: the platform has no machine `{name}`{}", task.id(), hint()));
            }
            Confinement { site, kind: pin.map(|pin| pin.0), machine: pin.and_then(|pin| pin.1), inputs }
        };
        let confinements = tasks.iter().enumerate().map(resolve).collect();
        faults.finish().map(|()| confinements)
    }

    /// Marks the tasks for which [`obstacle`](Self::obstacle) need not be asked.
    pub(super) fn find_unrestricted(&self) -> Vec<bool> {
        let least = |resource| self.kinds().map(|kind| self.spec(kind).capacity().amount(resource)).min().unwrap_or(0);
        let (cores, memory) = (least(Resource::Cores), least(Resource::Memory));
        let small =
            |demand: &Demand| demand.cores().milli() <= cores && demand.memory().0 <= memory && !demand.is_exotic();
        let all_present = self.kinds().all(|kind| self.supply(kind) != Some(0));
        let free = |task: &Task| all_present && small(task.demand()) && !is_confined(task) && !task.is_sensitive();
        self.workload.tasks().iter().map(free).collect()
    }

    pub(super) fn obstacle(&self, task: TaskId, kind: KindId) -> Option<Obstacle<'_>> {
        let site = self.site_of(kind);
        if self.supply(kind) == Some(0) {
            return Some(Obstacle::Absent);
        }
        if let Some(confinement) = self.confinements.get(task.index()) {
            if confinement.kind.is_some_and(|pin| pin != kind) {
                return Some(Obstacle::Pin);
            } else if confinement.site.is_some_and(|pin| pin != site) {
                return Some(Obstacle::Site);
            } else if confinement.inputs.iter().any(|&(source, _)| self.route(source, site).is_none()) {
                return Some(Obstacle::Input);
            }
        }
        let details = self.task(task);
        if details.is_sensitive() && self.site(site).ownership() != Ownership::Private {
            return Some(Obstacle::Sensitive);
        }
        self.spec(kind).capacity().lacks(details.demand()).map(Obstacle::Lacks)
    }

    /// Why no machine may run a task, or `None` if one may.
    pub(crate) fn why_unrunnable(&self, task: TaskId) -> Option<String> {
        if self.usable_kinds().any(|kind| self.time(task, kind).is_some()) {
            return None;
        }
        let mut kept_off: BTreeMap<Obstacle<'_>, Vec<KindId>> = BTreeMap::new();
        for kind in self.kinds() {
            match self.obstacle(task, kind).or_else(|| self.duration(task, kind).is_none().then_some(Obstacle::NoTime))
            {
                Some(obstacle) => kept_off.entry(obstacle).or_default().push(kind),
                None => return Some("no route joins the sites that it and the tasks linked to it need".to_owned()),
            }
        }
        let reasons: Vec<_> = kept_off.iter().rev().map(|(&why, kinds)| self.explain(task, why, kinds)).collect();
        Some(if reasons.is_empty() { "the platform has no machines".to_owned() } else { reasons.join("; ") })
    }

    fn explain(&self, task: TaskId, obstacle: Obstacle<'_>, kinds: &[KindId]) -> String {
        let details = self.task(task);
        let which = match kinds {
            [only] => format!("`{}`", self.spec(*only).name()),
            _ if kinds.len() == self.kinds.len() => "any machine".to_owned(),
            _ => format!("{} of the {} kinds of machine", kinds.len(), self.kinds.len()),
        };
        match obstacle {
            Obstacle::Absent => format!("the count or quota is 0 for {which}"),
            Obstacle::Pin => format!("it is pinned to `{}`", details.machine().unwrap_or_default()),
            Obstacle::Site => format!("it must run at site `{}`, not on {which}", details.site().unwrap_or_default()),
            Obstacle::Sensitive => format!("it is sensitive and needs a private site, so it cannot use {which}"),
            Obstacle::Input => format!("no route brings its input data to {which}"),
            Obstacle::NoTime => format!("it has no runtime for {which}"),
            Obstacle::Lacks(resource) => {
                let most = kinds.iter().map(|&kind| self.spec(kind).capacity().amount(resource)).max().unwrap_or(0);
                let needed = resource.words(details.demand().amount(resource));
                format!("it needs {needed}, and the most on {which} is {}", resource.words(most))
            }
        }
    }

    /// Fails, naming each task and the cause, if some task fits no machine.
    pub fn ensure_runnable(&self) -> Result<(), Error> {
        let mut faults = Faults::default();
        for task in self.tasks() {
            if let Some(why) = self.why_unrunnable(task) {
                let id = self.task(task).id();
                faults.add(Subject::Task(task.index()), || format!("task `{id}` fits no machine: {why}"));
                if faults.is_full() {
                    break;
                }
            }
        }
        faults.finish()
    }
}
