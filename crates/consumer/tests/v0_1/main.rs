//! A program written against release 0.1. Add to it; never edit it.
#![allow(deprecated, clippy::unwrap_used, clippy::panic)]

mod energy_trust;
mod env;
mod facade;
mod formats;
mod heuristics;
mod metaheur;
mod model;
mod report;
mod signatures;
mod sim;
mod stored;
mod study;
