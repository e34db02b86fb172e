//! What will be free on a machine from some time on, with the gaps that a later task can fill.

use crate::model::{Demand, Machine, Resource, Seconds};

/// Thousandths of cores, bytes, and thousandths of GPUs. Devices and named resources are not followed.
type Room = [u64; 3];

#[derive(Clone, Debug)]
pub(crate) struct Timetable {
    /// From each time on, what is free. The last has the whole machine.
    steps: Vec<(Seconds, Room)>,
    /// The first step in which any core is free.
    open: usize,
    is_one_slot: bool,
}

impl Timetable {
    /// A machine that is up from a time, with only the work that already runs on it.
    pub(crate) fn new(spec: &Machine, from: Seconds) -> Self {
        let (capacity, is_one_slot) = (spec.capacity(), spec.capacity().cores().is_none());
        let mut room =
            [capacity.amount(Resource::Cores), capacity.amount(Resource::Memory), capacity.amount(Resource::Gpus)];
        room[0] = if is_one_slot { 1 } else { room[0] };
        let mut table = Self { steps: Vec::with_capacity(16), open: 0, is_one_slot };
        table.steps.push((from, room));
        table.hold(spec.running());
        table
    }

    /// Books work that runs from the first instant on, each until a time.
    pub(crate) fn hold<'a>(&mut self, work: impl Iterator<Item = (&'a Demand, Seconds)>) {
        let from = self.steps[0].0;
        if !self.is_empty() {
            return work.for_each(|(demand, until)| self.book(demand, from, until));
        }
        // Each step first has the need that ends there. What is free then follows from the last step back.
        let mut free = self.steps[0].1;
        for (demand, until) in work.filter(|work| work.1 > from) {
            self.steps.push((until, self.need(demand)));
        }
        self.steps[0].1 = [0; 3];
        self.steps[1..].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (_, room) in self.steps.iter_mut().rev() {
            let need = std::mem::replace(room, free);
            (0..need.len()).for_each(|at| free[at] = free[at].saturating_sub(need[at]));
        }
        // Of steps at one time, the last counts.
        self.steps.dedup_by(|later, earlier| (later.0 == earlier.0).then(|| earlier.1 = later.1).is_some());
        self.pass_full_steps();
    }

    fn pass_full_steps(&mut self) {
        while self.open + 1 < self.steps.len() && self.steps[self.open].1[0] == 0 {
            self.open += 1;
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.steps.len() == 1
    }

    /// When the last booking ends.
    pub(crate) fn end(&self) -> Seconds {
        self.steps[self.steps.len() - 1].0
    }

    /// For how much of a stretch of time nothing is booked.
    pub(crate) fn idle_within(&self, start: Seconds, finish: Seconds) -> Seconds {
        let whole = self.steps[self.steps.len() - 1].1;
        let busy = self.steps.windows(2).filter(|pair| pair[0].1 != whole);
        let overlaps = busy.map(|pair| (pair[1].0.min(finish) - pair[0].0.max(start)).max(Seconds::ZERO));
        finish - start - overlaps.sum()
    }

    #[inline]
    fn need(&self, demand: &Demand) -> Room {
        [if self.is_one_slot { 1 } else { demand.cores().milli() }, demand.memory().0, demand.gpus().milli()]
    }

    /// A time before which a demand has no room.
    #[inline]
    pub(crate) fn opens(&self, demand: &Demand) -> Seconds {
        self.steps[if self.need(demand)[0] > 0 { self.open } else { 0 }].0
    }

    /// The first time, from `ready` on, at which a demand has room for this long.
    #[inline]
    pub(crate) fn earliest(&self, demand: &Demand, length: Seconds, ready: Seconds) -> Seconds {
        let (need, mut start) = (self.need(demand), ready.max(self.opens(demand)));
        let current = self.steps.partition_point(|step| step.0 <= start).saturating_sub(1);
        for pair in self.steps[current..].windows(2) {
            let ((from, free), (to, _)) = (pair[0], pair[1]);
            if from > start && from >= start + length {
                break;
            } else if (0..need.len()).any(|at| need[at] > free[at]) {
                start = to;
            }
        }
        start
    }

    pub(crate) fn book(&mut self, demand: &Demand, start: Seconds, finish: Seconds) {
        let (need, start) = (self.need(demand), start.max(self.steps[0].0));
        if finish > start {
            let (first, last) = (self.step_at(start), self.step_at(finish));
            for (_, free) in &mut self.steps[first..last] {
                (0..need.len()).for_each(|at| free[at] = free[at].saturating_sub(need[at]));
            }
            // New steps before the first open one are full too.
            self.pass_full_steps();
        }
    }

    /// The step that begins at a time, which is made if need be.
    fn step_at(&mut self, time: Seconds) -> usize {
        let at = self.steps.partition_point(|step| step.0 < time);
        if self.steps.get(at).is_none_or(|step| step.0 > time) {
            self.steps.insert(at, (time, self.steps[at - 1].1));
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Cores;

    #[test]
    fn work_that_is_held_at_once_leaves_what_it_would_one_by_one() {
        let (machine, one) = (Machine::new("m").with_cores(Cores::new(4)), Demand::default().with_cores(Cores::new(1)));
        let ends = [7.0, 3.0, 7.0, 0.5, 5.0].map(Seconds);
        let [mut at_once, mut each] = [(); 2].map(|()| Timetable::new(&machine, Seconds(1.0)));
        at_once.hold(ends.into_iter().map(|end| (&one, end)));
        ends.into_iter().for_each(|end| each.book(&one, Seconds(1.0), end));
        assert_eq!((&at_once.steps, at_once.opens(&one)), (&each.steps, Seconds(3.0)));
    }

    #[test]
    fn a_short_task_fills_the_gap_before_a_wide_one() {
        let cores = |count| Demand::default().with_cores(Cores::new(count));
        let mut table = Timetable::new(&Machine::new("m").with_cores(Cores::new(4)), Seconds(1.0));
        table.book(&cores(2), Seconds(1.0), Seconds(10.0));
        table.book(&cores(4), Seconds(10.0), Seconds(20.0));
        let earliest = |count, length| table.earliest(&cores(count), Seconds(length), Seconds::ZERO).0;
        assert_eq!([earliest(2, 9.0), earliest(2, 9.5), earliest(3, 0.0), table.end().0], [1.0, 20.0, 20.0, 20.0]);
    }
}
