//! What will be free on a machine from now on, with the gaps that a later task can fill.

use crate::model::{Demand, Machine, MachineId, MachineState, Money, Seconds, TaskId};
use crate::online::desk::Desk;
use crate::online::sizes::COMMON;

/// Thousandths of cores, bytes, and thousandths of GPUs. Devices and named resources are left to the cluster.
type Room = [u64; 3];

/// A task that has outlived its estimate is expected to go on for this share of the time that it has had.
const OVERRUN: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Timetable {
    /// From each time on, what is free. The last has the whole machine.
    steps: Vec<(Seconds, Room)>,
    is_one_slot: bool,
}

impl Timetable {
    /// A machine with nothing to do, which is up from a time.
    pub(super) fn empty(spec: &Machine, from: Seconds) -> Self {
        let (mut room, is_one_slot) = (COMMON.map(|at| spec.capacity().amount(at)), spec.capacity().cores().is_none());
        room[0] = if is_one_slot { 1 } else { room[0] };
        Self { steps: vec![(from, room)], is_one_slot }
    }

    /// A machine with all that it runs, and then its queue.
    pub(super) fn of(desk: &Desk<'_, '_>, machine: MachineId) -> Self {
        let (kind, now) = (desk.kind_of(machine), desk.now());
        let booted = (desk.held_since(machine) + desk.boot(kind)).max(desk.spec(kind).busy_until());
        let is_up = desk.machine_state(machine) == MachineState::Up;
        let mut table = Self::empty(desk.spec(kind), if is_up { now } else { booted.max(now + Seconds(1e-3)) });
        for (demand, until) in desk.spec(kind).running() {
            table.book(demand, table.steps[0].0, until);
        }
        for task in desk.running(machine) {
            let overrun = now + ((now - desk.since(task)) * OVERRUN).max(Seconds(1e-3));
            let finish = desk.expected_finish(task).filter(|&finish| finish > now).unwrap_or(overrun);
            table.book(desk.task(task).demand(), now, finish);
        }
        desk.queued(machine).fold(now, |last, task| {
            let (demand, length) = (desk.task(task).demand(), desk.estimate(task, machine).unwrap_or_default());
            let start = table.earliest(demand, length, last);
            table.book(demand, start, start + length);
            start
        });
        table
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.len() == 1
    }

    /// When the last booking ends.
    pub(super) fn end(&self) -> Seconds {
        self.steps[self.steps.len() - 1].0
    }

    fn need(&self, demand: &Demand) -> Room {
        let [cores, memory, gpus] = COMMON.map(|resource| demand.amount(resource));
        [if self.is_one_slot { 1 } else { cores }, memory, gpus]
    }

    /// The first time, from `ready` on, at which a demand has room for this long.
    #[inline]
    pub(super) fn earliest(&self, demand: &Demand, length: Seconds, ready: Seconds) -> Seconds {
        let (need, mut start) = (self.need(demand), ready.max(self.steps[0].0));
        for pair in self.steps.windows(2) {
            let ((from, free), (to, _)) = (pair[0], pair[1]);
            if from > start && from >= start + length {
                break;
            } else if to > start && (0..need.len()).any(|at| need[at] > free[at]) {
                start = to;
            }
        }
        start
    }

    pub(super) fn book(&mut self, demand: &Demand, start: Seconds, finish: Seconds) {
        let (need, start) = (self.need(demand), start.max(self.steps[0].0));
        if finish > start {
            let (first, last) = (self.step_at(start), self.step_at(finish));
            for (_, free) in &mut self.steps[first..last] {
                (0..need.len()).for_each(|at| free[at] = free[at].saturating_sub(need[at]));
            }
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

/// Where and when a task could run, on a machine that is held.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    /// The machine's place among the timetables.
    pub(super) at: usize,
    pub(super) machine: MachineId,
    pub(super) start: Seconds,
    pub(super) finish: Seconds,
    /// The price of bringing its data there.
    pub(super) transfer: Money,
}

/// The timetables of the machines that are held, for one decision.
#[derive(Debug)]
pub(super) struct Timetables(pub(super) Vec<(MachineId, Timetable)>);

impl Timetables {
    pub(super) fn new(desk: &Desk<'_, '_>) -> Self {
        Self(desk.machines().map(|machine| (machine, Timetable::of(desk, machine))).collect())
    }

    /// Follows a new lease, and returns its place.
    pub(super) fn add(&mut self, desk: &Desk<'_, '_>, machine: MachineId) -> usize {
        self.0.push((machine, Timetable::of(desk, machine)));
        self.0.len() - 1
    }

    /// The earliest opening on the machine at a place. The task holds its room while its data comes.
    #[inline]
    pub(super) fn opening(&self, desk: &Desk<'_, '_>, task: TaskId, at: usize) -> Option<Opening> {
        let (machine, table) = (self.0[at].0, &self.0[at].1);
        let (length, site) = (desk.estimate(task, machine)?, desk.site_of(desk.kind_of(machine)));
        let (delay, transfer) =
            if desk.needs_data(task) { desk.fetch(task, site, Some(machine)) } else { Default::default() };
        let demand = desk.task(task).demand();
        let mut start = table.earliest(demand, delay + length, desk.now());
        if start <= desk.now() && !desk.has_room(task, machine) {
            start =
                table.earliest(demand, delay + length, desk.expected_start(task, machine).max(start + Seconds(1e-3)));
        }
        Some(Opening { at, machine, start, finish: start + (delay + length), transfer })
    }

    pub(super) fn openings(&self, desk: &Desk<'_, '_>, task: TaskId) -> impl Iterator<Item = Opening> {
        (0..self.0.len()).filter_map(move |at| self.opening(desk, task, at))
    }

    /// Books an opening. If that is now, it starts the task, and says so.
    pub(super) fn take(&mut self, desk: &mut Desk<'_, '_>, task: TaskId, opening: Opening) -> bool {
        self.0[opening.at].1.book(desk.task(task).demand(), opening.start, opening.finish);
        opening.start <= desk.now() && desk.start(task, opening.machine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Cores;

    #[test]
    fn a_short_task_fills_the_gap_before_a_wide_one() {
        let cores = |count| Demand::default().with_cores(Cores::new(count));
        let mut table = Timetable::empty(&Machine::new("m").with_cores(Cores::new(4)), Seconds(1.0));
        table.book(&cores(2), Seconds(1.0), Seconds(10.0));
        table.book(&cores(4), Seconds(10.0), Seconds(20.0));
        let earliest = |count, length| table.earliest(&cores(count), Seconds(length), Seconds::ZERO).0;
        assert_eq!([earliest(2, 9.0), earliest(2, 9.5), earliest(3, 0.0), table.end().0], [1.0, 20.0, 20.0, 20.0]);
    }
}
