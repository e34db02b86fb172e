//! The pod and node lists of Alibaba's GPU trace.

use super::inventory::{Inventory, labelled};
use crate::limits::Limit;
use crate::log::{Flaw, Log};
use crate::model::{Bytes, Cores, Demand, Gpus, Item, Machine, Pool, Requirement, Selector};
use crate::record::Kind::{Count, Text};
use crate::record::{Field, Fields, Key};
use crate::table::Table;

/// The label of a node's GPU model.
const MODEL: &str = "gpu-model";

const SIZES: &[Key] = &[Key::new("cpu_milli", Count, ""), Key::new("memory_mib", Count, "")];
const NODE: &[&[Key]] = &[SIZES, &[Key::new("sn", Text, ""), Key::new("gpu", Count, ""), Key::new("model", Text, "")]];
const POD: &[&[Key]] = &[
    SIZES,
    &[
        Key::new("name", Text, ""),
        Key::new("num_gpu", Count, ""),
        Key::new("gpu_milli", Count, ""),
        Key::new("gpu_spec", Text, ""),
    ],
];

/// Reads either list, if the text is one.
pub(super) fn read(log: &mut Log<'_>) -> Result<Option<Inventory>, Flaw> {
    let (text, mut inventory) = (log.text, Inventory::default());
    let find = |keys, mark| Table::find(text, keys).filter(|table| table.has("cpu_milli") && table.has(mark));
    if let Some(mut table) = find(NODE, "sn") {
        table.read(log, |row, log| {
            inventory.pool_offsets.push(row.at());
            row.build(NODE, log, node).map(|pool| inventory.pools.extend(pool))
        })?;
    } else if let Some(mut table) = find(POD, "num_gpu") {
        table.read(log, |row, log| {
            log.allow(Limit::Tasks, inventory.items.len() + 1, row.at())?;
            inventory.item_offsets.push(row.at());
            row.build(POD, log, pod).map(|item| inventory.items.extend(item))
        })?;
    } else {
        return Ok(None);
    }
    Ok(Some(inventory))
}

fn sizes(row: &Fields<'_>) -> Result<(Cores, Bytes), Flaw> {
    let mib = row.require("row", "memory_mib")?.whole()?;
    Ok((Cores::from_milli(row.require("row", "cpu_milli")?.whole()?), Bytes(mib.saturating_mul(1 << 20))))
}

fn node(row: &Fields<'_>) -> Result<Pool, Flaw> {
    let ((cores, memory), gpus) = (sizes(row)?, Gpus::from_milli(row.get("gpu", Field::milli)?.unwrap_or(0)));
    let machine = Machine::new(row.require("row", "sn")?.text()?).with_cores(cores).with_memory(memory).with_gpus(gpus);
    Ok(row
        .get("model", Field::text)?
        .into_iter()
        .fold(labelled(machine.into()), |pool, model| pool.with_label(MODEL, model)))
}

fn pod(row: &Fields<'_>) -> Result<Item, Flaw> {
    let ((cores, memory), whole) = (sizes(row)?, row.require("row", "num_gpu")?.milli()?);
    let share = row.get("gpu_milli", Field::whole)?.filter(|&share| whole == 1000 && share < 1000);
    let demand =
        Demand::default().with_cores(cores).with_memory(memory).with_gpus(Gpus::from_milli(share.unwrap_or(whole)));
    let item = Item::new(row.require("row", "name")?.text()?, demand);
    let Some(models) = row.get("gpu_spec", Field::text)? else { return Ok(item) };
    Ok(item.with_affinity([
        Selector::default().with(MODEL, Requirement::In(models.split('|').map(str::to_owned).collect()))
    ]))
}
