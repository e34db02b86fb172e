//! The rules about one task: its place, its length, and what it waits for.

use super::{Audit, ViolationKind, precedes};
use crate::ids::{KindId, TaskId};
use crate::platform::Ownership;
use crate::schedule::{Outcome, Slot};

impl Audit<'_> {
    pub(super) fn tasks(&mut self) {
        for task in self.problem.tasks() {
            match self.schedule.outcome(task) {
                Outcome::Finished(slot) => {
                    let kind = self.schedule.kind_of(self.problem, slot.machine);
                    self.placement(task, slot, kind);
                    self.length(task, slot, kind);
                    self.beginning(task, slot, kind);
                }
                Outcome::Missing => {
                    self.report(ViolationKind::Missing, Some(task), |_| "is not in the schedule".into())
                }
                Outcome::Rejected(_) | Outcome::Failed(_) => {}
            }
        }
        self.edges();
    }

    fn placement(&mut self, task: TaskId, slot: Slot, kind: KindId) {
        let problem = self.problem;
        let (details, spec) = (problem.task(task), problem.spec(kind));
        let mut misplaced = |why: String| {
            self.report(ViolationKind::Placement, Some(task), |audit| {
                format!("is on `{}`, but {why}", audit.name(slot.machine))
            });
        };
        if let Some(site) = details.site().filter(|&site| spec.site() != Some(site)) {
            misplaced(format!("must run at site `{site}`"));
        }
        let is_named = |pin: &str| problem.offer(kind).is_none() && problem.machine_name(slot.machine) == pin;
        if let Some(pin) = details.machine().filter(|&pin| pin != spec.name() && !is_named(pin)) {
            misplaced(format!("is pinned to `{pin}`"));
        }
        if details.is_sensitive() && problem.site(problem.site_of(kind)).ownership() != Ownership::Private {
            misplaced("is sensitive and must run on a private site".to_owned());
        }
    }

    fn length(&mut self, task: TaskId, slot: Slot, kind: KindId) {
        let (start, finish) = (slot.start.0, slot.finish.0);
        let may_be_slow = self.shares_time(self.problem.spec(kind));
        match self.problem.duration(task, kind).map(|time| time.0) {
            None => self.report(ViolationKind::Placement, Some(task), |audit| {
                format!("is on `{}`, for which it has no runtime", audit.name(slot.machine))
            }),
            Some(time) if precedes(finish, start + time) || precedes(start + time, finish) && !may_be_slow => {
                self.report(ViolationKind::Duration, Some(task), |audit| {
                    format!("runs from {start} s to {finish} s, but takes {time} s on `{}`", audit.name(slot.machine))
                });
            }
            Some(_) => {}
        }
    }

    fn beginning(&mut self, task: TaskId, slot: Slot, kind: KindId) {
        let problem = self.problem;
        let (details, start, here) = (problem.task(task), slot.start.0, problem.site_of(kind));
        let release = details.release().0;
        if precedes(start, release) {
            self.report(ViolationKind::Release, Some(task), |_| {
                format!("starts at {start} s, before its release at {release} s")
            });
        }
        for (name, data) in details.inputs() {
            let Some(source) = problem.find_site(name).filter(|&source| source != here) else { continue };
            match problem.route(source, here).map(|route| release + route.time(data).0) {
                None => self.report(ViolationKind::Placement, Some(task), |audit| {
                    format!("is on `{}`, which no route joins to its input at `{name}`", audit.name(slot.machine))
                }),
                Some(arrival) if precedes(start, arrival) => self.report(ViolationKind::Precedence, Some(task), |_| {
                    format!("starts at {start} s, before its input from `{name}` arrives at {arrival} s")
                }),
                Some(_) => {}
            }
        }
    }

    fn edges(&mut self) {
        let (problem, schedule) = (self.problem, self.schedule);
        let site = |slot: Slot| problem.site_of(schedule.kind_of(problem, slot.machine));
        for edge in problem.workload().edges() {
            let Some(child) = schedule.slot(edge.child) else { continue };
            let (task, name) = (Some(edge.child), problem.task(edge.parent).id());
            let Some(parent) = schedule.slot(edge.parent) else {
                if schedule.outcome(edge.parent) != Outcome::Missing {
                    self.report(ViolationKind::Precedence, task, |_| {
                        format!("runs, but its parent `{name}` does not finish")
                    });
                }
                continue;
            };
            let mut arrival = parent.finish.0;
            if parent.machine != child.machine {
                let Some(route) = problem.route(site(parent), site(child)) else {
                    self.report(ViolationKind::Placement, task, |_| {
                        format!("is at a site that no route joins to that of `{name}`")
                    });
                    continue;
                };
                arrival += route.time(edge.data).0;
                if let Some(lease) = schedule.lease(parent.machine).filter(|lease| precedes(lease.end.0, arrival)) {
                    self.report(ViolationKind::Lease, task, |audit| {
                        let (sender, end) = (audit.name(parent.machine), lease.end.0);
                        format!("gets data from `{name}` until {arrival} s, but `{sender}` is given back at {end} s")
                    });
                }
            }
            if precedes(child.start.0, arrival) {
                self.report(ViolationKind::Precedence, task, |_| {
                    format!("starts at {} s, before the data of `{name}` arrives at {arrival} s", child.start.0)
                });
            }
        }
    }
}
