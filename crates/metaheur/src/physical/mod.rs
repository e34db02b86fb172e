//! Searches modelled on physical processes.

mod sa;

pub use sa::Sa;
