//! A bag that has the cluster to itself, planned as a whole.

use std::collections::VecDeque;

use crate::common::least;
use crate::model::{
    Event, Goal, Machine, MachineId, Planner, Problem, Run, Schedule, Seconds, Task, TaskId, TimeMatrix, Workload,
};
use crate::online::desk::Desk;
use crate::online::sizes::resources;
use crate::{Heft, Mct, MinMin};

/// The most pairs of a task and a seat that are planned.
const MOST_PAIRS: usize = 2_000_000;

/// The room for one task of the bag on a machine.
#[derive(Clone, Debug)]
struct Seat {
    machine: MachineId,
    running: Option<TaskId>,
    /// Shortest first, each with its time.
    share: VecDeque<(Seconds, TaskId)>,
    /// The sum of those times.
    work: Seconds,
}

/// What each seat has still to run. It lasts until another task comes, or a machine comes or goes.
#[derive(Clone, Debug, Default)]
pub(super) struct Shares {
    seats: Vec<Seat>,
    is_disturbed: bool,
    /// The machine whose work last ruled a plan out. It likely does again, which saves a search.
    busy: Option<MachineId>,
}

impl Shares {
    pub(super) fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub(super) fn hear(&mut self, event: &Event) {
        self.is_disturbed |= matches!(event, Event::Up(_) | Event::Down(_) | Event::Cancelled(..));
    }

    /// Takes over the inbox if its tasks differ only in their times, and no machine is busy or rules one out.
    pub(super) fn plan(&mut self, desk: &mut Desk<'_, '_>) -> bool {
        let bag = Vec::from_iter(desk.inbox().iter().copied());
        let Some(&first) = bag.first() else { return false };
        let is_busy = |&machine: &MachineId| {
            desk.holders(machine).next().is_some() && desk.is_held(machine) && desk.estimate(first, machine).is_some()
        };
        self.busy = self.busy.filter(is_busy).or_else(|| desk.machines().find(is_busy));
        if self.busy.is_some() {
            return false;
        }
        let Some((mut seats, schedule)) = seats(desk, &bag).and_then(|seats| {
            let schedule = best_plan(desk, &bag, &seats)?;
            Some((seats, schedule))
        }) else {
            return false;
        };
        for (at, slot) in schedule.slots() {
            let (seat, task) = (&mut seats[slot.machine.index()], bag[at.index()]);
            let time = desk.stay(task, seat.machine).unwrap_or_default();
            seat.share.push_back((time, task));
            seat.work += time;
        }
        seats.iter_mut().for_each(|seat| seat.share.make_contiguous().sort_by(|a, b| a.0.total_cmp(&b.0)));
        while desk.take().is_some() {}
        *self = Self { seats, ..Self::default() };
        true
    }

    /// Returns the rest of the bag to the inbox if the plan no longer stands.
    pub(super) fn dissolve_if_disturbed(&mut self, desk: &mut Desk<'_, '_>) {
        if self.is_disturbed || !desk.inbox().is_empty() || self.seats.iter().any(|seat| !desk.is_held(seat.machine)) {
            self.seats.drain(..).flat_map(|seat| seat.share).for_each(|(_, task)| desk.put_back(task));
        }
    }

    /// Starts a task on each free seat, and returns their machines.
    pub(super) fn serve(&mut self, desk: &mut Desk<'_, '_>) -> Vec<MachineId> {
        let mut used = Vec::new();
        for may_steal in [false, true] {
            for at in 0..self.seats.len() {
                let machine = self.seats[at].machine;
                if self.seats[at].running.and_then(|task| desk.expected_finish(task)).is_some() {
                    continue;
                }
                let next = if may_steal {
                    self.steal(desk, machine)
                } else {
                    self.seats[at].share.pop_front().map(|next| (at, next))
                };
                if let Some((from, (time, task))) = next {
                    self.seats[from].work -= time;
                    self.seats[at].running = Some(task);
                    desk.queue(task, machine);
                    used.push(machine);
                }
            }
        }
        if !used.is_empty() && self.seats.iter().all(|seat| seat.share.is_empty()) {
            self.seats.clear();
        }
        used
    }

    /// Takes the next task of the seat that should end last, if it would finish sooner on an idle one.
    fn steal(&mut self, desk: &Desk<'_, '_>, idle: MachineId) -> Option<(usize, (Seconds, TaskId))> {
        let end =
            |seat: &Seat| seat.running.and_then(|task| desk.expected_finish(task)).unwrap_or(desk.now()) + seat.work;
        let (from, seat) =
            least(self.seats.iter().enumerate().filter(|(_, seat)| !seat.share.is_empty()), |(_, seat)| -end(seat).0)?;
        desk.stay(seat.share.front()?.1, idle).filter(|&stay| desk.now() + stay < end(seat))?;
        Some((from, self.seats[from].share.pop_front()?))
    }
}

/// The seats for a bag, if it needs a plan and can have one.
fn seats(desk: &Desk<'_, '_>, bag: &[TaskId]) -> Option<Vec<Seat>> {
    let (first, mut seats) = (desk.task(*bag.first()?), Vec::new());
    let is_alike =
        |task: &Task| task.nodes() == 1 && task.demand() == first.demand() && task.priority() == first.priority();
    bag.iter().map(|&task| desk.task(task)).all(is_alike).then_some(())?;
    for (machine, _) in desk.hosts(bag[0]) {
        desk.has_room(bag[0], machine).then_some(())?;
        let by_resource = resources(first.demand())
            .filter_map(|kind| desk.free(machine, kind).checked_div(first.demand().amount(kind)));
        let count = by_resource.fold((1.0 / desk.load(bag[0], machine) + 1e-9) as u64, u64::min);
        let count = (count as usize).clamp(1, bag.len());
        ((seats.len() + count).saturating_mul(bag.len()) <= MOST_PAIRS).then_some(())?;
        seats.resize(seats.len() + count, Seat { machine, running: None, share: VecDeque::new(), work: Seconds::ZERO });
    }
    Some(seats).filter(|seats| !seats.is_empty())
}

/// The shortest of the schedules of three planners, with a machine for each seat.
fn best_plan(desk: &Desk<'_, '_>, bag: &[TaskId], seats: &[Seat]) -> Option<Schedule> {
    let times =
        bag.iter().flat_map(|&task| seats.iter().map(move |seat| desk.stay(task, seat.machine).map(|stay| stay.0)));
    let matrix = TimeMatrix::new(seats.len(), times.collect::<Option<_>>()?).ok()?;
    let platform = matrix.machines().map(Machine::new).collect();
    let problem = Problem::new(Workload::from_matrix(matrix), platform).ok()?;
    let planners: [&dyn Planner; 3] = [&MinMin::default(), &Heft::default(), &Mct::default()];
    let plans =
        planners.into_iter().filter_map(|planner| planner.plan(&problem, &Goal::default(), &mut Run::default()).ok());
    least(plans.map(|plans| plans.into_best()), Schedule::makespan)
}
