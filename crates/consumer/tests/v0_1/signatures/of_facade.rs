//! Every public item of `stratiform`.

use std::fmt::Debug;

use super::*;

const _: () = {
    has!(stratiform::Answer: Send + Sync + Clone + Debug);
    fn new(problem: &Problem, goal: &Goal, plans: impl Into<Plans>) -> stratiform::Answer { stratiform::Answer::new(problem, goal, plans) }
    fn of_stored(problem: &Problem, goal: &Goal, plans: impl Into<Plans>, violations: Vec<Violation>) -> stratiform::Answer { stratiform::Answer::of_stored(problem, goal, plans, violations) }
    fn of_run(problem: &Problem, goal: &Goal, report: &sim::Execution) -> Result<stratiform::Answer, Error> { stratiform::Answer::of_run(problem, goal, report) }
    fn status(it: &stratiform::Answer) -> Status { stratiform::Answer::status(it) }
    fn reason(it: &stratiform::Answer) -> Option<&str> { stratiform::Answer::reason(it) }
    fn schedule(it: &stratiform::Answer) -> &Schedule { stratiform::Answer::schedule(it) }
    fn metrics(it: &stratiform::Answer) -> &Metrics { stratiform::Answer::metrics(it) }
    fn front(it: &stratiform::Answer) -> impl ExactSizeIterator<Item = (&Schedule, &Metrics)> { stratiform::Answer::front(it) }
    fn bound(it: &stratiform::Answer) -> Option<&Bound> { stratiform::Answer::bound(it) }
    fn gap(it: &stratiform::Answer) -> Option<f64> { stratiform::Answer::gap(it) }
    fn violations(it: &stratiform::Answer) -> &[Violation] { stratiform::Answer::violations(it) }
    fn notes(it: &stratiform::Answer) -> &[String] { stratiform::Answer::notes(it) }
};
has!(stratiform::Auto: Send + Sync + Clone + Debug + Default + Planner + Catalogued);
const _: () = {
    has!(stratiform::Consolidated: Send + Sync + Clone + Debug);
    fn status(it: &stratiform::Consolidated) -> Status { stratiform::Consolidated::status(it) }
    fn violations(it: &stratiform::Consolidated) -> &[Violation] { stratiform::Consolidated::violations(it) }
    fn centre(it: &stratiform::Consolidated) -> &DataCentre { stratiform::Consolidated::centre(it) }
    fn problem(it: &stratiform::Consolidated) -> Option<&Problem> { stratiform::Consolidated::problem(it) }
    fn planner(it: &stratiform::Consolidated) -> Option<&str> { stratiform::Consolidated::planner(it) }
    fn record(it: &stratiform::Consolidated) -> &CentreRecord { stratiform::Consolidated::record(it) }
    fn metrics(it: &stratiform::Consolidated) -> &CentreMetrics { stratiform::Consolidated::metrics(it) }
    fn bound(it: &stratiform::Consolidated) -> &energy_trust::EnergyBound { stratiform::Consolidated::bound(it) }
    fn gap(it: &stratiform::Consolidated) -> Option<f64> { stratiform::Consolidated::gap(it) }
    fn notes(it: &stratiform::Consolidated) -> &[String] { stratiform::Consolidated::notes(it) }
};
const _: () = {
    has!(stratiform::Consolidation: Send + Sync + Clone + Debug);
    fn new(algorithm: impl Into<String>) -> stratiform::Consolidation { stratiform::Consolidation::new(algorithm) }
    fn with_setting(it: stratiform::Consolidation, key: impl Into<String>, value: impl Into<String>) -> stratiform::Consolidation { stratiform::Consolidation::with_setting(it, key, value) }
    fn with_regime(it: stratiform::Consolidation, regime: Regime) -> stratiform::Consolidation { stratiform::Consolidation::with_regime(it, regime) }
    fn with_planner(it: stratiform::Consolidation, name: impl Into<String>) -> stratiform::Consolidation { stratiform::Consolidation::with_planner(it, name) }
    fn with_interval(it: stratiform::Consolidation, interval: Seconds) -> stratiform::Consolidation { stratiform::Consolidation::with_interval(it, interval) }
    fn run(it: &stratiform::Consolidation, registry: &stratiform::Registry, load: stratiform::Load<'_>, platform: &Platform, e: &mut Run) -> Result<stratiform::Consolidated, Error> { stratiform::Consolidation::run(it, registry, load, platform, e) }
};
const _: () = {
    has!(stratiform::Load<'static>: Send + Sync + Clone + Copy + Debug);
    fn _traces<'a>(it: stratiform::Load<'a>) { if let stratiform::Load::Traces(a) = it { let _: &'a Loads = a; } }
    fn _tasks<'a>(it: stratiform::Load<'a>) { if let stratiform::Load::Tasks(a) = it { let _: &'a Workload = a; } }
};
const _: () = {
    has!(stratiform::Placed<'static>: Send + Sync + Clone + Debug);
    fn new<'a>(packing: &'a Packing, aim: &Aim, placement: Placement) -> Result<stratiform::Placed<'a>, Error> { stratiform::Placed::new(packing, aim, placement) }
    fn with_budget<'a>(it: stratiform::Placed<'a>, budget: Money) -> stratiform::Placed<'a> { stratiform::Placed::with_budget(it, budget) }
    fn placement<'s, 'a>(it: &'s stratiform::Placed<'a>) -> &'s Placement { stratiform::Placed::placement(it) }
    fn metrics<'s, 'a>(it: &'s stratiform::Placed<'a>) -> &'s PlacementMetrics<'a> { stratiform::Placed::metrics(it) }
    fn status<'a>(it: &stratiform::Placed<'a>) -> Status { stratiform::Placed::status(it) }
    fn reason<'s, 'a>(it: &'s stratiform::Placed<'a>) -> Option<&'s str> { stratiform::Placed::reason(it) }
    fn lower_bound<'a>(it: &stratiform::Placed<'a>) -> Option<f64> { stratiform::Placed::lower_bound(it) }
    fn gap<'a>(it: &stratiform::Placed<'a>) -> Option<f64> { stratiform::Placed::gap(it) }
};
const _: () = {
    has!(stratiform::Registry: Send + Sync + Clone + Debug + Default);
    fn policy_for(it: &stratiform::Registry, problem: &Problem, name: &str, settings: &[(&str, &str)]) -> Result<Box<dyn Policy>, Error> { stratiform::Registry::policy_for(it, problem, name, settings) }
    fn new() -> stratiform::Registry { stratiform::Registry::new() }
    fn standard() -> stratiform::Registry { stratiform::Registry::standard() }
    fn add_planner(it: &mut stratiform::Registry, planner: Algorithm<dyn Planner>) -> Result<(), Error> { stratiform::Registry::add_planner(it, planner) }
    fn planners(it: &stratiform::Registry) -> &[Algorithm<dyn Planner>] { stratiform::Registry::planners(it) }
    fn planner<'s>(it: &'s stratiform::Registry, name: &str) -> Result<&'s Algorithm<dyn Planner>, Error> { stratiform::Registry::planner(it, name) }
    fn add_policy(it: &mut stratiform::Registry, policy: Algorithm<dyn Policy>) -> Result<(), Error> { stratiform::Registry::add_policy(it, policy) }
    fn policies(it: &stratiform::Registry) -> &[Algorithm<dyn Policy>] { stratiform::Registry::policies(it) }
    fn policy<'s>(it: &'s stratiform::Registry, name: &str) -> Result<&'s Algorithm<dyn Policy>, Error> { stratiform::Registry::policy(it, name) }
    fn planner_for(it: &stratiform::Registry, problem: &Problem, name: &str, settings: &[(&str, &str)]) -> Result<Box<dyn Planner>, Error> { stratiform::Registry::planner_for(it, problem, name, settings) }
    fn add_consolidator(it: &mut stratiform::Registry, consolidator: Algorithm<dyn Consolidator>) -> Result<(), Error> { stratiform::Registry::add_consolidator(it, consolidator) }
    fn consolidators(it: &stratiform::Registry) -> &[Algorithm<dyn Consolidator>] { stratiform::Registry::consolidators(it) }
    fn consolidator<'s>(it: &'s stratiform::Registry, name: &str) -> Result<&'s Algorithm<dyn Consolidator>, Error> { stratiform::Registry::consolidator(it, name) }
    fn add_placer(it: &mut stratiform::Registry, placer: Algorithm<dyn Placer>) -> Result<(), Error> { stratiform::Registry::add_placer(it, placer) }
    fn placers(it: &stratiform::Registry) -> &[Algorithm<dyn Placer>] { stratiform::Registry::placers(it) }
    fn placer<'s>(it: &'s stratiform::Registry, name: &str) -> Result<&'s Algorithm<dyn Placer>, Error> { stratiform::Registry::placer(it, name) }
};
