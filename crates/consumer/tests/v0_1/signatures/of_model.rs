//! Every public item of `stratiform-model`.

use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::iter::Sum;
use std::str::FromStr;
use std::time::Duration;

use super::*;

const _: () = {
    fn new<T: ?Sized>(card: Card, make: impl Fn(&Settings) -> Box<T> + Send + Sync + 'static) -> Algorithm<T> { Algorithm::new(card, make) }
    fn card<T: ?Sized>(it: &Algorithm<T>) -> &Card { Algorithm::card(it) }
    fn build<T: ?Sized>(it: &Algorithm<T>, pairs: &[(&str, &str)]) -> Result<Box<T>, Error> { Algorithm::build(it, pairs) }
    fn planner<P: Planner + Catalogued + 'static>() -> Algorithm<dyn Planner> { Algorithm::planner::<P>() }
    fn policy<P: Policy + Catalogued + 'static>() -> Algorithm<dyn Policy> { Algorithm::policy::<P>() }
    fn placer<P: Placer + Catalogued + 'static>() -> Algorithm<dyn Placer> { Algorithm::placer::<P>() }
    fn consolidator<C: Consolidator + Catalogued + 'static>() -> Algorithm<dyn Consolidator> { Algorithm::consolidator::<C>() }
};
const _: () = {
    has!(Budget: Send + Sync + Clone + Debug);
    fn evaluations(it: &Budget) -> Option<u64> { Budget::evaluations(it) }
    fn is_interrupted(it: &Budget) -> bool { Budget::is_interrupted(it) }
    fn spent(it: &Budget, used: u64) -> f64 { Budget::spent(it, used) }
};
const _: () = {
    has!(Cancel: Send + Sync + Clone + Debug + Default);
    fn new() -> Cancel { Cancel::new() }
    fn cancel(it: &Cancel) { Cancel::cancel(it) }
    fn is_cancelled(it: &Cancel) -> bool { Cancel::is_cancelled(it) }
};
const _: () = {
    has!(Card: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_name(it: Card) -> &'static str { it.name }
    fn _field_family(it: Card) -> &'static str { it.family }
    fn _field_summary(it: Card) -> &'static str { it.summary }
    fn _field_source(it: Card) -> &'static str { it.source }
    fn _field_fidelity(it: Card) -> Fidelity { it.fidelity }
    fn _field_needs(it: Card) -> &'static str { it.needs }
    fn _field_complexity(it: Card) -> &'static str { it.complexity }
    fn _field_parameters(it: Card) -> &'static [Parameter] { it.parameters }
    fn _field_rules(it: Card) -> Rules { it.rules }
    const fn new(name: &'static str, family: &'static str, summary: &'static str) -> Card { Card::new(name, family, summary) }
    const fn with_source(it: Card, fidelity: Fidelity, source: &'static str) -> Card { Card::with_source(it, fidelity, source) }
    const fn with_needs(it: Card, needs: &'static str) -> Card { Card::with_needs(it, needs) }
    const fn with_complexity(it: Card, complexity: &'static str) -> Card { Card::with_complexity(it, complexity) }
    const fn with_parameters(it: Card, parameters: &'static [Parameter]) -> Card { Card::with_parameters(it, parameters) }
    const fn with_rules(it: Card, rules: Rules) -> Card { Card::with_rules(it, rules) }
    fn admit(it: &Card, in_force: Rules) -> Result<(), Error> { Card::admit(it, in_force) }
};
const _: () = {
    fn from_settings<T: Catalogued>(settings: &Settings) -> T { T::from_settings(settings) }
    fn with<T: Catalogued>(pairs: &[(&str, &str)]) -> Result<T, Error> { T::with(pairs) }
};
const _: () = {
    has!(Fidelity: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display);
    fn _variants() -> Vec<Fidelity> { use Fidelity as E; vec![E::Published, E::Reconstructed, E::Ours] }
};
const _: () = {
    has!(Parameter: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_name(it: Parameter) -> &'static str { it.name }
    fn _field_help(it: Parameter) -> &'static str { it.help }
    const fn real(name: &'static str, default: f64, low: f64, high: f64, help: &'static str) -> Parameter { Parameter::real(name, default, low, high, help) }
    const fn integer(name: &'static str, default: usize, low: usize, high: usize, help: &'static str) -> Parameter { Parameter::integer(name, default, low, high, help) }
    const fn choice(name: &'static str, words: &'static [&'static str], help: &'static str) -> Parameter { Parameter::choice(name, words, help) }
};
const _: () = {
    has!(Progress: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_evaluations(it: Progress) -> u64 { it.evaluations }
    fn _field_spent(it: Progress) -> f64 { it.spent }
    fn _field_best(it: Progress) -> Option<f64> { it.best }
};
const _: () = {
    has!(Run: Send + Default + Debug);
    fn new(seed: u64) -> Run { Run::new(seed) }
    fn with_evaluations(it: Run, most: u64) -> Run { Run::with_evaluations(it, most) }
    fn with_time_limit(it: Run, limit: Duration) -> Run { Run::with_time_limit(it, limit) }
    fn with_threads(it: Run, threads: usize) -> Run { Run::with_threads(it, threads) }
    fn with_cancel(it: Run, cancel: Cancel) -> Run { Run::with_cancel(it, cancel) }
    fn with_warm_start(it: Run, schedule: Schedule) -> Run { Run::with_warm_start(it, schedule) }
    fn with_observer(it: Run, observer: impl FnMut(&Progress) + Send + 'static) -> Run { Run::with_observer(it, observer) }
    fn seed(it: &Run) -> u64 { Run::seed(it) }
    fn rng(it: &Run, stream: u64) -> Rng { Run::rng(it, stream) }
    fn threads(it: &Run) -> usize { Run::threads(it) }
    fn warm_starts(it: &Run) -> &[Schedule] { Run::warm_starts(it) }
    fn is_cancelled(it: &Run) -> bool { Run::is_cancelled(it) }
    fn budget(it: &mut Run, default: u64) -> Budget { Run::budget(it, default) }
    fn count(it: &mut Run, evaluations: u64) { Run::count(it, evaluations) }
    fn report(it: &mut Run, spent: f64, best: Option<f64>) { Run::report(it, spent, best) }
    fn evaluations(it: &Run) -> u64 { Run::evaluations(it) }
    fn curve(it: &Run) -> &[(u64, f64)] { Run::curve(it) }
};
const _: () = {
    has!(Settings: Send + Sync + Clone + Debug + Default + PartialEq);
    fn real(it: &Settings, parameter: &Parameter) -> f64 { Settings::real(it, parameter) }
    fn integer(it: &Settings, parameter: &Parameter) -> usize { Settings::integer(it, parameter) }
    fn choice(it: &Settings, parameter: &Parameter) -> &'static str { Settings::choice(it, parameter) }
};
const _: () = {
    has!(Bound: Send + Sync + Clone + Debug + PartialEq);
    fn _field_objective(it: Bound) -> Objective { it.objective }
    fn _field_lower(it: Bound) -> f64 { it.lower }
    fn _field_cause(it: Bound) -> String { it.cause }
    fn new(problem: &Problem, objective: Objective, limits: &Goal) -> Option<Bound> { Bound::new(problem, objective, limits) }
    fn is_met_by(it: &Bound, value: f64) -> bool { Bound::is_met_by(it, value) }
    fn gap(it: &Bound, value: f64) -> Option<f64> { Bound::gap(it, value) }
    fn refute(problem: &Problem, goal: &Goal) -> Option<String> { Bound::refute(problem, goal) }
};
const _: () = {
    has!(Status: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display);
    fn _variants() -> Vec<Status> { use Status as E; vec![E::Optimal, E::Feasible, E::NotFound, E::Infeasible, E::Invalid] }
    fn name(it: Status) -> &'static str { Status::name(it) }
    fn is_success(it: Status) -> bool { Status::is_success(it) }
};
const _: () = {
    has!(Violation: Send + Sync + Clone + Debug + PartialEq + Display);
    fn _field_kind(it: Violation) -> ViolationKind { it.kind }
    fn _field_task(it: Violation) -> Option<TaskId> { it.task }
    fn _field_message(it: Violation) -> String { it.message }
    fn new(kind: ViolationKind, task: Option<TaskId>, message: impl Into<String>) -> Violation { Violation::new(kind, task, message) }
};
const _: () = {
    has!(ViolationKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display);
    fn _variants() -> Vec<ViolationKind> { use ViolationKind as E; vec![E::Missing, E::Repeated, E::Unknown, E::Duration, E::Release, E::Precedence, E::Placement, E::Capacity, E::Lease, E::Quota, E::Accounts] }
};
const _: () = { fn check(problem: &Problem, schedule: &Schedule) -> Vec<Violation> { model::check(problem, schedule) } };
const _: () = {
    has!(CentreMetrics: Send + Sync + Clone + Debug + Default + PartialEq);
    fn _field_duration(it: CentreMetrics) -> Seconds { it.duration }
    fn _field_energy(it: CentreMetrics) -> Joules { it.energy }
    fn _field_migrations(it: CentreMetrics) -> usize { it.migrations }
    fn _field_wakes(it: CentreMetrics) -> usize { it.wakes }
    fn _field_mean_active_hosts(it: CentreMetrics) -> f64 { it.mean_active_hosts }
    fn _field_slatah(it: CentreMetrics) -> f64 { it.slatah }
    fn _field_pdm(it: CentreMetrics) -> f64 { it.pdm }
    fn _field_unmet_demand(it: CentreMetrics) -> f64 { it.unmet_demand }
    fn _field_work(it: CentreMetrics) -> f64 { it.work }
    fn _field_trust(it: CentreMetrics) -> Option<TrustMetrics> { it.trust }
    fn slav(it: &CentreMetrics) -> f64 { CentreMetrics::slav(it) }
};
const _: () = {
    has!(CentreRecord: Send + Sync + Clone + Debug + Default + PartialEq);
    fn _field_metrics(it: CentreRecord) -> CentreMetrics { it.metrics }
    fn _field_series(it: CentreRecord) -> Vec<Interval> { it.series }
    fn _field_first_hosts(it: CentreRecord) -> Vec<MachineId> { it.first_hosts }
    fn _field_migrations(it: CentreRecord) -> Vec<MigrationRecord> { it.migrations }
    fn _field_retired(it: CentreRecord) -> Vec<(VmId, Seconds)> { it.retired }
    fn _field_schedule(it: CentreRecord) -> Option<Schedule> { it.schedule }
    fn _field_is_cut_short(it: CentreRecord) -> bool { it.is_cut_short }
};
const _: () = {
    fn _object(_: &dyn Consolidator) {}
    fn rebalance<T: Consolidator>(it: &mut T, hosts: &mut HostTurn<'_>) { T::rebalance(it, hosts) }
    fn deploy<T: Consolidator>(it: &mut T, hosts: &mut HostTurn<'_>) { T::deploy(it, hosts) }
};
const _: () = {
    has!(DataCentre: Send + Sync + Clone + Debug);
    fn new(platform: Platform, regime: Regime) -> Result<DataCentre, Error> { DataCentre::new(platform, regime) }
    fn for_loads(platform: Platform, loads: &Loads, regime: Regime) -> Result<DataCentre, Error> { DataCentre::for_loads(platform, loads, regime) }
    fn platform(it: &DataCentre) -> &Platform { DataCentre::platform(it) }
    fn regime(it: &DataCentre) -> Regime { DataCentre::regime(it) }
    fn hosts(it: &DataCentre) -> impl ExactSizeIterator<Item = MachineId> + Clone + use<> { DataCentre::hosts(it) }
    fn vms(it: &DataCentre) -> impl ExactSizeIterator<Item = VmId> + Clone + use<> { DataCentre::vms(it) }
    fn kind_of(it: &DataCentre, host: MachineId) -> KindId { DataCentre::kind_of(it, host) }
    fn host(it: &DataCentre, b: MachineId) -> &Machine { DataCentre::host(it, b) }
    fn host_name(it: &DataCentre, host: MachineId) -> String { DataCentre::host_name(it, host) }
    fn capacity(it: &DataCentre, host: MachineId) -> f64 { DataCentre::capacity(it, host) }
    fn host_memory(it: &DataCentre, host: MachineId) -> Bytes { DataCentre::host_memory(it, host) }
    fn power(it: &DataCentre, host: MachineId, utilisation: f64) -> Watts { DataCentre::power(it, host, utilisation) }
    fn vm(it: &DataCentre, b: VmId) -> &Machine { DataCentre::vm(it, b) }
    fn size(it: &DataCentre, vm: VmId) -> f64 { DataCentre::size(it, vm) }
    fn vm_memory(it: &DataCentre, vm: VmId) -> Bytes { DataCentre::vm_memory(it, vm) }
    fn ceiling(it: &DataCentre, vm: VmId, host: MachineId) -> f64 { DataCentre::ceiling(it, vm, host) }
    fn migration_time(it: &DataCentre, vm: VmId) -> Seconds { DataCentre::migration_time(it, vm) }
};
const _: () = {
    has!(HostTurn<'static>: Send + Sync + Debug);
    fn centre<'a>(it: &HostTurn<'a>) -> &'a DataCentre { HostTurn::centre(it) }
    fn now<'a>(it: &HostTurn<'a>) -> Seconds { HostTurn::now(it) }
    fn elapsed<'a>(it: &HostTurn<'a>) -> Seconds { HostTurn::elapsed(it) }
    fn rng<'a>(it: &HostTurn<'a>) -> Rng { HostTurn::rng(it) }
    fn vms_on<'s, 'a>(it: &'s HostTurn<'a>, host: MachineId) -> &'s [VmId] { HostTurn::vms_on(it, host) }
    fn host_of<'a>(it: &HostTurn<'a>, vm: VmId) -> Option<MachineId> { HostTurn::host_of(it, vm) }
    fn is_moving<'a>(it: &HostTurn<'a>, vm: VmId) -> bool { HostTurn::is_moving(it, vm) }
    fn demand<'a>(it: &HostTurn<'a>, vm: VmId) -> f64 { HostTurn::demand(it, vm) }
    fn history<'a>(it: &HostTurn<'a>, vm: VmId) -> &'a [f64] { HostTurn::history(it, vm) }
    fn asked<'a>(it: &HostTurn<'a>, host: MachineId) -> f64 { HostTurn::asked(it, host) }
    fn load<'a>(it: &HostTurn<'a>, host: MachineId) -> f64 { HostTurn::load(it, host) }
    fn measured<'a>(it: &HostTurn<'a>, host: MachineId) -> f64 { HostTurn::measured(it, host) }
    fn free_memory<'a>(it: &HostTurn<'a>, host: MachineId) -> Bytes { HostTurn::free_memory(it, host) }
    fn fits<'a>(it: &HostTurn<'a>, vm: VmId, host: MachineId) -> bool { HostTurn::fits(it, vm, host) }
    fn was_on<'a>(it: &HostTurn<'a>, host: MachineId) -> bool { HostTurn::was_on(it, host) }
    fn power<'a>(it: &HostTurn<'a>, host: MachineId) -> Watts { HostTurn::power(it, host) }
    fn power_rise<'a>(it: &HostTurn<'a>, vm: VmId, host: MachineId) -> Watts { HostTurn::power_rise(it, vm, host) }
    fn lift<'a>(it: &mut HostTurn<'a>, vm: VmId) -> bool { HostTurn::lift(it, vm) }
    fn put<'a>(it: &mut HostTurn<'a>, vm: VmId, host: MachineId) -> bool { HostTurn::put(it, vm, host) }
    fn mark<'a>(it: &HostTurn<'a>) -> Mark { HostTurn::mark(it) }
    fn undo<'a>(it: &mut HostTurn<'a>, mark: Mark) { HostTurn::undo(it, mark) }
};
const _: () = {
    has!(Hosts<'static>: Send + Sync + Clone + Debug);
    fn deploy<'a>(centre: &'a DataCentre, consolidator: &mut dyn Consolidator, seed: u64) -> Result<Hosts<'a>, Error> { Hosts::deploy(centre, consolidator, seed) }
    fn observe<'a>(it: &mut Hosts<'a>, vm: VmId, share: f64) { Hosts::observe(it, vm, share) }
    fn measure<'a>(it: &mut Hosts<'a>, host: MachineId, utilisation: f64) { Hosts::measure(it, host, utilisation) }
    fn retire<'a>(it: &mut Hosts<'a>, vm: VmId) { Hosts::retire(it, vm) }
    fn rebalance<'a>(it: &mut Hosts<'a>, now: Seconds, consolidator: &mut dyn Consolidator) -> Vec<Migration> { Hosts::rebalance(it, now, consolidator) }
    fn arrive<'a>(it: &mut Hosts<'a>, migration: Migration) { Hosts::arrive(it, migration) }
    fn vms_on<'s, 'a>(it: &'s Hosts<'a>, host: MachineId) -> &'s [VmId] { Hosts::vms_on(it, host) }
    fn host_of<'a>(it: &Hosts<'a>, vm: VmId) -> Option<MachineId> { Hosts::host_of(it, vm) }
    fn is_moving<'a>(it: &Hosts<'a>, vm: VmId) -> bool { Hosts::is_moving(it, vm) }
    fn demand<'a>(it: &Hosts<'a>, vm: VmId) -> f64 { Hosts::demand(it, vm) }
};
const _: () = {
    has!(Interval: Send + Sync + Clone + Copy + Debug + Default + PartialEq);
    fn _field_start(it: Interval) -> Seconds { it.start }
    fn _field_end(it: Interval) -> Seconds { it.end }
    fn _field_energy(it: Interval) -> Joules { it.energy }
    fn _field_active_hosts(it: Interval) -> f64 { it.active_hosts }
    fn _field_saturated_hosts(it: Interval) -> f64 { it.saturated_hosts }
    fn _field_demand(it: Interval) -> f64 { it.demand }
    fn _field_migrations(it: Interval) -> usize { it.migrations }
    fn power(it: &Interval) -> Watts { Interval::power(it) }
};
const _: () = {
    has!(LoadTrace: Send + Sync + Clone + Debug + PartialEq);
    fn new(name: impl Into<Box<str>>, shares: Vec<f64>) -> LoadTrace { LoadTrace::new(name, shares) }
    fn with_size(it: LoadTrace, size: Machine) -> LoadTrace { LoadTrace::with_size(it, size) }
    fn name(it: &LoadTrace) -> &str { LoadTrace::name(it) }
    fn shares(it: &LoadTrace) -> &[f64] { LoadTrace::shares(it) }
    fn size(it: &LoadTrace) -> Option<&Machine> { LoadTrace::size(it) }
};
const _: () = {
    has!(Loads: Send + Sync + Clone + Debug + PartialEq);
    fn new(interval: Seconds, traces: Vec<LoadTrace>) -> Result<Loads, Error> { Loads::new(interval, traces) }
    fn interval(it: &Loads) -> Seconds { Loads::interval(it) }
    fn traces(it: &Loads) -> &[LoadTrace] { Loads::traces(it) }
    fn samples(it: &Loads) -> usize { Loads::samples(it) }
};
has!(Mark: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
const _: () = {
    has!(Migration: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _field_vm(it: Migration) -> VmId { it.vm }
    fn _field_from(it: Migration) -> MachineId { it.from }
    fn _field_to(it: Migration) -> MachineId { it.to }
};
const _: () = {
    has!(MigrationRecord: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_migration(it: MigrationRecord) -> Migration { it.migration }
    fn _field_start(it: MigrationRecord) -> Seconds { it.start }
    fn _field_end(it: MigrationRecord) -> Seconds { it.end }
};
const _: () = {
    has!(Regime: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Display + FromStr);
    fn _variants() -> Vec<Regime> { use Regime as E; vec![E::Physical, E::CloudSim] }
};
const _: () = {
    has!(TrustMetrics: Send + Sync + Clone + Copy + Debug + Default + PartialEq);
    fn _field_total(it: TrustMetrics) -> f64 { it.total }
    fn _field_mean(it: TrustMetrics) -> f64 { it.mean }
    fn _field_violations(it: TrustMetrics) -> f64 { it.violations }
};
const _: () = {
    has!(Error: Send + Sync + Clone + Debug + PartialEq + std::error::Error + Display);
    fn new(kind: ErrorKind, message: impl Into<String>) -> Error { Error::new(kind, message) }
    fn kind(it: &Error) -> ErrorKind { Error::kind(it) }
    fn faults(it: &Error) -> &[Fault] { Error::faults(it) }
};
const _: () = {
    has!(ErrorKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _variants() -> Vec<ErrorKind> { use ErrorKind as E; vec![E::Invalid, E::Unsupported, E::Setting, E::Algorithm] }
};
const _: () = {
    has!(Fault: Send + Sync + Clone + Debug + PartialEq);
    fn subject(it: &Fault) -> Option<Subject> { Fault::subject(it) }
    fn message(it: &Fault) -> &str { Fault::message(it) }
};
const _: () = {
    has!(Subject: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Hash);
    fn _task(it: Subject) { if let Subject::Task(a) = it { let _: usize = a; } }
    fn _edge(it: Subject) { if let Subject::Edge(a) = it { let _: usize = a; } }
    fn _tenant(it: Subject) { if let Subject::Tenant(a) = it { let _: usize = a; } }
    fn _machine(it: Subject) { if let Subject::Machine(a) = it { let _: usize = a; } }
    fn _offer(it: Subject) { if let Subject::Offer(a) = it { let _: usize = a; } }
    fn _site(it: Subject) { if let Subject::Site(a) = it { let _: usize = a; } }
    fn _link(it: Subject) { if let Subject::Link(a) = it { let _: usize = a; } }
    fn _vm(it: Subject) { if let Subject::Vm(a) = it { let _: usize = a; } }
    fn _variants() -> Vec<Subject> { use Subject as E; vec![E::Network, E::Hosting] }
};
const _: () = {
    has!(KindId: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const fn new(index: usize) -> KindId { KindId::new(index) }
    const fn index(it: KindId) -> usize { KindId::index(it) }
};
const _: () = {
    has!(MachineId: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const fn new(index: usize) -> MachineId { MachineId::new(index) }
    const fn index(it: MachineId) -> usize { MachineId::index(it) }
};
const _: () = {
    has!(SiteId: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const fn new(index: usize) -> SiteId { SiteId::new(index) }
    const fn index(it: SiteId) -> usize { SiteId::index(it) }
};
const _: () = {
    has!(TaskId: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const fn new(index: usize) -> TaskId { TaskId::new(index) }
    const fn index(it: TaskId) -> usize { TaskId::index(it) }
};
const _: () = {
    has!(VmId: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const fn new(index: usize) -> VmId { VmId::new(index) }
    const fn index(it: VmId) -> usize { VmId::index(it) }
};
const _: () = {
    has!(Bill: Send + Sync + Clone + Copy + Debug + Default + PartialEq);
    fn _field_work(it: Bill) -> Money { it.work }
    fn _field_boot(it: Bill) -> Money { it.boot }
    fn _field_idle(it: Bill) -> Money { it.idle }
    fn _field_rounding(it: Bill) -> Money { it.rounding }
    fn _field_transfer(it: Bill) -> Money { it.transfer }
    fn total(it: &Bill) -> Money { Bill::total(it) }
};
const _: () = {
    has!(Goal: Send + Sync + Clone + Debug + PartialEq + Default);
    fn new(objective: Objective) -> Goal { Goal::new(objective) }
    fn weighted(terms: impl IntoIterator<Item = (Objective, f64)>) -> Goal { Goal::weighted(terms) }
    fn front(objectives: impl IntoIterator<Item = Objective>) -> Goal { Goal::front(objectives) }
    fn with_deadline(it: Goal, deadline: Seconds) -> Goal { Goal::with_deadline(it, deadline) }
    fn with_budget(it: Goal, budget: Money) -> Goal { Goal::with_budget(it, budget) }
    fn with_least_reliability(it: Goal, reliability: f64) -> Goal { Goal::with_least_reliability(it, reliability) }
    fn terms(it: &Goal) -> &[(Objective, f64)] { Goal::terms(it) }
    fn objective(it: &Goal) -> Option<Objective> { Goal::objective(it) }
    fn is_front(it: &Goal) -> bool { Goal::is_front(it) }
    fn deadline(it: &Goal) -> Option<Seconds> { Goal::deadline(it) }
    fn budget(it: &Goal) -> Option<Money> { Goal::budget(it) }
    fn least_reliability(it: &Goal) -> Option<f64> { Goal::least_reliability(it) }
    fn missed(it: &Goal, metrics: &Metrics) -> impl Iterator<Item = (Objective, f64)> { Goal::missed(it, metrics) }
    fn validate(it: &Goal, problem: &Problem) -> Result<(), Error> { Goal::validate(it, problem) }
};
const _: () = {
    has!(Metrics: Send + Sync + Clone + Debug + PartialEq);
    fn _field_makespan(it: Metrics) -> Seconds { it.makespan }
    fn _field_cost(it: Metrics) -> Money { it.cost }
    fn _field_bill(it: Metrics) -> Bill { it.bill }
    fn _field_revenue(it: Metrics) -> Option<Money> { it.revenue }
    fn _field_energy(it: Metrics) -> Option<Joules> { it.energy }
    fn _field_carbon(it: Metrics) -> Option<f64> { it.carbon }
    fn _field_mean_wait(it: Metrics) -> Seconds { it.mean_wait }
    fn _field_max_wait(it: Metrics) -> Seconds { it.max_wait }
    fn _field_flow_time(it: Metrics) -> Seconds { it.flow_time }
    fn _field_tardiness(it: Metrics) -> Option<Seconds> { it.tardiness }
    fn _field_late(it: Metrics) -> usize { it.late }
    fn _field_imbalance(it: Metrics) -> f64 { it.imbalance }
    fn _field_utilisation(it: Metrics) -> f64 { it.utilisation }
    fn _field_throughput(it: Metrics) -> f64 { it.throughput }
    fn _field_qos(it: Metrics) -> Option<f64> { it.qos }
    fn _field_justice(it: Metrics) -> Option<f64> { it.justice }
    fn _field_injustice(it: Metrics) -> Option<f64> { it.injustice }
    fn _field_trust(it: Metrics) -> Option<f64> { it.trust }
    fn _field_reliability(it: Metrics) -> Option<f64> { it.reliability }
    fn _field_finished(it: Metrics) -> usize { it.finished }
    fn _field_failed(it: Metrics) -> usize { it.failed }
    fn _field_rejected(it: Metrics) -> usize { it.rejected }
    fn new(problem: &Problem, schedule: &Schedule) -> Metrics { Metrics::new(problem, schedule) }
    fn get(it: &Metrics, objective: Objective) -> Option<f64> { Metrics::get(it, objective) }
};
const _: () = {
    has!(Objective: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + Display + FromStr);
    fn _variants() -> Vec<Objective> { use Objective as E; vec![E::Makespan, E::Cost, E::Energy, E::Carbon, E::FlowTime, E::Tardiness, E::Imbalance, E::Utilisation, E::Throughput, E::Qos, E::Trust, E::Reliability] }
    const _: &'static [Objective] = Objective::ALL;
    fn name(it: Objective) -> &'static str { Objective::name(it) }
    fn is_maximised(it: Objective) -> bool { Objective::is_maximised(it) }
};
const _: () = {
    has!(Action: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _start(it: Action) { if let Action::Start(a, b) = it { let _: (TaskId, MachineId) = (a, b); } }
    fn _queue(it: Action) { if let Action::Queue(a, b) = it { let _: (TaskId, MachineId) = (a, b); } }
    fn _stop(it: Action) { if let Action::Stop(a, b) = it { let _: (TaskId, MachineId) = (a, b); } }
    fn _split(it: Action) { if let Action::Split(a, b) = it { let _: (TaskId, TaskId) = (a, b); } }
    fn _lease(it: Action) { if let Action::Lease(a) = it { let _: MachineId = a; } }
    fn _release(it: Action) { if let Action::Release(a) = it { let _: MachineId = a; } }
    fn _drop(it: Action) { if let Action::Drop(a) = it { let _: TaskId = a; } }
};
const _: () = {
    has!(Cluster: Send + Sync + Clone + Debug);
    fn new(platform: &Platform) -> Result<Cluster, Error> { Cluster::new(platform) }
    fn with_seed(it: Cluster, seed: u64) -> Cluster { Cluster::with_seed(it, seed) }
    fn with_retries(it: Cluster, retries: u32) -> Cluster { Cluster::with_retries(it, retries) }
    fn with_tenants(it: Cluster, tenants: impl IntoIterator<Item = Tenant>) -> Cluster { Cluster::with_tenants(it, tenants) }
    fn keeping_misfits(it: Cluster) -> Cluster { Cluster::keeping_misfits(it) }
    fn advance(it: &mut Cluster, now: Seconds) { Cluster::advance(it, now) }
    fn next_wake(it: &Cluster) -> Option<Seconds> { Cluster::next_wake(it) }
    fn decide<'s>(it: &'s mut Cluster, policy: &mut dyn Policy) -> &'s [Action] { Cluster::decide(it, policy) }
    fn estimate_on(it: &Cluster, task: TaskId, kind: KindId) -> Option<Seconds> { Cluster::estimate_on(it, task, kind) }
    fn estimate(it: &Cluster, task: TaskId, machine: MachineId) -> Option<Seconds> { Cluster::estimate(it, task, machine) }
    fn has_room(it: &Cluster, task: TaskId, machine: MachineId) -> bool { Cluster::has_room(it, task, machine) }
    fn fits(it: &Cluster, task: TaskId) -> impl Iterator<Item = MachineId> { Cluster::fits(it, task) }
    fn first_fit(it: &Cluster, task: TaskId) -> Option<MachineId> { Cluster::first_fit(it, task) }
    fn expected_start(it: &Cluster, task: TaskId, machine: MachineId) -> Seconds { Cluster::expected_start(it, task, machine) }
    fn fetch(it: &Cluster, task: TaskId, site: SiteId, machine: Option<MachineId>) -> (Seconds, Money) { Cluster::fetch(it, task, site, machine) }
    fn submit(it: &mut Cluster, task: &Task, parents: &[(TaskId, Bytes)]) -> Result<TaskId, Error> { Cluster::submit(it, task, parents) }
    fn began(it: &mut Cluster, task: TaskId) -> Result<(), Error> { Cluster::began(it, task) }
    fn finish(it: &mut Cluster, task: TaskId) -> Result<(), Error> { Cluster::finish(it, task) }
    fn interrupt(it: &mut Cluster, task: TaskId, reason: &str) -> Result<(), Error> { Cluster::interrupt(it, task, reason) }
    fn join(it: &mut Cluster, machine: Machine) -> Result<MachineId, Error> { Cluster::join(it, machine) }
    fn observe(it: &mut Cluster, machine: MachineId, background: f64) -> Result<(), Error> { Cluster::observe(it, machine, background) }
    fn up(it: &mut Cluster, machine: MachineId) -> Result<(), Error> { Cluster::up(it, machine) }
    fn fail(it: &mut Cluster, machine: MachineId) -> Result<(), Error> { Cluster::fail(it, machine) }
    fn give_up(it: &mut Cluster, reason: &str) { Cluster::give_up(it, reason) }
    fn now(it: &Cluster) -> Seconds { Cluster::now(it) }
    fn task(it: &Cluster, b: TaskId) -> &Task { Cluster::task(it, b) }
    fn state(it: &Cluster, task: TaskId) -> TaskState { Cluster::state(it, task) }
    fn since(it: &Cluster, task: TaskId) -> Seconds { Cluster::since(it, task) }
    fn expected_finish(it: &Cluster, task: TaskId) -> Option<Seconds> { Cluster::expected_finish(it, task) }
    fn parents(it: &Cluster, task: TaskId) -> &[Neighbour] { Cluster::parents(it, task) }
    fn children(it: &Cluster, task: TaskId) -> &[Neighbour] { Cluster::children(it, task) }
    fn devices(it: &Cluster, task: TaskId) -> &[u32] { Cluster::devices(it, task) }
    fn share(it: &Cluster, task: TaskId) -> f64 { Cluster::share(it, task) }
    fn interruptions(it: &Cluster, task: TaskId) -> u32 { Cluster::interruptions(it, task) }
    fn reason(it: &Cluster, task: TaskId) -> Option<&str> { Cluster::reason(it, task) }
    fn waiting(it: &Cluster) -> impl ExactSizeIterator<Item = TaskId> + DoubleEndedIterator + Clone { Cluster::waiting(it) }
    fn open_tasks(it: &Cluster) -> usize { Cluster::open_tasks(it) }
    fn tenants(it: &Cluster) -> &[Tenant] { Cluster::tenants(it) }
    fn platform(it: &Cluster) -> &Platform { Cluster::platform(it) }
    fn machines(it: &Cluster) -> impl DoubleEndedIterator<Item = MachineId> + Clone { Cluster::machines(it) }
    fn machine_state(it: &Cluster, machine: MachineId) -> MachineState { Cluster::machine_state(it, machine) }
    fn machine_name(it: &Cluster, machine: MachineId) -> String { Cluster::machine_name(it, machine) }
    fn held_since(it: &Cluster, machine: MachineId) -> Seconds { Cluster::held_since(it, machine) }
    fn is_idle(it: &Cluster, machine: MachineId) -> bool { Cluster::is_idle(it, machine) }
    fn queued(it: &Cluster, machine: MachineId) -> impl ExactSizeIterator<Item = TaskId> + DoubleEndedIterator + Clone { Cluster::queued(it, machine) }
    fn running(it: &Cluster, machine: MachineId) -> impl ExactSizeIterator<Item = TaskId> + DoubleEndedIterator + Clone { Cluster::running(it, machine) }
    fn free(it: &Cluster, machine: MachineId, resource: Resource<'_>) -> u64 { Cluster::free(it, machine, resource) }
    fn backlog(it: &Cluster, machine: MachineId) -> Seconds { Cluster::backlog(it, machine) }
    fn background(it: &Cluster, machine: MachineId) -> &[f64] { Cluster::background(it, machine) }
    fn kinds(it: &Cluster) -> impl ExactSizeIterator<Item = KindId> + Clone + use<> { Cluster::kinds(it) }
    fn kind_of(it: &Cluster, machine: MachineId) -> KindId { Cluster::kind_of(it, machine) }
    fn spec(it: &Cluster, kind: KindId) -> &Machine { Cluster::spec(it, kind) }
    fn offer(it: &Cluster, kind: KindId) -> Option<&Offer> { Cluster::offer(it, kind) }
    fn may_lease(it: &Cluster, kind: KindId) -> bool { Cluster::may_lease(it, kind) }
    fn sites(it: &Cluster) -> impl ExactSizeIterator<Item = SiteId> + Clone + use<> { Cluster::sites(it) }
    fn site(it: &Cluster, b: SiteId) -> &Site { Cluster::site(it, b) }
    fn find_site(it: &Cluster, name: &str) -> Option<SiteId> { Cluster::find_site(it, name) }
    fn site_of(it: &Cluster, kind: KindId) -> SiteId { Cluster::site_of(it, kind) }
    fn route(it: &Cluster, from: SiteId, to: SiteId) -> Option<&Route> { Cluster::route(it, from, to) }
};
const _: () = {
    has!(Event: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _announced(it: Event) { if let Event::Announced(a) = it { let _: TaskId = a; } }
    fn _ready(it: Event) { if let Event::Ready(a) = it { let _: TaskId = a; } }
    fn _finished(it: Event) { if let Event::Finished(a, b) = it { let _: (TaskId, MachineId) = (a, b); } }
    fn _interrupted(it: Event) { if let Event::Interrupted(a, b) = it { let _: (TaskId, MachineId) = (a, b); } }
    fn _up(it: Event) { if let Event::Up(a) = it { let _: MachineId = a; } }
    fn _down(it: Event) { if let Event::Down(a) = it { let _: MachineId = a; } }
    fn _idle(it: Event) { if let Event::Idle(a) = it { let _: MachineId = a; } }
    fn _wake(it: Event) { if let Event::Wake(a) = it { let _: u64 = a; } }
    fn _variants() -> Vec<Event> { use Event as E; vec![E::Settled] }
};
const _: () = {
    has!(MachineState: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _variants() -> Vec<MachineState> { use MachineState as E; vec![E::Booting, E::Up, E::Down, E::Gone] }
};
const _: () = {
    fn _object(_: &dyn Policy) {}
    fn react<T: Policy>(it: &mut T, event: &Event, turn: &mut Turn<'_>) { T::react(it, event, turn) }
};
const _: () = {
    has!(Refusal: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + std::error::Error + Display);
    fn _variants() -> Vec<Refusal> { use Refusal as E; vec![E::TaskState, E::MachineState, E::NotAllowed, E::NoRoom, E::Quota, E::InUse, E::Indivisible, E::TooManyActions] }
};
const _: () = {
    has!(TaskState: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _queued(it: TaskState) { if let TaskState::Queued(a) = it { let _: MachineId = a; } }
    fn _running(it: TaskState) { if let TaskState::Running(a) = it { let _: MachineId = a; } }
    fn _finished(it: TaskState) { if let TaskState::Finished(a) = it { let _: MachineId = a; } }
    fn _variants() -> Vec<TaskState> { use TaskState as E; vec![E::Blocked, E::Waiting, E::Rejected, E::Failed] }
    fn is_over(it: TaskState) -> bool { TaskState::is_over(it) }
};
const _: () = {
    has!(Turn<'static>: Send + Sync + Debug + std::ops::Deref);
    fn start<'a>(it: &mut Turn<'a>, task: TaskId, machine: MachineId) -> Result<(), Refusal> { Turn::start(it, task, machine) }
    fn queue<'a>(it: &mut Turn<'a>, task: TaskId, machine: MachineId) -> Result<(), Refusal> { Turn::queue(it, task, machine) }
    fn preempt<'a>(it: &mut Turn<'a>, task: TaskId) -> Result<(), Refusal> { Turn::preempt(it, task) }
    fn reject<'a>(it: &mut Turn<'a>, task: TaskId, reason: impl Into<String>) -> Result<(), Refusal> { Turn::reject(it, task, reason) }
    fn split<'a>(it: &mut Turn<'a>, task: TaskId, share: f64) -> Result<TaskId, Refusal> { Turn::split(it, task, share) }
    fn lease<'a>(it: &mut Turn<'a>, offer: KindId) -> Result<MachineId, Refusal> { Turn::lease(it, offer) }
    fn release<'a>(it: &mut Turn<'a>, machine: MachineId) -> Result<(), Refusal> { Turn::release(it, machine) }
    fn wake_at<'a>(it: &mut Turn<'a>, time: Seconds, tag: u64) -> Result<(), Refusal> { Turn::wake_at(it, time, tag) }
    fn rng<'s, 'a>(it: &'s mut Turn<'a>) -> &'s mut Rng { Turn::rng(it) }
};
const _: () = {
    has!(Aim: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Display + FromStr);
    fn _idle(it: Aim) { if let Aim::Idle(a) = it { let _: Box<str> = a; } }
    fn _variants() -> Vec<Aim> { use Aim as E; vec![E::Nodes, E::Cost, E::Imbalance] }
    fn resource(it: &Aim) -> Option<Resource<'_>> { Aim::resource(it) }
};
const _: () = {
    has!(Flow: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_from(it: Flow) -> TaskId { it.from }
    fn _field_to(it: Flow) -> TaskId { it.to }
    fn _field_bandwidth(it: Flow) -> Bandwidth { it.bandwidth }
    fn new(from: TaskId, to: TaskId, bandwidth: Bandwidth) -> Flow { Flow::new(from, to, bandwidth) }
};
const _: () = {
    has!(Item: Send + Sync + Clone + Debug + PartialEq);
    fn new(id: impl Into<Box<str>>, demand: Demand) -> Item { Item::new(id, demand) }
    fn with_label(it: Item, key: impl Into<Box<str>>, value: impl Into<Box<str>>) -> Item { Item::with_label(it, key, value) }
    fn with_affinity(it: Item, any_of: impl IntoIterator<Item = Selector>) -> Item { Item::with_affinity(it, any_of) }
    fn with_toleration(it: Item, toleration: Toleration) -> Item { Item::with_toleration(it, toleration) }
    fn with_anti_affinity(it: Item, selector: Selector) -> Item { Item::with_anti_affinity(it, selector) }
    fn with_everywhere(it: Item, everywhere: bool) -> Item { Item::with_everywhere(it, everywhere) }
    fn with_local(it: Item, local: bool) -> Item { Item::with_local(it, local) }
    fn with_divisible(it: Item, divisible: bool) -> Item { Item::with_divisible(it, divisible) }
    fn is_divisible(it: &Item) -> bool { Item::is_divisible(it) }
    fn is_everywhere(it: &Item) -> bool { Item::is_everywhere(it) }
    fn is_local(it: &Item) -> bool { Item::is_local(it) }
    fn id(it: &Item) -> &str { Item::id(it) }
    fn demand(it: &Item) -> &Demand { Item::demand(it) }
    fn label<'s>(it: &'s Item, key: &str) -> Option<&'s str> { Item::label(it, key) }
};
const _: () = {
    has!(Packing: Send + Sync + Clone + Debug);
    fn lower_bound(it: &Packing, aim: &Aim) -> f64 { Packing::lower_bound(it, aim) }
    fn new(items: Vec<Item>, pools: Vec<Pool>) -> Result<Packing, Error> { Packing::new(items, pools) }
    fn with_traffic(it: Packing, flows: Vec<Flow>, links: Vec<Link>) -> Result<Packing, Error> { Packing::with_traffic(it, flows, links) }
    fn with_headroom(it: Packing, headroom: f64) -> Result<Packing, Error> { Packing::with_headroom(it, headroom) }
    fn with_reserve(it: Packing, reserve: Demand) -> Packing { Packing::with_reserve(it, reserve) }
    fn with_warm_start(it: Packing, start: Placement) -> Result<Packing, Error> { Packing::with_warm_start(it, start) }
    fn items(it: &Packing) -> &[Item] { Packing::items(it) }
    fn pools(it: &Packing) -> &[Pool] { Packing::pools(it) }
    fn flows(it: &Packing) -> &[Flow] { Packing::flows(it) }
    fn links(it: &Packing) -> &[Link] { Packing::links(it) }
    fn warm_start(it: &Packing) -> Option<&Placement> { Packing::warm_start(it) }
    fn resources(it: &Packing) -> impl Iterator<Item = Resource<'_>> + Clone { Packing::resources(it) }
    fn usable(it: &Packing, pool: &Pool, resource: Resource<'_>) -> u64 { Packing::usable(it, pool, resource) }
    fn admit(it: &Packing, aim: &Aim) -> Result<(), Error> { Packing::admit(it, aim) }
};
const _: () = {
    has!(Placement: Send + Sync + Clone + Debug + PartialEq);
    fn new(packing: &Packing) -> Placement { Placement::new(packing) }
    fn add_node(it: &mut Placement, pool: KindId) -> MachineId { Placement::add_node(it, pool) }
    fn set(it: &mut Placement, item: TaskId, spot: Spot) { Placement::set(it, item, spot) }
    fn with_copies(it: Placement, packing: &Packing) -> Placement { Placement::with_copies(it, packing) }
    fn paths(it: &Placement) -> Option<&[Vec<String>]> { Placement::paths(it) }
    fn alternatives(it: &Placement) -> &[Placement] { Placement::alternatives(it) }
    fn node_names(it: &Placement, packing: &Packing) -> Vec<String> { Placement::node_names(it, packing) }
    fn nodes(it: &Placement) -> &[KindId] { Placement::nodes(it) }
    fn spots(it: &Placement) -> &[Spot] { Placement::spots(it) }
};
const _: () = {
    has!(PlacementMetrics<'static>: Send + Sync + Clone + Debug + PartialEq);
    fn _field_placed<'a>(it: PlacementMetrics<'a>) -> usize { it.placed }
    fn _field_unplaced<'a>(it: PlacementMetrics<'a>) -> usize { it.unplaced }
    fn _field_nodes_used<'a>(it: PlacementMetrics<'a>) -> usize { it.nodes_used }
    fn _field_cost<'a>(it: PlacementMetrics<'a>) -> Money { it.cost }
    fn _field_imbalance<'a>(it: PlacementMetrics<'a>) -> f64 { it.imbalance }
    fn _field_traffic<'a>(it: PlacementMetrics<'a>) -> Option<Bandwidth> { it.traffic }
    fn _field_resources<'a>(it: PlacementMetrics<'a>) -> Vec<ResourceUse<'a>> { it.resources }
    fn new<'a>(packing: &'a Packing, placement: &Placement) -> PlacementMetrics<'a> { PlacementMetrics::new(packing, placement) }
    fn binding<'s, 'a>(it: &'s PlacementMetrics<'a>) -> Option<&'s ResourceUse<'a>> { PlacementMetrics::binding(it) }
    fn get<'a>(it: &PlacementMetrics<'a>, aim: &Aim) -> f64 { PlacementMetrics::get(it, aim) }
};
const _: () = {
    fn _object(_: &dyn Placer) {}
    fn place<T: Placer>(it: &T, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> { T::place(it, packing, aim, run) }
};
const _: () = {
    has!(Pool: Send + Sync + Clone + Debug + PartialEq + From<Machine> + From<Offer>);
    fn with_label(it: Pool, key: impl Into<Box<str>>, value: impl Into<Box<str>>) -> Pool { Pool::with_label(it, key, value) }
    fn with_taint(it: Pool, taint: Taint) -> Pool { Pool::with_taint(it, taint) }
    fn with_resource(it: Pool, name: &str, amount: u64) -> Pool { Pool::with_resource(it, name, amount) }
    fn machine(it: &Pool) -> &Machine { Pool::machine(it) }
    fn is_fixed(it: &Pool) -> bool { Pool::is_fixed(it) }
    fn most(it: &Pool) -> Option<usize> { Pool::most(it) }
    fn label<'s>(it: &'s Pool, key: &str) -> Option<&'s str> { Pool::label(it, key) }
};
const _: () = {
    has!(Requirement: Send + Sync + Clone + Debug + PartialEq + Eq + PartialOrd + Ord);
    fn _in(it: Requirement) { if let Requirement::In(a) = it { let _: Vec<String> = a; } }
    fn _not_in(it: Requirement) { if let Requirement::NotIn(a) = it { let _: Vec<String> = a; } }
    fn _above(it: Requirement) { if let Requirement::Above(a) = it { let _: i64 = a; } }
    fn _below(it: Requirement) { if let Requirement::Below(a) = it { let _: i64 = a; } }
    fn _variants() -> Vec<Requirement> { use Requirement as E; vec![E::Exists, E::Absent] }
};
const _: () = {
    has!(Resilience: Send + Sync + Clone + Debug + PartialEq);
    fn _no(it: Resilience) { if let Resilience::No { node, proof, .. } = it { let _: (MachineId, String) = (node, proof); } }
    fn _not_found(it: Resilience) { if let Resilience::NotFound { node, .. } = it { let _: MachineId = node; } }
    fn _variants() -> Vec<Resilience> { use Resilience as E; vec![E::Yes] }
    fn new(packing: &Packing, placement: &Placement) -> Resilience { Resilience::new(packing, placement) }
};
const _: () = {
    has!(ResourceUse<'static>: Send + Sync + Clone + Debug + PartialEq);
    fn _field_resource<'a>(it: ResourceUse<'a>) -> Resource<'a> { it.resource }
    fn _field_allocated<'a>(it: ResourceUse<'a>) -> f64 { it.allocated }
    fn _field_capacity<'a>(it: ResourceUse<'a>) -> f64 { it.capacity }
    fn _field_idle<'a>(it: ResourceUse<'a>) -> f64 { it.idle }
    fn _field_share<'a>(it: ResourceUse<'a>) -> Option<f64> { it.share }
};
const _: () = {
    has!(Selector: Send + Sync + Clone + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    fn with(it: Selector, key: impl Into<Box<str>>, requirement: Requirement) -> Selector { Selector::with(it, key, requirement) }
    fn with_value(it: Selector, key: impl Into<Box<str>>, value: impl Into<String>) -> Selector { Selector::with_value(it, key, value) }
};
const _: () = {
    has!(Spot: Send + Sync + Clone + Debug + PartialEq);
    fn _placed(it: Spot) { if let Spot::Placed { node, devices, .. } = it { let _: (MachineId, Box<[u32]>) = (node, devices); } }
    fn _split(it: Spot) { if let Spot::Split { parts, .. } = it { let _: Box<[(MachineId, Cores)]> = parts; } }
    fn _everywhere(it: Spot) { if let Spot::Everywhere { on, without, .. } = it { let _: (Box<[MachineId]>, Box<[MachineId]>) = (on, without); } }
    fn _unplaced(it: Spot) { if let Spot::Unplaced { reason, .. } = it { let _: Box<str> = reason; } }
    fn placed(node: MachineId, devices: impl Into<Box<[u32]>>) -> Spot { Spot::placed(node, devices) }
    fn split(parts: impl Into<Box<[(MachineId, Cores)]>>) -> Spot { Spot::split(parts) }
    fn everywhere(on: impl Into<Box<[MachineId]>>, without: impl Into<Box<[MachineId]>>) -> Spot { Spot::everywhere(on, without) }
    fn unplaced(reason: impl Into<Box<str>>) -> Spot { Spot::unplaced(reason) }
    fn node(it: &Spot) -> Option<MachineId> { Spot::node(it) }
};
const _: () = {
    has!(Taint: Send + Sync + Clone + Debug + PartialEq + Eq);
    fn new(key: impl Into<Box<str>>, value: impl Into<Box<str>>) -> Taint { Taint::new(key, value) }
    fn with_effect(it: Taint, effect: impl Into<Box<str>>) -> Taint { Taint::with_effect(it, effect) }
};
const _: () = {
    has!(Toleration: Send + Sync + Clone + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    fn with_key(it: Toleration, key: impl Into<Box<str>>) -> Toleration { Toleration::with_key(it, key) }
    fn with_value(it: Toleration, value: impl Into<Box<str>>) -> Toleration { Toleration::with_value(it, value) }
    fn with_effect(it: Toleration, effect: impl Into<Box<str>>) -> Toleration { Toleration::with_effect(it, effect) }
};
const _: () = { fn check_placement(packing: &Packing, placement: &Placement) -> Vec<Violation> { model::check_placement(packing, placement) } };
const _: () = {
    has!(Fit: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_task(it: Fit) -> TaskId { it.task }
    fn _field_target(it: Fit) -> Target { it.target }
    fn _field_kind(it: Fit) -> KindId { it.kind }
    fn _field_start(it: Fit) -> Seconds { it.start }
    fn _field_finish(it: Fit) -> Seconds { it.finish }
};
const _: () = {
    fn _object(_: &dyn Planner) {}
    fn plan<T: Planner>(it: &T, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> { T::plan(it, problem, goal, run) }
};
const _: () = {
    has!(Plans: Send + Sync + Clone + Debug + PartialEq + From<Schedule>);
    fn with_others(it: Plans, others: impl IntoIterator<Item = Schedule>) -> Plans { Plans::with_others(it, others) }
    fn with_proven_bound(it: Plans, lower: f64) -> Plans { Plans::with_proven_bound(it, lower) }
    fn with_note(it: Plans, note: impl Into<String>) -> Plans { Plans::with_note(it, note) }
    fn best(it: &Plans) -> &Schedule { Plans::best(it) }
    fn into_best(it: Plans) -> Schedule { Plans::into_best(it) }
    fn schedules(it: &Plans) -> &[Schedule] { Plans::schedules(it) }
    fn proven_bound(it: &Plans) -> Option<f64> { Plans::proven_bound(it) }
    fn notes(it: &Plans) -> &[String] { Plans::notes(it) }
};
const _: () = {
    has!(ScheduleBuilder<'static>: Send + Clone + Debug);
    fn commit<'x>(it: &mut ScheduleBuilder<'x>, task: TaskId, target: Target) -> Result<Slot, Error> { ScheduleBuilder::commit(it, task, target) }
    fn commit_from<'x>(it: &mut ScheduleBuilder<'x>, task: TaskId, target: Target, not_before: Seconds) -> Result<Slot, Error> { ScheduleBuilder::commit_from(it, task, target, not_before) }
    fn reject<'x>(it: &mut ScheduleBuilder<'x>, task: TaskId, reason: impl Into<Box<str>>) -> Result<(), Error> { ScheduleBuilder::reject(it, task, reason) }
    fn reset<'x>(it: &mut ScheduleBuilder<'x>) { ScheduleBuilder::reset(it) }
    fn roll_back<'x>(it: &mut ScheduleBuilder<'x>, keep: usize) { ScheduleBuilder::roll_back(it, keep) }
    fn targets<'x>(it: &ScheduleBuilder<'x>, task: TaskId) -> impl Iterator<Item = Target> { ScheduleBuilder::targets(it, task) }
    fn probe<'x>(it: &ScheduleBuilder<'x>, task: TaskId, target: Target) -> Option<Fit> { ScheduleBuilder::probe(it, task, target) }
    fn fits<'x>(it: &ScheduleBuilder<'x>, task: TaskId) -> impl Iterator<Item = Fit> { ScheduleBuilder::fits(it, task) }
    fn earliest<'x>(it: &ScheduleBuilder<'x>, task: TaskId) -> Result<Fit, Error> { ScheduleBuilder::earliest(it, task) }
    fn added_cost<'x>(it: &ScheduleBuilder<'x>, fit: &Fit) -> Money { ScheduleBuilder::added_cost(it, fit) }
    fn new<'a>(problem: &'a Problem) -> Result<ScheduleBuilder<'a>, Error> { ScheduleBuilder::new(problem) }
    fn appending<'a>(it: ScheduleBuilder<'a>) -> ScheduleBuilder<'a> { ScheduleBuilder::appending(it) }
    fn problem<'a>(it: &ScheduleBuilder<'a>) -> &'a Problem { ScheduleBuilder::problem(it) }
    fn schedule<'s, 'a>(it: &'s ScheduleBuilder<'a>) -> &'s Schedule { ScheduleBuilder::schedule(it) }
    fn history<'s, 'a>(it: &'s ScheduleBuilder<'a>) -> &'s [TaskId] { ScheduleBuilder::history(it) }
    fn leased<'a>(it: &ScheduleBuilder<'a>, offer: KindId) -> usize { ScheduleBuilder::leased(it, offer) }
    fn complete<'a>(it: &mut ScheduleBuilder<'a>) -> Result<(), Error> { ScheduleBuilder::complete(it) }
    fn finish<'a>(it: ScheduleBuilder<'a>) -> Result<Schedule, Error> { ScheduleBuilder::finish(it) }
};
const _: () = {
    has!(Score: Send + Sync + Clone + Copy + Debug + Ord + PartialOrd + PartialEq + Eq);
    fn _field_violation(it: Score) -> f64 { it.violation }
    fn _field_value(it: Score) -> f64 { it.value }
    const _: Score = Score::WORST;
    fn new(violation: f64, value: f64) -> Score { Score::new(violation, value) }
    fn feasible(it: &Score) -> Option<f64> { Score::feasible(it) }
};
const _: () = {
    has!(Scorer<'static>: Send + Sync + Clone + Debug);
    fn new<'a>(problem: &'a Problem, goal: &Goal) -> Result<Scorer<'a>, Error> { Scorer::new(problem, goal) }
    fn score<'a>(it: &mut Scorer<'a>, schedule: &Schedule) -> Score { Scorer::score(it, schedule) }
};
const _: () = {
    has!(Target: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const fn machine(a: MachineId) -> Target { Target::machine(a) }
    const fn new_lease(offer: KindId) -> Target { Target::new_lease(offer) }
    fn existing(it: Target) -> Option<MachineId> { Target::existing(it) }
};
const _: () = {
    has!(Hosting: Send + Sync + Clone + Debug + PartialEq + Default);
    fn with_vm(it: Hosting, size: Machine) -> Hosting { Hosting::with_vm(it, size) }
    fn with_memory_overcommit(it: Hosting, memory_overcommit: f64) -> Hosting { Hosting::with_memory_overcommit(it, memory_overcommit) }
    fn with_sleep_power(it: Hosting, sleep_power: Watts) -> Hosting { Hosting::with_sleep_power(it, sleep_power) }
    fn with_wake_time(it: Hosting, wake_time: Seconds) -> Hosting { Hosting::with_wake_time(it, wake_time) }
    fn with_wake_energy(it: Hosting, wake_energy: Joules) -> Hosting { Hosting::with_wake_energy(it, wake_energy) }
    fn vms(it: &Hosting) -> &[Machine] { Hosting::vms(it) }
    fn memory_overcommit(it: &Hosting) -> f64 { Hosting::memory_overcommit(it) }
    fn sleep_power(it: &Hosting) -> Watts { Hosting::sleep_power(it) }
    fn wake_time(it: &Hosting) -> Seconds { Hosting::wake_time(it) }
    fn wake_energy(it: &Hosting) -> Joules { Hosting::wake_energy(it) }
};
const _: () = {
    has!(Link: Send + Sync + Clone + Debug + PartialEq);
    fn new(from: impl Into<Box<str>>, to: impl Into<Box<str>>) -> Link { Link::new(from, to) }
    fn with_bandwidth(it: Link, bandwidth: Bandwidth) -> Link { Link::with_bandwidth(it, bandwidth) }
    fn with_latency(it: Link, latency: Seconds) -> Link { Link::with_latency(it, latency) }
    fn with_price_per_gb(it: Link, price_per_gb: Money) -> Link { Link::with_price_per_gb(it, price_per_gb) }
    fn from(it: &Link) -> &str { Link::from(it) }
    fn to(it: &Link) -> &str { Link::to(it) }
    fn bandwidth(it: &Link) -> Option<Bandwidth> { Link::bandwidth(it) }
    fn latency(it: &Link) -> Seconds { Link::latency(it) }
    fn price_per_gb(it: &Link) -> Money { Link::price_per_gb(it) }
};
const _: () = {
    has!(Machine: Send + Sync + Clone + Debug + PartialEq);
    fn new(name: impl Into<Box<str>>) -> Machine { Machine::new(name) }
    fn with_count(it: Machine, count: usize) -> Machine { Machine::with_count(it, count) }
    fn with_site(it: Machine, site: impl Into<Box<str>>) -> Machine { Machine::with_site(it, site) }
    fn with_speed(it: Machine, speed: f64) -> Machine { Machine::with_speed(it, speed) }
    fn with_cores(it: Machine, cores: Cores) -> Machine { Machine::with_cores(it, cores) }
    fn with_memory(it: Machine, memory: Bytes) -> Machine { Machine::with_memory(it, memory) }
    fn with_gpus(it: Machine, gpus: Gpus) -> Machine { Machine::with_gpus(it, gpus) }
    fn with_resource(it: Machine, name: &str, amount: u64) -> Machine { Machine::with_resource(it, name, amount) }
    fn with_sharing(it: Machine, sharing: Sharing) -> Machine { Machine::with_sharing(it, sharing) }
    fn with_price_per_hour(it: Machine, price_per_hour: Money) -> Machine { Machine::with_price_per_hour(it, price_per_hour) }
    fn with_prices(it: Machine, prices: Series) -> Machine { Machine::with_prices(it, prices) }
    fn with_background(it: Machine, shares: Series) -> Machine { Machine::with_background(it, shares) }
    fn with_power(it: Machine, power: PowerCurve) -> Machine { Machine::with_power(it, power) }
    fn with_failure_rate(it: Machine, failure_rate: f64) -> Machine { Machine::with_failure_rate(it, failure_rate) }
    fn with_repair(it: Machine, repair: Seconds) -> Machine { Machine::with_repair(it, repair) }
    fn with_security(it: Machine, security: f64) -> Machine { Machine::with_security(it, security) }
    fn with_qos(it: Machine, dimension: &str, value: f64) -> Machine { Machine::with_qos(it, dimension, value) }
    fn with_busy_until(it: Machine, busy_until: Seconds) -> Machine { Machine::with_busy_until(it, busy_until) }
    fn with_running(it: Machine, demand: Demand, until: Seconds) -> Machine { Machine::with_running(it, demand, until) }
    fn name(it: &Machine) -> &str { Machine::name(it) }
    fn name_of(it: &Machine, copy: usize) -> String { Machine::name_of(it, copy) }
    fn count(it: &Machine) -> usize { Machine::count(it) }
    fn site(it: &Machine) -> Option<&str> { Machine::site(it) }
    fn speed(it: &Machine) -> f64 { Machine::speed(it) }
    fn capacity(it: &Machine) -> &Capacity { Machine::capacity(it) }
    fn sharing(it: &Machine) -> Sharing { Machine::sharing(it) }
    fn price_per_hour(it: &Machine) -> Money { Machine::price_per_hour(it) }
    fn prices(it: &Machine) -> Option<&Series> { Machine::prices(it) }
    fn price_from(it: &Machine, start: Seconds, length: Seconds) -> Money { Machine::price_from(it, start, length) }
    fn background(it: &Machine) -> Option<&Series> { Machine::background(it) }
    fn power(it: &Machine) -> Option<&PowerCurve> { Machine::power(it) }
    fn failure_rate(it: &Machine) -> f64 { Machine::failure_rate(it) }
    fn repair(it: &Machine) -> Option<Seconds> { Machine::repair(it) }
    fn security(it: &Machine) -> f64 { Machine::security(it) }
    fn qos(it: &Machine) -> impl Iterator<Item = (&str, f64)> { Machine::qos(it) }
    fn qos_value(it: &Machine, dimension: &str) -> Option<f64> { Machine::qos_value(it, dimension) }
    fn busy_until(it: &Machine) -> Seconds { Machine::busy_until(it) }
    fn running(it: &Machine) -> impl Iterator<Item = (&Demand, Seconds)> { Machine::running(it) }
};
const _: () = {
    has!(Network: Send + Sync + Clone + Copy + Debug + Default + PartialEq);
    fn new(bandwidth: Bandwidth) -> Network { Network::new(bandwidth) }
    fn with_latency(it: Network, latency: Seconds) -> Network { Network::with_latency(it, latency) }
    fn bandwidth(it: &Network) -> Option<Bandwidth> { Network::bandwidth(it) }
    fn latency(it: &Network) -> Seconds { Network::latency(it) }
};
const _: () = {
    has!(Offer: Send + Sync + Clone + Debug + PartialEq);
    fn new(machine: Machine) -> Offer { Offer::new(machine) }
    fn with_billing(it: Offer, billing: Seconds) -> Offer { Offer::with_billing(it, billing) }
    fn with_minimum(it: Offer, minimum: Seconds) -> Offer { Offer::with_minimum(it, minimum) }
    fn with_boot(it: Offer, boot: Seconds) -> Offer { Offer::with_boot(it, boot) }
    fn with_quota(it: Offer, quota: usize) -> Offer { Offer::with_quota(it, quota) }
    fn with_interruption_rate(it: Offer, interruption_rate: f64) -> Offer { Offer::with_interruption_rate(it, interruption_rate) }
    fn interruption_rate(it: &Offer) -> f64 { Offer::interruption_rate(it) }
    fn machine(it: &Offer) -> &Machine { Offer::machine(it) }
    fn billing(it: &Offer) -> Seconds { Offer::billing(it) }
    fn minimum(it: &Offer) -> Seconds { Offer::minimum(it) }
    fn boot(it: &Offer) -> Seconds { Offer::boot(it) }
    fn quota(it: &Offer) -> Option<usize> { Offer::quota(it) }
    fn billed(it: &Offer, length: Seconds) -> Seconds { Offer::billed(it, length) }
    fn price_from(it: &Offer, start: Seconds, length: Seconds) -> Money { Offer::price_from(it, start, length) }
    fn price(it: &Offer, length: Seconds) -> Money { Offer::price(it, length) }
};
const _: () = {
    has!(Ownership: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq);
    fn _variants() -> Vec<Ownership> { use Ownership as E; vec![E::Public, E::Private] }
};
const _: () = {
    has!(Platform: Send + Sync + Clone + Debug + Default + PartialEq + FromIterator<Machine>);
    fn new() -> Platform { Platform::new() }
    fn with_network(it: Platform, network: Network) -> Platform { Platform::with_network(it, network) }
    fn with_site(it: Platform, site: Site) -> Platform { Platform::with_site(it, site) }
    fn with_link(it: Platform, link: Link) -> Platform { Platform::with_link(it, link) }
    fn with_machine(it: Platform, machine: Machine) -> Platform { Platform::with_machine(it, machine) }
    fn with_offer(it: Platform, offer: Offer) -> Platform { Platform::with_offer(it, offer) }
    fn with_lower_is_better(it: Platform, dimension: impl Into<Box<str>>) -> Platform { Platform::with_lower_is_better(it, dimension) }
    fn with_hosting(it: Platform, hosting: Hosting) -> Platform { Platform::with_hosting(it, hosting) }
    fn hosting(it: &Platform) -> &Hosting { Platform::hosting(it) }
    fn of_vms(it: &Platform) -> Platform { Platform::of_vms(it) }
    fn network(it: &Platform) -> &Network { Platform::network(it) }
    fn sites(it: &Platform) -> &[Site] { Platform::sites(it) }
    fn links(it: &Platform) -> &[Link] { Platform::links(it) }
    fn machines(it: &Platform) -> &[Machine] { Platform::machines(it) }
    fn offers(it: &Platform) -> &[Offer] { Platform::offers(it) }
    fn is_lower_better(it: &Platform, dimension: &str) -> bool { Platform::is_lower_better(it, dimension) }
    fn validate(it: &Platform) -> Result<(), Error> { Platform::validate(it) }
};
const _: () = {
    has!(PowerCurve: Send + Sync + Clone + Debug + PartialEq);
    fn new(points: impl IntoIterator<Item = Watts>) -> PowerCurve { PowerCurve::new(points) }
    fn linear(idle: Watts, full: Watts) -> PowerCurve { PowerCurve::linear(idle, full) }
    fn points(it: &PowerCurve) -> &[Watts] { PowerCurve::points(it) }
    fn at(it: &PowerCurve, load: f64) -> Watts { PowerCurve::at(it, load) }
};
const _: () = {
    has!(Route: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_latency(it: Route) -> Seconds { it.latency }
    fn _field_bandwidth(it: Route) -> Bandwidth { it.bandwidth }
    fn _field_price_per_gb(it: Route) -> Money { it.price_per_gb }
    fn time(it: &Route, data: Bytes) -> Seconds { Route::time(it, data) }
    fn price(it: &Route, data: Bytes) -> Money { Route::price(it, data) }
};
const _: () = {
    has!(Series: Send + Sync + Clone + Debug + PartialEq);
    fn new(step: Seconds, values: impl IntoIterator<Item = f64>) -> Series { Series::new(step, values) }
    fn constant(value: f64) -> Series { Series::constant(value) }
    fn step(it: &Series) -> Seconds { Series::step(it) }
    fn values(it: &Series) -> &[f64] { Series::values(it) }
    fn at(it: &Series, time: Seconds) -> f64 { Series::at(it, time) }
    fn integral(it: &Series, from: Seconds, to: Seconds) -> f64 { Series::integral(it, from, to) }
};
const _: () = {
    has!(Sharing: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq);
    fn _variants() -> Vec<Sharing> { use Sharing as E; vec![E::Space, E::Time] }
};
const _: () = {
    has!(Site: Send + Sync + Clone + Debug + PartialEq);
    fn new(name: impl Into<Box<str>>) -> Site { Site::new(name) }
    fn with_ownership(it: Site, ownership: Ownership) -> Site { Site::with_ownership(it, ownership) }
    fn with_carbon_intensity(it: Site, grams_per_kwh: f64) -> Site { Site::with_carbon_intensity(it, grams_per_kwh) }
    fn with_carbon(it: Site, grams_per_kwh: Series) -> Site { Site::with_carbon(it, grams_per_kwh) }
    fn with_revenue(it: Site, per_core_hour: Series) -> Site { Site::with_revenue(it, per_core_hour) }
    fn with_pue(it: Site, pue: f64) -> Site { Site::with_pue(it, pue) }
    fn name(it: &Site) -> &str { Site::name(it) }
    fn ownership(it: &Site) -> Ownership { Site::ownership(it) }
    fn carbon_intensity(it: &Site) -> Option<f64> { Site::carbon_intensity(it) }
    fn carbon(it: &Site) -> Option<&Series> { Site::carbon(it) }
    fn revenue(it: &Site) -> Option<&Series> { Site::revenue(it) }
    fn pue(it: &Site) -> f64 { Site::pue(it) }
};
const _: () = {
    has!(Problem: Send + Sync + Clone + Debug);
    fn supply(it: &Problem, kind: KindId) -> Option<usize> { Problem::supply(it, kind) }
    fn ensure_runnable(it: &Problem) -> Result<(), Error> { Problem::ensure_runnable(it) }
    fn rules(it: &Problem) -> Rules { Problem::rules(it) }
    fn new(workload: Workload, platform: Platform) -> Result<Problem, Error> { Problem::new(workload, platform) }
    fn workload(it: &Problem) -> &Workload { Problem::workload(it) }
    fn platform(it: &Problem) -> &Platform { Problem::platform(it) }
    fn tasks(it: &Problem) -> impl ExactSizeIterator<Item = TaskId> + DoubleEndedIterator + Clone + use<> { Problem::tasks(it) }
    fn task(it: &Problem, b: TaskId) -> &Task { Problem::task(it, b) }
    fn parents(it: &Problem, task: TaskId) -> &[Neighbour] { Problem::parents(it, task) }
    fn children(it: &Problem, task: TaskId) -> &[Neighbour] { Problem::children(it, task) }
    fn topological(it: &Problem) -> &[TaskId] { Problem::topological(it) }
    fn order_by(it: &Problem, priority: impl Fn(TaskId) -> f64) -> Vec<TaskId> { Problem::order_by(it, priority) }
    fn machines(it: &Problem) -> impl ExactSizeIterator<Item = MachineId> + DoubleEndedIterator + Clone + use<> { Problem::machines(it) }
    fn kind_of(it: &Problem, machine: MachineId) -> KindId { Problem::kind_of(it, machine) }
    fn machine_name(it: &Problem, machine: MachineId) -> String { Problem::machine_name(it, machine) }
    fn kinds(it: &Problem) -> impl ExactSizeIterator<Item = KindId> + DoubleEndedIterator + Clone + use<> { Problem::kinds(it) }
    fn machines_of(it: &Problem, kind: KindId) -> impl ExactSizeIterator<Item = MachineId> + Clone + use<> { Problem::machines_of(it, kind) }
    fn spec(it: &Problem, kind: KindId) -> &Machine { Problem::spec(it, kind) }
    fn offer(it: &Problem, kind: KindId) -> Option<&Offer> { Problem::offer(it, kind) }
    fn shortlist(it: &Problem) -> &[KindId] { Problem::shortlist(it) }
    fn usable_kinds(it: &Problem) -> impl Iterator<Item = KindId> + Clone { Problem::usable_kinds(it) }
    fn sites(it: &Problem) -> impl ExactSizeIterator<Item = SiteId> + Clone + use<> { Problem::sites(it) }
    fn site(it: &Problem, b: SiteId) -> &Site { Problem::site(it, b) }
    fn find_site(it: &Problem, name: &str) -> Option<SiteId> { Problem::find_site(it, name) }
    fn site_of(it: &Problem, kind: KindId) -> SiteId { Problem::site_of(it, kind) }
    fn route(it: &Problem, from: SiteId, to: SiteId) -> Option<&Route> { Problem::route(it, from, to) }
    fn inputs(it: &Problem, task: TaskId) -> &[(SiteId, Bytes)] { Problem::inputs(it, task) }
    fn time(it: &Problem, task: TaskId, kind: KindId) -> Option<Seconds> { Problem::time(it, task, kind) }
    fn time_on(it: &Problem, task: TaskId, machine: MachineId) -> Option<Seconds> { Problem::time_on(it, task, machine) }
};
const _: () = {
    has!(Rule: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display);
    fn _variants() -> Vec<Rule> { use Rule as E; vec![E::Precedence, E::Release, E::Capacity, E::Pin, E::Sensitive, E::Input, E::Route, E::Lease, E::Busy, E::Background] }
};
const _: () = {
    has!(Rules: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq);
    const _: Rules = Rules::NONE;
    const _: Rules = Rules::BUILDER;
    const fn with(it: Rules, rule: Rule) -> Rules { Rules::with(it, rule) }
    const fn without(it: Rules, rule: Rule) -> Rules { Rules::without(it, rule) }
    const fn contains(it: Rules, rule: Rule) -> bool { Rules::contains(it, rule) }
    fn iter(it: Rules) -> impl Iterator<Item = Rule> { Rules::iter(it) }
};
const _: () = {
    has!(Capacity: Send + Sync + Clone + Debug + Default + PartialEq);
    fn cores(it: &Capacity) -> Option<Cores> { Capacity::cores(it) }
    fn memory(it: &Capacity) -> Option<Bytes> { Capacity::memory(it) }
    fn gpus(it: &Capacity) -> Gpus { Capacity::gpus(it) }
    fn named(it: &Capacity) -> impl Iterator<Item = (&str, u64)> { Capacity::named(it) }
    fn amount(it: &Capacity, resource: Resource<'_>) -> u64 { Capacity::amount(it, resource) }
    fn load(it: &Capacity, demand: &Demand) -> f64 { Capacity::load(it, demand) }
};
const _: () = {
    has!(Demand: Send + Sync + Clone + Debug + PartialEq + Default);
    fn with_cores(it: Demand, cores: Cores) -> Demand { Demand::with_cores(it, cores) }
    fn with_memory(it: Demand, memory: Bytes) -> Demand { Demand::with_memory(it, memory) }
    fn with_gpus(it: Demand, gpus: Gpus) -> Demand { Demand::with_gpus(it, gpus) }
    fn with_resource(it: Demand, name: &str, amount: u64) -> Demand { Demand::with_resource(it, name, amount) }
    fn cores(it: &Demand) -> Cores { Demand::cores(it) }
    fn memory(it: &Demand) -> Bytes { Demand::memory(it) }
    fn gpus(it: &Demand) -> Gpus { Demand::gpus(it) }
    fn named(it: &Demand) -> impl Iterator<Item = (&str, u64)> { Demand::named(it) }
    fn amount(it: &Demand, resource: Resource<'_>) -> u64 { Demand::amount(it, resource) }
};
const _: () = {
    has!(Resource<'static>: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Display);
    fn _named<'a>(it: Resource<'a>) { if let Resource::Named(a) = it { let _: &'a str = a; } }
    fn _variants<'a>() -> Vec<Resource<'a>> { use Resource as E; vec![E::Cores, E::Memory, E::Gpus] }
};
const _: () = {
    has!(Rng: Send + Sync + Clone + Debug);
    fn new(seed: u64) -> Rng { Rng::new(seed) }
    fn stream(seed: u64, b: u64) -> Rng { Rng::stream(seed, b) }
    fn bits(it: &mut Rng) -> u64 { Rng::bits(it) }
    fn unit(it: &mut Rng) -> f64 { Rng::unit(it) }
    fn between(it: &mut Rng, low: f64, high: f64) -> f64 { Rng::between(it, low, high) }
    fn below(it: &mut Rng, count: usize) -> usize { Rng::below(it, count) }
    fn chance(it: &mut Rng, probability: f64) -> bool { Rng::chance(it, probability) }
    fn exponential(it: &mut Rng) -> f64 { Rng::exponential(it) }
    fn normal(it: &mut Rng) -> f64 { Rng::normal(it) }
    fn log_normal(it: &mut Rng, variation: f64) -> f64 { Rng::log_normal(it, variation) }
    fn weighted(it: &mut Rng, weights: &[f64]) -> usize { Rng::weighted(it, weights) }
    fn shuffle<T>(it: &mut Rng, items: &mut [T]) { Rng::shuffle::<T>(it, items) }
};
const _: () = {
    has!(Lease: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_kind(it: Lease) -> KindId { it.kind }
    fn _field_start(it: Lease) -> Seconds { it.start }
    fn _field_end(it: Lease) -> Seconds { it.end }
    fn new(kind: KindId, start: Seconds, end: Seconds) -> Lease { Lease::new(kind, start, end) }
};
const _: () = {
    has!(Outcome<'static>: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _finished<'a>(it: Outcome<'a>) { if let Outcome::Finished(a) = it { let _: Slot = a; } }
    fn _rejected<'a>(it: Outcome<'a>) { if let Outcome::Rejected(a) = it { let _: &'a str = a; } }
    fn _failed<'a>(it: Outcome<'a>) { if let Outcome::Failed(a) = it { let _: &'a str = a; } }
    fn _variants<'a>() -> Vec<Outcome<'a>> { use Outcome as E; vec![E::Missing] }
};
const _: () = {
    has!(Part: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_share(it: Part) -> f64 { it.share }
    fn _field_slot(it: Part) -> Slot { it.slot }
    fn new(share: f64, slot: Slot) -> Part { Part::new(share, slot) }
};
const _: () = {
    has!(Schedule: Send + Sync + Debug + PartialEq + Clone);
    fn new(problem: &Problem) -> Schedule { Schedule::new(problem) }
    fn set(it: &mut Schedule, task: TaskId, slot: Slot) { Schedule::set(it, task, slot) }
    fn add_part(it: &mut Schedule, task: TaskId, part: Part) { Schedule::add_part(it, task, part) }
    fn parts(it: &Schedule, task: TaskId) -> &[Part] { Schedule::parts(it, task) }
    fn pieces(it: &Schedule) -> impl Iterator<Item = (TaskId, Part)> + Clone { Schedule::pieces(it) }
    fn set_devices(it: &mut Schedule, task: TaskId, devices: impl IntoIterator<Item = u32>) { Schedule::set_devices(it, task, devices) }
    fn reject(it: &mut Schedule, task: TaskId, reason: impl Into<Box<str>>) { Schedule::reject(it, task, reason) }
    fn fail(it: &mut Schedule, task: TaskId, reason: impl Into<Box<str>>) { Schedule::fail(it, task, reason) }
    fn add_lease(it: &mut Schedule, lease: Lease) -> MachineId { Schedule::add_lease(it, lease) }
    fn slot(it: &Schedule, task: TaskId) -> Option<Slot> { Schedule::slot(it, task) }
    fn slots(it: &Schedule) -> impl Iterator<Item = (TaskId, Slot)> + Clone { Schedule::slots(it) }
    fn outcome(it: &Schedule, task: TaskId) -> Outcome<'_> { Schedule::outcome(it, task) }
    fn devices(it: &Schedule, task: TaskId) -> &[u32] { Schedule::devices(it, task) }
    fn machines(it: &Schedule) -> impl ExactSizeIterator<Item = MachineId> + Clone + use<> { Schedule::machines(it) }
    fn leases(it: &Schedule) -> impl ExactSizeIterator<Item = (MachineId, Lease)> + Clone { Schedule::leases(it) }
    fn lease(it: &Schedule, machine: MachineId) -> Option<Lease> { Schedule::lease(it, machine) }
    fn kind_of(it: &Schedule, problem: &Problem, machine: MachineId) -> KindId { Schedule::kind_of(it, problem, machine) }
    fn machine_names(it: &Schedule, problem: &Problem) -> Vec<String> { Schedule::machine_names(it, problem) }
    fn makespan(it: &Schedule) -> Seconds { Schedule::makespan(it) }
};
const _: () = {
    has!(Slot: Send + Sync + Clone + Copy + Debug + PartialEq);
    fn _field_machine(it: Slot) -> MachineId { it.machine }
    fn _field_start(it: Slot) -> Seconds { it.start }
    fn _field_finish(it: Slot) -> Seconds { it.finish }
    fn new(machine: MachineId, start: Seconds, finish: Seconds) -> Slot { Slot::new(machine, start, finish) }
};
const _: () = {
    has!(Bandwidth: Send + Sync + Clone + Copy + Debug + Default + PartialEq + PartialOrd + std::ops::Add + std::ops::Sub + std::ops::AddAssign + std::ops::SubAssign + std::ops::Mul<f64> + std::ops::Div<f64> + Sum + Display);
    fn _field_0(it: Bandwidth) -> f64 { it.0 }
    const _: Bandwidth = Bandwidth::ZERO;
    fn max(it: Bandwidth, other: Bandwidth) -> Bandwidth { Bandwidth::max(it, other) }
    fn min(it: Bandwidth, other: Bandwidth) -> Bandwidth { Bandwidth::min(it, other) }
    fn total_cmp(it: &Bandwidth, other: &Bandwidth) -> std::cmp::Ordering { Bandwidth::total_cmp(it, other) }
};
const _: () = {
    has!(Bytes: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Hash + Display);
    fn _field_0(it: Bytes) -> u64 { it.0 }
    const _: Bytes = Bytes::ZERO;
    const fn mb(count: u64) -> Bytes { Bytes::mb(count) }
    const fn gib(count: u64) -> Bytes { Bytes::gib(count) }
};
const _: () = {
    has!(Cores: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Hash + Display);
    const _: Cores = Cores::ZERO;
    const fn new(whole: u64) -> Cores { Cores::new(whole) }
    const fn from_milli(milli: u64) -> Cores { Cores::from_milli(milli) }
    const fn milli(it: Cores) -> u64 { Cores::milli(it) }
    fn get(it: Cores) -> f64 { Cores::get(it) }
};
const _: () = {
    has!(Gpus: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Hash + Display);
    const _: Gpus = Gpus::ZERO;
    const fn new(whole: u64) -> Gpus { Gpus::new(whole) }
    const fn from_milli(milli: u64) -> Gpus { Gpus::from_milli(milli) }
    const fn milli(it: Gpus) -> u64 { Gpus::milli(it) }
    fn get(it: Gpus) -> f64 { Gpus::get(it) }
};
const _: () = {
    has!(Joules: Send + Sync + Clone + Copy + Debug + Default + PartialEq + PartialOrd + std::ops::Add + std::ops::Sub + std::ops::AddAssign + std::ops::SubAssign + std::ops::Mul<f64> + std::ops::Div<f64> + Sum + Display);
    fn _field_0(it: Joules) -> f64 { it.0 }
    const _: Joules = Joules::ZERO;
    fn max(it: Joules, other: Joules) -> Joules { Joules::max(it, other) }
    fn min(it: Joules, other: Joules) -> Joules { Joules::min(it, other) }
    fn total_cmp(it: &Joules, other: &Joules) -> std::cmp::Ordering { Joules::total_cmp(it, other) }
};
const _: () = {
    has!(Money: Send + Sync + Clone + Copy + Debug + Default + PartialEq + PartialOrd + std::ops::Add + std::ops::Sub + std::ops::AddAssign + std::ops::SubAssign + std::ops::Mul<f64> + std::ops::Div<f64> + Sum + Display);
    fn _field_0(it: Money) -> f64 { it.0 }
    const _: Money = Money::ZERO;
    fn max(it: Money, other: Money) -> Money { Money::max(it, other) }
    fn min(it: Money, other: Money) -> Money { Money::min(it, other) }
    fn total_cmp(it: &Money, other: &Money) -> std::cmp::Ordering { Money::total_cmp(it, other) }
};
const _: () = {
    has!(Seconds: Send + Sync + Clone + Copy + Debug + Default + PartialEq + PartialOrd + std::ops::Add + std::ops::Sub + std::ops::AddAssign + std::ops::SubAssign + std::ops::Mul<f64> + std::ops::Div<f64> + Sum + Display);
    fn _field_0(it: Seconds) -> f64 { it.0 }
    const _: Seconds = Seconds::ZERO;
    fn max(it: Seconds, other: Seconds) -> Seconds { Seconds::max(it, other) }
    fn min(it: Seconds, other: Seconds) -> Seconds { Seconds::min(it, other) }
    fn total_cmp(it: &Seconds, other: &Seconds) -> std::cmp::Ordering { Seconds::total_cmp(it, other) }
};
const _: () = {
    has!(Watts: Send + Sync + Clone + Copy + Debug + Default + PartialEq + PartialOrd + std::ops::Add + std::ops::Sub + std::ops::AddAssign + std::ops::SubAssign + std::ops::Mul<f64> + std::ops::Div<f64> + Sum + Display);
    fn _field_0(it: Watts) -> f64 { it.0 }
    const _: Watts = Watts::ZERO;
    fn max(it: Watts, other: Watts) -> Watts { Watts::max(it, other) }
    fn min(it: Watts, other: Watts) -> Watts { Watts::min(it, other) }
    fn total_cmp(it: &Watts, other: &Watts) -> std::cmp::Ordering { Watts::total_cmp(it, other) }
};
const _: () = {
    has!(Edge: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _field_parent(it: Edge) -> TaskId { it.parent }
    fn _field_child(it: Edge) -> TaskId { it.child }
    fn _field_data(it: Edge) -> Bytes { it.data }
};
const _: () = {
    has!(Expectation: Send + Sync + Clone + Debug + PartialEq);
    fn new(dimension: impl Into<Box<str>>, value: f64) -> Expectation { Expectation::new(dimension, value) }
    fn with_weight(it: Expectation, weight: f64) -> Expectation { Expectation::with_weight(it, weight) }
    fn dimension(it: &Expectation) -> &str { Expectation::dimension(it) }
    fn value(it: &Expectation) -> f64 { Expectation::value(it) }
    fn weight(it: &Expectation) -> f64 { Expectation::weight(it) }
};
const _: () = {
    has!(Neighbour: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    fn _field_task(it: Neighbour) -> TaskId { it.task }
    fn _field_data(it: Neighbour) -> Bytes { it.data }
};
const _: () = {
    has!(Relation: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    fn _variants() -> Vec<Relation> { use Relation as E; vec![E::Strong, E::Weak, E::None] }
};
const _: () = {
    has!(Task: Send + Sync + Clone + Debug + PartialEq);
    fn new(id: impl Into<Box<str>>) -> Task { Task::new(id) }
    fn with_work(it: Task, work: f64) -> Task { Task::with_work(it, work) }
    fn with_runtime(it: Task, runtime: Seconds) -> Task { Task::with_runtime(it, runtime) }
    fn with_runtime_on(it: Task, machine: impl Into<Box<str>>, runtime: Seconds) -> Task { Task::with_runtime_on(it, machine, runtime) }
    fn with_demand(it: Task, demand: Demand) -> Task { Task::with_demand(it, demand) }
    fn with_cores(it: Task, cores: Cores) -> Task { Task::with_cores(it, cores) }
    fn with_memory(it: Task, memory: Bytes) -> Task { Task::with_memory(it, memory) }
    fn with_gpus(it: Task, gpus: Gpus) -> Task { Task::with_gpus(it, gpus) }
    fn with_release(it: Task, release: Seconds) -> Task { Task::with_release(it, release) }
    fn with_deadline(it: Task, deadline: Seconds) -> Task { Task::with_deadline(it, deadline) }
    fn with_estimate(it: Task, estimate: Seconds) -> Task { Task::with_estimate(it, estimate) }
    fn with_priority(it: Task, priority: i32) -> Task { Task::with_priority(it, priority) }
    fn with_tenant(it: Task, tenant: impl Into<Box<str>>) -> Task { Task::with_tenant(it, tenant) }
    fn with_site(it: Task, site: impl Into<Box<str>>) -> Task { Task::with_site(it, site) }
    fn with_machine(it: Task, machine: impl Into<Box<str>>) -> Task { Task::with_machine(it, machine) }
    fn with_sensitive(it: Task, sensitive: bool) -> Task { Task::with_sensitive(it, sensitive) }
    fn with_home(it: Task, site: impl Into<Box<str>>) -> Task { Task::with_home(it, site) }
    fn with_divisible(it: Task, divisible: bool) -> Task { Task::with_divisible(it, divisible) }
    fn with_input(it: Task, site: impl Into<Box<str>>, data: Bytes) -> Task { Task::with_input(it, site, data) }
    fn with_expectation(it: Task, expectation: Expectation) -> Task { Task::with_expectation(it, expectation) }
    fn with_trust(it: Task, trust: TrustDemand) -> Task { Task::with_trust(it, trust) }
    fn id(it: &Task) -> &str { Task::id(it) }
    fn work(it: &Task) -> Option<f64> { Task::work(it) }
    fn runtimes(it: &Task) -> impl Iterator<Item = (&str, Seconds)> { Task::runtimes(it) }
    fn demand(it: &Task) -> &Demand { Task::demand(it) }
    fn release(it: &Task) -> Seconds { Task::release(it) }
    fn deadline(it: &Task) -> Option<Seconds> { Task::deadline(it) }
    fn estimate(it: &Task) -> Option<Seconds> { Task::estimate(it) }
    fn priority(it: &Task) -> i32 { Task::priority(it) }
    fn tenant(it: &Task) -> Option<&str> { Task::tenant(it) }
    fn site(it: &Task) -> Option<&str> { Task::site(it) }
    fn machine(it: &Task) -> Option<&str> { Task::machine(it) }
    fn is_sensitive(it: &Task) -> bool { Task::is_sensitive(it) }
    fn home(it: &Task) -> Option<&str> { Task::home(it) }
    fn is_divisible(it: &Task) -> bool { Task::is_divisible(it) }
    fn inputs(it: &Task) -> impl Iterator<Item = (&str, Bytes)> { Task::inputs(it) }
    fn expectations(it: &Task) -> &[Expectation] { Task::expectations(it) }
    fn trust(it: &Task) -> Option<&TrustDemand> { Task::trust(it) }
};
const _: () = {
    has!(Tenant: Send + Sync + Clone + Debug + PartialEq);
    fn new(name: impl Into<Box<str>>) -> Tenant { Tenant::new(name) }
    fn with_weight(it: Tenant, weight: f64) -> Tenant { Tenant::with_weight(it, weight) }
    fn with_guarantee(it: Tenant, guarantee: Cores) -> Tenant { Tenant::with_guarantee(it, guarantee) }
    fn with_limit(it: Tenant, limit: Cores) -> Tenant { Tenant::with_limit(it, limit) }
    fn name(it: &Tenant) -> &str { Tenant::name(it) }
    fn weight(it: &Tenant) -> f64 { Tenant::weight(it) }
    fn guarantee(it: &Tenant) -> Option<Cores> { Tenant::guarantee(it) }
    fn limit(it: &Tenant) -> Option<Cores> { Tenant::limit(it) }
};
const _: () = {
    has!(TimeMatrix: Send + Sync + Clone + Debug + PartialEq);
    fn new(machines: usize, times: Vec<f64>) -> Result<TimeMatrix, Error> { TimeMatrix::new(machines, times) }
    fn with_machines<S: Into<Box<str>>>(it: TimeMatrix, names: impl IntoIterator<Item = S>) -> TimeMatrix { TimeMatrix::with_machines::<S>(it, names) }
    fn tasks(it: &TimeMatrix) -> usize { TimeMatrix::tasks(it) }
    fn machines(it: &TimeMatrix) -> impl ExactSizeIterator<Item = &str> { TimeMatrix::machines(it) }
    fn get(it: &TimeMatrix, task: usize, machine: usize) -> Option<Seconds> { TimeMatrix::get(it, task, machine) }
};
const _: () = {
    has!(TrustDemand: Send + Sync + Clone + Copy + Debug + Default + PartialEq);
    fn with_security(it: TrustDemand, security: f64) -> TrustDemand { TrustDemand::with_security(it, security) }
    fn with_reliability(it: TrustDemand, reliability: f64) -> TrustDemand { TrustDemand::with_reliability(it, reliability) }
    fn with_relation(it: TrustDemand, relation: Relation) -> TrustDemand { TrustDemand::with_relation(it, relation) }
    fn security(it: &TrustDemand) -> f64 { TrustDemand::security(it) }
    fn reliability(it: &TrustDemand) -> f64 { TrustDemand::reliability(it) }
    fn relation(it: &TrustDemand) -> Relation { TrustDemand::relation(it) }
};
const _: () = {
    has!(Workload: Send + Sync + Clone + Debug + Default + PartialEq + FromIterator<Task>);
    fn new() -> Workload { Workload::new() }
    fn from_matrix(matrix: TimeMatrix) -> Workload { Workload::from_matrix(matrix) }
    fn add(it: &mut Workload, task: Task) -> TaskId { Workload::add(it, task) }
    fn link(it: &mut Workload, parent: TaskId, child: TaskId, data: Bytes) { Workload::link(it, parent, child, data) }
    fn map_tasks(it: Workload, change: impl FnMut(Task) -> Task) -> Workload { Workload::map_tasks(it, change) }
    fn scaled(it: Workload, factor: f64) -> Workload { Workload::scaled(it, factor) }
    fn with_tenant(it: Workload, tenant: Tenant) -> Workload { Workload::with_tenant(it, tenant) }
    fn tenants(it: &Workload) -> &[Tenant] { Workload::tenants(it) }
    fn tasks(it: &Workload) -> &[Task] { Workload::tasks(it) }
    fn edges(it: &Workload) -> &[Edge] { Workload::edges(it) }
    fn matrix(it: &Workload) -> Option<&TimeMatrix> { Workload::matrix(it) }
    fn validate(it: &Workload) -> Result<(), Error> { Workload::validate(it) }
};
