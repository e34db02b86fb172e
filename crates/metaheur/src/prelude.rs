//! What the file of nearly every search uses.

pub(crate) use crate::catalogue::{card, planner, population, share};
pub(crate) use crate::driver::{Driver, Population};
pub(crate) use crate::model::{Card, Catalogued, Fidelity, Objective, Parameter, Rng, Score, Settings};
pub(crate) use crate::planning::Steering;
pub(crate) use crate::search::{Search, Step, Stop};
pub(crate) use crate::space::Space;
