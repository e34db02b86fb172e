//! The rows of a schedule: its leases and tasks.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::model::{Lease, MachineId, Outcome, Problem, Schedule, Slot, TaskId};
use crate::write::value::{Entries, Value, row};

const COLUMNS: [&str; 11] = [
    "id",
    "state",
    "machine",
    "start_s",
    "finish_s",
    "devices",
    "reason",
    "offer",
    "lease_start_s",
    "lease_end_s",
    "share",
];

/// A schedule with the names of its machines.
pub(super) struct Rows<'a> {
    problem: &'a Problem,
    schedule: &'a Schedule,
    names: Cow<'a, [String]>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(problem: &'a Problem, schedule: &'a Schedule, names: Option<&'a [String]>) -> Self {
        Self { problem, schedule, names: names.map_or_else(|| schedule.machine_names(problem).into(), Cow::from) }
    }

    fn name(&self, machine: MachineId) -> &str {
        self.names.get(machine.index()).map_or("", String::as_str)
    }

    fn with_lease<'e>(&'e self, entries: Entries<'e>, lease: Lease) -> Entries<'e> {
        let entries = entries.with("offer", self.problem.spec(lease.kind).name());
        entries.with("lease_start_s", lease.start.0).with("lease_end_s", lease.end.0)
    }

    fn with_slot<'e>(&'e self, entries: Entries<'e>, slot: Slot) -> Entries<'e> {
        entries.with("machine", self.name(slot.machine)).with("start_s", slot.start.0).with("finish_s", slot.finish.0)
    }

    pub(super) fn leases(&self) -> impl Iterator<Item = Entries<'_>> {
        self.schedule.leases().map(|(machine, lease)| {
            let spec = self.problem.spec(lease.kind);
            self.with_lease(Entries::new().with("name", self.name(machine)), lease)
                .maybe("site", spec.site())
                .with("price_per_hour", spec.price_per_hour().0)
                .maybe(
                    "cost",
                    self.problem
                        .offer(lease.kind)
                        .map(|offer| offer.price_from(lease.start, lease.end - lease.start).0),
                )
        })
    }

    /// The tasks in input order, each with its row unless the schedule says nothing of it.
    fn task_rows(&self) -> impl Iterator<Item = (TaskId, Entries<'_>)> {
        self.problem.tasks().filter_map(|task| {
            let entries = Entries::new().with("id", self.problem.task(task).id());
            let entries = match self.schedule.outcome(task) {
                Outcome::Finished(slot) => self
                    .with_slot(entries.with("state", "finished"), slot)
                    .list("devices", self.schedule.devices(task).iter().copied()),
                Outcome::Rejected(reason) => entries.with("state", "rejected").with("reason", reason),
                Outcome::Failed(reason) => entries.with("state", "failed").with("reason", reason),
                _ => return None,
            };
            Some((task, entries))
        })
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = Entries<'_>> {
        self.task_rows().map(|(task, entries)| {
            let parts = self.schedule.parts(task).iter();
            entries.list("parts", parts.map(|part| self.with_slot(Entries::new().with("share", part.share), part.slot)))
        })
    }

    /// A row for each task or part, with its lease if it has one, and then a row for each lease that runs nothing.
    pub(super) fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        row(&COLUMNS.map(Value::from), out)?;
        let mut write = |entries: Entries<'_>| row(&entries.under(COLUMNS), out);
        let mut is_used = vec![false; self.schedule.machines().len()];
        let mut write_on = |entries: Entries<'_>, slot: Option<Slot>| {
            let machine = slot.map(|slot| slot.machine);
            machine.and_then(|machine| is_used.get_mut(machine.index())).into_iter().for_each(|used| *used = true);
            let lease = machine.and_then(|machine| self.schedule.lease(machine));
            write(lease.into_iter().fold(entries, |entries, lease| self.with_lease(entries, lease)))
        };
        for (task, entries) in self.task_rows() {
            if self.schedule.parts(task).is_empty() {
                write_on(entries, self.schedule.slot(task))?;
            }
            for part in self.schedule.parts(task) {
                let entries = Entries::new().with("id", self.problem.task(task).id()).with("state", "finished");
                write_on(self.with_slot(entries.with("share", part.share), part.slot), Some(part.slot))?;
            }
        }
        let mut idle = self.schedule.leases().filter(|(machine, _)| !is_used[machine.index()]);
        idle.try_for_each(|(machine, lease)| {
            write(self.with_lease(Entries::new().with("machine", self.name(machine)), lease))
        })
    }
}
