//! The items and nodes of some files, and how they become one packing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::kubernetes::Cluster;
use super::labels::{Minded, ZONE, ZONE_ID, labelled};
use super::pods::Tie;
use super::spellings::Spellings;
use super::zones::{Listing, in_zones};
use crate::error::{Diagnostic, Error, listed, quoted};
use crate::limits::{Limit, Limits};
use crate::loads::names::Listed;
use crate::model::base::Subject;
use crate::model::{Bandwidth, Bytes, Cores, Demand, Flow, Item, Link, Machine, Offer, Packing, Pool, TaskId};
use crate::parsed::Parsed;
use crate::text::Text;

/// Items and pools of nodes as they were read. [`Extend`] collects those of several files into one.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub(super) items: Vec<Item>,
    pub(super) pools: Vec<Pool>,
    /// Where in the file being read each item and pool begins, if that is known.
    pub(super) item_offsets: Vec<usize>,
    pub(super) pool_offsets: Vec<usize>,
    pub(super) ties: Vec<Tie>,
    /// What one item sends to another, by their ids.
    pub(crate) flows: Vec<(String, String, Bandwidth)>,
    pub(crate) links: Vec<Link>,
    /// The least that a platform's network gives a node.
    pub(super) node_bandwidth: Option<Bandwidth>,
    /// The tenants whose items need more than their limit.
    pub(super) over_limit: Vec<String>,
    /// The tasks on several nodes.
    pub(super) wide: Vec<String>,
    pub(super) default_partition: Option<String>,
    pub(crate) has_price_list: bool,
    pub(crate) spellings: Spellings,
    /// The items that are VMs: each one's position, the load that it needs room for, and whether its size is known.
    pub(super) vms: Vec<(usize, f64, bool)>,
    /// The share of their samples that those loads cover.
    pub(super) percentile: Option<f64>,
    /// The VMs that platforms list.
    pub(super) vm_sizes: Vec<Machine>,
    /// Roughly the bytes of the items that are copies of one entry.
    pub(super) copied: u64,
    /// The offers of price lists, by name.
    pub(super) listings: BTreeMap<String, Listing>,
    pub(super) minds_zones: bool,
    pub(super) has_own_reserve: bool,
    pub(super) cluster: Cluster,
    pub(super) warnings: Vec<Diagnostic>,
    /// The last of the warnings, if it is one file. They are about Kubernetes objects, so other files may change them.
    pub(super) provisional: Vec<Diagnostic>,
}

/// What a VM needs at a load. Even an idle one needs some CPU.
fn right_size(vm: &Machine, load: f64) -> Demand {
    let cores = vm.capacity().cores().unwrap_or(Cores::new(1));
    let milli = (cores.milli() as f64 * load - 1e-6).ceil().max(1.0);
    Demand::default()
        .with_cores(Cores::from_milli(milli as u64))
        .with_memory(vm.capacity().memory().unwrap_or(Bytes::ZERO))
}

impl Extend<Self> for Inventory {
    fn extend<I: IntoIterator<Item = Self>>(&mut self, others: I) {
        self.retract();
        for mut other in others {
            other.retract();
            self.cluster.extend(other.cluster, self.items.len());
            self.vms
                .extend(other.vms.into_iter().map(|(item, load, is_sized)| (item + self.items.len(), load, is_sized)));
            self.items.extend(other.items);
            self.pools.extend(other.pools);
            self.flows.extend(other.flows);
            self.links.extend(other.links);
            self.node_bandwidth =
                self.node_bandwidth.into_iter().chain(other.node_bandwidth).min_by(Bandwidth::total_cmp);
            self.over_limit.extend(other.over_limit);
            self.wide.extend(other.wide);
            self.default_partition = self.default_partition.take().or(other.default_partition);
            self.has_price_list |= other.has_price_list;
            self.copied += other.copied;
            self.spellings.extend(other.spellings);
            self.percentile = self.percentile.or(other.percentile);
            self.vm_sizes.extend(other.vm_sizes);
            self.listings.extend(other.listings);
            self.minds_zones |= other.minds_zones;
            self.has_own_reserve |= other.has_own_reserve;
            self.warnings.extend(other.warnings);
        }
    }
}

impl Inventory {
    pub(super) fn of_offers(offers: Vec<Offer>) -> Self {
        Self { pools: offers.into_iter().map(|offer| labelled(offer.into())).collect(), ..Self::default() }
    }

    /// The types of a list that gives what pods can use of each.
    pub(super) fn of_allocatable(offers: Vec<Offer>) -> Self {
        let listings = offers.iter().map(|offer| (offer.machine().name().to_owned(), Listing::default())).collect();
        Self { listings, ..Self::of_offers(offers) }
    }

    pub(crate) fn without_items(self) -> Self {
        let (items, ties, flows, vms, over_limit) = Default::default();
        let cluster = self.cluster.without_workloads();
        Self { items, ties, flows, vms, over_limit, cluster, copied: 0, ..self }
    }

    /// Adds so many items like this one, each under the id that its number gives, unless that is past a limit.
    pub(super) fn add_copies(
        &mut self,
        item: &Item,
        copies: u64,
        id: impl Fn(u64) -> String,
        limits: &Limits,
    ) -> Result<(), String> {
        self.allow_copies(&item.clone().with_id(id(0)), copies, limits)?;
        self.items.extend((0..copies).map(|copy| item.clone().with_id(id(copy))));
        Ok(())
    }

    /// Counts so many more items like this one, unless that is past a limit.
    pub(super) fn allow_copies(&mut self, item: &Item, copies: u64, limits: &Limits) -> Result<(), String> {
        // Spelt out, an item is about as long as its names and rules are. Their boxes take the rest.
        const BOXES: usize = 500;
        limits.allow(Limit::Tasks, copies.saturating_add(self.items.len() as u64))?;
        if copies > 1 {
            let each = BOXES + format!("{item:?}").len();
            self.copied = self.copied.saturating_add(copies.saturating_mul(each as u64));
            limits
                .allow(Limit::UnpackedSize, self.copied)
                .map_err(|excess| format!("with {copies} copies, {excess}"))?;
        }
        Ok(())
    }

    /// Adds an item for a VM that needs room for this share of its cores.
    pub(super) fn add_vm(&mut self, name: String, load: f64, size: Option<&Machine>) {
        self.vms.push((self.items.len(), load, size.is_some()));
        self.items.push(Item::new(name, size.map(|size| right_size(size, load)).unwrap_or_default()));
    }

    /// Gives each VM the size that a platform lists under its name. One with no size at all takes the only one listed.
    fn size_vms(&mut self) -> Result<(), Error> {
        let Some(share) = self.percentile else { return Ok(()) };
        let listed = Listed::new(&self.vm_sizes);
        for &(index, load, is_sized) in &self.vms {
            let item = &mut self.items[index];
            match (listed.find(item.id()), &self.vm_sizes[..]) {
                (None, _) if is_sized => {}
                (Some(&(_, size)), _) | (None, [size]) => *item = Item::new(item.id(), right_size(size, load)),
                (None, _) => {
                    let cure = "add the columns `cores` and `memory`, or list it under `vms` in a file of --nodes";
                    return Err(Error::new(format!("the VM {} has no size; {cure}", quoted(item.id()))));
                }
            }
        }
        let percent = (share * 1e8).round() / 1e6;
        self.warn(&format!(
            "each VM is given its memory, and the cores that cover {percent}% of its samples; --percentile sets that"
        ));
        Ok(())
    }

    /// Fails if the files that were collected are together past a limit that each of them keeps.
    pub(crate) fn ensure_within(&self, limits: &Limits) -> Result<(), String> {
        limits.allow(Limit::Tasks, self.items.len() as u64)?;
        limits.allow(Limit::UnpackedSize, self.copied)
    }

    /// Validates what one file holds, while its text is at hand to show where a fault is.
    pub(crate) fn located(self, text: &Text, mut warnings: Vec<Diagnostic>) -> Result<Self, Error> {
        warnings.extend_from_slice(&self.provisional);
        let Err(error) = Packing::new(self.items.clone(), self.pools.clone()) else {
            return Ok(Self { warnings, item_offsets: Vec::new(), pool_offsets: Vec::new(), ..self });
        };
        let pool =
            |is_fixed, index| (0..self.pools.len()).filter(|&at| self.pools[at].is_fixed() == is_fixed).nth(index);
        let offset = |subject| match subject {
            Subject::Task(index) => self.item_offsets.get(index),
            Subject::Machine(index) => self.pool_offsets.get(pool(true, index)?),
            Subject::Offer(index) => self.pool_offsets.get(pool(false, index)?),
            _ => None,
        };
        let faults = error.faults().iter();
        Err(Error::of(
            faults.map(|fault| text.diagnostic(fault.subject().and_then(offset).copied(), fault.message())).collect(),
        ))
    }

    /// The items, in input order.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The pools, in input order.
    pub fn pools(&self) -> &[Pool] {
        &self.pools
    }

    /// Whether some pools are from a price list.
    pub fn has_price_list(&self) -> bool {
        self.has_price_list
    }

    /// What was repaired, guessed or ignored in reading it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Sells the offers of price lists in each of their zones, even if no item minds zones.
    #[must_use]
    pub fn with_zones(self) -> Self {
        Self { minds_zones: true, ..self }
    }

    /// Leaves out the providers' kubelet reserve, for a caller who sets cores and memory aside itself.
    #[must_use]
    pub fn with_own_reserve(self) -> Self {
        Self { has_own_reserve: true, ..self }
    }

    /// Joins the items and nodes. It fails if they break a rule of the model, as two items with one id do.
    pub fn into_packing(mut self) -> Result<Parsed<Packing>, Error> {
        if !self.over_limit.is_empty() {
            let cure = "a placement holds all items at once, so raise the `limit` or leave items out";
            return Err(Error::new(format!(
                "the items of {} need more cores than their tenant may hold; {cure}",
                listed(&self.over_limit)
            )));
        }
        if !self.wide.is_empty() {
            let cure = "give each of its nodes an item, and keep those `apart`";
            return Err(Error::new(format!(
                "an item goes on one node, but {} has several `nodes`; {cure}",
                listed(&self.wide)
            )));
        }
        self.keep_partitions();
        self.size_vms()?;
        self.retract();
        let warnings = self.resolve_objects()?;
        self.warnings.extend(warnings);
        self.cluster = Cluster::default();
        self.settle_ties();
        self.price_nodes();
        self.fit_nodes();
        self.check_origins()?;
        if self.asks_for("pods") {
            self.install_kubelets();
            self.host_pods();
        }
        if self.items.is_empty() {
            self.warn("there is nothing to place: no file has a task, or a pod that has not ended");
        }
        self.flows.retain(|flow| flow.2.0 > 0.0);
        if self.flows.is_empty() {
            return Ok(Parsed { value: Packing::new(self.items, self.pools)?, warnings: self.warnings });
        }
        let ids: HashMap<_, _> = self.items.iter().map(Item::id).zip((0..).map(TaskId::new)).collect();
        let flows = self
            .flows
            .iter()
            .filter_map(|(from, to, rate)| Some(Flow::new(*ids.get(&**from)?, *ids.get(&**to)?, *rate)));
        let flows = flows.collect();
        let value = Packing::new(self.items, self.pools)?.with_traffic(flows, self.links)?;
        let value = self.node_bandwidth.into_iter().fold(value, Packing::with_node_bandwidth);
        Ok(Parsed { value, warnings: self.warnings })
    }

    fn retract(&mut self) {
        self.warnings.truncate(self.warnings.len() - self.provisional.len());
        self.provisional.clear();
    }

    /// Gives the nodes the zones, labels and names that the items ask for.
    fn fit_nodes(&mut self) {
        let (minded, mut notes) = (Minded::new(&self.items), BTreeSet::new());
        if self.minds_zones || minded.values(ZONE).or(minded.values(ZONE_ID)).is_some() {
            (self.pools, notes) = in_zones(&self.pools, &self.listings, &minded);
        }
        self.pools = self.pools.drain(..).flat_map(|pool| minded.singled_out(minded.with_synonyms(pool))).collect();

        let mut messages: Vec<_> = notes.into_iter().map(str::to_owned).collect();
        for key in minded.domains.iter().filter(|key| self.pools.iter().all(|pool| pool.label(key).is_none())) {
            messages
                .push(format!("items are kept near, apart or spread by the label {}, which no node has", quoted(key)));
        }
        messages.iter().for_each(|message| self.warn(message));
    }

    fn check_origins(&mut self) -> Result<(), Error> {
        if let Some(item) = self.items.iter().find(|item| item.is_pinned() && item.origin().is_none()) {
            return Err(Error::new(format!("{} is `pinned`, but has no `node` to stay on", quoted(item.id()))));
        }
        let mut absent: BTreeSet<_> = self.items.iter().filter_map(Item::origin).collect();
        let fixed: Vec<_> = self.pools.iter().filter(|pool| pool.is_fixed()).map(Pool::machine).collect();
        if absent.is_empty() || fixed.is_empty() {
            return Ok(());
        }
        for machine in fixed {
            (0..machine.count()).for_each(|copy| _ = absent.remove(&*machine.name_of(copy)));
        }
        if !absent.is_empty() {
            self.warn(&format!(
                "items run on nodes that are not listed, and so count as running nowhere: {}",
                listed(absent)
            ));
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, message: &str) {
        self.warnings.push(Diagnostic::new(None, None, message));
    }
}
