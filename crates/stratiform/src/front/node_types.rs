//! Choosing few types of node, of the many on offer.

use std::collections::BTreeSet;

use crate::model::place::{Finder, Packer};
use crate::model::{Aim, Cancel, Packing, PlacementMetrics, Score};

/// The most items that are packed, over all the fleets that are tried.
pub(super) const EFFORT: usize = 3_000_000;
/// The most types that are tried as a fleet by themselves, and in place of a dearer one.
pub(super) const TYPES: usize = 8;

/// The packing with only some types on offer. They are chosen one by one, each for what first fit then gains.
pub(super) fn with_few_types(packing: &Packing, aim: &Aim, most: usize, cancel: &Cancel) -> Packing {
    let only = |types: &[&str]| {
        let counts = packing
            .pools()
            .iter()
            .map(|pool| if pool.is_fixed() || types.contains(&pool.instance_type()) { usize::MAX } else { 0 });
        packing.rationed(counts)
    };
    let mut types = by_promise(packing, aim, &Packer::new(packing));
    if types.len() <= most {
        return packing.clone();
    }
    let score = |types: &[&str]| {
        let few = only(types);
        let mut packer = Packer::new(&few);
        let order = packer.largest_first(aim);
        Finder::fill(&mut packer, &order, aim);
        let by_price = packer.pools_by_price();
        (0..packer.nodes()).for_each(|node| _ = packer.trade_down(node, &by_price));
        let cost = PlacementMetrics::new(&few, &packer.finish()).cost.0;
        (packer.unplaced(), packer.score(aim), Score::new(0.0, cost))
    };
    let tries = (EFFORT / (most * (packing.items().len() + packing.pools().len())).max(1)).max(TYPES);
    let mut chosen = Vec::new();
    while chosen.len() < most {
        // Types for what is still left out come first.
        let few = only(&chosen);
        let (rest, whole) = (Packer::new(&few), Packer::new(packing));
        if let Some(&item) =
            whole.largest_first(aim).iter().find(|&&item| rest.weight(item) == 0 && whole.weight(item) > 0)
        {
            let fitting = packing.pools().iter().enumerate().filter(|&(pool, _)| whole.fits_alone(item, pool));
            let fitting: BTreeSet<_> = fitting.map(|(_, pool)| pool.instance_type()).collect();
            types.sort_by_key(|name| !fitting.contains(name));
        }
        let tries = types.len().min(if cancel.is_cancelled() { 1 } else { tries });
        let best = (0..tries).min_by_key(|&at| score(&[&chosen[..], &[types[at]]].concat()));
        chosen.push(types.remove(best.unwrap_or(0)));
    }
    only(&chosen)
}

/// What the nodes of a pool that would hold some amounts, and so many more, count for by the aim and by its rival.
pub(super) fn estimate(packer: &Packer<'_>, aim: &Aim, amounts: &[f64], pool: usize, more: f64) -> [u64; 2] {
    let rows = amounts.iter().zip(packer.room(pool)).filter(|row| *row.1 > 0);
    let nodes = rows.map(|(all, &room)| all / room as f64).fold(1.0, f64::max).ceil() + more;
    let cost = nodes * packer.price(pool);
    if *aim == Aim::Cost { [cost, nodes] } else { [nodes, cost] }.map(f64::to_bits)
}

pub(super) fn totals(packer: &Packer<'_>, items: impl Iterator<Item = usize> + Clone) -> Vec<f64> {
    (0..packer.scale().len()).map(|k| items.clone().map(|item| packer.need(item)[k] as f64).sum()).collect()
}

/// The types on offer, those first that would hold everything best.
pub(super) fn by_promise<'a>(packing: &'a Packing, aim: &Aim, packer: &Packer<'_>) -> Vec<&'a str> {
    let (all, more) =
        (totals(packer, packer.items().iter().copied()), f64::from(u8::from(packing.survival().is_some())));
    let mut offers: Vec<_> =
        packing.pools().iter().enumerate().filter(|&(at, pool)| !pool.is_fixed() && packer.has_supply(at)).collect();
    offers.sort_by_cached_key(|&(pool, _)| estimate(packer, aim, &all, pool, more));
    let mut seen = BTreeSet::new();
    offers.into_iter().map(|(_, pool)| pool.instance_type()).filter(|name| seen.insert(*name)).collect()
}
