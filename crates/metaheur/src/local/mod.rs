//! Searches that hold one point at a time.

mod hill_climbing;
mod random_search;
mod tabu;

pub use hill_climbing::HillClimbing;
pub use random_search::RandomSearch;
pub use tabu::Tabu;
