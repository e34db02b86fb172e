//! Waiting tasks, and the kinds of machine and time slots in which each could start, as a space to search.

use crate::model::{Cluster, KindId, MachineState, Score, Seconds, TaskId};
use crate::space::{Evaluation, Evaluator, Space};

/// A task is offered no more kinds of machine than this: the cheapest.
const MOST_KINDS: usize = 12;

/// A kind of machine, and a slot counted from the present one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) kind: KindId,
    pub(super) slot: usize,
    /// The slots that it reaches into, and the share of a machine that it takes in them.
    span: usize,
    load: f64,
    price: f64,
    /// Its row in the table of free machines.
    row: usize,
}

/// The slots ahead: when the next begins, how long each is, and how many are planned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Horizon {
    pub(super) next: Seconds,
    pub(super) length: Seconds,
    pub(super) slots: usize,
}

impl Horizon {
    fn start(self, now: Seconds, slot: usize) -> Seconds {
        if slot == 0 { now } else { self.next + self.length * (slot - 1) as f64 }
    }

    /// How many slots, from the present one, begin before a time. It is at least one.
    fn reach(self, time: Seconds) -> usize {
        (1 + ((time - self.next).0 / self.length.0 - 1e-9).ceil().clamp(0.0, 1e9) as usize).min(self.slots)
    }
}

/// A gene for each task. The value is their price, and the violation is the machines that slots lack.
#[derive(Debug)]
pub(super) struct Calendar {
    pub(super) choices: Vec<Vec<Choice>>,
    /// By row and then slot: the machines that are free.
    free: Vec<f64>,
    slots: usize,
    start: [Vec<u32>; 1],
}

impl Calendar {
    /// Each task comes with the time by which it must start. Revenue counts against the price if `earns`.
    pub(super) fn new(cluster: &Cluster, tasks: &[(TaskId, Seconds)], horizon: Horizon, earns: bool) -> Self {
        let (mut rows, now) = (Vec::new(), cluster.now());
        let mut choices = Vec::new();
        for &(task, latest) in tasks {
            let is_there = |kind| cluster.may_lease(kind) || cluster.machines().any(|at| cluster.kind_of(at) == kind);
            let kinds = cluster.kinds().filter_map(|kind| Some((kind, cluster.estimate_on(task, kind)?)));
            let mut kinds: Vec<_> = kinds.filter(|kind| is_there(kind.0)).collect();
            let load = |kind| cluster.spec(kind).capacity().load(cluster.task(task).demand());
            let least_price =
                |&(kind, length): &(KindId, Seconds)| cluster.spec(kind).price_per_hour().0 * length.0 * load(kind);
            kinds.sort_by(|a, b| least_price(a).total_cmp(&least_price(b)));
            let mut own = Vec::new();
            for (kind, length) in kinds.into_iter().take(MOST_KINDS) {
                let (spec, site) = (cluster.spec(kind), cluster.site_of(kind));
                let boot = cluster.offer(kind).map_or(Seconds::ZERO, |offer| offer.boot());
                let (delay, transfer) = cluster.fetch(task, site, None);
                let row = rows.iter().position(|&known| known == kind).unwrap_or(rows.len());
                rows.extend((row == rows.len()).then_some(kind));
                let due = cluster.task(task).deadline().map_or(latest, |due| latest.min(due - boot - delay - length));
                for slot in (0..horizon.slots).take_while(|&slot| slot == 0 || horizon.start(now, slot) <= due) {
                    let start = horizon.start(now, slot);
                    let (finish, rates) =
                        (start + boot + delay + length, cluster.site(site).revenue().filter(|_| earns));
                    let earned = rates.map_or(0.0, |rates| rates.integral(finish - length, finish) / 3600.0);
                    let cost = spec.price_from(start, finish - start) * load(kind) + transfer;
                    let price = cost.0 - earned * cluster.task(task).demand().cores().get();
                    let span = horizon.reach(finish).max(slot + 1) - slot;
                    own.push(Choice { kind, slot, span, load: load(kind), price, row });
                }
            }
            own.sort_by_key(|choice| choice.slot);
            choices.push(own);
        }
        let free = rows.iter().flat_map(|&kind| free_machines(cluster, kind, horizon)).collect();
        let mut calendar = Self { choices, free, slots: horizon.slots, start: [Vec::new()] };
        calendar.start = [calendar.greedy()];
        calendar
    }

    fn cells(&self, choice: &Choice) -> std::ops::Range<usize> {
        let first = choice.row * self.slots + choice.slot;
        first..first + choice.span
    }

    /// Each task in turn takes the cheapest choice that has room, or else the one that lacks least.
    fn greedy(&self) -> Vec<u32> {
        let mut free = self.free.clone();
        let choose = |choices: &Vec<Choice>| {
            let lack =
                |choice: &Choice| free[self.cells(choice)].iter().map(|free| excess(choice.load - free)).sum::<f64>();
            let order =
                |a: &(u32, &Choice), b: &(u32, &Choice)| lack(a.1).total_cmp(&lack(b.1)).then(price_order(a.1, b.1));
            let Some((at, choice)) = (0..).zip(choices).min_by(order) else { return 0 };
            free[self.cells(choice)].iter_mut().for_each(|free| *free -= choice.load);
            at
        };
        self.choices.iter().map(choose).collect()
    }

    pub(super) fn value(&self, genes: &[u32]) -> Evaluation {
        let (mut free, mut price) = (self.free.clone(), 0.0);
        for choice in self.choices.iter().zip(genes).map(|(choices, &gene)| &choices[gene as usize]) {
            free[self.cells(choice)].iter_mut().for_each(|free| *free -= choice.load);
            // Of equal prices the earlier slot wins, so that nothing waits for no gain.
            price += choice.price + 1e-9 * choice.price.abs().max(1e-6) * choice.slot as f64;
        }
        Evaluation::new(Score::new(free.into_iter().map(|free| excess(-free)).sum(), price))
    }
}

/// Prices that differ only by rounding are equal.
fn price_order(a: &Choice, b: &Choice) -> std::cmp::Ordering {
    if (a.price - b.price).abs() <= 1e-10 * a.price.abs() {
        std::cmp::Ordering::Equal
    } else {
        a.price.total_cmp(&b.price)
    }
}

fn excess(lack: f64) -> f64 {
    if lack > 1e-9 { lack } else { 0.0 }
}

/// By slot: the machines of a kind that are held or can be leased, less the shares that their tasks take.
fn free_machines(cluster: &Cluster, kind: KindId, horizon: Horizon) -> Vec<f64> {
    let held = cluster.machines().filter(|&machine| cluster.kind_of(machine) == kind);
    let supply = cluster.offer(kind).map_or(held.clone().count(), |offer| offer.quota().unwrap_or(1 << 30));
    let mut free = vec![supply as f64; horizon.slots];
    let mut take =
        |until, load: f64| free[..horizon.reach(until)].iter_mut().for_each(|free| *free = (*free - load).max(0.0));
    for machine in held {
        let load = |task| cluster.spec(kind).capacity().load(cluster.task(task).demand());
        if cluster.machine_state(machine) != MachineState::Up && cluster.offer(kind).is_none() {
            take(cluster.spec(kind).busy_until(), 1.0);
        }
        cluster.running(machine).for_each(|task| take(cluster.expected_finish(task).unwrap_or_default(), load(task)));
        cluster.queued(machine).for_each(|task| take(cluster.now() + cluster.backlog(machine), load(task)));
    }
    free
}

impl Space for Calendar {
    fn genes(&self) -> usize {
        self.choices.len()
    }

    fn choices(&self, gene: usize) -> u32 {
        self.choices[gene].len() as u32
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(self)
    }

    fn starts(&self) -> &[Vec<u32>] {
        &self.start
    }
}

impl Evaluator for &Calendar {
    fn evaluate(&mut self, genes: &[u32], _: &mut [f64]) -> Evaluation {
        self.value(genes)
    }
}
