//! The bound on cost from the longest chain, the work that can run beside it, and the leases that must boot.
//!
//! Each task has a *charge*: the price of its share of the machine where that is least. No lease gets through more
//! charge in a second than it costs. A task of the chain pays for a whole machine, whose spare room only the tasks in
//! its *shadow* can use: those that come neither before nor after it. A price from 0 to 1 on that room is taken off the
//! chain's machines and put on those tasks. Every choice of prices gives a bound; subgradient steps look for a high one.
//!
//! The deadline forces some *flow* of charge through the fleet at its peak, and leases of that much must boot, and be
//! paid for their minimum. So must the dearest lease, which is tried case by case: without dear offers, charges are higher.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::charges::Charges;
use super::cost::CostModel;
use super::crowding::{self, Stay};
use crate::base::{Seconds, TaskId};
use crate::problem::Offer;

/// The most pairs of task and class.
const MOST_PAIRS: usize = 500_000;
/// The most cases of the dearest lease that get prices of their own.
const MOST_CASES: usize = 6;
/// The steps for the prices of one case: the most, and the entries that they may visit.
const ROUNDS: usize = 150;
const EFFORT: usize = 3_000_000;

struct Shadows<'a> {
    model: &'a CostModel<'a>,
    deadline: Option<Seconds>,
    /// The classes from the cheapest machine on, each with its price for a second.
    offers: Vec<(usize, f64)>,
    /// By class and resource: the part of the price.
    parts: Vec<f64>,
    chain: Vec<TaskId>,
    /// The other tasks, by the places in the chain that they can run beside: from, and up to but without.
    groups: BTreeMap<[usize; 2], Vec<TaskId>>,
}

/// The charges where only some of the cheapest machines are leased.
struct Case {
    /// By task.
    charges: Vec<f64>,
    /// By offer: the most charge that a unit of its price gets through.
    yields: Vec<f64>,
    /// The shadows, in order, each with the charge of its tasks.
    groups: Vec<([usize; 2], f64)>,
}

/// It is 0 if there are fixed machines, which need not boot and may be free.
pub(super) fn bound(model: &CostModel<'_>, deadline: Option<Seconds>) -> f64 {
    let (classes, problem) = (&model.classes, model.classes.problem);
    let pairs = problem.tasks().len() * classes.all.len();
    if !classes.allow(super::RESTRICTIONS) || problem.machines().len() > 0 || !(1..=MOST_PAIRS).contains(&pairs) {
        return 0.0;
    }
    let shadows = Shadows::new(model, deadline);
    let Some(all) = shadows.case(shadows.offers.len()) else { return 0.0 };
    let least = |term: fn(&Offer) -> Seconds| {
        let offers = model.cheapest.iter().filter_map(|&kind| problem.offer(kind));
        offers.map(|offer| term(offer).0).fold(f64::INFINITY, f64::min)
    };
    let (boot, minimum) = (least(Offer::boot), least(Offer::minimum));
    let in_use = shadows.in_use(&all);
    let flow = deadline.map_or(0.0, |time| shadows.peak(&all, time.0 - boot).max(shadows.crowding(time.0)));
    let with_boots = |in_use: f64, dearest: f64| (in_use + boot * flow.max(dearest)).max(minimum * flow.max(dearest));

    let (mut lower, mut cases) = (f64::INFINITY, 0);
    for (cheaper, &(_, dearest)) in shadows.offers.iter().enumerate() {
        let floor = with_boots(in_use, dearest);
        if floor >= lower || cases == MOST_CASES {
            return lower.min(floor);
        } else if let Some(case) = shadows.case(cheaper + 1) {
            (lower, cases) = (lower.min(with_boots(shadows.in_use(&case).max(in_use), dearest)), cases + 1);
        }
    }
    lower
}

impl<'a> Shadows<'a> {
    fn new(model: &'a CostModel<'a>, deadline: Option<Seconds>) -> Self {
        let problem = model.classes.problem;
        let rates: Vec<f64> = (0..model.cheapest.len()).map(|class| model.rate(class, None)).collect();
        let mut offers: Vec<_> = rates.iter().copied().enumerate().collect();
        offers.sort_by(|a, b| a.1.total_cmp(&b.1));

        let chain = model.paths.chain(problem, &model.least_times);
        let mut places = vec![None; problem.tasks().len()];
        chain.iter().enumerate().for_each(|(at, task)| places[task.index()] = Some(at));
        let mut spans = vec![[0, chain.len()]; places.len()];
        for &task in problem.topological() {
            let after = |parent: TaskId| places[parent.index()].map_or(spans[parent.index()][0], |at| at + 1);
            spans[task.index()][0] = problem.parents(task).iter().map(|edge| after(edge.task)).max().unwrap_or(0);
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &task in problem.topological().iter().rev().filter(|task| places[task.index()].is_none()) {
            let before = |child: TaskId| places[child.index()].unwrap_or(spans[child.index()][1]);
            let end = problem.children(task).iter().map(|edge| before(edge.task)).min();
            spans[task.index()][1] = end.unwrap_or(chain.len());
            groups.entry(spans[task.index()]).or_default().push(task);
        }
        let parts = Charges::new(model, &rates, deadline).binding_parts();
        Self { model, deadline, offers, parts, chain, groups }
    }

    /// The price of a whole machine for the time of a task, and the task's share of that. `None` if it cannot run there.
    fn price(&self, task: TaskId, (class, rate): (usize, f64)) -> Option<(f64, f64)> {
        let (classes, width) = (&self.model.classes, self.model.classes.resources.len());
        let time = Some(self.model.time(task, class, self.deadline)).filter(|time| time.is_finite())?;
        let parts = self.parts[class * width..][..width].iter().enumerate();
        Some((
            time * rate,
            parts.map(|(resource, part)| part * classes.share(task, &classes.all[class], resource)).sum(),
        ))
    }

    /// With this many of the cheapest offers, if they can run every task.
    fn case(&self, count: usize) -> Option<Case> {
        let (offers, mut yields, mut charges) = (&self.offers[..count], vec![0.0f64; count], Vec::new());
        for task in self.model.classes.problem.tasks() {
            let own = || offers.iter().map(|&offer| self.price(task, offer).map(|(whole, share)| whole * share));
            let charge = own().flatten().reduce(f64::min)?;
            for (most, own) in yields.iter_mut().zip(own()).filter(|_| charge > 0.0) {
                *most = own.map_or(*most, |own| most.max(charge / own));
            }
            charges.push(charge);
        }
        let sum = |tasks: &[TaskId]| tasks.iter().map(|task| charges[task.index()]).sum();
        let groups = self.groups.iter().map(|(&span, tasks)| (span, sum(tasks))).collect();
        Some(Case { charges, yields, groups })
    }

    /// The least that the time after the boots costs.
    fn in_use(&self, case: &Case) -> f64 {
        // By place in the chain and offer: the price of the machine, and the charge that it has room for.
        let machines = |&task: &TaskId| {
            let on =
                |(&offer, most)| self.price(task, offer).map(|(whole, share)| (whole, whole * (1.0 - share) * most));
            self.offers.iter().zip(&case.yields).filter_map(on).collect::<Vec<(f64, f64)>>()
        };
        let machines: Vec<_> = self.chain.iter().map(machines).collect();
        let spans: usize = case.groups.iter().map(|([from, to], _)| 1 + to.saturating_sub(*from)).sum();
        let rounds = ROUNDS.min(EFFORT / (spans + machines.len() * case.yields.len()));
        let (mut prices, mut wanted) = (vec![0.7; machines.len()], vec![0.0; machines.len()]);
        let (mut best, mut step) = (case.charges.iter().sum::<f64>(), 0.2);
        for _ in 0..rounds {
            let mut total = 0.0;
            for ((choices, price), wanted) in machines.iter().zip(&prices).zip(&mut wanted) {
                let net = choices.iter().map(|&(whole, room)| (whole - price * room, room));
                let (cost, room) = net.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                (total, *wanted) = (total + cost, -room);
            }
            for &([from, to], charge) in &case.groups {
                let cheapest = (from..to).min_by(|&a, &b| f64::total_cmp(&prices[a], &prices[b]));
                total += charge * cheapest.map_or(1.0, |at| prices[at]);
                cheapest.into_iter().for_each(|at| wanted[at] += charge);
            }
            best = best.max(total);
            for (price, wanted) in prices.iter_mut().zip(&wanted).filter(|pair| *pair.1 != 0.0) {
                *price = (*price + step * wanted.signum()).clamp(0.0, 1.0);
            }
            step *= libm::pow(0.002, 1.0 / rounds as f64);
        }
        best
    }

    /// A flow of charge that is too little to get through the work in this time.
    fn peak(&self, case: &Case, time: f64) -> f64 {
        let spare = time - self.chain.iter().map(|task| self.model.least_times[task.index()]).sum::<f64>();
        let spare = spare.max(0.0) + super::ROUNDING * time;
        let is_short = |flow: f64| self.left_over(case, flow) > flow * spare;
        let mut too_little = case.charges.iter().sum::<f64>() / time;
        if !too_little.is_normal() || time <= 0.0 {
            return 0.0;
        }
        // A bisection of the logarithm, up to a thousand times the mean flow.
        let mut factor = 1024.0f64;
        for _ in 0..20 {
            factor = factor.sqrt();
            too_little *= if is_short(too_little * factor) { factor } else { 1.0 };
        }
        too_little
    }

    /// A flow of charge that tasks reach because each must run in one piece.
    fn crowding(&self, deadline: f64) -> f64 {
        let CostModel { classes, paths, least_times, .. } = self.model;
        let stay = |task: TaskId| {
            let load = |&offer: &(usize, f64)| self.price(task, offer).map(|(_, share)| offer.1 * share);
            Stay {
                window: [paths.heads[task.index()], deadline - paths.tails[task.index()]],
                time: least_times[task.index()],
                load: self.offers.iter().filter_map(load).reduce(f64::min).unwrap_or(0.0),
            }
        };
        crowding::peak(&classes.problem.tasks().map(stay).collect::<Vec<_>>())
    }

    /// The charge that a flow cannot get through beside the chain. The shadow that ends first is served first.
    fn left_over(&self, case: &Case, flow: f64) -> f64 {
        let mut left: Vec<f64> = case.groups.iter().map(|group| group.1).collect();
        let (mut open, mut coming) = (BinaryHeap::new(), case.groups.iter().enumerate().peekable());
        for (at, task) in self.chain.iter().enumerate() {
            while let Some((group, ([_, to], _))) = coming.next_if(|(_, ([from, _], _))| *from <= at) {
                open.push(Reverse((*to, group)));
            }
            let mut room = flow * self.model.least_times[task.index()] - case.charges[task.index()];
            while let Some(&Reverse((to, group))) = open.peek().filter(|_| room > 0.0) {
                let served = if to > at { room.min(left[group]) } else { 0.0 };
                (room, left[group]) = (room - served, left[group] - served);
                if to <= at || left[group] <= 0.0 {
                    open.pop();
                }
            }
        }
        left.iter().sum()
    }
}
