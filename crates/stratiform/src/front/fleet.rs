//! Choosing which nodes to have, so that there are enough to survive a loss.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use super::node_types::{EFFORT, TYPES, by_promise, estimate, totals, with_few_types};
use crate::model::place::{Domain, Packer};
use crate::model::{Aim, Cancel, Error, KindId, MachineId, Packing, Placement, Placer, Run};
use crate::resilience::{emptiest_first, left_out, placed, stranded};

/// The share of the effort that is left for placing again on a better fleet.
const AGAIN: f64 = 0.3;
/// Once one part in so many of the effort is spent, a cluster in use gets spares until a lost node's items can simply move.
const AFRESH: usize = 30;

/// Runs a placer within a packing's limit on types, and adds the spares that its survival needs.
pub(super) fn place(placer: &dyn Placer, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
    let few = packing.most_types().map(|most| with_few_types(packing, aim, most, &run.cancel_handle()));
    let packing = few.as_ref().unwrap_or(packing);
    let Some(over) = packing.survival() else { return placer.place(packing, aim, run) };
    let mut step = run.share(1.0 - AGAIN);
    let first = placer.place(packing, aim, &mut step)?;
    run.absorb(&step);

    let fleets = Fleets::new(packing, aim, over, &first, run.cancel_handle());
    let used = counts(packing, &first);
    let Some(enough) = fleets.grown(used.clone(), &|_| true) else { return Ok(first) };
    let enough = fleets.trimmed(enough, &used);
    let lean = fleets.leanest(enough.clone());
    if !packing.has_origins() && fleets.worth(&lean) < fleets.worth(&enough) {
        let again = placer.place(&packing.rationed(lean.iter().copied()), aim, run)?;
        if placed(packing, &again) == fleets.items {
            return Ok(with_spares(packing, again, &lean));
        }
    }
    Ok(with_spares(packing, first, &enough))
}

/// How many nodes of each pool are in use.
fn counts(packing: &Packing, placement: &Placement) -> Vec<usize> {
    let mut counts = vec![0; packing.pools().len()];
    placement
        .nodes()
        .iter()
        .zip(placement.in_use())
        .for_each(|(pool, is_used)| counts[pool.index()] += usize::from(is_used));
    counts
}

fn with_spares(packing: &Packing, mut placement: Placement, wanted: &[usize]) -> Placement {
    let (in_use, mut have) = (placement.in_use(), counts(packing, &placement));
    for (node, pool) in placement.nodes().to_vec().into_iter().enumerate() {
        if !in_use[node] && have[pool.index()] < wanted[pool.index()] {
            have[pool.index()] += 1;
            placement.keep_spare(MachineId::new(node));
        }
    }
    for (pool, (&have, &wanted)) in have.iter().zip(wanted).enumerate() {
        for _ in have..wanted {
            let node = placement.add_node(KindId::new(pool));
            placement.keep_spare(node);
        }
    }
    placement.with_copies(packing)
}

/// A search over fleets, each a number of nodes of every pool.
struct Fleets<'a> {
    packing: &'a Packing,
    blank: Packer<'a>,
    /// Where the items are.
    placed: RefCell<Packer<'a>>,
    aim: &'a Aim,
    over: &'a Domain,
    /// The items that must still fit.
    items: Vec<usize>,
    effort: Cell<usize>,
    cancel: Cancel,
}

/// A loss that a fleet does not survive.
struct Shortage<'a> {
    /// The domain, unless it is one node.
    lost: Option<&'a str>,
    /// The items that find no room.
    out: Vec<usize>,
    /// If they only tried to move, a pool in whose domains they need it.
    beside: Option<usize>,
}

impl<'a> Fleets<'a> {
    fn new(packing: &'a Packing, aim: &'a Aim, over: &'a Domain, placement: &Placement, cancel: Cancel) -> Self {
        Self {
            packing,
            blank: Packer::new(packing),
            placed: RefCell::new(Packer::resume(packing, placement)),
            aim,
            over,
            items: placed(packing, placement),
            effort: Cell::new(0),
            cancel,
        }
    }

    fn is_spent(&self) -> bool {
        // In a cluster in use, each try is about one node of many.
        self.effort.get() > EFFORT / if self.packing.has_origins() { 5 } else { 1 } || self.cancel.is_cancelled()
    }

    fn worth(&self, fleet: &[usize]) -> [u64; 2] {
        let cost: f64 = fleet.iter().enumerate().map(|(pool, &count)| count as f64 * self.blank.price(pool)).sum();
        let nodes = fleet.iter().sum::<usize>() as f64;
        if *self.aim == Aim::Cost { [cost, nodes] } else { [nodes, cost] }.map(f64::to_bits)
    }

    fn domain(&self, pool: usize) -> Option<&'a str> {
        if let Domain::Label(key) = self.over { self.packing.pools()[pool].label(key) } else { None }
    }

    /// The first loss that leaves items out.
    fn shortage(&self, fleet: &[usize]) -> Option<Shortage<'a>> {
        let mut seen = BTreeSet::new();
        let mut pools: Vec<_> = (0..fleet.len()).filter(|&pool| fleet[pool] > 0).collect();
        pools.sort_by_key(|&pool| std::cmp::Reverse(self.blank.room(pool)[0]));
        pools.retain(|&pool| self.domain(pool).is_none_or(|domain| seen.insert(domain)));
        if pools.is_empty() && !self.items.is_empty() {
            let out = self.blank.items().iter().copied().filter(|item| self.items.binary_search(item).is_ok());
            return Some(Shortage { lost: None, out: out.collect(), beside: None });
        }
        let mut placed = self.placed.borrow_mut();
        let nodes = emptiest_first(&placed, (0..placed.nodes()).filter(|&node| fleet[placed.pool(node)] > 0));
        pools.into_iter().find_map(|lost| {
            let domain = self.domain(lost);
            // Each node of a cluster in use is a pool, and too many of them to pack afresh without each.
            let mut moving = None;
            if domain.is_none() && self.packing.has_origins() && self.packing.pools()[lost].is_fixed() {
                let (gone, left): (Vec<_>, Vec<_>) = nodes.iter().partition(|&&node| placed.pool(node) == lost);
                let out = stranded(&mut placed, &gone, &left);
                moving = (!out.is_empty()).then_some(Shortage { lost: None, out, beside: Some(lost) });
                if moving.is_none() || self.effort.get() > EFFORT / AFRESH {
                    return moving;
                }
            }
            let left = |(pool, &count): (usize, &usize)| match domain {
                Some(_) => count * usize::from(self.domain(pool) != domain),
                None => count - usize::from(pool == lost),
            };
            self.effort.set(self.effort.get() + self.items.len() + fleet.len() / 8 + 32);
            let out =
                left_out(&self.packing.on_fleet(&self.items, &fleet.iter().enumerate().map(left).collect::<Vec<_>>()));
            let out: Vec<_> = out.into_iter().map(|at| self.items[at]).collect();
            (!out.is_empty()).then(|| moving.unwrap_or(Shortage { lost: domain, out, beside: None }))
        })
    }

    /// The fleet with nodes of some pools added until it survives, if it ever does.
    fn grown(&self, mut fleet: Vec<usize>, may_use: &dyn Fn(usize) -> bool) -> Option<Vec<usize>> {
        let mut tried = BTreeMap::<_, (usize, usize)>::new();
        while let Some(shortage) = self.shortage(&fleet) {
            let out = &shortage.out;
            // Several nodes in a row may be needed for one more item, as where a spread wants each zone.
            let (least, in_vain) = tried.entry((shortage.lost, out[0])).or_insert((usize::MAX, 0));
            (*least, *in_vain) = if out.len() < *least { (out.len(), 0) } else { (*least, *in_vain + 1) };
            if *in_vain > TYPES || self.effort.get() > 2 * EFFORT || self.cancel.is_cancelled() {
                return None;
            }
            self.add_for(&mut fleet, &shortage, may_use)?;
        }
        Some(fleet)
    }

    /// Adds a quarter of the nodes that a shortage seems to need, each in the smallest domain, unless none would help.
    fn add_for(&self, fleet: &mut [usize], shortage: &Shortage<'a>, may_use: &dyn Fn(usize) -> bool) -> Option<()> {
        let (Shortage { lost, out, beside }, pools) = (shortage, self.packing.pools());
        let (amounts, mut added) = (totals(&self.blank, out.iter().copied()), 0);
        loop {
            let mut sizes = BTreeMap::<_, u64>::new();
            for (pool, &count) in fleet.iter().enumerate() {
                let size = sizes.entry(self.domain(pool)).or_default();
                *size = size.saturating_add(self.blank.room(pool)[0].saturating_mul(count as u64));
            }
            let spare = |pool: usize| pools[pool].most().map_or(usize::MAX, |most| most.saturating_sub(fleet[pool]));
            let helps = |&pool: &usize| {
                may_use(pool)
                    && spare(pool) > 0
                    && self.blank.fits_alone(out[0], pool)
                    && (lost.is_none() || self.domain(pool) != *lost)
            };
            let is_far = |pool| beside.is_some_and(|own| !self.blank.share_domains(own, pool));
            let key = |&pool: &usize| {
                (is_far(pool), sizes[&self.domain(pool)], estimate(&self.blank, self.aim, &amounts, pool, 0.0))
            };
            let Some(pool) = (0..fleet.len()).filter(helps).min_by_key(key) else { return (added > 0).then_some(()) };
            let wanted = f64::from_bits(estimate(&self.blank, &Aim::Nodes, &amounts, pool, 0.0)[0]) as usize / 4;
            let more = wanted.saturating_sub(added).clamp(1, spare(pool));
            (fleet[pool], added) = (fleet[pool] + more, added + more);
            if added >= wanted {
                return Some(());
            }
        }
    }

    /// The fleet without the nodes that it survives without, down to some numbers. The most numerous go first.
    fn trimmed(&self, mut fleet: Vec<usize>, least: &[usize]) -> Vec<usize> {
        let mut steps: Vec<_> = fleet.iter().zip(least).map(|(count, least)| (count - least).div_ceil(4)).collect();
        let dearest = |fleet: &[usize], pool: usize| (fleet[pool] as f64 * (1e-9 + self.blank.price(pool))).to_bits();
        while let Some(pool) = (0..fleet.len())
            .filter(|&pool| steps[pool] > 0 && !self.is_spent())
            .max_by_key(|&pool| dearest(&fleet, pool))
        {
            fleet[pool] -= steps[pool];
            if self.shortage(&fleet).is_some() {
                fleet[pool] += steps[pool];
                steps[pool] /= 2;
            }
            steps[pool] = steps[pool].min(fleet[pool] - least[pool]);
        }
        fleet
    }

    /// The best of this fleet and those of one type, each trimmed, and then with nodes traded for cheaper ones.
    fn leanest(&self, fleet: Vec<usize>) -> Vec<usize> {
        let (none, pools) = (vec![0; fleet.len()], self.packing.pools());
        if self.packing.has_origins() {
            return fleet;
        }
        let mut best = self.trimmed(fleet, &none);
        for name in
            by_promise(self.packing, self.aim, &self.blank).into_iter().take(TYPES).take_while(|_| !self.is_spent())
        {
            let other = self
                .grown(none.clone(), &|pool| pools[pool].instance_type() == name)
                .map(|other| self.trimmed(other, &none));
            best = other.filter(|other| self.worth(other) < self.worth(&best)).unwrap_or(best);
        }
        let by_price = self.blank.pools_by_price();
        for own in by_price.iter().rev().copied() {
            let is_cheaper = |&&pool: &&usize| {
                self.blank.price(pool) < self.blank.price(own) && self.domain(pool) == self.domain(own)
            };
            for &other in by_price.iter().filter(is_cheaper).rev().take(if best[own] > 0 { 4 * TYPES } else { 0 }) {
                while best[own] > 0
                    && !self.is_spent()
                    && pools[other].most().is_none_or(|most| best[other] < most)
                    && self.blank.has_supply(other)
                {
                    let mut traded = best.clone();
                    (traded[own], traded[other]) = (best[own] - 1, best[other] + 1);
                    if self.shortage(&traded).is_some() {
                        break;
                    }
                    best = traded;
                }
            }
        }
        best
    }
}
