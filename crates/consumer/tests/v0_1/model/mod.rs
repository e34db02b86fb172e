//! An algorithm of one's own for each of the four traits, with `stratiform-model` alone.

mod consolidator;
mod placer;
mod planner;
mod policy;
