//! The room that is kept for a blocked task while others pass it.

use super::desk::Desk;
use super::sizes::resources;
use crate::common::least;
use crate::model::{Demand, MachineId, Seconds, TaskId};

/// A time that has been promised to a task. It is tied to no machines, as long as enough will have room then.
pub(super) struct Reservation {
    time: Seconds,
    demand: Demand,
    /// The machines that will have room, in order.
    machines: Vec<MachineId>,
    /// By how many they are more than the task needs.
    surplus: usize,
    /// What the task leaves over on each, in the order of its [`resources`]. `None` if it takes the whole machine.
    spare: Vec<Option<Vec<u64>>>,
}

impl Reservation {
    /// Keeps the first time at which a task is expected to have room on enough machines of one site.
    pub(super) fn earliest(
        desk: &Desk<'_, '_>,
        task: TaskId,
        mut start_on: impl FnMut(MachineId) -> Seconds,
    ) -> Option<Self> {
        Self::among(desk, task, desk.able(task).map(|host| (host.0, start_on(host.0))).collect())
    }

    /// The same from its start on machines that may run it, in order.
    pub(super) fn among(desk: &Desk<'_, '_>, task: TaskId, mut starts: Vec<(MachineId, Seconds)>) -> Option<Self> {
        let (nodes, demand) = (desk.task(task).nodes(), desk.task(task).demand().clone());
        // A task on one node may go to any site.
        let site = |machine| (nodes > 1).then(|| desk.site_at(machine));
        if nodes == 1 {
            let first = least(&starts, |start| start.1)?.1;
            starts.retain(|start| start.1 <= first);
        }
        starts.sort_by_key(|start| site(start.0));
        let last_needed = |there: &[(MachineId, Seconds)]| {
            let mut times: Vec<_> = there.iter().map(|start| start.1).collect();
            (times.len() >= nodes).then(|| *times.select_nth_unstable_by(nodes - 1, Seconds::total_cmp).1)
        };
        let sites = starts.chunk_by(|a, b| site(a.0) == site(b.0));
        let (there, time) = least(sites.filter_map(|there| Some((there, last_needed(there)?))), |site| site.1)?;
        let machines: Vec<_> = there.iter().filter(|start| start.1 <= time).map(|start| start.0).collect();
        let spare = |&machine: &MachineId| {
            let ended = desk.holders(machine).filter(|&other| desk.expected_finish(other) <= Some(time));
            let left = |resource| {
                let freed = ended.clone().map(|other| desk.task(other).demand().amount(resource));
                freed.fold(desk.free(machine, resource), u64::saturating_add).saturating_sub(demand.amount(resource))
            };
            let is_shared = desk.shares_time(machine) || desk.spec(desk.kind_of(machine)).capacity().cores().is_some();
            is_shared.then(|| resources(&demand).map(left).collect())
        };
        let spare = machines.iter().map(spare).collect();
        Some(Self { time, demand, surplus: machines.len() - nodes, machines, spare })
    }

    /// The place of a machine among those kept, if a task of this length would still be there at the promised time.
    fn meets(&self, desk: &Desk<'_, '_>, length: Seconds, machine: MachineId) -> Option<usize> {
        self.machines.binary_search(&machine).ok().filter(|_| desk.now() + length > self.time)
    }

    fn is_spare(&self, desk: &Desk<'_, '_>, task: TaskId, at: usize) -> bool {
        let asked = resources(&self.demand).map(|resource| desk.task(task).demand().amount(resource));
        self.spare[at].as_ref().is_some_and(|spare| asked.zip(spare).all(|(asked, &spare)| asked <= spare))
    }

    /// Whether a task would take the room that is kept on a machine.
    fn spoils(&self, desk: &Desk<'_, '_>, task: TaskId, length: Seconds, machine: MachineId) -> bool {
        self.meets(desk, length, machine).is_some_and(|at| !self.is_spare(desk, task, at))
    }

    /// Whether a task of one node can start on a machine now and delay nothing: it ends in time, or takes only what is spare.
    pub(super) fn allows(&self, desk: &Desk<'_, '_>, task: TaskId, machine: MachineId) -> bool {
        desk.estimate(task, machine).is_some_and(|length| self.surplus > 0 || !self.spoils(desk, task, length, machine))
    }

    /// The machines on which a task can start now and delay nothing. It takes as few of the surplus as it can.
    pub(super) fn crew(&self, desk: &Desk<'_, '_>, task: TaskId) -> Option<Vec<MachineId>> {
        let is_wide = desk.task(task).nodes() > 1;
        let slowest = is_wide.then(|| desk.fits(task).filter_map(|at| desk.estimate(task, at)).reduce(Seconds::max));
        let length = |machine| slowest.unwrap_or_else(|| desk.estimate(task, machine)).unwrap_or_default();
        let spoils = |&machine: &MachineId| self.spoils(desk, task, length(machine), machine);
        let least_busy = desk.first_fit(task).filter(|_| !is_wide);
        let harmless = least_busy.into_iter().chain(desk.fits(task)).filter(|machine| !spoils(machine));
        desk.first_crew(task, harmless.chain(desk.fits(task).filter(spoils).take(self.surplus)))
    }

    /// Counts a task that it has allowed, and that has started or been queued on a machine.
    pub(super) fn admit(&mut self, desk: &Desk<'_, '_>, task: TaskId, first: MachineId) {
        let length = desk.team(task, first).filter_map(|machine| desk.estimate(task, machine)).reduce(Seconds::max);
        for machine in desk.team(task, first) {
            let Some(at) = self.meets(desk, length.unwrap_or_default(), machine) else { continue };
            if self.is_spare(desk, task, at) {
                for (spare, resource) in self.spare[at].iter_mut().flatten().zip(resources(&self.demand)) {
                    *spare -= desk.task(task).demand().amount(resource);
                }
            } else {
                self.machines.remove(at);
                self.spare.remove(at);
                self.surplus = self.surplus.saturating_sub(1);
            }
        }
    }
}
