//! Min-min over the tasks that arrive together.

use std::collections::BTreeMap;

use super::FAMILY;
use crate::batch::IBARRA;
use crate::common::{card, least};
use crate::model::{Card, Catalogued, Cluster, Event, Fidelity, KindId, Parameter, Settings, TaskId, TaskState};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::forecast::Forecast;
use crate::online::ordered;

const WINDOW: Parameter = Parameter::integer("window", 16, 1, 1_000_000, "Tasks that each machine weighs at a time");

/// Min-min: of the tasks that arrive together, the one that can finish first is queued first.
#[derive(Clone, Debug)]
pub struct MinMin {
    chores: Chores,
    forecast: Forecast,
    window: usize,
}

impl Catalogued for MinMin {
    const CARD: Card = card(
        "min-min",
        FAMILY,
        "Finds the earliest finish of each task that has just become ready, queues the one for which it is \
         soonest, and repeats. Where data, pins or unlike demands also count, each machine weighs only a window of \
         its quickest tasks.",
    )
    .with_source(Fidelity::Published, IBARRA)
    .with_needs("tasks that arrive in batches, with estimates")
    .with_complexity("O(m + log n) a task, times the window unless they are a plain bag")
    .with_parameters(&[WINDOW]);

    fn from_settings(settings: &Settings) -> Self {
        Self { chores: Chores::default(), forecast: Forecast::default(), window: settings.integer(&WINDOW) }
    }
}

policy!(MinMin);

impl Decide for MinMin {
    fn hear(&mut self, event: &Event, _: &Cluster) {
        self.forecast.hear(event);
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        let batch: Vec<_> = std::iter::from_fn(|| desk.take_housed()).collect();
        let Some(&first) = batch.first() else { return };
        let is_plain = |&task: &TaskId| {
            let details = desk.task(task);
            !desk.needs_data(task) && details.machine().is_none() && details.demand() == desk.task(first).demand()
        };
        let window = if batch.iter().all(is_plain) { 1 } else { self.window };
        let mut lists = BTreeMap::new();
        for kind in desk.machines().map(|machine| desk.kind_of(machine)) {
            lists.entry(kind).or_insert_with(|| quickest_last(desk, &batch, kind));
        }
        loop {
            lists.values_mut().for_each(|list| drop_placed(desk, list, window));
            let pairs = desk.machines().flat_map(|machine| {
                lists[&desk.kind_of(machine)].iter().rev().take(window).map(move |&task| (task, machine))
            });
            let finishes = pairs.filter_map(|(task, machine)| {
                let length = desk.estimate(task, machine)?;
                Some((self.forecast.start(desk, task, machine).max(desk.fed(task, machine)) + length, task, machine))
            });
            let Some((_, task, machine)) = least(finishes, |&pair| pair) else { return };
            if !self.forecast.queue(desk, task, machine) {
                return;
            }
        }
    }
}

fn quickest_last(desk: &Desk<'_, '_>, batch: &[TaskId], kind: KindId) -> Vec<TaskId> {
    let timed = batch.iter().filter_map(|&task| Some((ordered(desk.estimate_on(task, kind)?.0), task)));
    let mut timed: Vec<_> = timed.collect();
    timed.sort_unstable();
    timed.into_iter().rev().map(|(_, task)| task).collect()
}

/// Leaves only waiting tasks in the window at the end of a list.
fn drop_placed(desk: &Desk<'_, '_>, list: &mut Vec<TaskId>, window: usize) {
    let mut kept = 0;
    while kept < window.min(list.len()) {
        let at = list.len() - 1 - kept;
        if desk.state(list[at]) == TaskState::Waiting {
            kept += 1;
        } else {
            list.remove(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn the_soonest_finish_goes_first() {
        assert_eq!(run(MinMin::default(), &five_tasks()).outcome(), (vec![1, 0, 2, 2, 0], 18.0));
        assert_eq!(run(MinMin::default(), &slow_and_fast()).outcome(), (vec![0, 1, 1], 6.0));
    }
}
