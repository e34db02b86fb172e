//! Tasks and edges, gathered and then linked by id.

use std::borrow::Cow;

use super::dates::{self, Dated, Serials};
use super::ids::{Ends, Ids};
use super::keys;
use super::placing::{self, Rule, Rules};
use super::task::TaskDraft;
use crate::input::Contents;
use crate::limits::Limit;
use crate::log::{Flaw, Log};
use crate::model::{Bytes, Cores, Task, TaskId, Tenant, Workload};
use crate::quantity::Dimension;
use crate::record::{Field, Fields, Node, Record, records, required};
use crate::sheet::is_blank;

/// A parent that a task lists in `after`.
struct After<'a> {
    at: usize,
    parent: Cow<'a, str>,
    child: TaskId,
    is_cell: bool,
}

#[derive(Default)]
pub(super) struct WorkloadDraft<'a, 'r> {
    /// Where the keys for placement go, if they are allowed. Then tasks need no time.
    rules: Option<&'r mut Rules>,
    tasks: Vec<Task>,
    offsets: Vec<usize>,
    outputs: Vec<Bytes>,
    after: Vec<After<'a>>,
    dates: Vec<(usize, Dated)>,
    serials: Serials,
}

impl<'a, 'r> WorkloadDraft<'a, 'r> {
    pub(super) fn new(rules: Option<&'r mut Rules>) -> Self {
        Self { rules, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Adds a task. One with an error stays by its id, so that its children cause no more.
    pub(super) fn add(&mut self, record: Record<'_, 'a>, needs_id: bool, log: &mut Log<'_>) -> Result<(), Flaw> {
        let (at, index) = (record.at(), self.tasks.len());
        log.allow(Limit::Tasks, index + 1, at)?;
        let mut draft = TaskDraft::default();
        let is_sound = match &mut self.rules {
            None => record.read(keys::TASK, log, |field| draft.set(field))?,
            Some(rules) => {
                // Of its times it only matters on which machines it has any.
                let mut runs_anywhere = false;
                let is_sound = record.read(placing::ITEM, log, |field| {
                    match Rule::of(&field)? {
                        Some(rule) => rules.tasks.push((index, rule)),
                        None if field.key.name == "runtimes" || !is_time(&field) => draft.set(field)?,
                        None => runs_anywhere |= ["runtime", "work"].contains(&field.key.name),
                    }
                    Ok(())
                })?;
                draft.work = (runs_anywhere || !draft.has_time()).then_some(0.0);
                is_sound
            }
        };
        let id = match draft.id.take() {
            Some(id) => id,
            None if !needs_id => Cow::Owned(format!("t{index}")),
            None if is_sound => return log.error(Flaw::new(at, "this task has no `id`")),
            None => return Ok(()),
        };
        draft.rare.iter().for_each(|field| self.serials.see(field));
        let built = is_sound.then(|| log.keep(draft.build(&id, at, |dated| self.dates.push((index, dated)))));
        self.tasks.push(built.transpose()?.flatten().unwrap_or_else(|| Task::new(id)));
        self.offsets.push(at);
        self.outputs.push(draft.output);
        for field in draft.after {
            log.allow(Limit::Edges, self.after.len() + 1, at)?;
            let (at, child, is_cell) = (field.node.at, TaskId::new(index), field.node.is_cell());
            self.after.extend(log.keep(field.text())?.map(|parent| After { at, parent, child, is_cell }));
        }
        Ok(())
    }

    pub(super) fn finish(
        mut self,
        listed: Option<&Node<'a>>,
        tenants: Option<&Node<'a>>,
        log: &mut Log<'_>,
    ) -> Result<Contents, Flaw> {
        let dated = dates::apply(&self.dates, &mut self.tasks, log);
        log.keep(dated)?;
        self.serials.warn(log);
        let (mut edges, mut offsets) = (Vec::new(), Vec::new());
        if listed.is_some() || !self.after.is_empty() {
            let ids = Ids::new(&self.tasks);
            for after in std::mem::take(&mut self.after) {
                let exact = ids.get(&after.parent);
                let loose = if exact.is_none() { log.keep(after.loosely(&ids))? } else { None };
                for parent in exact.into_iter().chain(loose.into_iter().flatten()) {
                    edges.push((parent, after.child, self.outputs[parent.index()]));
                    offsets.push(after.at);
                }
                log.allow(Limit::Edges, edges.len(), after.at)?;
            }
            if let Some(list) = listed {
                let mut ends = Ends::new(&ids);
                list.records(|record| {
                    log.allow(Limit::Edges, edges.len() + 1, record.at())?;
                    offsets.push(record.at());
                    if let Some(edge) = plain_edge(&record, &mut ends) {
                        edges.push(edge);
                        return Ok(());
                    }
                    let rules = self.rules.as_mut().map(|rules| &mut rules.edges);
                    edge(record, edges.len(), &ids, rules, log).map(|edge| edges.extend(edge))
                })?;
            }
        }
        let mut workload: Workload = self.tasks.into_iter().collect();
        edges.into_iter().for_each(|(parent, child, data)| workload.link(parent, child, data));
        let mut tenant_offsets = Vec::new();
        for tenant in records(tenants, keys::TENANT, &mut tenant_offsets, log, tenant)? {
            workload = workload.with_tenant(tenant);
        }
        let mut contents = Contents::of_workload(workload, self.offsets, offsets);
        contents.offsets.tenants = tenant_offsets;
        Ok(contents)
    }
}

/// Whether a field says how long a task takes, or when.
fn is_time(field: &Field<'_>) -> bool {
    field.key.name == "work" || field.key.kind.dimension() == Some(Dimension::Time)
}

impl After<'_> {
    /// The parents in a cell that is no task's id: none if it says so, or several split by commas or the like.
    fn loosely(&self, ids: &Ids<'_>) -> Result<Vec<TaskId>, Flaw> {
        let text = &*self.parent;
        if !self.is_cell {
            return ids.find(text, self.at).map(|parent| vec![parent]);
        } else if is_blank(text) || ["none", "na"].contains(&&*text.to_lowercase()) {
            return Ok(Vec::new());
        } else if let Some(parents) = text.split_whitespace().map(|id| ids.get(id)).collect() {
            return Ok(parents);
        }
        let parts = text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty());
        parts.map(|id| ids.find(id, self.at)).collect()
    }
}

/// An edge as programs write it, with nothing to unescape, convert or report. Most of a large workload is such edges, and
/// this reads one in half the time of [`edge`].
#[inline]
fn plain_edge(record: &Record<'_, '_>, ends: &mut Ends<'_>) -> Option<(TaskId, TaskId, Bytes)> {
    let bare = || record.exactly([r#""from""#, r#""to""#]).map(|[from, to]| [from, to, "0"]);
    let [from, to, data] = record.exactly([r#""from""#, r#""to""#, r#""data""#]).or_else(bare)?;
    let mut end = |json: &str| {
        ends.get(json.strip_prefix('"')?.strip_suffix('"').filter(|id| id.bytes().all(|byte| byte != b'\\'))?)
    };
    Some((end(from)?, end(to)?, Bytes(data.parse().ok()?)))
}

/// The edge that will have this index, or `None` if errors were logged.
fn edge(
    record: Record<'_, '_>,
    index: usize,
    ids: &Ids<'_>,
    mut rules: Option<&mut Vec<(usize, Rule)>>,
    log: &mut Log<'_>,
) -> Result<Option<(TaskId, TaskId, Bytes)>, Flaw> {
    let (at, mut parent, mut child, mut data) = (record.at(), None, None, Bytes::ZERO);
    let known = if rules.is_some() { placing::EDGE } else { keys::EDGE };
    let is_sound = record.read(known, log, |field| {
        match (field.key.name, &mut rules) {
            ("from", _) => parent = Some(ids.find(&field.text()?, field.node.at)?),
            ("to", _) => child = Some(ids.find(&field.text()?, field.node.at)?),
            ("bandwidth", Some(rules)) => rules.extend(Rule::of(&field)?.map(|rule| (index, rule))),
            _ => data = Bytes(field.whole()?),
        }
        Ok(())
    })?;
    let whole = || Ok((required(parent, at, "edge", "from")?, required(child, at, "edge", "to")?, data));
    if is_sound { log.keep(whole()) } else { Ok(None) }
}

fn tenant(fields: &Fields<'_>) -> Result<Tenant, Flaw> {
    fields.all.iter().try_fold(Tenant::new(fields.require("tenant", "name")?.text()?), |tenant, field| {
        Ok(match field.key.name {
            "weight" => tenant.with_weight(field.positive()?),
            "guarantee" => tenant.with_guarantee(Cores::from_milli(field.milli()?)),
            "limit" => tenant.with_limit(Cores::from_milli(field.milli()?)),
            _ => tenant,
        })
    })
}
