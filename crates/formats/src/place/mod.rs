//! Items and nodes for placement, from any format that holds some.

mod alibaba;
mod inventory;
mod kubernetes;
mod native;
mod vectors;

pub use inventory::Inventory;
pub(crate) use kubernetes::{is_kubernetes, quantity as kubernetes_quantity};
pub(crate) use native::TOP;
pub(crate) use vectors::is_instance as is_vector_packing;

use crate::error::Error;
use crate::format::Format;
use crate::log::{Flaw, Log};
use crate::model::{Packing, Placement};
use crate::parsed::Parsed;
use crate::prices::{self, allocatable};
use crate::reader::{Reader, Wanted};
use crate::source::Source;
use crate::stray;

impl Reader {
    /// Reads things to place. Nodes in the same file come with them.
    pub fn items(&self, source: Source<'_>) -> Result<Inventory, Error> {
        self.inventory(source, Wanted::Workload)
    }

    /// Adds the items of one more file to those that were read before, and holds them all to the limits.
    #[doc(hidden)]
    pub fn add_items(&self, all: &mut Inventory, more: Inventory) -> Result<(), Error> {
        all.extend([more]);
        all.ensure_within(&self.limits).map_err(|excess| Error::new(format!("with all files together, {excess}")))
    }

    /// Reads nodes and offers to place things on, and leaves out any items in the file.
    pub fn nodes(&self, source: Source<'_>) -> Result<Inventory, Error> {
        self.inventory(source, Wanted::Platform).map(Inventory::without_items)
    }

    /// Reads a stored placement, from a result or a table with `id` and `node`.
    ///
    /// Names must be those of the packing. Whether the rules are kept is for `check_placement` to say.
    pub fn placement(&self, source: Source<'_>, packing: &Packing) -> Result<Parsed<Placement>, Error> {
        let text = source.load(&self.limits)?;
        let mut log = Log::new(&text, self.limits);
        let read = crate::results::read_placement(packing, &mut log);
        log.finish(read, self.is_strict).map(|(value, warnings)| Parsed { value, warnings })
    }

    fn inventory(&self, source: Source<'_>, wanted: Wanted) -> Result<Inventory, Error> {
        let forced = source.format;
        let text = source.load(&self.limits)?;
        let mut log = Log::new(&text, self.limits);
        let read = self.stock(forced, wanted, &mut log);
        let (inventory, warnings) =
            log.finish(read, self.is_strict).map_err(|error| stray::explain_yaml(&text, error))?;
        inventory.located(&text, warnings)
    }

    fn stock(&self, forced: Option<Format>, wanted: Wanted, log: &mut Log<'_>) -> Result<Inventory, Flaw> {
        let text = log.text;
        let mut format = forced.unwrap_or_else(|| match () {
            () if is_kubernetes(text) => Format::Kubernetes,
            () if is_vector_packing(text) => Format::VectorPacking,
            () => crate::detect::format(text, false),
        });
        let own = match format {
            Format::Kubernetes => Some(kubernetes::read(log)?),
            Format::VectorPacking => Some(vectors::read(log)?),
            Format::Toml | Format::Json => native::read(format, log)?,
            Format::Table if prices::is_price_list(text) => None,
            Format::Table => Some(match allocatable::find(text) {
                Some(table) => Inventory::of_offers(allocatable::read(table, &self.prices, log)?),
                None => alibaba::read(log)?.map_or_else(|| native::read_table(wanted, log), Ok)?,
            }),
            _ => None,
        };
        if let Some(inventory) = own {
            return Ok(inventory);
        }
        let contents = self.contents(&mut format, forced.is_some(), wanted, log)?;
        let mut inventory = contents.workload.as_ref().map(Inventory::from).unwrap_or_default();
        inventory.extend(contents.platform.iter().map(Inventory::from));
        inventory.raw_lists.extend((format == Format::Prices).then(|| text.name.clone()));
        Ok(inventory)
    }
}
