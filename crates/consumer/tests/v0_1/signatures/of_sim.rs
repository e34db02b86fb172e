//! Every public item of `stratiform-sim`.

use std::borrow::Cow;
use std::fmt::Debug;

use super::*;

const _: () = {
    has!(sim::PlannerAsPolicy: Send + Sync + Policy + Debug);
    fn new(planner: Box<dyn Planner>) -> sim::PlannerAsPolicy { sim::PlannerAsPolicy::new(planner) }
    fn with_goal(it: sim::PlannerAsPolicy, goal: Goal) -> sim::PlannerAsPolicy { sim::PlannerAsPolicy::with_goal(it, goal) }
    fn with_size(it: sim::PlannerAsPolicy, size: usize) -> sim::PlannerAsPolicy { sim::PlannerAsPolicy::with_size(it, size) }
    fn with_evaluations(it: sim::PlannerAsPolicy, evaluations: u64) -> sim::PlannerAsPolicy { sim::PlannerAsPolicy::with_evaluations(it, evaluations) }
    fn with_cancel(it: sim::PlannerAsPolicy, cancel: Cancel) -> sim::PlannerAsPolicy { sim::PlannerAsPolicy::with_cancel(it, cancel) }
};
const _: () = {
    has!(sim::PolicyAsPlanner: Send + Sync + Planner + Debug);
    fn new(make: impl Fn() -> Result<Box<dyn Policy>, Error> + Send + Sync + 'static) -> sim::PolicyAsPlanner { sim::PolicyAsPlanner::new(make) }
};
const _: () = {
    has!(sim::CentreSimulation<'static>: Send + Sync + Clone + Debug);
    fn new<'a>(centre: &'a DataCentre) -> sim::CentreSimulation<'a> { sim::CentreSimulation::new(centre) }
    fn with_seed<'a>(it: sim::CentreSimulation<'a>, seed: u64) -> sim::CentreSimulation<'a> { sim::CentreSimulation::with_seed(it, seed) }
    fn with_cancel<'a>(it: sim::CentreSimulation<'a>, cancel: Cancel) -> sim::CentreSimulation<'a> { sim::CentreSimulation::with_cancel(it, cancel) }
    fn run_traces<'a>(it: &sim::CentreSimulation<'a>, loads: &Loads, consolidator: &mut dyn Consolidator) -> Result<CentreRecord, Error> { sim::CentreSimulation::run_traces(it, loads, consolidator) }
    fn run_tasks<'a>(it: &sim::CentreSimulation<'a>, problem: &Problem, plan: &Schedule, interval: Seconds, consolidator: &mut dyn Consolidator) -> Result<CentreRecord, Error> { sim::CentreSimulation::run_tasks(it, problem, plan, interval, consolidator) }
};
const _: () = {
    has!(sim::Contention: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq);
    fn _variants() -> Vec<sim::Contention> { use sim::Contention as E; vec![E::Shared, E::Ideal] }
};
const _: () = {
    has!(sim::Execution: Send + Sync + Clone + Debug);
    fn schedule(it: &sim::Execution) -> &Schedule { sim::Execution::schedule(it) }
    fn into_schedule(it: sim::Execution) -> Schedule { sim::Execution::into_schedule(it) }
    fn metrics(it: &sim::Execution) -> &Metrics { sim::Execution::metrics(it) }
    fn cut_short(it: &sim::Execution) -> Option<&str> { sim::Execution::cut_short(it) }
    fn events(it: &sim::Execution) -> u64 { sim::Execution::events(it) }
    fn machine_failures(it: &sim::Execution) -> usize { sim::Execution::machine_failures(it) }
    fn wasted_attempts(it: &sim::Execution) -> usize { sim::Execution::wasted_attempts(it) }
    fn wasted_time(it: &sim::Execution) -> Seconds { sim::Execution::wasted_time(it) }
    fn drawn<'a>(it: &sim::Execution, problem: &'a Problem) -> Result<Cow<'a, Problem>, Error> { sim::Execution::drawn(it, problem) }
    fn check(it: &sim::Execution, problem: &Problem) -> Result<Vec<Violation>, Error> { sim::Execution::check(it, problem) }
};
const _: () = {
    has!(sim::Change: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _variants() -> Vec<sim::Change> { use sim::Change as E; vec![E::Submitted, E::Queued, E::Sent, E::Received, E::Started, E::Finished, E::Preempted, E::Interrupted, E::Rejected, E::Failed, E::Leased, E::Up, E::Down, E::Released] }
    fn name(it: sim::Change) -> &'static str { sim::Change::name(it) }
};
const _: () = {
    has!(sim::LogEntry: Send + Sync + Clone + Debug + PartialEq);
    fn time(it: &sim::LogEntry) -> Seconds { sim::LogEntry::time(it) }
    fn change(it: &sim::LogEntry) -> sim::Change { sim::LogEntry::change(it) }
    fn task(it: &sim::LogEntry) -> Option<TaskId> { sim::LogEntry::task(it) }
    fn machine(it: &sim::LogEntry) -> Option<MachineId> { sim::LogEntry::machine(it) }
};
const _: () = {
    has!(sim::Chance: Send + Sync + Clone + Debug + PartialEq);
    fn share(it: &sim::Chance) -> f64 { sim::Chance::share(it) }
    fn interval(it: &sim::Chance) -> [f64; 2] { sim::Chance::interval(it) }
};
const _: () = {
    has!(sim::Risk: Send + Sync + Clone + Debug + PartialEq);
    fn runs(it: &sim::Risk) -> usize { sim::Risk::runs(it) }
    fn incomplete(it: &sim::Risk) -> usize { sim::Risk::incomplete(it) }
    fn finish(it: &sim::Risk, share: f64) -> Seconds { sim::Risk::finish(it, share) }
    fn cost(it: &sim::Risk, share: f64) -> Money { sim::Risk::cost(it, share) }
    fn on_time(it: &sim::Risk, deadline: Seconds) -> sim::Chance { sim::Risk::on_time(it, deadline) }
    fn within_budget(it: &sim::Risk, budget: Money) -> sim::Chance { sim::Risk::within_budget(it, budget) }
};
const _: () = {
    has!(sim::Simulation<'static>: Debug);
    fn new<'a>(problem: &'a Problem) -> sim::Simulation<'a> { sim::Simulation::new(problem) }
    fn with_seed<'a>(it: sim::Simulation<'a>, seed: u64) -> sim::Simulation<'a> { sim::Simulation::with_seed(it, seed) }
    fn with_network<'a>(it: sim::Simulation<'a>, network: sim::Contention) -> sim::Simulation<'a> { sim::Simulation::with_network(it, network) }
    fn with_noise<'a>(it: sim::Simulation<'a>, variation: f64) -> sim::Simulation<'a> { sim::Simulation::with_noise(it, variation) }
    fn with_bandwidth_noise<'a>(it: sim::Simulation<'a>, most: f64) -> sim::Simulation<'a> { sim::Simulation::with_bandwidth_noise(it, most) }
    fn with_failures<'a>(it: sim::Simulation<'a>, failures: bool) -> sim::Simulation<'a> { sim::Simulation::with_failures(it, failures) }
    fn with_retries<'a>(it: sim::Simulation<'a>, retries: u32) -> sim::Simulation<'a> { sim::Simulation::with_retries(it, retries) }
    fn with_event_limit<'a>(it: sim::Simulation<'a>, most: u64) -> sim::Simulation<'a> { sim::Simulation::with_event_limit(it, most) }
    fn with_cancel<'a>(it: sim::Simulation<'a>, cancel: Cancel) -> sim::Simulation<'a> { sim::Simulation::with_cancel(it, cancel) }
    fn with_threads<'a>(it: sim::Simulation<'a>, threads: usize) -> sim::Simulation<'a> { sim::Simulation::with_threads(it, threads) }
    fn with_observer<'a>(it: sim::Simulation<'a>, observer: impl FnMut(&sim::LogEntry) + 'a) -> sim::Simulation<'a> { sim::Simulation::with_observer(it, observer) }
    fn run<'a>(it: &mut sim::Simulation<'a>, policy: &mut dyn Policy) -> Result<sim::Execution, Error> { sim::Simulation::run(it, policy) }
    fn replay<'a>(it: &mut sim::Simulation<'a>, plan: &Schedule) -> Result<sim::Execution, Error> { sim::Simulation::replay(it, plan) }
    fn risk<'a>(it: &sim::Simulation<'a>, runs: usize, run: impl Fn(sim::Simulation<'_>) -> Result<sim::Execution, Error> + Sync) -> Result<sim::Risk, Error> { sim::Simulation::risk(it, runs, run) }
};
