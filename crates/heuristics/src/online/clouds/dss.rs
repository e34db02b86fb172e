//! Divisible loads on nodes whose ready times are predicted.

use std::collections::BTreeMap;

use super::lanes::{Lane, deal, lanes};
use crate::common::{card, least};
use crate::model::{Card, Catalogued, Cluster, Event, Fidelity, MachineId, Parameter, Settings, TaskId, TaskState};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::grown;

const PHASES: Parameter = Parameter::integer("phases", 4, 1, 1000, "Equal instalments in which a load is dealt out");
const SMOOTHING: Parameter =
    Parameter::real("smoothing", 0.5, 0.0, 1.0, "The weight of the newest ready time in a node's prediction");

/// Deals a divisible task out in phases, so that all the nodes of a phase should finish together.
#[derive(Clone, Debug)]
pub struct Dss {
    chores: Chores,
    phases: usize,
    smoothing: f64,
    /// By machine: the seconds for which it is predicted to stay busy.
    ready: Vec<Option<f64>>,
    /// What is left of each load, with the phases that it still has.
    rests: BTreeMap<TaskId, usize>,
    /// For each part under way, the rest that goes on when the first of its phase ends.
    triggers: BTreeMap<TaskId, (TaskId, usize)>,
    due: Vec<(TaskId, usize)>,
}

impl Catalogued for Dss {
    const CARD: Card = card(
        "dss",
        "multi-cloud",
        "Deals a divisible task out in phases, each when the first part of the last has ended. Each node's ready time is \
         predicted by exponential smoothing, and its share is what lets all nodes finish together, transfer included; a \
         node that would be ready too late gets none. Other tasks go whole to the earliest predicted finish.",
    )
    .with_source(Fidelity::Reconstructed, "Kang, Veeravalli and Aung, Dynamic scheduling strategy with efficient node availability prediction for \
         handling divisible loads in multi-cloud systems, 2018")
    .with_needs("divisible tasks, estimates")
    .with_complexity("O(m log m) a phase")
    .with_parameters(&[PHASES, SMOOTHING])
    .with_example(&["builtin:divisible", "--platform", "builtin:federated"]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            chores: Chores::default(),
            phases: settings.integer(&PHASES),
            smoothing: settings.real(&SMOOTHING),
            ready: Vec::new(),
            rests: BTreeMap::new(),
            triggers: BTreeMap::new(),
            due: Vec::new(),
        }
    }
}

policy!(Dss);

impl Decide for Dss {
    fn hear(&mut self, event: &Event, _: &Cluster) {
        if let Event::Finished(part, _) | Event::Interrupted(part, _) = event {
            self.due.extend(self.triggers.remove(part));
        }
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        for (rest, phases) in std::mem::take(&mut self.due) {
            if self.rests.get(&rest) == Some(&phases) && self.rests.remove(&rest).is_some() && desk.house(rest) {
                self.phase(desk, rest, phases);
            }
        }
        while let Some(task) = desk.take_housed() {
            let is_new = desk.task(task).is_divisible() && desk.share(task) == 1.0;
            self.phase(desk, task, if is_new { self.phases } else { 1 });
        }
    }
}

impl Dss {
    fn phase(&mut self, desk: &mut Desk<'_, '_>, task: TaskId, phases: usize) {
        let load = (phases > 1).then(|| desk.split(task, 1.0 / phases as f64)).flatten().unwrap_or(task);
        for (machine, _) in desk.hosts(load) {
            let (seen, predicted) =
                ((desk.expected_start(load, machine) - desk.now()).0, grown(&mut self.ready, machine.index()));
            let seen = if desk.has_spare(load, machine) { desk.backlog(machine).0 } else { seen };
            *predicted = Some(predicted.map_or(seen, |old| old + self.smoothing * (seen - old)));
        }
        let node = |lane: Lane| Node {
            machine: lane.machine,
            ready: self.ready[lane.machine.index()].filter(|_| !lane.is_free).unwrap_or(0.0),
            time: (lane.length + lane.transfer).0,
        };
        let nodes: Vec<_> = lanes(desk, load).into_iter().map(node).collect();
        let weights = if desk.task(load).is_divisible() && nodes.iter().all(|node| node.time > 0.0) {
            shares(nodes)
        } else {
            Vec::from_iter(least(nodes, |node| node.ready + node.time).map(|node| (node.machine, 1.0)))
        };
        let parts = deal(desk, load, weights);
        if load != task && desk.state(task) == TaskState::Waiting {
            self.rests.insert(task, phases - 1);
            self.triggers.extend(parts.into_iter().map(|part| (part, (task, phases - 1))));
        }
    }
}

/// A lane, the seconds until it is ready, and those that it would take for the whole load.
#[derive(Clone, Copy, Debug)]
struct Node {
    machine: MachineId,
    ready: f64,
    time: f64,
}

/// The shares with which all the nodes that take part finish at one time.
fn shares(mut nodes: Vec<Node>) -> Vec<(MachineId, f64)> {
    nodes.sort_by(|a, b| a.ready.total_cmp(&b.ready));
    let (first, mut finish, mut owed, mut rate) =
        (nodes.first().map_or(0.0, |node| node.ready), f64::INFINITY, 1.0, 0.0);
    for node in &nodes {
        if node.ready - first < finish {
            (owed, rate) = (owed + (node.ready - first) / node.time, rate + 1.0 / node.time);
            finish = owed / rate;
        }
    }
    nodes.iter().map(|node| (node.machine, (finish - (node.ready - first)) / node.time)).collect()
}
