//! The bound on cost: the strongest of several arguments.

use super::charges::Charges;
use super::classes::{Class, Classes};
use super::paths::Paths;
use super::{ROUNDING, partition, shadow, stronger};
use crate::base::{KindId, Seconds, TaskId};
use crate::problem::{Offer, Problem};

const SHARES: &str = "each task's share of the cheapest machine that can run it";

/// The bound and its cause. It is infinite if it finds that the deadline cannot be met.
pub(super) fn bound(problem: &Problem, deadline: Option<Seconds>) -> (f64, String) {
    problem.proofs.get("cost", deadline.map(|time| time.0), || strongest(problem, deadline))
}

fn strongest(problem: &Problem, deadline: Option<Seconds>) -> (f64, String) {
    let model = CostModel::new(problem);
    let exact = partition::solve(&model, deadline).map_or(0.0, |partition| partition.lower);
    let shadowed = shadow::bound(&model, deadline) + model.unavoidable_transfers();
    let best = stronger(model.quick_bound(deadline), shadowed, || {
        "the longest chain, the work that cannot run beside it, and the leases that must boot".to_owned()
    });
    stronger(best, exact, || "the cheapest way to share the tasks out among leases".to_owned())
}

/// What every argument about cost needs.
pub(super) struct CostModel<'a> {
    pub(super) classes: Classes<'a>,
    /// By class: the kind with the least price. All of a class have the same other terms.
    pub(super) cheapest: Vec<KindId>,
    pub(super) least_times: Vec<f64>,
    pub(super) paths: Paths,
}

impl<'a> CostModel<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let price = |kind: &KindId| problem.spec(*kind).price_per_hour().0;
        let classes = Classes::new(problem, |kind| {
            let terms =
                problem.offer(kind).map(|offer| [offer.billing(), offer.minimum()].map(|time| time.0.to_bits()));
            // Without a limit, only the cheapest of equal offers matters.
            (terms, problem.supply(kind).map(|_| price(&kind).to_bits()))
        });
        let least = |class: &Class| class.kinds.iter().copied().min_by(|a, b| price(a).total_cmp(&price(b)));
        let cheapest = classes.all.iter().filter_map(least).collect();
        let least_times = classes.least_times();
        Self { paths: Paths::simple(&classes, &least_times), classes, cheapest, least_times }
    }

    /// The time of a task on a class; infinite if it may not run there, or would then miss the deadline.
    #[inline]
    pub(super) fn time(&self, task: TaskId, class: usize, deadline: Option<Seconds>) -> f64 {
        let class = &self.classes.all[class];
        let time = self.classes.time(task, class);
        let end = self.paths.heads[task.index()].max(class.from) + time + self.paths.tails[task.index()];
        if deadline.is_some_and(|deadline| end > deadline.0 * (1.0 + ROUNDING)) { f64::INFINITY } else { time }
    }

    /// The least that a second of use costs on a class, with boot time and billing spread over the longest lease.
    pub(super) fn rate(&self, class: usize, deadline: Option<Seconds>) -> f64 {
        let (problem, kind) = (self.classes.problem, self.cheapest[class]);
        let overhead =
            problem.offer(kind).zip(deadline).map_or(1.0, |(offer, deadline)| least_overhead(offer, deadline));
        problem.spec(kind).price_per_hour().0 / 3600.0 * overhead
    }

    /// The bound without the search over partitions.
    pub(super) fn quick_bound(&self, deadline: Option<Seconds>) -> (f64, String) {
        // Machines that are in use cost at least what their work does, and that may pay for some time of new tasks.
        let (mut owed, mut free) = (0.0, 0.0);
        for spec in self.classes.problem.platform().machines() {
            let Some(tenure) = spec.tenure() else { continue };
            let from = if spec.capacity().cores().is_some() { tenure.now } else { tenure.busy_to() };
            owed += tenure.price_to(spec, tenure.busy_to()).0;
            free += spec.price_from(from, tenure.billed_to(tenure.busy_to()) - from).0;
        }
        let (lower, cause) = self.new_tasks(deadline);
        if owed > 0.0 && lower <= free {
            (owed, "the work that runs already".to_owned())
        } else {
            (owed + (lower - free).max(0.0), cause)
        }
    }

    /// The least that the tasks cost, if nothing is paid yet.
    fn new_tasks(&self, deadline: Option<Seconds>) -> (f64, String) {
        let problem = self.classes.problem;
        let rates: Vec<f64> = (0..self.cheapest.len()).map(|class| self.rate(class, deadline)).collect();
        if !self.classes.allow(super::RESTRICTIONS) {
            // Parts may share a machine or a path's time, so only the charges for shares hold, and without a deadline.
            let rates: Vec<f64> = (0..self.cheapest.len()).map(|class| self.rate(class, None)).collect();
            return (Charges::new(self, &rates, None).ascend(), SHARES.to_owned());
        }
        // By task: the least price of a whole machine for it and a chain before it, since these never overlap.
        let mut chains = vec![0.0; problem.tasks().len()];
        let (mut alone, mut dearest) = (0.0, None);
        for &task in problem.topological() {
            let (mut whole, mut lease) = (f64::INFINITY, f64::INFINITY);
            for (class, rate) in rates.iter().enumerate() {
                let time = self.time(task, class, deadline);
                if time.is_finite() {
                    let offer = problem.offer(self.cheapest[class]);
                    whole = whole.min(rate * time);
                    lease = lease.min(offer.map_or(rate * time, |offer| offer.price(offer.boot() + Seconds(time)).0));
                }
            }
            chains[task.index()] =
                whole + problem.parents(task).iter().map(|p| chains[p.task.index()]).fold(0.0, f64::max);
            if lease > alone {
                (alone, dearest) = (lease, Some(task));
            }
        }
        let Some(dearest) = dearest.filter(|_| alone.is_finite()).or(problem.tasks().next().filter(|_| alone == 0.0))
        else {
            return (alone, "the tasks that no machine has time for".to_owned());
        };
        let mut best = (Charges::new(self, &rates, deadline).ascend(), SHARES.to_owned());
        best = stronger(best, chains.into_iter().fold(0.0, f64::max), || {
            "a whole machine for the dearest chain of tasks".to_owned()
        });
        best = stronger(best, alone, || format!("the cheapest machine that can run `{}`", problem.task(dearest).id()));
        (best.0 + self.unavoidable_transfers(), best.1)
    }

    /// What inputs cost to bring to the nearest site that may run their task, and edges between pinned sites.
    fn unavoidable_transfers(&self) -> f64 {
        let problem = self.classes.problem;
        let price = |from, to, data| problem.route(from, to).map_or(0.0, |route| route.price(data).0);
        let pin = |task| problem.find_site(problem.task(task).site()?);
        let least = |task: TaskId| {
            let (inputs, parents) = (problem.inputs(task), problem.parents(task).iter());
            let sent =
                inputs.iter().copied().chain(parents.filter_map(|parent| Some((pin(parent.task)?, parent.data))));
            let sent: Vec<_> = sent.collect();
            let kinds = problem
                .relevant_kinds()
                .take_while(|_| !sent.is_empty())
                .filter(|&kind| problem.time(task, kind).is_some());
            let total = |kind| sent.iter().map(|&(from, data)| price(from, problem.site_of(kind), data)).sum::<f64>();
            kinds.map(total).reduce(f64::min).unwrap_or(0.0)
        };
        if problem.uniform_route().is_some() {
            0.0
        } else {
            problem.tasks().map(least).fold(0.0, |sum, price| sum + price)
        }
    }
}

/// The least billed time for each second of use, over leases that end by the deadline.
fn least_overhead(offer: &Offer, deadline: Seconds) -> f64 {
    // The ratio falls within each billing period, and from the end of one period to that of the next.
    let whole_periods = offer.billing() * (deadline.0 / offer.billing().0).floor();
    let lengths =
        [deadline, whole_periods, offer.minimum().min(deadline)].into_iter().filter(|&length| length > offer.boot());
    lengths.map(|length| offer.billed(length).0 / (length - offer.boot()).0).reduce(f64::min).unwrap_or(1.0)
}
