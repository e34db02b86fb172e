//! Deciding whether to take work on at all.

mod rps;

pub use rps::Rps;

const FAMILY: &str = "provisioning";
