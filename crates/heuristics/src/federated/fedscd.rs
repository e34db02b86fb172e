//! FDMR that fills idle machines first.

use super::{FAMILY, locality};
use crate::common::{card, cheapest};
use crate::model::{
    Card, Catalogued, Error, Fidelity, Fit, Goal, Money, Planner, Plans, Problem, Run, ScheduleBuilder, Settings,
};

/// FedSCD: as [`Fdmr`](crate::Fdmr), but machine time that is already paid for is used first, at any site.
///
/// Such time is that of a free fixed machine, or the rest of a lease's billing period.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FedScd;

impl Catalogued for FedScd {
    const CARD: Card = card(
        "fedscd",
        FAMILY,
        "As `fdmr`, but a task takes idle time that is already paid for, at any site, when that is on time and \
         cheaper.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Gouasmi, Louati and Kacem, Cost-efficient distributed MapReduce job scheduling across cloud federation, \
         2017",
    )
    .with_needs("a deadline, input data at sites, and long billing periods or free machines")
    .with_complexity("O((n log n + e) m)")
    .with_example(locality::EXAMPLE);

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for FedScd {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        locality::plan(problem, goal, run, |builder, fits| {
            let paid = fits.iter().copied().filter(|fit| is_paid_for(builder, fit));
            cheapest(builder, locality::at_home_first(builder, fits).into_iter().chain(paid))
        })
    }
}

fn is_paid_for(builder: &ScheduleBuilder<'_>, fit: &Fit) -> bool {
    let problem = builder.problem();
    let lease = fit.target.existing().and_then(|machine| builder.schedule().lease(machine));
    let stays_in_period = problem.offer(fit.kind).zip(lease).is_some_and(|(offer, lease)| {
        let length = lease.end.max(fit.finish) - lease.start.min(fit.start - offer.boot());
        offer.billed(length) == offer.billed(lease.end - lease.start)
    });
    stays_in_period || problem.spec(fit.kind).price_per_hour() == Money::ZERO
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fdmr;
    use crate::fixtures::*;
    use crate::model::{Bytes, Link, Offer, Platform, Seconds, Task};

    fn leases(planner: &dyn Planner, platform: Platform, homes: &[&str], price_per_gb: f64) -> usize {
        let map = |home: &&str| Task::new(*home).with_work(10.0).with_input(*home, Bytes::mb(1000));
        let platform = platform
            .with_link(Link::new("home", "peer").with_price_per_gb(Money(price_per_gb)))
            .with_offer(Offer::new(priced("vm", "home", 1.0, 1.0)));
        let problem = Problem::new(homes.iter().map(map).collect(), platform).unwrap();
        plans(planner, &problem, &by(60.0)).best().leases().len()
    }

    #[test]
    fn an_idle_peer_saves_a_lease_unless_the_transfer_is_dearer() {
        let peer = || Platform::new().with_machine(priced("idle", "peer", 1.0, 0.0));
        assert_eq!([leases(&FedScd, peer(), &["home"], 1.0), leases(&Fdmr, peer(), &["home"], 1.0)], [0, 1]);
        assert_eq!(leases(&FedScd, peer(), &["home"], 11.0), 1);
    }

    #[test]
    fn the_rest_of_a_billing_period_is_paid_for_and_the_next_is_not() {
        let peer = |period| {
            Platform::new().with_offer(Offer::new(priced("far", "peer", 1.0, 0.1)).with_billing(Seconds(period)))
        };
        assert_eq!([20.0, 15.0].map(|period| leases(&FedScd, peer(period), &["peer", "home"], 1.0)), [1, 2]);
    }
}
