//! Every public item of `stratiform-formats`.

use std::fmt::Debug;
use std::fmt::Display;
use std::path::Path;
use std::path::PathBuf;
use std::str::FromStr;

use super::*;

const _: () = { fn duration(text: &str) -> Result<Seconds, formats::Error> { formats::quantity::duration(text) } };
const _: () = { fn bytes(text: &str) -> Result<Bytes, formats::Error> { formats::quantity::bytes(text) } };
const _: () = { fn bandwidth(text: &str) -> Result<Bandwidth, formats::Error> { formats::quantity::bandwidth(text) } };
const _: () = { fn money(text: &str) -> Result<Money, formats::Error> { formats::quantity::money(text) } };
const _: () = { fn count(text: &str) -> Result<u64, formats::Error> { formats::quantity::count(text) } };
const _: () = {
    has!(formats::Diagnostic: Send + Sync + Clone + Debug + PartialEq + Eq + Display);
    fn file(it: &formats::Diagnostic) -> Option<&str> { formats::Diagnostic::file(it) }
    fn location(it: &formats::Diagnostic) -> Option<&formats::Location> { formats::Diagnostic::location(it) }
    fn message(it: &formats::Diagnostic) -> &str { formats::Diagnostic::message(it) }
};
const _: () = {
    has!(formats::Error: Send + Sync + Clone + Debug + std::error::Error + Display + From<std::io::Error> + From<Error>);
    fn diagnostics(it: &formats::Error) -> &[formats::Diagnostic] { formats::Error::diagnostics(it) }
    fn io_kind(it: &formats::Error) -> Option<std::io::ErrorKind> { formats::Error::io_kind(it) }
};
const _: () = {
    has!(formats::Location: Send + Sync + Clone + Debug + PartialEq + Eq);
    fn line(it: &formats::Location) -> usize { formats::Location::line(it) }
    fn column(it: &formats::Location) -> usize { formats::Location::column(it) }
    fn excerpt(it: &formats::Location) -> &str { formats::Location::excerpt(it) }
    fn span(it: &formats::Location) -> std::ops::Range<usize> { formats::Location::span(it) }
};
const _: () = {
    has!(formats::Format: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Display + FromStr);
    fn _variants() -> Vec<formats::Format> { use formats::Format as E; vec![E::Toml, E::Json, E::Table, E::Matrix, E::Lengths, E::WfFormat, E::Dax, E::Dot, E::Stg, E::Prices, E::Swf, E::Sacct, E::Nextflow, E::Kubernetes, E::VectorPacking, E::PlanetLab, E::Bitbrains, E::Loads] }
    fn for_path(path: impl AsRef<Path>) -> Option<formats::Format> { formats::Format::for_path(path) }
};
const _: () = {
    has!(formats::Input: Send + Sync + Clone + Debug);
    fn from_workload(name: impl Into<String>, workload: Workload) -> formats::Input { formats::Input::from_workload(name, workload) }
    fn from_platform(name: impl Into<String>, platform: Platform) -> formats::Input { formats::Input::from_platform(name, platform) }
    fn from_loads(name: impl Into<String>, loads: Loads) -> formats::Input { formats::Input::from_loads(name, loads) }
    fn map_workload(it: formats::Input, change: impl FnOnce(Workload) -> Workload) -> formats::Input { formats::Input::map_workload(it, change) }
    fn name(it: &formats::Input) -> &str { formats::Input::name(it) }
    fn format(it: &formats::Input) -> Option<formats::Format> { formats::Input::format(it) }
    fn workload(it: &formats::Input) -> Option<&Workload> { formats::Input::workload(it) }
    fn platform(it: &formats::Input) -> Option<&Platform> { formats::Input::platform(it) }
    fn loads(it: &formats::Input) -> Option<&Loads> { formats::Input::loads(it) }
    fn warnings(it: &formats::Input) -> &[formats::Diagnostic] { formats::Input::warnings(it) }
    fn notes(it: &formats::Input) -> &[String] { formats::Input::notes(it) }
    fn validate(it: &formats::Input) -> Result<(), formats::Error> { formats::Input::validate(it) }
    fn merge(inputs: impl IntoIterator<Item = formats::Input>) -> Result<formats::Input, formats::Error> { formats::Input::merge(inputs) }
};
const _: () = {
    has!(formats::Joined: Send + Sync + Clone + Debug);
    fn new(workload: formats::Input, platforms: impl IntoIterator<Item = formats::Input>) -> Result<formats::Joined, formats::Error> { formats::Joined::new(workload, platforms) }
    fn problem(it: &formats::Joined) -> &Problem { formats::Joined::problem(it) }
    fn into_problem(it: formats::Joined) -> Problem { formats::Joined::into_problem(it) }
    fn warnings(it: &formats::Joined) -> &[formats::Diagnostic] { formats::Joined::warnings(it) }
    fn notes(it: &formats::Joined) -> &[String] { formats::Joined::notes(it) }
    fn locate(it: &formats::Joined, error: &Error) -> formats::Error { formats::Joined::locate(it, error) }
};
const _: () = {
    has!(formats::Limits: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Default + FromStr);
    fn with_file_size(it: formats::Limits, most: Bytes) -> formats::Limits { formats::Limits::with_file_size(it, most) }
    fn with_unpacked_size(it: formats::Limits, most: Bytes) -> formats::Limits { formats::Limits::with_unpacked_size(it, most) }
    fn with_tasks(it: formats::Limits, most: u32) -> formats::Limits { formats::Limits::with_tasks(it, most) }
    fn with_edges(it: formats::Limits, most: u32) -> formats::Limits { formats::Limits::with_edges(it, most) }
    fn with_nesting(it: formats::Limits, most: u32) -> formats::Limits { formats::Limits::with_nesting(it, most) }
    fn with_aliases(it: formats::Limits, most: u32) -> formats::Limits { formats::Limits::with_aliases(it, most) }
    fn with_files(it: formats::Limits, most: u32) -> formats::Limits { formats::Limits::with_files(it, most) }
    fn with_samples(it: formats::Limits, most: u32) -> formats::Limits { formats::Limits::with_samples(it, most) }
};
const _: () = {
    has!(formats::Shape: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + FromStr);
    fn new(tasks: usize, machines: usize) -> formats::Shape { formats::Shape::new(tasks, machines) }
};
const _: () = {
    fn value<T>(it: &formats::Parsed<T>) -> &T { formats::Parsed::value(it) }
    fn into_value<T>(it: formats::Parsed<T>) -> T { formats::Parsed::into_value(it) }
    fn warnings<T>(it: &formats::Parsed<T>) -> &[formats::Diagnostic] { formats::Parsed::warnings(it) }
};
const _: () = {
    has!(formats::Inventory: Send + Sync + Clone + Debug + Default + From<&'static Workload> + From<&'static Platform> + Extend<formats::Inventory>);
    fn items(it: &formats::Inventory) -> &[Item] { formats::Inventory::items(it) }
    fn pools(it: &formats::Inventory) -> &[Pool] { formats::Inventory::pools(it) }
    fn into_packing(it: formats::Inventory) -> Result<formats::Parsed<Packing>, formats::Error> { formats::Inventory::into_packing(it) }
};
const _: () = {
    has!(formats::Include: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Display + FromStr);
    fn _variants() -> Vec<formats::Include> { use formats::Include as E; vec![E::Burstable, E::Constrained, E::AcceleratorHosts, E::Arm, E::Spot] }
};
const _: () = {
    has!(formats::PriceOptions: Send + Sync + Clone + Debug + PartialEq + Default);
    fn new() -> formats::PriceOptions { formats::PriceOptions::new() }
    fn with_region(it: formats::PriceOptions, pattern: &str) -> formats::PriceOptions { formats::PriceOptions::with_region(it, pattern) }
    fn with_type(it: formats::PriceOptions, pattern: &str) -> formats::PriceOptions { formats::PriceOptions::with_type(it, pattern) }
    fn with_architecture(it: formats::PriceOptions, name: &str) -> formats::PriceOptions { formats::PriceOptions::with_architecture(it, name) }
    fn with_included(it: formats::PriceOptions, kind: formats::Include) -> formats::PriceOptions { formats::PriceOptions::with_included(it, kind) }
    fn with_speed(it: formats::PriceOptions, speed: f64) -> formats::PriceOptions { formats::PriceOptions::with_speed(it, speed) }
    fn map_terms(it: formats::PriceOptions, change: impl FnOnce(Offer) -> Offer) -> formats::PriceOptions { formats::PriceOptions::map_terms(it, change) }
    fn with_bandwidth(it: formats::PriceOptions, bandwidth: Bandwidth) -> formats::PriceOptions { formats::PriceOptions::with_bandwidth(it, bandwidth) }
    fn with_transfer_bandwidth(it: formats::PriceOptions, transfer_bandwidth: Bandwidth) -> formats::PriceOptions { formats::PriceOptions::with_transfer_bandwidth(it, transfer_bandwidth) }
    fn with_transfer_price(it: formats::PriceOptions, transfer_price: Money) -> formats::PriceOptions { formats::PriceOptions::with_transfer_price(it, transfer_price) }
};
const _: () = {
    has!(formats::Reader: Send + Sync + Clone + Debug + Default);
    fn load(it: &formats::Reader, source: formats::Source<'_>) -> Result<formats::Input, formats::Error> { formats::Reader::load(it, source) }
    fn items(it: &formats::Reader, source: formats::Source<'_>) -> Result<formats::Inventory, formats::Error> { formats::Reader::items(it, source) }
    fn nodes(it: &formats::Reader, source: formats::Source<'_>) -> Result<formats::Inventory, formats::Error> { formats::Reader::nodes(it, source) }
    fn placement(it: &formats::Reader, source: formats::Source<'_>, packing: &Packing) -> Result<formats::Parsed<Placement>, formats::Error> { formats::Reader::placement(it, source, packing) }
    fn new() -> formats::Reader { formats::Reader::new() }
    fn with_strict(it: formats::Reader, is_strict: bool) -> formats::Reader { formats::Reader::with_strict(it, is_strict) }
    fn with_shape(it: formats::Reader, shape: impl Into<Option<formats::Shape>>) -> formats::Reader { formats::Reader::with_shape(it, shape) }
    fn with_limits(it: formats::Reader, limits: formats::Limits) -> formats::Reader { formats::Reader::with_limits(it, limits) }
    fn with_prices(it: formats::Reader, prices: formats::PriceOptions) -> formats::Reader { formats::Reader::with_prices(it, prices) }
    fn workload(it: &formats::Reader, source: formats::Source<'_>) -> Result<formats::Input, formats::Error> { formats::Reader::workload(it, source) }
    fn platform(it: &formats::Reader, source: formats::Source<'_>) -> Result<formats::Input, formats::Error> { formats::Reader::platform(it, source) }
    fn read(it: &formats::Reader, source: formats::Source<'_>) -> Result<formats::Input, formats::Error> { formats::Reader::read(it, source) }
    fn schedule(it: &formats::Reader, source: formats::Source<'_>, problem: &Problem) -> Result<formats::StoredSchedule, formats::Error> { formats::Reader::schedule(it, source, problem) }
};
const _: () = {
    has!(formats::ResultDocument<'static>: Send + Sync + Clone + Debug);
    fn of_schedule<'a>(problem: &'a Problem, goal: &'a Goal, schedule: &'a Schedule, status: Status) -> formats::ResultDocument<'a> { formats::ResultDocument::of_schedule(problem, goal, schedule, status) }
    fn of_placement<'a>(packing: &'a Packing, aim: &'a Aim, placement: &'a Placement, status: Status) -> formats::ResultDocument<'a> { formats::ResultDocument::of_placement(packing, aim, placement, status) }
    fn of_consolidation<'a>(centre: &'a DataCentre, record: &'a CentreRecord, status: Status) -> formats::ResultDocument<'a> { formats::ResultDocument::of_consolidation(centre, record, status) }
    fn with_algorithm<'a>(it: formats::ResultDocument<'a>, name: impl Into<String>) -> formats::ResultDocument<'a> { formats::ResultDocument::with_algorithm(it, name) }
    fn with_seed<'a>(it: formats::ResultDocument<'a>, seed: u64) -> formats::ResultDocument<'a> { formats::ResultDocument::with_seed(it, seed) }
    fn with_reason<'a>(it: formats::ResultDocument<'a>, reason: impl Into<String>) -> formats::ResultDocument<'a> { formats::ResultDocument::with_reason(it, reason) }
    fn with_evaluations<'a>(it: formats::ResultDocument<'a>, evaluations: u64) -> formats::ResultDocument<'a> { formats::ResultDocument::with_evaluations(it, evaluations) }
    fn with_notes<'a>(it: formats::ResultDocument<'a>, notes: impl IntoIterator<Item = impl Into<String>>) -> formats::ResultDocument<'a> { formats::ResultDocument::with_notes(it, notes) }
    fn with_timing<'a>(it: formats::ResultDocument<'a>, stage: &str, time: Seconds) -> formats::ResultDocument<'a> { formats::ResultDocument::with_timing(it, stage, time) }
    fn with_summary<'a>(it: formats::ResultDocument<'a>, is_summary: bool) -> formats::ResultDocument<'a> { formats::ResultDocument::with_summary(it, is_summary) }
    fn write_json<'a>(it: &formats::ResultDocument<'a>, out: &mut dyn std::io::Write) -> Result<(), formats::Error> { formats::ResultDocument::write_json(it, out) }
    fn write_csv<'a>(it: &formats::ResultDocument<'a>, out: &mut dyn std::io::Write) -> Result<(), formats::Error> { formats::ResultDocument::write_csv(it, out) }
};
const _: () = {
    has!(formats::StoredSchedule: Send + Sync + Clone + Debug);
    fn schedule(it: &formats::StoredSchedule) -> &Schedule { formats::StoredSchedule::schedule(it) }
    fn into_schedule(it: formats::StoredSchedule) -> Schedule { formats::StoredSchedule::into_schedule(it) }
    fn machine_names(it: &formats::StoredSchedule) -> &[String] { formats::StoredSchedule::machine_names(it) }
    fn deadline(it: &formats::StoredSchedule) -> Option<Seconds> { formats::StoredSchedule::deadline(it) }
    fn margin(it: &formats::StoredSchedule) -> Option<f64> { formats::StoredSchedule::margin(it) }
    fn warnings(it: &formats::StoredSchedule) -> &[formats::Diagnostic] { formats::StoredSchedule::warnings(it) }
    fn check(it: &formats::StoredSchedule, problem: &Problem) -> Vec<Violation> { formats::StoredSchedule::check(it, problem) }
};
const _: () = {
    has!(formats::Source<'static>: Send + Debug);
    fn path<'a>(a: impl Into<PathBuf>) -> formats::Source<'a> { formats::Source::path(a) }
    fn reader<'a>(name: impl Into<String>, b: impl std::io::Read + Send + 'a) -> formats::Source<'a> { formats::Source::reader(name, b) }
    fn bytes<'a>(name: impl Into<String>, b: impl Into<Vec<u8>>) -> formats::Source<'a> { formats::Source::bytes(name, b) }
    fn with_format<'a>(it: formats::Source<'a>, format: impl Into<Option<formats::Format>>) -> formats::Source<'a> { formats::Source::with_format(it, format) }
};
const _: () = {
    has!(formats::Document<'static>: Send + Sync + Clone + Debug + Default + From<&'static formats::Input>);
    fn new<'a>() -> formats::Document<'a> { formats::Document::new() }
    fn with_workload<'a>(it: formats::Document<'a>, workload: &'a Workload) -> formats::Document<'a> { formats::Document::with_workload(it, workload) }
    fn with_platform<'a>(it: formats::Document<'a>, platform: &'a Platform) -> formats::Document<'a> { formats::Document::with_platform(it, platform) }
    fn write<'a>(it: &formats::Document<'a>, format: formats::Format, out: &mut dyn std::io::Write) -> Result<(), formats::Error> { formats::Document::write(it, format, out) }
};
