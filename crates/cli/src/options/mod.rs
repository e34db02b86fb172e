//! Groups of options that several commands share.

mod conditions;
mod effort;
mod goal;
mod output;
mod pictures;
mod problem;
mod reading;

pub(crate) use conditions::Conditions;
pub(crate) use effort::{Effort, setting, threads};
pub(crate) use goal::Goals;
pub(crate) use output::{Conversion, Results};
pub(crate) use pictures::Pictures;
pub(crate) use problem::Inputs;
pub(crate) use reading::Reading;
