//! The model from outside, a file for each behaviour.
#![allow(clippy::unwrap_used, clippy::panic)]

mod builder;
