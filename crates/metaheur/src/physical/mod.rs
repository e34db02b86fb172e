//! Searches modelled on heat, gravity and sound.

mod gsa;
mod harmony;
mod sa;

pub use gsa::Gsa;
pub use harmony::Harmony;
pub use sa::Sa;
