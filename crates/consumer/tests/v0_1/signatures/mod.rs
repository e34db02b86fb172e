//! The signature of every public item, one to a line. Nothing here runs: it stops compiling if an item goes or narrows.
#![allow(dead_code, unused_imports, irrefutable_let_patterns, clippy::all)]

use stratiform_model::*;
use {
    stratiform_energy_trust as energy_trust, stratiform_env as env, stratiform_formats as formats,
    stratiform_heuristics as heuristics, stratiform_metaheur as metaheur, stratiform_model as model,
    stratiform_report as report, stratiform_sim as sim, stratiform_study as study,
};

/// States that a type implements some traits.
macro_rules! has {
    ($type:ty: $($traits:tt)+) => {
        const _: () = {
            const fn holds<T: $($traits)+>() {}
            holds::<$type>();
        };
    };
}

#[rustfmt::skip]
mod of_energy_trust;
#[rustfmt::skip]
mod of_env;
#[rustfmt::skip]
mod of_facade;
#[rustfmt::skip]
mod of_formats;
#[rustfmt::skip]
mod of_heuristics;
#[rustfmt::skip]
mod of_metaheur;
#[rustfmt::skip]
mod of_model;
#[rustfmt::skip]
mod of_report;
#[rustfmt::skip]
mod of_sim;
#[rustfmt::skip]
mod of_study;
