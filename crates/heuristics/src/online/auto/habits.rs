//! How far each tenant's jobs fall short of their estimates.

use std::collections::BTreeMap;

use crate::model::{Cluster, MachineId, TaskId};
use crate::online::desk::Desk;

/// The weight of the newest job in a tenant's ratio.
const RECENCY: f64 = 0.5;

/// By tenant: a moving mean of run time over estimate.
#[derive(Clone, Debug, Default)]
pub(super) struct Habits(BTreeMap<Box<str>, f64>);

impl Habits {
    /// Learns from a task that has just finished.
    pub(super) fn learn(&mut self, cluster: &Cluster, task: TaskId, machine: MachineId) {
        let Some(tenant) = cluster.task(task).tenant() else { return };
        let Some(estimate) = cluster.estimate(task, machine).filter(|estimate| estimate.0 > 0.0) else { return };
        let ratio = (cluster.now() - cluster.since(task)).0 / estimate.0;
        match self.0.get_mut(tenant) {
            Some(mean) => *mean += RECENCY * (ratio - *mean),
            None => _ = self.0.insert(tenant.into(), ratio),
        }
    }

    /// How large a job will probably turn out.
    pub(super) fn size(&self, desk: &Desk<'_, '_>, task: TaskId) -> f64 {
        let ratio = desk.task(task).tenant().and_then(|tenant| self.0.get(tenant)).unwrap_or(&1.0);
        desk.length(task) * ratio
    }
}
