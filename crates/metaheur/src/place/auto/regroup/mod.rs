//! Ruin and recreate where the order of placing matters: items run now, spread, or must be near others.
//!
//! Taking an item off also takes off those of its clan that were put after it, so what is left always has an order.
//! The best answer is kept only once the steps to it from where items run have been found.

mod sweep;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::driver::rounds::{Pace, Stream};
use crate::model::place::{Finder, Packer};
use crate::model::{Aim, Packing, Placement, Rng, Score};

/// What is left out, what is over a limit, how many items are stopped for a while, the aim, and the moves.
type Rank = (u128, u64, usize, u64, usize);

/// An item that was taken off, and where it was.
struct Loose {
    item: usize,
    was: Option<(usize, Vec<u32>)>,
    /// Where it runs now, unless going back would undo the emptying of that node.
    origin: Option<usize>,
    /// Whether it was taken only for its clan's sake.
    is_bystander: bool,
}

/// How freely items are moved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// Only to empty a node, and only within their domains.
    Sweeps,
    /// Also just to make nodes fuller.
    Wanders,
    /// Only for a better answer, or for one that is as good with no more moves.
    Settles,
}

#[derive(Clone)]
pub(super) struct Regroup<'a> {
    packer: Packer<'a>,
    best: Packer<'a>,
    rank: Rank,
    aim: &'a Aim,
    pub(super) floor: f64,
    least_moves: usize,
    manner: Manner,
    by_price: Vec<usize>,
    /// The items that are left out though they fit some node.
    waiting: Vec<usize>,
    rng: Rng,
}

impl<'a> Regroup<'a> {
    /// What one try of an item on a node counts for, against one move of the other searches.
    const EFFORT: u64 = 3;
    /// The most nodes that an item tries, beside those that the step has touched.
    const WINDOW: usize = 48;
    /// By how much the sum of the nodes' squared fills must rise to be worth a move, while it wanders.
    const MOVE: f64 = 0.01;

    /// Starts with items where they run, then those that mind others, and then the largest.
    pub(super) fn new(packing: &'a Packing, aim: &'a Aim) -> Self {
        let mut packer = Packer::new(packing);
        let mut order = packer.largest_first(aim);
        order.sort_by_key(|&item| (Reverse(packer.weight(item)), packer.clan(item).is_empty()));
        let mut by_priority = packer.clone();
        for pinned in [true, false] {
            for &item in order.iter().filter(|&&item| packing.items()[item].is_pinned() == pinned) {
                packer.origin(item).into_iter().for_each(|node| _ = packer.put(item, node));
            }
        }
        Finder::fill(&mut packer, &order, aim);
        let mut search = Self {
            best: packer.clone(),
            rank: (u128::MAX, 0, 0, 0, 0),
            aim,
            floor: packing.lower_bound(aim) * (1.0 + 1e-9),
            least_moves: packing.lower_bound(&Aim::Moves) as usize,
            manner: Manner::Settles,
            by_price: packer.pools_by_price(),
            waiting: Vec::new(),
            rng: Rng::new(0),
            packer: packer.clone(),
        };
        if packer.missing() > 0 && packing.has_origins() {
            // Items that run now may be in the way of higher ones.
            for peers in order.chunk_by(|&one, &other| packer.weight(one) == packer.weight(other)) {
                peers.iter().for_each(|&item| _ = packer.origin(item).is_some_and(|node| by_priority.put(item, node)));
                Finder::fill(&mut by_priority, peers, aim);
            }
            search.consider(by_priority);
        }
        search.consider(packer);
        search
    }

    pub(super) fn with(&self, rng: Rng, manner: Manner) -> Self {
        let mut search = Self { rng, manner, ..self.clone() };
        search.restart();
        search
    }

    /// Settling takes off items that no order would place, and a search that ends early may not have tried the room
    /// that this leaves. So what is left out is offered again, until none of it fits.
    pub(super) fn finish(mut self) -> Placement {
        let mut order = self.best.largest_first(self.aim);
        while self.best.missing() > 0 {
            let (mut packer, before) = (self.best.clone(), (self.rank, order.len()));
            Finder::fill(&mut packer, &order, self.aim);
            // An item that is taken off again would only stand in the others' way once more.
            let stuck = BTreeSet::from_iter(packer.settle().0);
            order.retain(|item| !stuck.contains(item));
            self.consider(packer);
            if (self.rank, order.len()) == before {
                break;
            }
        }
        self.best.finish()
    }

    pub(super) fn is_done(&self) -> bool {
        let (missing, over, stopped, value, moves) = self.rank;
        (missing, over, stopped) == (0, 0, 0) && f64::from_bits(value) <= self.floor && moves <= self.least_moves
    }

    fn rank_of(&self, packer: &Packer<'_>, stopped: usize) -> Rank {
        let Score { violation, value, .. } = packer.score(self.aim);
        let missing = if self.aim.resource().is_some() { violation as u128 } else { packer.missing() };
        (missing, packer.excess().to_bits(), stopped, (value + 0.0).to_bits(), packer.moves())
    }

    /// Keeps an answer if it is the best so far once its steps are known. Says whether it has any that stop no more items.
    pub(super) fn consider(&mut self, mut packer: Packer<'a>) -> bool {
        let (stuck, stopped) = packer.settle();
        let (rank, is_sound) = (self.rank_of(&packer, stopped), stuck.is_empty() && stopped <= self.rank.2);
        if rank < self.rank {
            (self.rank, self.best) = (rank, packer);
        }
        is_sound
    }

    fn restart(&mut self) {
        self.packer.clone_from(&self.best);
        let is_waiting = |&item: &usize| self.best.home(item).is_none() && self.best.weight(item) > 0;
        self.waiting = self.best.items().iter().copied().filter(is_waiting).collect();
    }

    /// The mean share of a node's cores and memory that is taken.
    fn fill(&self, node: usize) -> f64 {
        (0..2).filter_map(|row| self.packer.used(node, row)).sum::<f64>() / 2.0
    }

    fn any_node(&mut self) -> usize {
        let items = self.packer.items();
        let in_use = self.packer.home(items[self.rng.below(items.len())]).filter(|_| self.rng.chance(0.5));
        in_use.unwrap_or_else(|| self.rng.below(self.packer.nodes()))
    }

    /// The items to take off, a node that they must not return to, and an empty one that they may.
    fn ruin(&mut self) -> (Vec<usize>, Option<usize>, Option<usize>) {
        let (mut taken, mut closed) = (Vec::new(), None);
        let items = self.packer.items();
        if !self.waiting.is_empty() && self.rng.chance(0.7) {
            let item = self.waiting[self.rng.below(self.waiting.len())];
            taken.push(item);
            let (clan, share) = (self.packer.clan(item), self.rng.unit());
            taken.extend(clan.iter().filter(|_| self.rng.unit() < share).take(Self::WINDOW));
        } else if self.rng.chance(0.6) {
            let tries: Vec<_> = (0..1 + self.rng.below(4)).map(|_| self.any_node()).collect();
            let in_use = tries.into_iter().filter(|&node| !self.packer.items_on(node).is_empty());
            closed = in_use.min_by_key(|&node| self.fill(node).to_bits());
            taken.extend(closed.into_iter().flat_map(|node| self.packer.items_on(node)));
        }
        let strays = (0..8).map(|_| items[self.rng.below(items.len())]);
        let stray = strays
            .filter(|&item| self.packer.origin(item) != self.packer.home(item))
            .find_map(|item| self.packer.origin(item));
        let reopened = stray.filter(|_| self.rng.chance(0.4));
        if let Some(origin) = reopened {
            // All that left a node may come back, and push out those that came.
            taken.extend(items.iter().filter(|&&item| self.packer.origin(item) == Some(origin)));
            taken.extend(self.packer.items_on(origin));
        }
        for _ in 0..self.rng.below(3) + usize::from(taken.is_empty()) {
            let (node, share) = (self.any_node(), self.rng.unit());
            taken.extend(self.packer.items_on(node).iter().filter(|_| self.rng.unit() < share).take(12));
        }
        (taken, closed, reopened)
    }

    /// Takes items off, with the later ones of their clans. They are returned in the order in which they were put.
    fn loosen(&mut self, taken: Vec<usize>, reopened: Option<usize>, effort: &mut usize) -> Vec<Loose> {
        let (packer, frees_nodes) = (&mut self.packer, matches!(self.aim, Aim::Nodes | Aim::Cost));
        let taken = BTreeSet::from_iter(taken);
        let mut by_turn = Vec::from_iter(taken.iter().copied());
        let since = |item: usize| match packer.home(item) {
            _ if packer.origin(item).is_some() => 0,
            Some(_) => packer.turn(item),
            None => u64::MAX,
        };
        by_turn.sort_by_key(|&item| since(item));
        let (mut all, mut seen) = (taken.clone(), BTreeSet::new());
        for item in by_turn {
            let clan = packer.clan(item);
            if seen.insert(clan.first()) {
                *effort += clan.len();
                all.extend(
                    clan.iter().filter(|&&other| packer.home(other).is_none() || packer.turn(other) > since(item)),
                );
            }
        }
        let is_off = |node| frees_nodes && Some(node) != reopened && packer.items_on(node).is_empty();
        let loose = |item| Loose {
            item,
            origin: packer.origin(item).filter(|&node| packer.home(item).is_none() || !is_off(node)),
            was: packer.home(item).map(|node| (node, packer.held(item).to_vec())),
            is_bystander: !taken.contains(&item),
        };
        let mut all: Vec<_> = all.into_iter().filter(|&item| packer.weight(item) > 0).map(loose).collect();
        all.sort_by_key(|loose| packer.turn(loose.item));
        all.iter().for_each(|loose| packer.take(loose.item));
        all
    }

    /// Puts an item on the fullest of some nodes in use that it fits, or else on an empty one. If it is to stay `beside` a
    /// node, it keeps to that one's domains, and rather waits than takes an empty node.
    fn put(
        &mut self,
        item: usize,
        nodes: &mut Vec<usize>,
        closed: Option<usize>,
        beside: Option<usize>,
        opens_first: bool,
    ) -> bool {
        let packer = &self.packer;
        let is_near = |pool| beside.is_none_or(|node| packer.share_domains(packer.pool(node), pool));
        let in_use = nodes.iter().copied().filter(|&node| Some(node) != closed && !packer.items_on(node).is_empty());
        let fitting = in_use.filter(|&node| is_near(packer.pool(node)) && packer.fits(item, node));
        let sign = if *self.aim == Aim::Imbalance { -1.0 } else { 1.0 };
        let fullest = fitting.max_by(|&a, &b| (sign * self.fill(a)).total_cmp(&(sign * self.fill(b))));
        let mut node = fullest;
        if fullest.is_none() && beside.is_none() || opens_first {
            let (pools, first) = (self.by_price.len(), self.rng.below(self.by_price.len()));
            let order = (first..pools).chain((0..first).rev()).take(8 * Self::WINDOW).map(|at| self.by_price[at]);
            let is_closed = |pool| {
                closed.is_some_and(|node| packer.pool(node) == pool && packer.packing().pools()[pool].most() == Some(1))
            };
            let pool =
                order.filter(|&pool| !is_closed(pool) && is_near(pool)).find(|&pool| packer.fits_new(item, pool));
            node = pool.and_then(|pool| self.packer.vacant(pool)).or(fullest);
            nodes.extend(node.filter(|node| !nodes.contains(node)));
        }
        node.is_some_and(|node| self.packer.put(item, node))
    }

    /// Puts the items back as well as it can, and returns the effort.
    fn recreate(&mut self, loose: &[Loose], nodes: &mut Vec<usize>, closed: Option<usize>) -> usize {
        let loyalty = if self.manner == Manner::Wanders && self.rng.chance(0.5) { 0.7 } else { 1.0 };
        let noise = [0.05, 0.5, 1.0][self.rng.below(3)];
        let mut order: Vec<_> =
            loose.iter().map(|one| (self.packer.size(one.item) * (1.0 - noise * self.rng.unit()), one)).collect();
        order.sort_by_key(|(size, one)| {
            (
                Reverse(self.packer.weight(one.item)),
                one.is_bystander,
                Reverse(if one.is_bystander { 0 } else { size.to_bits() }),
            )
        });
        let sweeps = self.manner == Manner::Sweeps;
        let yields = !sweeps && !self.waiting.is_empty() && self.rng.chance(0.5);
        if yields {
            // Those that were left out choose before those that run now return.
            order.sort_by_key(|(_, one)| one.was.is_some());
        }
        let (mut effort, mut opens_first) = (0, !sweeps && self.rng.chance(0.2));
        let first = if yields { order.partition_point(|(_, one)| one.was.is_none()) } else { 0 };
        for part in [0..first, first..order.len()] {
            for &(_, one) in &order[part.clone()] {
                let origin = one.origin.filter(|&node| Some(node) != closed && self.rng.unit() < loyalty);
                origin.into_iter().for_each(|node| _ = self.packer.put(one.item, node));
            }
            let mut left: Vec<_> = order[..part.end].iter().map(|pair| pair.1).collect();
            // A spread seldom lets a running item into another domain, so it mostly waits for its turn in its own.
            let mut is_local = sweeps || self.packer.packing().has_origins() && self.rng.chance(0.8);
            while !left.is_empty() {
                let before = left.len();
                left.retain(|one| {
                    let (item, was) = (one.item, one.was.as_ref().map(|was| was.0));
                    let back = was.filter(|&node| one.is_bystander && Some(node) != closed);
                    effort += 4;
                    if self.packer.home(item).is_some() || back.is_some_and(|node| self.packer.put(item, node)) {
                        return false;
                    }
                    effort += nodes.len();
                    let is_bound = is_local && self.packer.origin(item).is_some() && !self.packer.clan(item).is_empty();
                    !self.put(item, nodes, closed, was.filter(|_| is_bound), std::mem::take(&mut opens_first))
                });
                if left.len() == before && (sweeps || !std::mem::take(&mut is_local)) {
                    break;
                }
            }
        }
        effort
    }

    /// How much better it is for these nodes to be uneven. It leads to nodes that can be emptied.
    fn unevenness(&self, nodes: &[usize]) -> f64 {
        let worth = |node: usize| self.fill(node) * self.fill(node);
        nodes.iter().filter(|&&node| !self.packer.items_on(node).is_empty()).map(|&node| worth(node)).sum()
    }

    /// One random ruin and its repair. Returns its effort.
    fn step(&mut self) -> u64 {
        let (taken, closed, reopened) = self.ruin();
        let (count, first) = (self.packer.nodes(), self.rng.below(self.packer.nodes()));
        let is_all = count <= Self::WINDOW;
        let mut nodes: Vec<_> = (0..count.min(Self::WINDOW))
            .map(|at| if is_all { (first + at) % count } else { self.any_node() })
            .collect();
        for &item in &taken {
            let kin = self.packer.clan(item).iter().take(Self::WINDOW / 4).filter(|_| !is_all);
            nodes.extend(
                kin.chain([&item]).filter_map(|&other| self.packer.home(other)).chain(self.packer.origin(item)),
            );
        }
        self.attempt(taken, nodes, closed, reopened)
    }

    /// Takes items off and puts them back among some nodes, and undoes that if it is worse. Returns its effort.
    fn attempt(
        &mut self,
        taken: Vec<usize>,
        mut nodes: Vec<usize>,
        closed: Option<usize>,
        reopened: Option<usize>,
    ) -> u64 {
        nodes.sort_unstable();
        nodes.dedup();
        let (old, old_unevenness) = (self.rank_of(&self.packer, 0), self.unevenness(&nodes));
        let mut effort = 2 * self.by_price.len() / 8 + 4 * nodes.len() + self.packer.items().len() / 16;
        let loose = self.loosen(taken, reopened, &mut effort);
        effort += self.recreate(&loose, &mut nodes, closed);
        if *self.aim == Aim::Cost {
            for node in &mut nodes {
                let own = self.packer.items_on(*node);
                if !own.is_empty()
                    && own.len() <= loose.len()
                    && own.iter().all(|&item| loose.iter().any(|one| one.item == item))
                {
                    *node = self.packer.trade_down(*node, &self.by_price);
                    effort += self.by_price.len() / 16;
                }
            }
        }

        let new = self.rank_of(&self.packer, 0);
        let (gain, more_moves) = (self.unevenness(&nodes) - old_unevenness, new.4 as f64 - old.4 as f64);
        let is_kept = match (new.0, new.1, new.3).cmp(&(old.0, old.1, old.3)) {
            std::cmp::Ordering::Equal if new.0 > 0 && !self.packer.packing().has_origins() => true,
            std::cmp::Ordering::Equal if self.manner == Manner::Wanders => {
                gain >= Self::MOVE * more_moves - 1e-12 || more_moves <= 0.0 && self.rng.chance(0.02)
            }
            std::cmp::Ordering::Equal => {
                more_moves < 0.0 || more_moves == 0.0 && (gain >= -1e-12 || self.rng.chance(0.1))
            }
            // Packing tightly may be what leaves an item out.
            std::cmp::Ordering::Greater => {
                (new.0, new.1) == (old.0, old.1) && new.0 > 0 && self.manner == Manner::Wanders && self.rng.chance(0.3)
            }
            std::cmp::Ordering::Less => true,
        };
        if !is_kept {
            loose.iter().for_each(|one| self.packer.take(one.item));
            for Loose { item, was, .. } in &loose {
                was.iter().for_each(|(node, devices)| _ = self.packer.put_on(*item, *node, devices));
            }
        } else if new.0 > 0 || old.0 > 0 {
            self.waiting.extend(loose.iter().filter(|one| one.was.is_some()).map(|one| one.item));
            self.waiting.retain(|&item| self.packer.home(item).is_none());
            effort += self.waiting.len();
        }
        (effort + 8 * loose.len()) as u64 * Self::EFFORT
    }

    /// Finds the steps to the answer at hand if it seems the best, and goes back to the best if there are none.
    fn verify(&mut self) -> u64 {
        let (now, best) = (self.rank_of(&self.packer, 0), self.rank);
        if now >= best {
            return 0;
        } else if !self.consider(self.packer.clone()) {
            self.restart();
        }
        self.verify_effort()
    }

    fn verify_effort(&self) -> u64 {
        (self.packer.items().len() + self.packer.nodes()) as u64 * 4 * Self::EFFORT
    }
}

impl Stream for Regroup<'_> {
    fn advance(&mut self, pace: &Pace<'_>) -> u64 {
        let (mut used, mut verified) = (0, 0);
        while let Some(stride) = pace.next(used, 20_000).filter(|_| !self.is_done() && self.packer.nodes() > 0) {
            let end = used + stride.evaluations;
            while used < end {
                used += self.step();
                if used - verified >= self.verify_effort() {
                    used += self.verify();
                    verified = used;
                }
            }
        }
        if used > verified { used + self.verify() } else { used }
    }

    fn score(&self) -> Score {
        let (missing, over, stopped, value, moves) = self.rank;
        let count = self.best.items().len() as f64 + 1.0;
        let violation = missing as f64 + f64::from_bits(over) + 1e-9 * stopped as f64 / count;
        Score::new(violation, f64::from_bits(value) * (1.0 + 1e-9 * moves as f64 / count))
    }

    fn learn(&mut self, leader: &Self, _: f64) {
        if leader.rank < self.rank {
            *self = leader.with(self.rng.clone(), self.manner);
        }
    }
}
