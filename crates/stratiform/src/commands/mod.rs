//! What the command line and studies share, so that both read, solve and report alike. It may change in any version.

#[cfg(feature = "energy-trust")]
mod consolidating;
mod document;
mod effort;
mod goal;
mod loader;
mod placing;
mod planning;
mod simulating;
pub mod words;

#[cfg(feature = "energy-trust")]
pub use consolidating::{Scenario, centre_document, consolidation};
pub use document::{document, document_with, placement_document, risk_figures};
pub use effort::{Effort, settings, time_limit, timed};
pub use goal::{Wishes, share, term};
pub use loader::Loader;
pub use placing::{Placing, Room, headroom};
pub use planning::{Planning, Start};
pub use simulating::{Conditions, Simulating};
