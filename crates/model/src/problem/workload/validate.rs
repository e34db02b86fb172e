//! The rules that a workload must keep, whatever the platform.

use std::collections::HashSet;
use std::fmt;
use std::hash::{DefaultHasher, Hasher};

use super::{Graph, Task, Workload};
use crate::base::{Faults, Subject, TaskId};

/// Adds the workload's faults. The graph is returned if the edges are sound.
pub(super) fn workload(workload: &Workload, faults: &mut Faults) -> Option<Graph> {
    let tasks = workload.tasks();
    let mut ids = may_repeat_an_id(tasks).then(HashSet::new);
    for (index, task) in tasks.iter().enumerate() {
        let subject = Subject::Task(index);
        if task.id().is_empty() {
            faults.add(subject, || format!("task number {} has an empty id", index + 1));
        } else if ids.as_mut().is_some_and(|ids| !ids.insert(task.id())) {
            faults.add(subject, || format!("two tasks have the id `{}`", task.id()));
        }
        quantities(subject, task, faults);
        for column in 0..workload.matrix().map_or(0, |matrix| matrix.machines().len()) {
            if let Some(time) = workload.matrix().and_then(|matrix| matrix.get(index, column)) {
                faults.amount(subject, &Name(task), "a run time", time.0);
            }
        }
    }
    for (index, tenant) in workload.tenants().iter().enumerate() {
        faults.rate(Subject::Tenant(index), &format_args!("tenant `{}`", tenant.name()), "weight", tenant.weight());
        if workload.tenants()[..index].iter().any(|other| other.name() == tenant.name()) {
            faults.add(Subject::Tenant(index), || format!("two tenants have the name `{}`", tenant.name()));
        }
    }
    let edges = workload.edges();
    if let Some(index) = edges.iter().position(|edge| edge.parent.max(edge.child).index() >= tasks.len()) {
        faults.add(Subject::Edge(index), || format!("edge number {} names a task that does not exist", index + 1));
        return None;
    }
    if tasks.iter().any(Task::is_divisible) {
        for (index, edge) in edges.iter().enumerate() {
            let ends = [edge.parent, edge.child].map(|end| &tasks[end.index()]);
            if let Some(task) = ends.iter().find(|end| end.is_divisible()) {
                faults.add(Subject::Edge(index), || format!("{} is divisible, so it cannot have edges", Name(task)));
            }
        }
    }
    Graph::new(tasks.len(), edges).map_err(|cycle| report_cycle(workload, &cycle, faults)).ok()
}

/// The most machines of one task.
const MOST_NODES: usize = 1_000_000;

/// Sorts hashes, because a set of a million ids misses the cache at each.
fn may_repeat_an_id(tasks: &[Task]) -> bool {
    let hash = |task: &Task| {
        let mut hasher = DefaultHasher::new();
        hasher.write(task.id().as_bytes());
        hasher.finish()
    };
    let mut hashes: Vec<u64> = tasks.iter().map(hash).collect();
    hashes.sort_unstable();
    hashes.windows(2).any(|pair| pair[0] == pair[1])
}

struct Name<'a>(&'a Task);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "task `{}`", self.0.id())
    }
}

pub(super) fn quantities(subject: Subject, task: &Task, faults: &mut Faults) {
    let name = Name(task);
    let amounts = [
        ("runtime", task.work()),
        ("release", Some(task.release().0)),
        ("deadline", task.deadline().map(|time| time.0)),
        ("estimate", task.estimate().map(|time| time.0)),
        ("security", task.trust().map(|trust| trust.security())),
    ];
    for (key, value) in amounts {
        if let Some(value) = value {
            faults.amount(subject, &name, key, value);
        }
    }
    task.runtimes().for_each(|(_, time)| faults.amount(subject, &name, "a value of runtimes", time.0));
    for expectation in task.expectations() {
        faults.rate(subject, &name, "a QoS expectation", expectation.value());
        faults.amount(subject, &name, "a QoS weight", expectation.weight());
    }
    if let Some(trust) = task.trust().filter(|trust| !(0.0..=1.0).contains(&trust.reliability())) {
        faults.add(subject, || format!("{name}: reliability is {}, but must be from 0 to 1", trust.reliability()));
    }
    let gpus = task.demand().gpus();
    if task.nodes() > MOST_NODES || task.nodes() > 1 && task.is_divisible() {
        faults.add(subject, || {
            format!("{name} runs on {} nodes; the most is {MOST_NODES}, or 1 if it is divisible", task.nodes())
        });
    }
    if task.waited().is_some_and(|waited| !(0.0..=crate::base::LARGEST).contains(&waited.0)) {
        faults.add(subject, || format!("{name}: the time that it waited is out of range"));
    }
    if gpus.milli() > 0 && task.is_divisible() {
        faults.add(subject, || format!("{name} is divisible, so it cannot take GPUs"));
    }
    if gpus.milli() > 1000 && !gpus.milli().is_multiple_of(1000) {
        faults.add(subject, || format!("{name}: gpus is {gpus}, but must be whole devices or a share of one"));
    }
}

fn report_cycle(workload: &Workload, cycle: &[TaskId], faults: &mut Faults) {
    const SHOWN: usize = 12;
    let (Some(&first), Some(&last)) = (cycle.first(), cycle.last()) else { return };
    let id = |task: &TaskId| format!("`{}`", workload.tasks()[task.index()].id());
    let mut names: Vec<_> = cycle.iter().take(SHOWN).map(id).collect();
    if cycle.len() > SHOWN {
        names.push(format!("({} more)", cycle.len() - SHOWN));
    }
    names.push(id(&first));
    let closing = workload.edges().iter().position(|edge| (edge.parent, edge.child) == (last, first));
    faults.add(closing.map(Subject::Edge), || format!("the tasks form a cycle: {}", names.join(" -> ")));
}
