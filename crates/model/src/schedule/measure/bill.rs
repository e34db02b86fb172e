//! What a schedule costs, item by item.

use super::usage::Use;
use crate::base::{Money, Seconds};
use crate::problem::Problem;
use crate::schedule::{Lease, Part, Schedule};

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
            let (spec, length) = (offer.machine(), lease.end - lease.start);
            let (work, boot) =
                (uses[machine.index()].cost(spec), spec.price_from(lease.start, offer.boot().min(length)));
            bill.work += work;
            bill.boot += boot;
            bill.idle += (spec.price_from(lease.start, length) - boot - work).max(Money::ZERO);
            bill.rounding += spec.price_from(lease.end, (offer.billed(length) - length).max(Seconds::ZERO));
        }
        for held in schedule.held_leases(problem) {
            let spec = problem.spec(problem.kind_of(held.machine));
            let Some(tenure) = spec.tenure() else { continue };
            // What is paid already goes to the work first.
            let paid = tenure.billed_to(tenure.now);
            let used = spec.price_from(paid, (held.end - paid).max(Seconds::ZERO));
            let work = uses[held.machine.index()].cost(spec) - spec.price_from(tenure.now, paid - tenure.now);
            let work = work.max(Money::ZERO).min(used);
            bill.work += work;
            bill.idle += used - work;
            bill.rounding += (held.cost - used).max(Money::ZERO);
        }
        bill
    }
}

pub(super) fn fixed_cost(problem: &Problem, uses: &[Use]) -> Money {
    let machines = problem.machines().map(|machine| problem.spec(problem.kind_of(machine))).zip(uses);
    machines.filter(|(spec, _)| spec.held_lease().is_none()).map(|(spec, used)| used.cost(spec)).sum()
}

pub(super) fn lease_cost(problem: &Problem, schedule: &Schedule) -> Money {
    let price = |lease: Lease| Some(problem.offer(lease.kind)?.price_from(lease.start, lease.end - lease.start));
    let held = schedule.held_leases(problem).into_iter().map(|held| held.cost);
    schedule.leases().filter_map(|(_, lease)| price(lease)).chain(held).sum()
}

pub(super) fn transfer_cost(problem: &Problem, schedule: &Schedule) -> Money {
    if problem.uniform_route().is_some() {
        return Money::ZERO;
    }
    let site = |machine| problem.site_of(schedule.kind_of(problem, machine));
    let mut total = Money::ZERO;
    for (task, Part { share, slot }) in schedule.pieces() {
        let here = site(slot.machine);
        let edges = problem.parents(task).iter();
        let edges = edges.filter_map(|parent| Some((site(schedule.slot(parent.task)?.machine), parent.data)));
        for (source, data) in edges.chain(problem.inputs(task).iter().copied()).filter(|sent| sent.0 != here) {
            total += problem.route(source, here).map_or(Money::ZERO, |route| route.price(data.share(share)));
        }
    }
    total
}

/// What the tasks earn, unless no site has a revenue.
pub(super) fn revenue(problem: &Problem, schedule: &Schedule) -> Option<Money> {
    let earned = |(task, Part { slot, .. }): (_, Part)| {
        let rates = problem.site(problem.site_of(schedule.kind_of(problem, slot.machine))).revenue()?;
        Some(Money(problem.task(task).demand().cores().get() * rates.integral(slot.start, slot.finish) / 3600.0))
    };
    let has_revenue = problem.platform().sites().iter().any(|site| site.revenue().is_some());
    has_revenue.then(|| schedule.pieces().filter_map(earned).sum())
}
