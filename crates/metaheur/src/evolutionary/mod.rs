//! Searches that breed a population.

mod de;
pub(crate) mod ga;
mod idea;
mod nsga2;

pub use de::De;
pub use ga::Ga;
pub use idea::Idea;
pub use nsga2::Nsga2;
