//! The version of our own formats.

use crate::error::quoted;
use crate::log::Flaw;
use crate::record::Pair;

/// What is written as `format`, and the only one that is read.
pub(crate) const VERSION: u32 = 1;

/// Fails if the top level of a file states another version. Call it first: no other key of such a file can be trusted.
pub(crate) fn ensure_known(top: &[Pair<'_>]) -> Result<(), Flaw> {
    let Some(Pair { node, .. }) = top.iter().find(|pair| pair.name == "format" && !pair.node.is_null()) else {
        return Ok(());
    };
    let text = node.text().unwrap_or_default();
    let cause = match text.parse::<f64>() {
        Ok(version) if version == f64::from(VERSION) => return Ok(()),
        Ok(version) if version > f64::from(VERSION) => format!("format {version} needs a later version of Stratiform"),
        _ => format!("{} is not a version of the format", quoted(&text)),
    };
    Err(Flaw::new(node.at, format!("{cause}; this one reads only `format = {VERSION}`")))
}
