//! The timetables of the machines that a policy holds.

use crate::model::{KindId, MachineId, MachineState, Money, Seconds, TaskId};
use crate::online::desk::Desk;
pub(super) use crate::timetable::Timetable;

/// A task that has outlived its estimate is expected to go on for this share of the time that it has had.
const OVERRUN: f64 = 0.1;

impl Timetable {
    /// A machine with all that it runs, and then its queue.
    pub(super) fn of(desk: &Desk<'_, '_>, machine: MachineId) -> Self {
        let (kind, now) = (desk.kind_of(machine), desk.now());
        let booted = (desk.held_since(machine) + desk.boot(kind)).max(desk.spec(kind).busy_until());
        let is_up = desk.machine_state(machine) == MachineState::Up;
        let mut table = Self::new(desk.spec(kind), if is_up { now } else { booted.max(now + Seconds(1e-3)) });
        table.hold(desk.running(machine).map(|task| {
            let overrun = now + ((now - desk.since(task)) * OVERRUN).max(Seconds(1e-3));
            let finish = desk.expected_finish(task).filter(|&finish| finish > now).unwrap_or(overrun);
            (desk.task(task).demand(), finish)
        }));
        desk.queued(machine).fold(now, |last, task| {
            let (demand, length) = (desk.task(task).demand(), desk.estimate(task, machine).unwrap_or_default());
            let start = table.earliest(demand, length, last);
            table.book(demand, start, start + length);
            start
        });
        table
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

/// A task's time on a machine with the wait for its data, and the price of that data.
type Stay = Option<(Seconds, Money)>;

/// The timetables of the machines that are held, for one decision.
#[derive(Debug, Default)]
pub(super) struct Timetables {
    /// Each with the place of its kind among `kinds`.
    tables: Vec<(MachineId, usize, Timetable)>,
    kinds: Vec<KindId>,
}

impl Timetables {
    pub(super) fn new(desk: &Desk<'_, '_>) -> Self {
        let mut all = Self::default();
        desk.machines().for_each(|machine| _ = all.add(desk, machine));
        all
    }

    /// Follows a new lease, and returns its place.
    pub(super) fn add(&mut self, desk: &Desk<'_, '_>, machine: MachineId) -> usize {
        let kind = desk.kind_of(machine);
        let known = self.kinds.iter().rposition(|&known| known == kind);
        self.tables.push((machine, known.unwrap_or(self.kinds.len()), Timetable::of(desk, machine)));
        self.kinds.extend(known.is_none().then_some(kind));
        self.tables.len() - 1
    }

    pub(super) fn table(&self, at: usize) -> &Timetable {
        &self.tables[at].2
    }

    pub(super) fn place_of(&self, machine: MachineId) -> Option<usize> {
        self.tables.iter().position(|table| table.0 == machine)
    }

    /// The earliest opening on the machine at a place. The task holds its room while its data comes.
    pub(super) fn opening(&self, desk: &Desk<'_, '_>, task: TaskId, at: usize) -> Option<Opening> {
        let machine = self.tables[at].0;
        Some(self.opening_for(desk, task, at, stay(desk, task, desk.kind_of(machine), Some(machine))?))
    }

    #[inline]
    fn opening_for(&self, desk: &Desk<'_, '_>, task: TaskId, at: usize, (stay, transfer): (Seconds, Money)) -> Opening {
        let ((machine, _, table), demand) = (&self.tables[at], desk.task(task).demand());
        let mut start = table.earliest(demand, stay, desk.now());
        if start <= desk.now() && !desk.has_room(task, *machine) {
            start = table.earliest(demand, stay, desk.expected_start(task, *machine).max(start + Seconds(1e-3)));
        }
        Opening { at, machine: *machine, start, finish: start + stay, transfer }
    }

    /// By place: a task's stay, and a time before which it cannot end. Machines of a kind differ only if they hold its data.
    fn stays(&self, desk: &Desk<'_, '_>, task: TaskId) -> impl Iterator<Item = (usize, (Seconds, Money), Seconds)> {
        let by_kind: Vec<_> = self.kinds.iter().map(|&kind| stay(desk, task, kind, None)).collect();
        let (is_pinned, sources) = (desk.task(task).machine().is_some(), Vec::from_iter(desk.sources(task)));
        let demand = desk.task(task).demand();
        self.tables.iter().enumerate().filter_map(move |(at, (machine, kind, table))| {
            let is_special = is_pinned || sources.contains(machine);
            let stay = if is_special { stay(desk, task, self.kinds[*kind], Some(*machine)) } else { by_kind[*kind] }?;
            Some((at, stay, table.opens(demand) + stay.0))
        })
    }

    /// The opening on each machine, if it ends by a time.
    pub(super) fn openings(&self, desk: &Desk<'_, '_>, task: TaskId, by: Seconds) -> impl Iterator<Item = Opening> {
        let hopeful = self.stays(desk, task).filter(move |stay| stay.2 <= by);
        hopeful.map(move |(at, stay, _)| self.opening_for(desk, task, at, stay)).filter(move |at| at.finish <= by)
    }

    /// The first of the openings that end soonest.
    pub(super) fn soonest(&self, desk: &Desk<'_, '_>, task: TaskId) -> Option<Opening> {
        self.stays(desk, task).fold(None, |best: Option<Opening>, (at, stay, least)| {
            let beats = |finish| best.is_none_or(|best| finish < best.finish);
            beats(least).then(|| self.opening_for(desk, task, at, stay)).filter(|at| beats(at.finish)).or(best)
        })
    }

    /// Books an opening. If that is now, it starts the task, and says so.
    pub(super) fn take(&mut self, desk: &mut Desk<'_, '_>, task: TaskId, opening: Opening) -> bool {
        self.tables[opening.at].2.book(desk.task(task).demand(), opening.start, opening.finish);
        opening.start <= desk.now() && desk.start(task, opening.machine)
    }
}

/// On one machine of a kind, or on any that holds none of its data.
fn stay(desk: &Desk<'_, '_>, task: TaskId, kind: KindId, machine: Option<MachineId>) -> Stay {
    let length = machine.map_or_else(|| desk.estimate_on(task, kind), |machine| desk.estimate(task, machine))?;
    let (delay, transfer) =
        if desk.needs_data(task) { desk.fetch(task, desk.site_of(kind), machine) } else { Default::default() };
    Some((delay + length, transfer))
}
