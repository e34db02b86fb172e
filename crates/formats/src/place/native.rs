//! Our own files and tables as items and nodes: tasks that need no time, with labels, taints and affinity.

use std::collections::HashMap;

use super::inventory::{Inventory, NAME, PRIVATE, SITE, hourly, labelled, needing};
use crate::error::{quoted, suggestion};
use crate::format::Format;
use crate::limits::Limit;
use crate::log::{Flaw, Log};
use crate::model::{
    Bandwidth, Bytes, Demand, Item, Network, Ownership, Pool, Requirement, Selector, Taint, Toleration,
};
use crate::native::machine::{self, Kind};
use crate::native::{demand_with, keys, platform};
use crate::quantity::Dimension;
use crate::reader::Wanted;
use crate::record::Kind::{self as Of, Amount, Flag, Text};
use crate::record::Plurality::{List, Named, NamedLists};
use crate::record::{Field, Fields, Key, Node, Pair, Record, parse_json, parse_toml};
use crate::table::Table;

const LABELS: Key = Key::new("labels", Text, "Its labels, by key.").with(Named).or("label");
const TAINTS: Key = Key::new("taints", Text, "What items must tolerate, each as KEY or KEY=VALUE.").with(List);
const WISHES: &[Key] = &[
    LABELS,
    Key::new("affinity", Text, "For each label of its node, the values that will do.").with(NamedLists),
    Key::new("anti_affinity", Text, "The labels of items that it shares no node with.").with(Named),
    Key::new("tolerations", Text, "The taints that it puts up with, each as KEY or KEY=VALUE.").with(List),
    Key::new("everywhere", Flag, "Whether each node that it may go on gets a copy."),
    Key::new("divisible", Flag, "Whether it may be cut into parts on several nodes."),
];
const ITEM: &[&[Key]] = &[keys::TASK[0], keys::TASK[1], WISHES];
const MACHINE: &[&[Key]] = &[keys::MACHINE[0], keys::MACHINE[1], keys::MACHINE[2], &[LABELS, TAINTS]];
const OFFER: &[&[Key]] = &[keys::OFFER[0], keys::OFFER[1], keys::OFFER[2], &[LABELS, TAINTS]];
const ROW: &[&[Key]] = &[MACHINE[0], MACHINE[1], MACHINE[2], MACHINE[3], OFFER[2], keys::MACHINE_ROW[4]];
const EDGE: &[&[Key]] = &[
    keys::EDGE[0],
    &[Key::new(
        "bandwidth",
        Amount(Dimension::Bandwidth),
        "What it needs all the time. The default is `data` an hour.",
    )],
];

/// The top-level keys that hold more than they do in a workload or platform.
pub(crate) const TOP: &[Key] = &[
    Key::new("tasks", Of::Record(ITEM), "The items.").with(List),
    Key::new("edges", Of::Record(EDGE), "The traffic between items.").with(List),
    Key::new("machines", Of::Record(MACHINE), "The fixed nodes.").with(List),
    Key::new("offers", Of::Record(OFFER), "The types of which new nodes can be had.").with(List),
];

/// Each item's `output`, and the parents that items list in `after`.
#[derive(Default)]
struct Outputs {
    sizes: HashMap<String, Bytes>,
    after: Vec<(String, String)>,
}

impl Outputs {
    fn note(&mut self, id: &str, fields: &Fields<'_>) -> Result<(), Flaw> {
        self.sizes.extend(fields.get("output", Field::whole)?.map(|size| (id.to_owned(), Bytes(size))));
        for parent in fields.all.iter().filter(|field| field.key.name == "after") {
            self.after.push((parent.text()?.into_owned(), id.to_owned()));
        }
        Ok(())
    }

    /// A parent that is no id may be several, split by commas or the like.
    fn add_to(self, inventory: &mut Inventory) {
        for (text, child) in &self.after {
            let is_gap =
                |letter: char| !self.sizes.contains_key(text) && (letter.is_whitespace() || ",;".contains(letter));
            let parents = text.split(is_gap).filter_map(|parent| self.sizes.get_key_value(parent));
            inventory.flows.extend(parents.map(|(parent, &size)| (parent.clone(), child.clone(), hourly(size))));
        }
    }
}

/// Reads TOML or JSON, unless it is a workflow in an outside format.
pub(super) fn read(format: Format, log: &mut Log<'_>) -> Result<Option<Inventory>, Flaw> {
    let body = &log.text.body;
    let tree = (format == Format::Toml).then(|| parse_toml(body)).transpose()?;
    let top = tree.as_ref().map_or_else(|| parse_json(body), |tree| Node::toml(tree).to_pairs())?;
    if top.iter().any(|pair| pair.name == "workflow") {
        return Ok(None);
    }
    let (mut inventory, mut private) = (Inventory::default(), Vec::new());
    let (mut outputs, mut links, mut network) = (Outputs::default(), Vec::new(), Network::default());
    crate::native::check_top(&top, log)?;
    for Pair { name, node, .. } in &top {
        match &**name {
            "tasks" => node.each(|task| add_item(Record::Tree(task), true, &mut inventory, &mut outputs, log))?,
            "links" => node.each(|link| {
                Record::Tree(link).build(keys::LINK, log, platform::link).map(|link| links.extend(link))
            })?,
            "network" => {
                network = Record::Tree(node.clone()).build(keys::NETWORK, log, platform::network)?.unwrap_or_default();
            }
            "machines" => node.each(|kind| add_pool(Record::Tree(kind), MACHINE, false, &mut inventory, log))?,
            "offers" => node.each(|kind| add_pool(Record::Tree(kind), OFFER, true, &mut inventory, log))?,
            "sites" => node.each(|site| {
                let name = Record::Tree(site).build(keys::SITE, log, |site| {
                    let is_private =
                        site.get("ownership", |field| field.choice(&keys::OWNERSHIPS))? == Some(Ownership::Private);
                    is_private.then(|| site.require("site", "name")?.text()).transpose()
                })?;
                private.extend(name.flatten());
                Ok(())
            })?,
            _ => {}
        }
    }
    private.iter().for_each(|site| inventory.mark_private(site));
    inventory.add_links(&links, &network);
    outputs.add_to(&mut inventory);
    // An item with an error is missing, and its edges should cause no more.
    if let Some(edges) = top.iter().find(|pair| pair.name == "edges" && log.error_count() == 0) {
        add_edges(&edges.node, &mut inventory, log)?;
    }
    Ok(Some(inventory))
}

fn add_edges(edges: &Node<'_>, inventory: &mut Inventory, log: &mut Log<'_>) -> Result<(), Flaw> {
    let Inventory { items, flows, .. } = inventory;
    let ids: std::collections::HashSet<_> = items.iter().map(Item::id).collect();
    let end = |field: &Field<'_>| match field.text()? {
        id if ids.contains(&*id) => Ok(id.into_owned()),
        id => {
            let hint = suggestion(&id, items.iter().map(Item::id));
            Err(Flaw::new(field.node.at, format!("there is no item {}{hint}", quoted(&id))))
        }
    };
    edges.each(|edge| {
        log.allow(Limit::Edges, flows.len() + 1, edge.at)?;
        flows.extend(Record::Tree(edge).build(EDGE, log, |edge| {
            let data = Bytes(edge.get("data", Field::whole)?.unwrap_or(0));
            let bandwidth = edge.get("bandwidth", Field::number)?.map_or(hourly(data), Bandwidth);
            Ok((end(edge.require("edge", "from")?)?, end(edge.require("edge", "to")?)?, bandwidth))
        })?);
        Ok(())
    })
}

pub(super) fn read_table(wanted: Wanted, log: &mut Log<'_>) -> Result<Inventory, Flaw> {
    let (keys, header) =
        if wanted == Wanted::Platform { (ROW, "name,cores,memory") } else { (ITEM, "id,cores,memory") };
    let unknown =
        || Flaw::new(0, format!("this is in no format that `place` reads; a table needs a header such as `{header}`"));
    let (mut table, mut inventory) = (Table::find(log.text, keys).ok_or_else(unknown)?, Inventory::default());
    if wanted == Wanted::Platform {
        table.require(&["name"])?;
        let are_offers = crate::native::lists_offers(&table);
        table.read(log, |row, log| add_pool(row, ROW, are_offers, &mut inventory, log))?;
    } else {
        table.require(&["cores", "memory", "gpus", "resources", "runtime", "work"])?;
        let (has_ids, mut outputs) = (table.has("id"), Outputs::default());
        table.read(log, |row, log| add_item(row, has_ids, &mut inventory, &mut outputs, log))?;
        outputs.add_to(&mut inventory);
    }
    table.warn_of_ignored(log);
    Ok(inventory)
}

fn add_item(
    record: Record<'_, '_>,
    needs_id: bool,
    inventory: &mut Inventory,
    outputs: &mut Outputs,
    log: &mut Log<'_>,
) -> Result<(), Flaw> {
    let (at, index) = (record.at(), inventory.items.len());
    log.allow(Limit::Tasks, index + 1, at)?;
    let built = record.build(ITEM, log, |fields| {
        let has_id = fields.find("id").is_some() || needs_id;
        let id = if has_id { fields.require("item", "id")?.text()? } else { format!("t{index}").into() };
        outputs.note(&id, fields).and_then(|()| item(&id, fields))
    })?;
    inventory.item_offsets.extend(built.is_some().then_some(at));
    inventory.items.extend(built);
    Ok(())
}

fn item(id: &str, fields: &Fields<'_>) -> Result<Item, Flaw> {
    let mut item = Item::new(id, fields.all.iter().try_fold(Demand::default(), demand_with)?);
    let (mut wanted, mut shunned) = (std::collections::BTreeMap::<_, Vec<_>>::new(), Selector::default());
    for field in &fields.all {
        match field.key.name {
            "site" => item = needing(item, SITE, &field.text()?),
            "machine" => item = needing(item, NAME, &field.text()?),
            "sensitive" if field.flag()? => item = needing(item, PRIVATE, "true"),
            "labels" => item = item.with_label(&*field.name, field.text()?),
            "affinity" => wanted.entry(&*field.name).or_default().push(field.text()?.into_owned()),
            "anti_affinity" => shunned = shunned.with_value(&*field.name, field.text()?),
            "everywhere" => item = item.with_everywhere(field.flag()?),
            "divisible" => item = item.with_divisible(field.flag()?),
            "tolerations" => {
                item = item.with_toleration(match field.text()?.split_once('=') {
                    Some((key, value)) => Toleration::default().with_key(key).with_value(value),
                    None => Toleration::default().with_key(field.text()?),
                });
            }
            _ => {}
        }
    }
    if shunned != Selector::default() {
        item = item.with_anti_affinity(shunned);
    }
    let selectors = wanted.into_iter().map(|(key, values)| Selector::default().with(key, Requirement::In(values)));
    Ok(selectors.fold(item, |item, selector| item.with_affinity([selector])))
}

fn add_pool(
    record: Record<'_, '_>,
    keys: &[&'static [Key]],
    is_offer: bool,
    inventory: &mut Inventory,
    log: &mut Log<'_>,
) -> Result<(), Flaw> {
    let Some(fields) = record.collect(keys, log)? else { return Ok(()) };
    let mut pool = match machine::read(&fields, is_offer, log)? {
        Some(Kind::Fixed(machine)) => Pool::from(machine),
        Some(Kind::Leased(offer)) => Pool::from(offer),
        None => return Ok(()),
    };
    for field in &fields.all {
        match field.key.name {
            "labels" => pool = pool.with_label(&*field.name, field.text()?),
            "taints" => {
                let text = field.text()?;
                let (key, value) = text.split_once('=').unwrap_or((&text, ""));
                pool = pool.with_taint(Taint::new(key, value));
            }
            "running" => log.warn(field.node.at, "ignored `running`: placement knows no time, so use --reserve"),
            _ => {}
        }
    }
    inventory.pool_offsets.push(fields.at);
    inventory.pools.push(labelled(pool));
    Ok(())
}
