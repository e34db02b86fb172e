//! The machines that a task can be sent to.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Cluster, KindId, MachineId, SiteId, TaskId, Turn};

/// On a platform in pieces: for each task of a workflow, a site on a piece that can run all of it.
#[derive(Clone, Debug, Default)]
pub(super) struct Hosts(BTreeMap<TaskId, Option<SiteId>>);

impl Hosts {
    /// The machines that may run a task. If there is none, it leases the one that is cheapest by the hour.
    pub(super) fn provide(&mut self, turn: &mut Turn<'_>, task: TaskId) -> Vec<MachineId> {
        self.anchor(turn, task);
        let hosts = self.of(turn, task);
        if !hosts.is_empty() {
            return hosts;
        }
        let suits = |&kind: &KindId| {
            turn.may_lease(kind) && self.allows(turn, task, kind) && turn.estimate_on(task, kind).is_some()
        };
        let price = |kind| turn.spec(kind).price_per_hour();
        let offer = turn.kinds().filter(suits).min_by(|&a, &b| price(a).total_cmp(&price(b)));
        Vec::from_iter(offer.and_then(|offer| turn.lease(offer).ok()))
    }

    /// The machines that are held and may run a task.
    pub(super) fn of(&self, cluster: &Cluster, task: TaskId) -> Vec<MachineId> {
        let suits =
            |&at: &MachineId| cluster.estimate(task, at).is_some() && self.allows(cluster, task, cluster.kind_of(at));
        cluster.machines().filter(suits).collect()
    }

    fn allows(&self, cluster: &Cluster, task: TaskId, kind: KindId) -> bool {
        self.0.get(&task).copied().flatten().is_none_or(|site| cluster.route(site, cluster.site_of(kind)).is_some())
    }

    fn anchor(&mut self, cluster: &Cluster, task: TaskId) {
        let is_whole = cluster.sites().zip(cluster.sites().skip(1)).all(|(a, b)| cluster.route(a, b).is_some());
        if is_whole || cluster.children(task).is_empty() || self.0.contains_key(&task) {
            return;
        }
        let (mut workflow, mut open) = (BTreeSet::from([task]), vec![task]);
        while let Some(member) = open.pop() {
            let linked = cluster.parents(member).iter().chain(cluster.children(member)).map(|edge| edge.task);
            open.extend(linked.filter(|&next| !cluster.state(next).is_over() && workflow.insert(next)));
        }
        let anchor = cluster.sites().find(|&site| {
            let near = cluster.kinds().filter(|&kind| cluster.route(site, cluster.site_of(kind)).is_some());
            workflow.iter().all(|&member| near.clone().any(|kind| cluster.estimate_on(member, kind).is_some()))
        });
        workflow.into_iter().for_each(|member| _ = self.0.entry(member).or_insert(anchor));
    }
}
