//! Stacking the tasks that run side by side on a machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::View;

/// The lane of each run, so that none overlap, and the number of lanes of each machine.
pub(super) fn lanes(view: &View<'_>) -> (Vec<usize>, Vec<usize>) {
    let slot = |at: usize| view.runs[at].1;
    let mut order: Vec<_> = (0..view.runs.len()).collect();
    order.sort_by(|&a, &b| {
        slot(a)
            .machine
            .cmp(&slot(b).machine)
            .then(slot(a).start.total_cmp(&slot(b).start))
            .then(slot(a).finish.total_cmp(&slot(b).finish))
    });
    let (mut lane_of, mut lanes) = (vec![0; order.len()], vec![0; view.schedule.machines().len()]);
    for runs in order.chunk_by(|&a, &b| slot(a).machine == slot(b).machine) {
        let (count, mut busy, mut free) =
            (&mut lanes[slot(runs[0]).machine.index()], BinaryHeap::new(), BinaryHeap::new());
        // The bits of times from 0 up are in the order of the times.
        let bits = |time: f64| (time.max(0.0) + 0.0).to_bits();
        for &at in runs {
            while let Some(&Reverse((_, lane))) =
                busy.peek().filter(|next: &&Reverse<(u64, usize)>| next.0.0 <= bits(slot(at).start.0 * (1.0 + 1e-9)))
            {
                busy.pop();
                free.push(Reverse(lane));
            }
            lane_of[at] = free.pop().map_or(*count, |lane| lane.0);
            *count = (*count).max(lane_of[at] + 1);
            busy.push(Reverse((bits(slot(at).finish.0), lane_of[at])));
        }
    }
    (lane_of, lanes)
}
