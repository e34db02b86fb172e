//! The one place that knows the rules of packing.

use super::tables::{Tables, clash};
use super::topology::{At, Counts};
use super::{Aim, Packing};

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) pool: usize,
    pub(super) items: Vec<usize>,
    pub(super) devices: Vec<u16>,
    pub(super) marks: Vec<u32>,
    is_listed_vacant: bool,
}

/// A placement in the making. It is valid at every step, except that taking an item off may leave others of its
/// [clan](Self::clan) without an order in which they would be accepted. [`finish`](Self::finish) leaves those out.
///
/// Items, nodes and pools are indices, and amounts are rows in the order of [`Packing::resources`]. The fixed nodes
/// come first. An added node counts, against its quota too, only while it holds an item.
#[derive(Clone, Debug)]
pub struct Packer<'a> {
    pub(super) packing: &'a Packing,
    pub(super) tables: &'a Tables,
    pub(super) nodes: Vec<Node>,
    pub(super) fixed: usize,
    free: Vec<u64>,
    /// Each item's node, and its place among that node's items.
    homes: Vec<Option<(u32, u32)>>,
    held: Vec<Vec<u32>>,
    pub(super) in_use: Vec<usize>,
    /// For each pool, nodes among which are all its empty ones.
    vacant: Vec<Vec<usize>>,
    /// What the unplaced items need in all.
    pub(super) waiting: Vec<u128>,
    pub(super) unplaced: usize,
    /// The weight of the unplaced items.
    pub(super) missing: u128,
    pub(super) moves: usize,
    pub(super) counts: Counts<'a>,
    /// When each item was put, if that matters, and the last such turn.
    pub(super) turns: Vec<u64>,
    turn: u64,
}

impl<'a> Packer<'a> {
    /// The row of GPUs among the resources.
    pub const GPUS: usize = super::tables::GPUS;

    /// The fixed nodes, with only the items that go everywhere.
    pub fn new(packing: &'a Packing) -> Self {
        let (tables, items, pools) = (packing.tables(), packing.items().len(), packing.pools());
        let total = |k: usize| tables.movable.iter().map(|&item| u128::from(tables.need(item)[k])).sum();
        let mut packer = Self {
            packing,
            tables,
            nodes: Vec::new(),
            fixed: 0,
            free: Vec::new(),
            homes: vec![None; items],
            held: vec![Vec::new(); items],
            in_use: vec![0; pools.len()],
            vacant: vec![Vec::new(); pools.len()],
            waiting: (0..tables.width).map(total).collect(),
            unplaced: tables.movable.len(),
            missing: tables.movable.iter().map(|&item| tables.weight(item)).sum(),
            moves: tables.movable.iter().filter_map(|&item| tables.origin(item)).count(),
            counts: Counts::new(&tables.topology),
            turns: vec![0; if packing.is_ordered() { items } else { 0 }],
            turn: 0,
        };
        for (index, pool) in pools.iter().enumerate().filter(|(_, pool)| pool.is_fixed()) {
            (0..pool.machine().count()).for_each(|_| _ = packer.add(index));
            packer.vacant[index].reverse();
        }
        packer.fixed = packer.nodes.len();
        (0..packer.fixed).for_each(|node| packer.count_residents(node, 1));
        packer
    }

    pub(super) fn add(&mut self, pool: usize) -> usize {
        let blank = &self.tables.pools[pool];
        let (devices, marks) = (blank.devices.clone(), blank.marks.clone());
        self.vacant[pool].push(self.nodes.len());
        self.nodes.push(Node { pool, items: Vec::new(), devices, marks, is_listed_vacant: true });
        self.free.extend(&blank.room);
        self.nodes.len() - 1
    }

    /// Counts the items that go everywhere on a node that comes to exist, or with -1 ceases to.
    fn count_residents(&mut self, node: usize, by: i32) {
        let at = self.at(node);
        self.tables.pools[at.pool].counted.iter().for_each(|&item| self.counts.change(item, at, by));
    }

    #[inline]
    pub(super) fn at(&self, node: usize) -> At {
        At { node, pool: self.nodes[node].pool }
    }

    /// The items that would come with a node, if it does not exist yet.
    pub(super) fn coming(&self, at: At) -> &'a [usize] {
        if at.node < self.nodes.len() && self.exists(at.node) { &[] } else { &self.tables.pools[at.pool].counted }
    }

    /// The packing that it answers.
    pub fn packing(&self) -> &'a Packing {
        self.packing
    }

    /// The items that need one node: by priority, those that run now first, and then in input order.
    #[inline]
    pub fn items(&self) -> &'a [usize] {
        &self.tables.movable
    }

    /// Those items, largest first among those of equal standing: by the resource that should not be idle, if any, and then by [`size`](Self::size).
    pub fn largest_first(&self, aim: &Aim) -> Vec<usize> {
        let (row, mut items) = (self.row(aim), self.items().to_vec());
        let key = |item| (self.weight(item), row.map(|k| self.need(item)[k]), self.size(item).to_bits());
        items.sort_by_cached_key(|&item| std::cmp::Reverse(key(item)));
        items
    }

    /// The row of the resource that should not be idle.
    pub fn row(&self, aim: &Aim) -> Option<usize> {
        aim.resource().and_then(|wanted| self.packing.resources().position(|resource| resource == wanted))
    }

    /// The number of nodes so far.
    #[inline]
    pub fn nodes(&self) -> usize {
        self.nodes.len()
    }

    /// Whether a node is fixed or holds an item.
    #[inline]
    pub fn exists(&self, node: usize) -> bool {
        node < self.fixed || !self.nodes[node].items.is_empty()
    }

    /// The number of items without a node.
    pub fn unplaced(&self) -> usize {
        self.unplaced
    }

    /// What leaving an item out counts for: more than all items of a lower standing, and 0 if it fits no node.
    #[inline]
    pub fn weight(&self, item: usize) -> u128 {
        self.tables.weight(item)
    }

    /// The weight of the items without a node.
    pub fn missing(&self) -> u128 {
        self.missing
    }

    /// The node where an item runs now.
    #[inline]
    pub fn origin(&self, item: usize) -> Option<usize> {
        self.tables.origin(item)
    }

    /// The number of items that are not on the node where they run now.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// The items whose order among each other matters, if this is one of them.
    pub fn clan(&self, item: usize) -> &'a [usize] {
        self.tables.topology.clan(item)
    }

    /// Whether two pools are in the same domains, as far as any rule between items can tell.
    pub fn share_domains(&self, one: usize, other: usize) -> bool {
        self.tables.topology.are_alike(one, other)
    }

    /// When an item was put, where the order matters. It is 0 for one that stays where it runs.
    pub fn turn(&self, item: usize) -> u64 {
        self.turns.get(item).copied().unwrap_or(0)
    }

    /// Whether an item that fits nowhere now may do so once others are placed.
    pub fn may_wait(&self) -> bool {
        self.tables.topology.roles.iter().any(|role| role.waits())
    }

    /// What an item needs.
    #[inline]
    pub fn need(&self, item: usize) -> &'a [u64] {
        self.tables.need(item)
    }

    /// A number that equal items share.
    #[inline]
    pub fn shape(&self, item: usize) -> usize {
        self.tables.shape_of[item]
    }

    /// The sum of an item's needs, each as a share of the most that a node has.
    #[inline]
    pub fn size(&self, item: usize) -> f64 {
        self.need(item).iter().zip(self.scale()).map(|(&need, scale)| need as f64 / scale).sum()
    }

    /// The most that a node has of each resource; very large where none declares it.
    #[inline]
    pub fn scale(&self) -> &'a [f64] {
        &self.tables.scale
    }

    /// A node's pool.
    #[inline]
    pub fn pool(&self, node: usize) -> usize {
        self.nodes[node].pool
    }

    /// What an empty node of a pool has free.
    #[inline]
    pub fn room(&self, pool: usize) -> &'a [u64] {
        &self.tables.pools[pool].room
    }

    /// The price of a node of a pool for an hour.
    #[inline]
    pub fn price(&self, pool: usize) -> f64 {
        self.tables.pools[pool].price
    }

    /// What a node has free.
    #[inline]
    pub fn free(&self, node: usize) -> &[u64] {
        &self.free[node * self.tables.width..][..self.tables.width]
    }

    /// One over each capacity of a node, or 0 where that is absent or unlimited.
    #[inline]
    pub fn inverse(&self, node: usize) -> &'a [f64] {
        &self.tables.pools[self.pool(node)].inverse
    }

    /// For each resource that a node declares, the share that is free and the share that an item needs.
    #[inline]
    pub fn shares(&self, item: usize, node: usize) -> impl Iterator<Item = (f64, f64)> + Clone {
        let rows = self.inverse(node).iter().zip(self.free(node)).zip(self.need(item));
        rows.filter(|row| *row.0.0 > 0.0)
            .map(|((inverse, &free), &need)| (free as f64 * inverse, need as f64 * inverse))
    }

    /// The thousandths that are free on each GPU of a node.
    #[inline]
    pub fn devices(&self, node: usize) -> &[u16] {
        &self.nodes[node].devices
    }

    /// The items on a node.
    #[inline]
    pub fn items_on(&self, node: usize) -> &[usize] {
        &self.nodes[node].items
    }

    /// An item's node.
    #[inline]
    pub fn home(&self, item: usize) -> Option<usize> {
        self.homes[item].map(|home| home.0 as usize)
    }

    /// The GPUs that an item is on.
    #[inline]
    pub fn held(&self, item: usize) -> &[u32] {
        &self.held[item]
    }

    /// Whether affinity and taints let an item onto a pool.
    #[inline]
    pub fn allows(&self, item: usize, pool: usize) -> bool {
        self.tables.allows(item, pool)
    }

    /// Whether an item fits an empty node of a pool.
    #[inline]
    pub fn fits_alone(&self, item: usize, pool: usize) -> bool {
        self.tables.fits_alone(item, pool)
    }

    /// Whether anti-affinity keeps two items apart.
    #[inline]
    pub fn clash(&self, item: usize, other: usize) -> bool {
        clash(&self.tables.shape(item).marks, &self.tables.shape(other).marks)
    }

    /// Whether one more node of a pool may be used.
    #[inline]
    pub fn has_supply(&self, pool: usize) -> bool {
        self.in_use[pool] < self.tables.pools[pool].supply
    }

    /// Whether an item would fit but for anti-affinity.
    #[inline]
    pub(super) fn has_room(&self, item: usize, node: usize) -> bool {
        let Node { pool, items, devices, .. } = &self.nodes[node];
        self.tables.is_within(item, self.free(node))
            && self.allows(item, *pool)
            && self.tables.has_devices(item, devices)
            && (!items.is_empty() || self.has_supply(*pool))
    }

    /// Whether an item may go on a node now.
    #[inline]
    pub fn fits(&self, item: usize, node: usize) -> bool {
        self.holds(item, node)
            && (self.tables.topology.is_empty()
                || self.origin(item) == Some(node)
                || self.is_welcome(item, self.at(node)))
    }

    /// Whether an item may be on a node, whatever came first.
    #[inline]
    fn holds(&self, item: usize, node: usize) -> bool {
        let is_tolerated = |at| self.counts.tolerates(item, at, self.coming(at));
        self.has_room(item, node)
            && !clash(&self.tables.shape(item).marks, &self.nodes[node].marks)
            && (self.tables.topology.is_empty() || is_tolerated(self.at(node)))
    }

    fn is_welcome(&self, item: usize, at: At) -> bool {
        self.counts.obstacle(item, at, self.coming(at)).is_none()
    }

    /// Whether an item may go on an empty node of a pool now, and one can be had.
    #[inline]
    pub fn fits_new(&self, item: usize, pool: usize) -> bool {
        self.has_supply(pool)
            && self.fits_alone(item, pool)
            && (self.tables.topology.is_empty() || self.is_welcome(item, At { node: self.nodes.len(), pool }))
    }

    /// Puts an unplaced item on a node if it fits, and there on the tightest GPUs that do.
    pub fn put(&mut self, item: usize, node: usize) -> bool {
        self.fits(item, node) && self.put_on(item, node, &[])
    }

    /// The same for one that comes anew, so that the rules between items hold even where it runs now.
    pub fn arrive(&mut self, item: usize, node: usize) -> bool {
        (self.origin(item) != Some(node) || self.is_welcome(item, self.at(node))) && self.put(item, node)
    }

    /// Puts an item where it is known to fit or was before, so it asks nothing of the order. It takes these GPUs first if
    /// they have room.
    pub fn put_on(&mut self, item: usize, node: usize, wanted: &[u32]) -> bool {
        if self.homes[item].is_some() || !self.holds(item, node) {
            return false;
        }
        self.missing -= self.weight(item);
        if !self.turns.is_empty() {
            let stays = self.origin(item) == Some(node);
            (self.turn, self.moves) = (self.turn + 1, self.moves - usize::from(stays));
            self.turns[item] = if stays { 0 } else { self.turn };
            if !self.exists(node) {
                self.count_residents(node, 1);
            }
            self.counts.change(item, self.at(node), 1);
        }
        let (tables, own) = (self.tables, &mut self.nodes[node]);
        let (count, each) = tables.devices(item);
        for turn in 0..count {
            let has_room = |device: &usize| own.devices.get(*device).is_some_and(|&free| free >= each);
            let tightest = || (0..own.devices.len()).filter(has_room).min_by_key(|&device| own.devices[device]);
            if let Some(device) = wanted.get(turn).map(|&device| device as usize).filter(has_room).or_else(tightest) {
                own.devices[device] -= each;
                self.held[item].push(device as u32);
            }
        }
        self.in_use[own.pool] += usize::from(own.items.is_empty());
        self.homes[item] = Some((node as u32, own.items.len() as u32));
        own.items.push(item);
        own.marks.extend(&tables.shape(item).marks);
        for (k, &need) in tables.need(item).iter().enumerate() {
            self.free[node * tables.width + k] -= need;
            self.waiting[k] -= u128::from(need);
        }
        self.unplaced -= 1;
        true
    }

    /// Holds these amounts on a node for a part of an item. Nothing may be taken off that node afterwards.
    pub(super) fn charge(&mut self, item: usize, node: usize, amounts: impl Iterator<Item = u64>) {
        let own = &mut self.nodes[node];
        self.in_use[own.pool] += usize::from(own.items.is_empty());
        own.items.push(item);
        own.marks.extend(&self.tables.shape(item).marks);
        let free = &mut self.free[node * self.tables.width..];
        free.iter_mut().zip(amounts).for_each(|(free, amount)| *free = free.saturating_sub(amount));
    }

    /// Takes an item off its node, if it has one.
    pub fn take(&mut self, item: usize) {
        let Some((node, place)) = self.homes[item].take() else { return };
        let (tables, own) = (self.tables, &mut self.nodes[node as usize]);
        own.items.swap_remove(place as usize);
        if let Some(&moved) = own.items.get(place as usize) {
            self.homes[moved] = Some((node, place));
        }
        self.held[item].drain(..).for_each(|device| own.devices[device as usize] += tables.devices(item).1);
        for mark in &tables.shape(item).marks {
            if let Some(at) = own.marks.iter().rposition(|known| known == mark) {
                own.marks.swap_remove(at);
            }
        }
        for (k, &need) in tables.need(item).iter().enumerate() {
            self.free[node as usize * tables.width + k] += need;
            self.waiting[k] += u128::from(need);
        }
        self.unplaced += 1;
        if own.items.is_empty() {
            self.in_use[own.pool] -= 1;
            if !std::mem::replace(&mut own.is_listed_vacant, true) {
                self.vacant[own.pool].push(node as usize);
            }
        }
        self.missing += self.weight(item);
        if !self.turns.is_empty() {
            let node = node as usize;
            self.moves += usize::from(self.origin(item) == Some(node));
            self.counts.change(item, self.at(node), -1);
            if !self.exists(node) {
                self.count_residents(node, -1);
            }
        }
    }

    /// An empty node of a pool, which is added if need be and the quota allows.
    pub fn vacant(&mut self, pool: usize) -> Option<usize> {
        if !self.has_supply(pool) {
            return None;
        }
        while let Some(&node) = self.vacant[pool].last() {
            if self.nodes[node].items.is_empty() {
                return Some(node);
            }
            self.nodes[node].is_listed_vacant = false;
            self.vacant[pool].pop();
        }
        Some(self.add(pool))
    }

    /// The pools, cheapest first.
    pub fn pools_by_price(&self) -> Vec<usize> {
        let mut pools: Vec<_> = (0..self.in_use.len()).collect();
        pools.sort_by(|&a, &b| self.price(a).total_cmp(&self.price(b)));
        pools
    }

    /// Moves the items of a node to the cheapest empty one that holds them all, and returns where they are.
    pub fn trade_down(&mut self, node: usize, by_price: &[usize]) -> usize {
        let (own, items) = (self.pool(node), self.items_on(node));
        let load: Vec<_> = self.room(own).iter().zip(self.free(node)).map(|(room, free)| room - free).collect();
        let holds = |pool: &&usize| {
            let blank = &self.tables.pools[**pool];
            let has_device = |(at, (size, free)): (usize, (&u16, &u16))| {
                size - free <= blank.devices.get(at).map_or(0, |size| *size)
            };
            load.iter().zip(&blank.room).all(|(load, room)| load <= room)
                && self.has_supply(**pool)
                && self.tables.pools[own].devices.iter().zip(self.devices(node)).enumerate().all(has_device)
                && self.tables.topology.are_alike(own, **pool)
                && blank.counted == self.tables.pools[own].counted
                && items.iter().all(|&item| self.fits_alone(item, **pool) && self.origin(item) != Some(node))
        };
        let cheaper =
            by_price.iter().take_while(|&&pool| !items.is_empty() && self.price(pool) < self.price(own)).find(holds);
        let Some(target) = cheaper.and_then(|&pool| self.vacant(pool)) else { return node };
        while let Some(&item) = self.items_on(node).last() {
            let (devices, turn) = (self.held(item).to_vec(), self.turn(item));
            self.take(item);
            self.put_on(item, target, &devices);
            self.turns.get_mut(item).into_iter().for_each(|own| *own = turn);
        }
        target
    }

    /// Puts an item on an empty node, of the pool that would hold all that is unplaced best by the aim.
    pub fn open_for(&mut self, item: usize, aim: &Aim) -> Option<usize> {
        let estimate = |pool: usize| {
            let rows = self.waiting.iter().zip(self.room(pool)).filter(|row| *row.1 > 0);
            let nodes = rows.map(|(&all, &room)| all as f64 / room as f64).fold(1.0, f64::max).ceil();
            let cost = nodes * self.price(pool);
            if *aim == Aim::Cost { [cost, nodes] } else { [nodes, cost] }.map(f64::to_bits)
        };
        let pools = (0..self.in_use.len()).filter(|&pool| self.fits_new(item, pool));
        let node = self.vacant(pools.min_by_key(|&pool| estimate(pool))?)?;
        self.put(item, node).then_some(node)
    }
}
