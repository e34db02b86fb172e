//! Stratiform decides where and when work runs on cloud and edge machines. Every answer is checked independently and
//! comes with a proven gap.
//!
//! This crate re-exports the others, each behind a feature of its name, and joins them: a [`Registry`] of algorithms
//! by name, [`Auto`]'s choice of method, and the [`Answer`] that says how good a schedule is.
//!
//! ```
//! # #[cfg(all(feature = "env", feature = "heuristics", feature = "metaheur"))] {
//! use stratiform::model::*;
//! use stratiform::{Answer, Registry, env::builtin};
//!
//! let problem = Problem::new(builtin::workload("montage")?, builtin::platform("multi-cloud")?)?;
//! let goal = Goal::new(Objective::Cost).with_deadline(Seconds(3600.0));
//!
//! let planner = Registry::standard().planner_for(&problem, "auto", &[])?;
//! let plans = planner.plan(&problem, &goal, &mut Run::new(0).with_evaluations(500))?;
//!
//! let answer = Answer::new(&problem, &goal, plans);
//! assert_eq!(answer.status(), Status::Feasible);
//! assert!(answer.metrics().makespan <= Seconds(3600.0) && answer.gap().is_some());
//! # }
//! # Ok::<(), stratiform::model::Error>(())
//! ```

#[cfg(feature = "sim")]
mod adapt;
mod answer;
#[cfg(all(feature = "heuristics", feature = "metaheur"))]
mod auto;
#[cfg(all(feature = "env", feature = "formats", feature = "sim"))]
#[doc(hidden)]
pub mod commands;
#[cfg(all(feature = "energy-trust", feature = "sim"))]
mod consolidated;
#[cfg(all(feature = "energy-trust", feature = "sim"))]
mod consolidation;
mod placed;
mod registry;

pub use answer::Answer;
#[doc(hidden)]
pub use answer::Proofs;
#[cfg(all(feature = "heuristics", feature = "metaheur"))]
pub use auto::Auto;
#[cfg(all(feature = "energy-trust", feature = "sim"))]
pub use consolidated::Consolidated;
#[cfg(all(feature = "energy-trust", feature = "sim"))]
pub use consolidation::{Consolidation, Load};
pub use placed::Placed;
pub use registry::Registry;
#[cfg(feature = "energy-trust")]
pub use stratiform_energy_trust as energy_trust;
#[cfg(feature = "env")]
pub use stratiform_env as env;
#[cfg(feature = "formats")]
pub use stratiform_formats as formats;
#[cfg(feature = "heuristics")]
pub use stratiform_heuristics as heuristics;
#[cfg(feature = "metaheur")]
pub use stratiform_metaheur as metaheur;
pub use stratiform_model as model;
#[cfg(feature = "sim")]
pub use stratiform_sim as sim;
