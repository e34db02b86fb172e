//! A policy or a stored plan under the conditions of a simulation, once or many times.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Effort, settings};
use crate::Registry;
use crate::formats::{Error, Joined};
use crate::model::{Cancel, Goal, Problem, Schedule};
use crate::sim::{Contention, Execution, LogEntry, PlannerAsPolicy, Risk, Simulation};

/// What a simulation is run under.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    pub network: Contention,
    /// How often it is repeated to measure the risk.
    pub runs: Option<usize>,
    pub noise: f64,
    pub bandwidth_noise: f64,
    pub failures: bool,
    pub retries: Option<u32>,
    pub max_events: Option<u64>,
    /// The most tasks that a planner gets in one batch.
    pub batch: Option<usize>,
}

impl Conditions {
    fn simulation<'a>(&self, problem: &'a Problem) -> Simulation<'a> {
        let simulation = Simulation::new(problem)
            .with_network(self.network)
            .with_noise(self.noise)
            .with_bandwidth_noise(self.bandwidth_noise)
            .with_failures(self.failures);
        let simulation = self.retries.into_iter().fold(simulation, Simulation::with_retries);
        self.max_events.into_iter().fold(simulation, Simulation::with_event_limit)
    }
}

/// All that one `simulate` needs.
#[derive(Clone, Copy, Debug)]
pub struct Simulating<'a> {
    pub registry: &'a Registry,
    pub joined: &'a Joined,
    pub goal: &'a Goal,
    pub effort: &'a Effort,
    pub conditions: &'a Conditions,
    /// A plan to replay in place of the algorithm.
    pub plan: Option<&'a Schedule>,
    pub cancel: &'a Cancel,
}

impl Simulating<'_> {
    /// The first run, whose events are added to `records`, and the risk if the conditions ask for many runs.
    pub fn solve(&self, records: Option<&mut Vec<LogEntry>>) -> Result<(Execution, Option<Risk>), Error> {
        let Self { registry, joined, goal, effort, conditions, plan, cancel } = *self;
        let (problem, out_of_time) = (joined.problem(), Cancel::new());
        goal.validate(problem)?;
        let batching = |batched: PlannerAsPolicy| {
            let batched = conditions.batch.into_iter().fold(batched, PlannerAsPolicy::with_size);
            let batched = effort.evaluations.into_iter().fold(batched, PlannerAsPolicy::with_evaluations);
            batched.with_goal(goal.clone()).with_cancel(out_of_time.clone())
        };
        let policy = || registry.batched_policy_for(problem, &effort.algorithm, &settings(&effort.set), batching);
        let once = |mut simulation: Simulation<'_>| match plan {
            Some(plan) => simulation.replay(plan),
            None => simulation.run(&mut *policy()?),
        };
        let simulation = || conditions.simulation(problem).with_seed(effort.seed).with_cancel(cancel.clone());
        let ran = cancelling_after(effort.time_limit, &out_of_time, || {
            let report = once(match records {
                Some(records) => simulation().with_observer(|record| records.push(record.clone())),
                None => simulation(),
            })?;
            let runs = conditions.runs.filter(|_| !cancel.is_cancelled());
            Ok((report, runs.map(|runs| simulation().with_threads(effort.threads).risk(runs, once)).transpose()?))
        });
        ran.map_err(|error| joined.locate(&error))
    }

    /// The goal that the first run is held to. Over many runs the limits are a matter of chance, which is reported.
    pub fn judged_by(&self, risk: Option<&Risk>) -> Goal {
        if risk.is_some() { self.goal.clone().with_limits_of(&Goal::default()) } else { self.goal.clone() }
    }
}

/// Does some work, and cancels a handle if the time is up before it is done.
fn cancelling_after<T>(limit: Option<Duration>, cancel: &Cancel, work: impl FnOnce() -> T) -> T {
    let Some(limit) = limit else { return work() };
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || (done.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)).then(|| cancel.cancel()));
        work()
    })
}
