//! Problems and planners that several tests use.

#![allow(clippy::unwrap_used)]

use stratiform_metaheur::model::*;

/// Every planner that spends its whole budget on the one search space of a problem.
pub(crate) fn searches() -> Vec<(&'static str, Box<dyn Planner>)> {
    let mut all = planners();
    all.retain(|(name, _)| !["mr-exact", "grasp-cc-fed"].contains(name));
    all
}

pub(crate) fn planners() -> Vec<(&'static str, Box<dyn Planner>)> {
    stratiform_metaheur::planners().iter().map(|entry| (entry.card().name, entry.build(&[]).unwrap())).collect()
}

/// Unrelated machines: each task has a size, and a factor from 1 to 10 on each machine.
pub(crate) fn matrix(tasks: usize, machines: usize, seed: u64) -> Problem {
    let mut rng = Rng::new(seed);
    let sizes: Vec<_> = (0..tasks).map(|_| rng.between(1.0, 100.0)).collect();
    from_times(machines, (0..tasks * machines).map(|at| sizes[at / machines] * rng.between(1.0, 10.0)).collect())
}

pub(crate) fn from_times(machines: usize, times: Vec<f64>) -> Problem {
    let platform = (0..machines).fold(Platform::new(), |all, m| all.with_machine(Machine::new(format!("m{m}"))));
    Problem::new(Workload::from_matrix(TimeMatrix::new(machines, times).unwrap()), platform).unwrap()
}

/// Each task in topological order at its earliest finish.
pub(crate) fn greedy(problem: &Problem) -> Schedule {
    let mut builder = ScheduleBuilder::new(problem).unwrap();
    builder.complete().unwrap();
    builder.finish().unwrap()
}

pub(crate) fn score(problem: &Problem, goal: &Goal, schedule: &Schedule) -> Score {
    Scorer::new(problem, goal).unwrap().score(schedule)
}
