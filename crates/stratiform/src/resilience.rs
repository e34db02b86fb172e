//! Whether the placed items still fit after any one node, zone or other domain is lost.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::place::{Domain, Finder, Packer, Parts};
use crate::model::{Aim, Item, Packing, Placement, check_placement};

/// Whether the items of a placement fit its other nodes in use, whichever domain is lost. A node that holds nothing and
/// is no spare is in neither its count nor its cost, so it is no help here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Resilience {
    /// A placement was found for the loss of each domain.
    Yes,
    /// There is none for the loss of one domain.
    #[non_exhaustive]
    No {
        /// Its name.
        lost: String,
        /// Why there can be none.
        proof: String,
    },
    /// None was found for the loss of one domain, but one may exist.
    #[non_exhaustive]
    NotFound {
        /// Its name.
        lost: String,
    },
}

impl Resilience {
    /// The most items that are placed afresh, over all domains whose own items cannot simply move.
    const EFFORT: usize = 5_000_000;

    /// Tries the loss of each domain of a valid placement: first by moving its items, then by packing all afresh.
    pub fn new(packing: &Packing, placement: &Placement, over: &Domain) -> Self {
        let names = placement.node_names(packing);
        let parts = packing.items().iter().any(Item::is_divisible).then(|| Parts::new(packing, placement));
        let (packing, placement) =
            parts.as_ref().map_or((packing, placement), |parts| (parts.packing(), parts.start()));
        let (mut packer, items) = (Packer::resume(packing, placement), placed(packing, placement));
        let in_use = placement.in_use().into_iter().zip(0..).filter(|pair| pair.0).map(|pair| pair.1);
        let in_use = emptiest_first(&packer, in_use);
        let mut domains = BTreeMap::<_, Vec<_>>::new();
        for &node in &in_use {
            let name = match over {
                Domain::Node => Some(&*names[node]),
                Domain::Label(key) => packing.pools()[packer.pool(node)].label(key),
            };
            name.into_iter().for_each(|name| domains.entry(name).or_default().push(node));
        }
        let (mut verdict, mut effort, mut asked) = (Self::Yes, 0, BTreeSet::new());
        for (name, lost) in domains {
            let left: Vec<_> = in_use.iter().copied().filter(|node| !lost.contains(node)).collect();
            if stranded(&mut packer, &lost, &left).is_empty() {
                continue;
            }
            let mut counts = vec![0; packing.pools().len()];
            left.iter().for_each(|&node| counts[packer.pool(node)] += 1);
            let rest = packing.on_fleet(&items, &counts);
            effort += items.len();
            if !asked.insert(counts) {
                continue;
            } else if let Some(proof) = refute(&rest, parts.is_some()) {
                return Self::No { lost: name.to_owned(), proof };
            } else if verdict == Self::Yes && (effort > Self::EFFORT || !left_out(&rest).is_empty()) {
                verdict = Self::NotFound { lost: name.to_owned() };
            }
            if effort > Self::EFFORT {
                break;
            }
        }
        verdict
    }
}

/// The items that have a node, or go everywhere.
pub(crate) fn placed(packing: &Packing, placement: &Placement) -> Vec<usize> {
    let counts = |&item: &usize| packing.items()[item].is_everywhere() || placement.spots()[item].node().is_some();
    (0..packing.items().len()).filter(counts).collect()
}

/// Whether an item must be there after a loss. One that only serves a node that is gone need not.
fn is_owed(packer: &Packer<'_>, item: usize) -> bool {
    packer.weight(item) > 0 || !packer.packing().items()[item].is_local()
}

/// Packs afresh, largest first, and returns the items that find no node. All do if the checker finds a fault.
pub(crate) fn left_out(packing: &Packing) -> Vec<usize> {
    let mut packer = Packer::new(packing);
    let mut order = packer.largest_first(&Aim::Nodes);
    let is_free = |item: usize| packing.items()[item].affinities().next().is_none() && packer.origin(item).is_none();
    order.sort_by_key(|&item| (std::cmp::Reverse(packer.weight(item)), packer.clan(item).is_empty(), is_free(item)));
    Finder::fill(&mut packer, &order, &Aim::Nodes);
    packer.settle();
    let is_left_out = |&item: &usize| packer.home(item).is_none() && is_owed(&packer, item);
    if order.iter().any(is_left_out) || check_placement(packing, &packer.finish()).is_empty() {
        order.retain(is_left_out);
    }
    order
}

pub(crate) fn emptiest_first(packer: &Packer<'_>, nodes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_by_cached_key(|&node| {
        packer.items_on(node).iter().fold(0.0, |sum, &item| sum + packer.size(item)).to_bits()
    });
    nodes
}

/// The items of some nodes that find no place beside those of the others. The packer is left as it was.
pub(crate) fn stranded(packer: &mut Packer<'_>, lost: &[usize], left: &[usize]) -> Vec<usize> {
    let own = lost.iter().flat_map(|&node| packer.items_on(node).iter().map(move |&item| (item, node)));
    let own = own.filter(|&(item, _)| !packer.packing().items()[item].is_local());
    let mut before: Vec<_> = own.map(|(item, node)| (item, node, packer.held(item).to_vec())).collect();
    before.sort_by_cached_key(|was| std::cmp::Reverse(packer.size(was.0).to_bits()));
    before.iter().for_each(|was| packer.take(was.0));
    let is_stranded = |&item: &usize| !left.iter().any(|&node| packer.arrive(item, node));
    let stranded = before.iter().map(|was| was.0).filter(is_stranded).collect();
    before.iter().for_each(|was| packer.take(was.0));
    before.iter().for_each(|(item, node, devices)| _ = packer.put_on(*item, *node, devices));
    stranded
}

/// Why the items cannot all fit these fixed nodes. Where they could be cut in another way, only the sum of cores proves
/// anything.
fn refute(rest: &Packing, may_cut: bool) -> Option<String> {
    let packer = Packer::new(rest);
    let items: Vec<_> = packer.items().iter().copied().filter(|&item| is_owed(&packer, item)).collect();
    if packer.nodes() == 0 && !items.is_empty() {
        return Some("no other node is in use".to_owned());
    }
    for (k, resource) in rest.resources().enumerate().take(if may_cut { 1 } else { usize::MAX }) {
        let need: u128 = items.iter().map(|&item| u128::from(packer.need(item)[k])).sum();
        let room: u128 = (0..packer.nodes()).map(|node| u128::from(packer.free(node)[k])).sum();
        if need > room {
            let [need, room] = [need, room].map(|amount| resource.words(u64::try_from(amount).unwrap_or(u64::MAX)));
            return Some(format!("the items need {need}, and the other nodes in use have {room}"));
        }
    }
    match items.iter().find(|&&item| packer.weight(item) == 0) {
        _ if may_cut => None,
        Some(&item) => Some(format!("`{}` fits no other node", rest.items()[item].id())),
        None => {
            let least = rest.lower_bound(&Aim::Nodes);
            (least.is_finite() && least > packer.nodes() as f64)
                .then(|| format!("the items need {least} nodes, and {} would be left", packer.nodes()))
        }
    }
}
