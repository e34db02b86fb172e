//! What holds for every search, seen from outside the crate.

mod budget;
mod common;
mod own_space;
mod quality;
mod repeatable;
mod takeover;
mod valid;
mod warm_start;
