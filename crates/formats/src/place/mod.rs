//! Items and nodes for placement, from any format that holds some.

mod alibaba;
mod inventory;
mod kubernetes;
pub(crate) mod labels;
mod native;
mod pods;
mod rents;
pub(crate) mod selectors;
mod spellings;
mod vectors;
pub(crate) mod zones;

pub use inventory::Inventory;
pub(crate) use kubernetes::is_kubernetes;
pub(crate) use native::inventory as of_contents;
pub(crate) use vectors::is_instance as is_vector_packing;

use crate::detect::{Readings, Wanted};
use crate::format::Format;
use crate::limits::{Limit, Limits};
use crate::loads;
use crate::log::{Flaw, Log};
use crate::native::TIMES;
use crate::prices::{PriceOptions, allocatable};
use crate::record::{Node, Pair, parse_json, parse_toml};
use crate::text::Text;

/// Reads a file that is in one of the formats that only placement has.
pub(crate) fn read(format: Format, prices: &PriceOptions, log: &mut Log<'_>) -> Result<Option<Inventory>, Flaw> {
    match format {
        Format::Kubernetes => kubernetes::read(log).map(Some),
        Format::VectorPacking => vectors::read(log).map(Some),
        Format::Table => match allocatable::find(log.text) {
            Some(table) => Ok(Some(Inventory::of_allocatable(allocatable::read(table, prices, log)?))),
            None => alibaba::find(log.text).map(|table| alibaba::read(table, log)).transpose(),
        },
        _ => Ok(None),
    }
}

/// An item for each VM of some traces, with room for this share of its samples.
pub(crate) fn right_sized(format: Format, share: f64, log: &mut Log<'_>) -> Result<Inventory, Flaw> {
    if !(share > 0.0 && share <= 1.0) {
        return Err(Flaw::new(
            None,
            format!("the percentile must be above 0% and at most 100%, not {}%", 100.0 * share),
        ));
    }
    let mut inventory = Inventory::default();
    for mut series in loads::read(format, log)? {
        let load = series.percentile(share);
        inventory.add_vm(series.name, load, series.size.as_ref());
    }
    inventory.percentile = Some(share);
    Ok(inventory)
}

/// What a file is read as if only placement can read all of it.
pub(crate) fn only_use(text: &Text, format: Format, limits: &Limits) -> Option<Wanted> {
    match format {
        Format::Kubernetes | Format::VectorPacking => Some(Wanted::Items),
        _ if is_vector_packing(text) => Some(Wanted::Items),
        Format::Toml if text.body.len() as u64 <= limits.get(Limit::TomlSize) => {
            has_placing_keys(&Node::toml(&parse_toml(&text.body).ok()?).to_pairs().ok()?).then_some(Wanted::Items)
        }
        Format::Json => {
            let is_own = |top: &[Pair<'_>]| top.iter().all(|pair| !["kind", "items"].contains(&&*pair.name));
            let top = parse_json(&text.body).ok().filter(|top| is_own(top));
            top.map_or_else(|| is_kubernetes(text), |top| has_placing_keys(&top)).then_some(Wanted::Items)
        }
        Format::Table if is_kubernetes(text) || alibaba::find(text).is_some() || allocatable::find(text).is_some() => {
            Some(Wanted::Items)
        }
        Format::Table => {
            let readings = Readings::new(text, Wanted::Items);
            let has_sizes = readings
                .tasks
                .as_ref()
                .is_some_and(|table| ["cores", "memory", "gpus", "resources"].iter().any(|key| table.has(key)));
            if readings.has_times() {
                None
            } else if readings.lists_items() {
                has_sizes.then_some(Wanted::Items)
            } else {
                readings.machines.filter(|table| table.has("labels") || table.has("taints")).map(|_| Wanted::Nodes)
            }
        }
        _ => None,
    }
}

/// Whether one of our own files has a key that only placement reads, or tasks of which none has a time.
fn has_placing_keys(top: &[Pair<'_>]) -> bool {
    const OWN: [&str; 13] = [
        "labels",
        "affinity",
        "anti_affinity",
        "tolerations",
        "everywhere",
        "taints",
        "bandwidth",
        "near",
        "apart",
        "spread",
        "node",
        "pinned",
        "drained",
    ];
    let (mut has_own, mut has_tasks, mut has_times) = (false, false, false);
    for list in top.iter().filter(|pair| ["tasks", "edges", "machines", "offers"].contains(&&*pair.name)) {
        // What is malformed is reported when the file is read.
        _ = list.node.each(|record| {
            has_tasks |= list.name == "tasks";
            record.pairs(|pair| {
                has_own |= OWN.contains(&&*pair.name);
                has_times |= TIMES.contains(&&*pair.name);
                Ok(())
            })
        });
    }
    has_own || has_tasks && !has_times
}
