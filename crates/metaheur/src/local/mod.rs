//! Searches that hold one point at a time.

mod random_search;

pub use random_search::RandomSearch;
