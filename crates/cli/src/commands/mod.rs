//! The commands, each with its arguments.

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod consolidate;
pub(crate) mod convert;
pub(crate) mod generate;
pub(crate) mod list;
pub(crate) mod place;
pub(crate) mod plan;
pub(crate) mod schema;
pub(crate) mod simulate;
