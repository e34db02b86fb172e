//! Timing a plan's decisions on a network, so that its replay there gives exactly the times that it promises.

use crate::conditions::{Conditions, Contention, may_contend};
use crate::model::algorithm::Judge;
use crate::model::{Error, ErrorKind, Problem, Schedule, Seconds, Slot};
use crate::replay::{self, Order};
use crate::world::World;

/// Replays after which a schedule that still changes has its times fixed by waits.
const MOST_REPLAYS: usize = 6;

/// Times the decisions of plans on one kind of network: which machine runs each task, and in which order.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    network: Contention,
}

impl Timing {
    /// On this kind of network.
    pub fn on(network: Contention) -> Self {
        Self { network }
    }

    /// Whether a problem has data that may have to share a link of limited bandwidth.
    pub fn may_contend(problem: &Problem) -> bool {
        may_contend(problem)
    }

    /// A valid plan with a [wait](Schedule::wait) for each task that it starts later than an ideal network would need.
    pub fn with_waits(problem: &Problem, mut plan: Schedule) -> Result<Schedule, Error> {
        let eager = Self::on(Contention::Ideal).replay(problem, &plan, Order::Planned, false)?;
        let starts = |schedule: &Schedule, task, whole: Slot| {
            whole.start.0 + schedule.parts(task).iter().map(|part| part.slot.start.0).sum::<f64>()
        };
        for (task, slot) in eager.slots() {
            if let Some(planned) = plan
                .slot(task)
                .filter(|&planned| starts(&plan, task, planned) > starts(&eager, task, slot) * (1.0 + 1e-12) + 1e-9)
            {
                plan.set_wait(task, planned.start);
            }
        }
        Ok(plan)
    }

    /// The schedule that a valid plan's decisions lead to, with its transfers. A replay of it gives the same again.
    pub fn settle(&self, problem: &Problem, plan: &Schedule) -> Result<Schedule, Error> {
        let mut timed = self.replay(problem, plan, Order::Planned, true)?;
        // Tasks that start together may change places, and a lease that is requested later may leave its place in a quota.
        for _ in 0..MOST_REPLAYS {
            let again = self.replay(problem, &timed, Order::Planned, true)?;
            if again.pieces().eq(timed.pieces()) && again.leases().eq(timed.leases()) {
                return Ok(again);
            }
            timed = again;
        }
        timed.slots().collect::<Vec<_>>().into_iter().for_each(|(task, slot)| timed.set_wait(task, slot.start));
        self.replay(problem, &timed, Order::Planned, true)
    }

    /// One undisturbed replay, whose leases are then requested just in time. It keeps the plan's waits and names.
    fn replay(
        &self,
        problem: &Problem,
        plan: &Schedule,
        order: Order,
        lists_transfers: bool,
    ) -> Result<Schedule, Error> {
        let conditions = Conditions { network: self.network, ..Conditions::new(problem) };
        let mut world = World::new(problem, &conditions, None);
        world.state.arrived = lists_transfers.then(Vec::new);
        let timed = replay::time(world, plan, order);
        let mut timed =
            timed.map_err(|why| Error::new(ErrorKind::Algorithm, format!("the plan cannot be carried out: {why}")))?;
        for task in problem.tasks() {
            if let Some(until) = plan.wait(task) {
                timed.set_wait(task, until);
            }
        }
        timed.name_leases(plan.lease_names().to_vec());

        let mut first_starts = vec![Seconds(f64::INFINITY); timed.machines().len()];
        for (_, part) in timed.pieces() {
            let first = &mut first_starts[part.slot.machine.index()];
            *first = first.min(part.slot.start);
        }
        for (machine, lease) in timed.leases().collect::<Vec<_>>() {
            let in_time =
                first_starts[machine.index()] - problem.offer(lease.kind).map_or(Seconds::ZERO, |offer| offer.boot());
            if in_time.0.is_finite() && in_time.0 > lease.start.0 * (1.0 + 1e-12) + 1e-9 {
                timed.request_at(machine, in_time);
            }
        }
        Ok(timed)
    }
}

impl Judge for Timing {
    fn settle(&self, problem: &Problem, schedule: &Schedule) -> Option<Schedule> {
        let has_waits = problem.platform().has_tariffs();
        let waiting = has_waits.then(|| Self::with_waits(problem, schedule.clone())).transpose().ok()?;
        Self::settle(self, problem, waiting.as_ref().unwrap_or(schedule)).ok()
    }

    /// A task whose data is late lets those behind it pass, unless the order has more to it than speed.
    fn time(&self, problem: &Problem, schedule: &Schedule) -> Option<Schedule> {
        if problem.platform().has_tariffs() {
            return self
                .replay(problem, &Self::with_waits(problem, schedule.clone()).ok()?, Order::Planned, false)
                .ok();
        }
        self.replay(
            problem,
            schedule,
            if problem.has_tenant_limits() || problem.has_wide_tasks() { Order::Planned } else { Order::Ready },
            false,
        )
        .ok()
    }
}
