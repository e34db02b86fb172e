//! The algorithms, through the public API.
#![cfg(test)]

mod naive;
mod published;
mod takeover;
mod validity;

use stratiform_heuristics::model::{Goal, Problem, Run, Schedule};

fn planned(name: &str, settings: &[(&str, &str)], problem: &Problem) -> Schedule {
    let found = stratiform_heuristics::planners().into_iter().find(|planner| planner.card().name == name);
    let planner = found.unwrap().build(settings).unwrap();
    planner.plan(problem, &Goal::default(), &mut Run::default()).unwrap().into_best()
}
