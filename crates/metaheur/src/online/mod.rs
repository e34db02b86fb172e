//! Policies that decide as work arrives, and contain a search.

mod hosts;
mod remapping;
mod two_choice_bfo;

pub use two_choice_bfo::TwoChoiceBfo;

use crate::model::{Algorithm, Policy};

/// Every policy of this crate.
pub fn policies() -> Vec<Algorithm<dyn Policy>> {
    vec![Algorithm::policy::<TwoChoiceBfo>()]
}
