//! What a schedule costs, item by item.

use super::usage::Use;
use crate::problem::Problem;
use crate::schedule::Schedule;
use crate::units::Money;

/// The cost of a schedule, by what it pays for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bill {
    /// Time in which a machine runs anything.
    pub work: Money,
    /// Time in which a lease boots.
    pub boot: Money,
    /// Time in which a booted lease runs nothing.
    pub idle: Money,
    /// Time that is billed after a lease has ended, for its billing period or minimum.
    pub rounding: Money,
    /// Data that crosses links.
    pub transfer: Money,
}

impl Bill {
    /// The sum of the items.
    pub fn total(&self) -> Money {
        self.work + self.boot + self.idle + self.rounding + self.transfer
    }

    pub(super) fn new(problem: &Problem, schedule: &Schedule, uses: &[Use]) -> Self {
        let mut bill =
            Self { work: fixed_cost(problem, uses), transfer: transfer_cost(problem, schedule), ..Self::default() };
        for (machine, lease) in schedule.leases() {
            let Some(offer) = problem.offer(lease.kind) else { continue };
            let price = offer.machine().price_per_hour() / 3600.0;
            let length = lease.end - lease.start;
            let (boot, busy) = (offer.boot().min(length).0, uses[machine.index()].busy);
            bill.work += price * busy;
            bill.boot += price * boot;
            bill.idle += price * (length.0 - boot - busy).max(0.0);
            bill.rounding += price * (offer.billed(length) - length).0.max(0.0);
        }
        bill
    }
}

pub(super) fn fixed_cost(problem: &Problem, uses: &[Use]) -> Money {
    let price = |machine| problem.spec(problem.kind_of(machine)).price_per_hour();
    problem.machines().zip(uses).map(|(machine, used)| price(machine) * used.busy / 3600.0).sum()
}

pub(super) fn lease_cost(problem: &Problem, schedule: &Schedule) -> Money {
    schedule.leases().filter_map(|(_, lease)| Some(problem.offer(lease.kind)?.price(lease.end - lease.start))).sum()
}

pub(super) fn transfer_cost(problem: &Problem, schedule: &Schedule) -> Money {
    if problem.uniform_route().is_some() {
        return Money::ZERO;
    }
    let site = |machine| problem.site_of(schedule.kind_of(problem, machine));
    let mut total = Money::ZERO;
    for (task, slot) in schedule.slots() {
        let here = site(slot.machine);
        let edges = problem.parents(task).iter();
        let edges = edges.filter_map(|parent| Some((site(schedule.slot(parent.task)?.machine), parent.data)));
        for (source, data) in edges.chain(problem.inputs(task).iter().copied()).filter(|sent| sent.0 != here) {
            total += problem.route(source, here).map_or(Money::ZERO, |route| route.price(data));
        }
    }
    total
}
