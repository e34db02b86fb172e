//! When a task would start behind what a machine has been given, followed core by core.

use std::collections::BTreeSet;

use super::desk::Desk;
use super::{grown, ordered};
use crate::common::least;
use crate::model::{Event, Gpus, MachineId, MachineState, Resource, Seconds, TaskId};

/// A machine with more tasks than this is taken to work its backlog off evenly, so that no event costs more.
const MOST_FOLLOWED: usize = 128;

/// Thousandths of cores, and bytes.
type Room = [u64; 2];

/// The outlook of each machine. It is made when first asked for, and kept until something happens there.
#[derive(Clone, Debug, Default)]
pub(super) struct Forecast {
    outlooks: Vec<Option<Outlook>>,
    /// The machines in the order of their [next change](Outlook::next_change), once somebody has asked for that.
    by_change: BTreeSet<(u64, MachineId)>,
    /// By machine: its next change, if it is in that order.
    changes: Vec<Option<Seconds>>,
    /// Those that were taken out of the order.
    stale: Vec<MachineId>,
}

#[derive(Clone, Debug)]
enum Outlook {
    /// The time by which all is done.
    Even(Seconds),
    /// The last start, what is free then, and what becomes free later, the soonest last.
    Followed { from: Seconds, free: Room, ends: Vec<(Seconds, Room)> },
}

fn need(desk: &Desk<'_, '_>, task: TaskId) -> Room {
    [Resource::Cores, Resource::Memory].map(|resource| desk.task(task).demand().amount(resource))
}

/// Whether a task needs more than cores and memory, which an outlook does not follow.
#[inline]
fn needs_more(desk: &Desk<'_, '_>, task: TaskId) -> bool {
    let demand = desk.task(task).demand();
    demand.gpus() > Gpus::ZERO || demand.named().next().is_some()
}

impl Outlook {
    fn new(desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> Self {
        let has_cores = desk.spec(desk.kind_of(machine)).capacity().cores().is_some() && !desk.shares_time(machine);
        if desk.machine_state(machine) != MachineState::Up || !has_cores {
            return Self::Even(desk.expected_start(task, machine));
        } else if desk.running(machine).len() + desk.guests(machine).len() + desk.queued(machine).len() > MOST_FOLLOWED
        {
            return Self::Even(desk.now() + desk.backlog(machine));
        }
        let end = |other| Some((desk.expected_finish(other)?, need(desk, other)));
        let mut ends: Vec<_> = desk.holders(machine).filter_map(end).collect();
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let free = [Resource::Cores, Resource::Memory].map(|resource| desk.free(machine, resource));
        let mut outlook = Self::Followed { from: desk.now(), free, ends };
        for other in desk.queued(machine) {
            outlook.add(desk, other, machine, desk.estimate(other, machine).unwrap_or_default());
        }
        outlook
    }

    /// No task that lacks cores or memory now can start sooner.
    fn next_change(&self, has_queue: bool) -> Seconds {
        match self {
            Self::Even(end) => *end,
            Self::Followed { from, ends, .. } => ends.last().filter(|_| !has_queue).map_or(*from, |next| next.0),
        }
    }

    /// When a task has room, what is free then, and how many of the ends are still to come.
    #[inline]
    fn opening(&self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> (Seconds, Room, usize) {
        let (mut time, mut free, ends) = match self {
            Self::Even(end) => return (end.max(desk.now()), [0; 2], 0),
            Self::Followed { from, free, ends } => (from.max(desk.now()), *free, ends),
        };
        let (need, mut left) = (need(desk, task), ends.len());
        while need[0] > free[0] || need[1] > free[1] {
            // What is still missing is held by work that ran before the cluster did.
            let Some(next) = left.checked_sub(1) else {
                return (time.max(desk.expected_start(task, machine)), need, 0);
            };
            (time, free, left) =
                (time.max(ends[next].0), [0, 1].map(|at| free[at].saturating_add(ends[next].1[at])), next);
        }
        (time, free, left)
    }

    #[inline]
    fn start(&self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> Seconds {
        let start = self.opening(desk, task, machine).0;
        if needs_more(desk, task) { start.max(desk.expected_start(task, machine)) } else { start }
    }

    fn add(&mut self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId, length: Seconds) {
        let (start, room, left) = self.opening(desk, task, machine);
        match self {
            Self::Even(end) => *end = start + length * desk.load(task, machine),
            Self::Followed { from, free, ends } => {
                let need = need(desk, task);
                (*from, *free) = (start, [0, 1].map(|at| room[at] - need[at]));
                ends.truncate(left);
                ends.insert(ends.partition_point(|end| end.0 > start + length), (start + length, need));
            }
        }
    }
}

impl Forecast {
    #[inline]
    pub(super) fn hear(&mut self, event: &Event) {
        if let Event::Finished(_, machine)
        | Event::Interrupted(_, machine)
        | Event::Cancelled(_, Some(machine))
        | Event::Up(machine)
        | Event::Down(machine) = *event
        {
            self.forget(machine);
        }
    }

    #[inline]
    pub(super) fn forget(&mut self, machine: MachineId) {
        self.outlooks.get_mut(machine.index()).map(Option::take);
        if let Some(change) = self.changes.get_mut(machine.index()).and_then(Option::take) {
            self.by_change.remove(&(ordered(change.0), machine));
            self.stale.push(machine);
        }
    }

    #[inline]
    fn outlook(&mut self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> &mut Outlook {
        grown(&mut self.outlooks, machine.index()).get_or_insert_with(|| Outlook::new(desk, task, machine))
    }

    /// When a task would get its room if it joined a machine's queue.
    #[inline]
    pub(super) fn start(&mut self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> Seconds {
        if starts_at_once(desk, task, machine) { desk.now() } else { self.start_last(desk, task, machine) }
    }

    /// The same, but behind all that was [booked](Self::book) even if there is room now.
    #[inline]
    pub(super) fn start_last(&mut self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> Seconds {
        self.outlook(desk, task, machine).start(desk, task, machine)
    }

    /// Shows `visit` the machines that have no room for a task, each with the [start](Self::start_last) there. It
    /// returns the latest start that is still of interest, and machines with a later one may be left out.
    pub(super) fn visit_busy(
        &mut self,
        desk: &Desk<'_, '_>,
        task: TaskId,
        mut latest: Seconds,
        mut visit: impl FnMut(MachineId, Seconds) -> Seconds,
    ) {
        self.stale.extend((self.changes.len()..desk.machines_ever()).map(MachineId::new));
        self.changes.resize(desk.machines_ever(), None);
        while let Some(machine) = self.stale.pop() {
            // A booked outlook is ahead of the machine, like one with a queue.
            let is_known = self.outlooks.get(machine.index()).is_some_and(Option::is_some);
            let change = self.outlook(desk, task, machine).next_change(is_known || desk.queued(machine).len() > 0);
            self.changes[machine.index()] = Some(change);
            if desk.is_held(machine) && !is_empty(desk, machine) {
                self.by_change.insert((ordered(change.0), machine));
            }
        }
        let is_in_order = !needs_more(desk, task);
        for &(change, machine) in &self.by_change {
            if is_in_order && change > ordered(latest.0) {
                break;
            }
            if let Some(outlook) = &self.outlooks[machine.index()]
                && desk.is_held(machine)
                && !desk.has_room(task, machine)
            {
                latest = visit(machine, outlook.start(desk, task, machine));
            }
        }
    }

    /// The machines on which a task of one node would [start](Self::start) first, in order.
    pub(super) fn first_starts(&mut self, desk: &Desk<'_, '_>, task: TaskId) -> Vec<(MachineId, Seconds)> {
        let mut starts: Vec<_> = desk.fits(task).map(|machine| (machine, self.start(desk, task, machine))).collect();
        let mut first = starts.iter().map(|start| start.1).fold(Seconds(f64::INFINITY), Seconds::min);
        self.visit_busy(desk, task, first, |machine, start| {
            if start <= first && desk.estimate(task, machine).is_some() {
                starts.push((machine, start));
                first = start;
            }
            first
        });
        starts.retain(|start| start.1 <= first);
        starts.sort_by_key(|start| start.0);
        starts
    }

    /// Counts a task on a machine until that is [forgotten](Self::forget).
    pub(super) fn book(&mut self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId, length: Seconds) {
        self.outlook(desk, task, machine).add(desk, task, machine, length);
    }

    /// Puts a task in a machine's queue, and says whether that worked.
    pub(super) fn queue(&mut self, desk: &mut Desk<'_, '_>, task: TaskId, machine: MachineId) -> bool {
        if starts_at_once(desk, task, machine) {
            self.forget(machine);
        } else {
            self.book(desk, task, machine, desk.estimate(task, machine).unwrap_or_default());
        }
        desk.queue(task, machine)
    }

    /// Empties the inbox, each task into the queue with the least `key` of its start and its estimate there.
    #[inline]
    pub(super) fn dispatch(
        &mut self,
        desk: &mut Desk<'_, '_>,
        key: impl Fn(&Desk<'_, '_>, TaskId, MachineId, Seconds, Seconds) -> Seconds,
    ) {
        while let Some(task) = desk.take_housed() {
            let key = |&(machine, length): &_| key(desk, task, machine, self.start(desk, task, machine), length);
            if let Some((machine, _)) = least(desk.hosts(task), key) {
                self.queue(desk, task, machine);
            }
        }
    }
}

/// Whether a machine has room for every task that it may run.
fn is_empty(desk: &Desk<'_, '_>, machine: MachineId) -> bool {
    desk.machine_state(machine) == MachineState::Up
        && desk.holders(machine).next().is_none()
        && desk.queued(machine).len() == 0
        && desk.spec(desk.kind_of(machine)).running().next().is_none()
}

#[inline]
fn starts_at_once(desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> bool {
    desk.queued(machine).len() == 0 && desk.has_room(task, machine) && !desk.shares_time(machine)
}
