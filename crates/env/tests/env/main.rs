//! Workflows, generators, topologies and built-ins, through the public API.
#![cfg(test)]

mod arrivals;
mod builtins;
mod generators;
mod topologies;
mod workflows;
