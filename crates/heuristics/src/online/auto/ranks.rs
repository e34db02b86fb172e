//! Upward ranks over the part of a workflow that has been submitted.

use crate::model::{Bytes, TaskId};
use crate::online::desk::Desk;
use crate::online::grown;

/// By task: the longest path from its start to the end, in mean times on the machines that were held when it was asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Ranks(Vec<Option<f64>>);

impl Ranks {
    pub(super) fn of(&mut self, desk: &Desk<'_, '_>, task: TaskId) -> f64 {
        let mut open = vec![task];
        while let Some(&top) = open.last() {
            let before = open.len();
            if self.known(top).is_none() {
                open.extend(
                    desk.children(top).iter().map(|child| child.task).filter(|&child| self.known(child).is_none()),
                );
            }
            if open.len() == before {
                let below = desk
                    .children(top)
                    .iter()
                    .filter_map(|child| Some(transfer(desk, child.data) + self.known(child.task)?));
                let rank = self.known(top).unwrap_or_else(|| mean_time(desk, top) + below.fold(0.0, f64::max));
                *grown(&mut self.0, top.index()) = Some(rank);
                open.pop();
            }
        }
        self.known(task).unwrap_or(0.0)
    }

    fn known(&self, task: TaskId) -> Option<f64> {
        *self.0.get(task.index())?
    }
}

fn mean_time(desk: &Desk<'_, '_>, task: TaskId) -> f64 {
    let (sum, count) = desk.hosts(task).fold((0.0, 0.0), |(sum, count), host| (sum + host.1.0, count + 1.0));
    if count > 0.0 { sum / count } else { desk.length(task) }
}

/// The time that data takes between the first machine and the last.
fn transfer(desk: &Desk<'_, '_>, data: Bytes) -> f64 {
    let mut sites = desk.machines().map(|machine| desk.site_of(desk.kind_of(machine)));
    let route = sites.next().zip(sites.next_back()).and_then(|(from, to)| desk.route(from, to));
    route.map_or(0.0, |route| route.time(data).0)
}
