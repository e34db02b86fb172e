//! The body of a result that holds a placement.

#![expect(missing_docs, reason = "only our own crates see this")]

use std::io::{self, Write};

use crate::model::{Aim, Cores, MachineId, Money, Packing, Placement, PlacementMetrics, Resource, Spot};
use crate::write::value::{Entries, Object, Value, row};

#[derive(Clone, Debug)]
pub struct PlacementBody<'a> {
    pub packing: &'a Packing,
    pub aim: &'a Aim,
    /// It has passed its check.
    pub placement: &'a Placement,
    pub budget: Option<Money>,
}

const COLUMNS: [&str; 5] = ["id", "node", "devices", "cores", "reason"];

fn key(resource: Resource<'_>) -> &str {
    match resource {
        Resource::Cores => "cores",
        Resource::Memory => "memory_bytes",
        Resource::Named(name) => name,
        _ => "gpus",
    }
}

impl<'a> PlacementBody<'a> {
    pub fn new(packing: &'a Packing, aim: &'a Aim, placement: &'a Placement) -> Self {
        Self { packing, aim, placement, budget: None }
    }

    /// `remarks` go between the figures and the rows.
    pub(super) fn write_json(&self, remarks: Entries<'_>, is_summary: bool, object: &mut Object<'_>) -> io::Result<()> {
        let (aim, budget) = (self.aim.to_string(), self.budget.map(|budget| ("budget", budget.0)));
        object.entries(Entries::new().map("goal", [(&*aim, 1.0)]).map("limits", budget))?;
        self.write_figures(self.placement, object)?;
        object.entries(remarks)?;
        self.write_rows(self.placement, is_summary, object)?;
        if self.placement.alternatives().is_empty() {
            return Ok(());
        }
        object.items("alternatives", self.placement.alternatives(), |other, out, depth| {
            let mut object = Object::open(out, depth)?;
            self.write_figures(other, &mut object)?;
            self.write_rows(other, is_summary, &mut object)?;
            object.close()
        })
    }

    /// A row for each item, or for each part of one that is cut.
    pub(super) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        row(&COLUMNS.map(Value::from), out)?;
        let names = self.placement.node_names(self.packing);
        self.rows(self.placement, &names, true).try_for_each(|entries| row(&entries.under(COLUMNS), out))
    }

    fn write_figures(&self, placement: &Placement, object: &mut Object<'_>) -> io::Result<()> {
        let metrics = PlacementMetrics::new(self.packing, placement);
        let uses = || metrics.resources.iter().map(|used| (key(used.resource), used));
        let figures = Entries::new()
            .with("placed", metrics.placed)
            .with("unplaced", metrics.unplaced)
            .with("nodes_used", metrics.nodes_used)
            .with("cost", metrics.cost.0)
            .with("imbalance", metrics.imbalance)
            .maybe("traffic_bytes_per_s", metrics.traffic.map(|traffic| traffic.0))
            .map("allocated", uses().map(|(key, used)| (key, used.allocated)))
            .map("idle", uses().filter(|(_, used)| used.capacity > 0.0).map(|(key, used)| (key, used.idle)))
            .map("used_share", uses().filter_map(|(key, used)| Some((key, used.share?))));
        let binding = metrics.binding().map(|used| key(used.resource));
        object.entries(Entries::new().with("metrics", figures).maybe("binding_resource", binding))
    }

    fn write_rows(&self, placement: &Placement, is_summary: bool, object: &mut Object<'_>) -> io::Result<()> {
        let names = placement.node_names(self.packing);
        let pools = placement.nodes().iter().map(|kind| &self.packing.pools()[kind.index()]);
        let added = names.iter().zip(pools).filter(|(_, pool)| !pool.is_fixed()).map(|(name, pool)| {
            let entries = Entries::new().with("name", &**name).with("offer", pool.machine().name());
            entries.with("price_per_hour", pool.machine().price_per_hour().0)
        });
        object.rows("machines", added)?;
        if is_summary {
            return Ok(());
        }
        object.rows("items", self.rows(placement, &names, false))?;
        let Some(paths) = placement.paths() else { return Ok(()) };
        let crossing = self.packing.flows().iter().zip(paths).filter(|(_, path)| !path.is_empty());
        let rows = crossing.map(|(flow, path)| {
            let [from, to] = [flow.from, flow.to].map(|item| self.packing.items()[item.index()].id());
            let ends = Entries::new().with("from", from).with("to", to);
            ends.with("bytes_per_s", flow.bandwidth.0).list("sites", path.iter().map(String::as_str))
        });
        object.rows("paths", rows)
    }

    fn rows<'r>(
        &'r self,
        placement: &'r Placement,
        names: &'r [String],
        is_flat: bool,
    ) -> impl Iterator<Item = Entries<'r>> {
        self.packing.items().iter().zip(placement.spots()).flat_map(move |(item, spot)| {
            let placed = |id: Value<'r>, node: usize, devices: &[u32]| {
                Entries::new()
                    .with("id", id)
                    .with("node", &*names[node])
                    .with("devices", devices.iter().copied().collect::<Value<'_>>())
            };
            let unplaced = |id: Value<'r>, reason: &'r str| {
                Entries::new().with("id", id).with("node", Value::Null).with("reason", reason)
            };
            let copy = |node: usize| match item.is_local() {
                true => Value::from(item.id()),
                false => Value::from(format!("{}@{}", item.id(), names[node])),
            };
            match spot {
                Spot::Placed { node, devices, .. } => vec![placed(item.id().into(), node.index(), devices)],
                Spot::Split { parts, .. } if is_flat => {
                    let row = |&(node, cores): &(MachineId, Cores)| {
                        placed(item.id().into(), node.index(), &[]).with("cores", cores.get())
                    };
                    parts.iter().map(row).collect()
                }
                Spot::Split { parts, .. } => {
                    let part = |&(node, cores): &(MachineId, Cores)| {
                        Entries::new().with("node", &*names[node.index()]).with("cores", cores.get())
                    };
                    let first = parts.iter().take(1).map(|first| placed(item.id().into(), first.0.index(), &[]));
                    first.map(|row| row.list("parts", parts.iter().map(part))).collect()
                }
                Spot::Everywhere { on, without, .. } => {
                    let without =
                        without.iter().map(|node| unplaced(copy(node.index()), "its node has no room for it"));
                    on.iter().map(|node| placed(copy(node.index()), node.index(), &[])).chain(without).collect()
                }
                Spot::Unplaced { reason, .. } => vec![unplaced(item.id().into(), reason)],
                _ => Vec::new(),
            }
        })
    }
}
