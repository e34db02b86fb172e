//! The front door, which the command line and studies go through too.
//!
//! A [`Request`] names a command, its inputs and its options. [`Request::load`] reads the inputs once, and
//! [`Loaded::solve`] answers any number of times, on any thread. [`solve`] does both.

mod command;
mod consolidating;
mod control;
mod data;
mod declared;
mod fleet;
mod holding;
mod hurry;
mod judging;
mod loaded;
mod measures;
mod node_types;
mod options;
mod placing;
mod planning;
mod promise;
mod request;
mod response;
mod resuming;
mod series;
mod simulating;
mod solving;
mod tasks;
mod values;
mod what_if;

pub use command::Command;
pub use control::Control;
pub use data::Data;
pub use declared::{Declared, Group, OptionError};
pub use loaded::Loaded;
pub use options::Effort;
pub use request::Request;
pub use response::{Detail, Response, Scheduled, Simulated};

use crate::{Error, Registry};

/// Answers a request with the standard algorithms.
pub fn solve(request: Request) -> Result<Response, Error> {
    let loaded = request.load(&Registry::standard())?;
    loaded.solve(loaded.request().effort(), Control::new())
}
