//! More recent searches modelled on living things.

mod coral_reef;
mod icro;
mod mfo;
mod tga;
pub(crate) mod wild_horse;

pub use coral_reef::CoralReef;
pub use icro::Icro;
pub use mfo::Mfo;
pub use tga::Tga;
pub use wild_horse::WildHorse;
