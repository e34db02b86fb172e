//! Every public item of `stratiform-study`.

use std::fmt::Debug;
use std::path::Path;

use super::*;

const _: () = {
    has!(study::Comparison: Send + Sync + Clone + Debug);
    fn measure(it: &study::Comparison) -> &study::Measure { study::Comparison::measure(it) }
    fn gaps_are_relative(it: &study::Comparison) -> bool { study::Comparison::gaps_are_relative(it) }
    fn ranking(it: &study::Comparison) -> &[study::Standing] { study::Comparison::ranking(it) }
    fn friedman(it: &study::Comparison) -> Option<&study::Friedman> { study::Comparison::friedman(it) }
    fn pairs(it: &study::Comparison) -> &[study::Pair] { study::Comparison::pairs(it) }
    fn instances(it: &study::Comparison) -> usize { study::Comparison::instances(it) }
    fn runs(it: &study::Comparison) -> usize { study::Comparison::runs(it) }
    fn successes(it: &study::Comparison) -> usize { study::Comparison::successes(it) }
    fn missing(it: &study::Comparison) -> usize { study::Comparison::missing(it) }
    fn warnings(it: &study::Comparison) -> &[String] { study::Comparison::warnings(it) }
};
const _: () = {
    has!(study::Friedman: Send + Sync + Clone + Debug);
    fn statistic(it: &study::Friedman) -> f64 { study::Friedman::statistic(it) }
    fn p(it: &study::Friedman) -> f64 { study::Friedman::p(it) }
};
const _: () = {
    has!(study::Measure: Send + Sync + Clone + Debug);
    fn key(it: &study::Measure) -> &str { study::Measure::key(it) }
    fn is_maximised(it: &study::Measure) -> bool { study::Measure::is_maximised(it) }
};
const _: () = {
    has!(study::Pair: Send + Sync + Clone + Debug);
    fn a(it: &study::Pair) -> &str { study::Pair::a(it) }
    fn b(it: &study::Pair) -> &str { study::Pair::b(it) }
    fn p(it: &study::Pair) -> f64 { study::Pair::p(it) }
    fn p_holm(it: &study::Pair) -> f64 { study::Pair::p_holm(it) }
    fn effect(it: &study::Pair) -> f64 { study::Pair::effect(it) }
    fn wins(it: &study::Pair) -> usize { study::Pair::wins(it) }
    fn ties(it: &study::Pair) -> usize { study::Pair::ties(it) }
    fn losses(it: &study::Pair) -> usize { study::Pair::losses(it) }
    fn is_significant(it: &study::Pair) -> bool { study::Pair::is_significant(it) }
};
const _: () = {
    has!(study::Standing: Send + Sync + Clone + Debug);
    fn name(it: &study::Standing) -> &str { study::Standing::name(it) }
    fn mean_rank(it: &study::Standing) -> f64 { study::Standing::mean_rank(it) }
    fn best_on(it: &study::Standing) -> usize { study::Standing::best_on(it) }
    fn ranked_last(it: &study::Standing) -> usize { study::Standing::ranked_last(it) }
    fn gap_to_best(it: &study::Standing) -> f64 { study::Standing::gap_to_best(it) }
    fn interval(it: &study::Standing) -> Option<[f64; 2]> { study::Standing::interval(it) }
    fn gap_to_bound(it: &study::Standing) -> Option<f64> { study::Standing::gap_to_bound(it) }
};
const _: () = {
    has!(study::Session<'static>: Send + Sync + Debug);
    fn retrying<'s>(it: study::Session<'s>) -> Result<study::Session<'s>, formats::Error> { study::Session::retrying(it) }
    fn with_threads<'s>(it: study::Session<'s>, threads: usize) -> study::Session<'s> { study::Session::with_threads(it, threads) }
    fn with_cancel<'s>(it: study::Session<'s>, cancel: Cancel) -> study::Session<'s> { study::Session::with_cancel(it, cancel) }
    fn with_progress<'s>(it: study::Session<'s>, progress: impl Fn(usize) + Send + Sync + 's) -> study::Session<'s> { study::Session::with_progress(it, progress) }
    fn pending<'s>(it: &study::Session<'s>) -> usize { study::Session::pending(it) }
    fn warnings<'s>(it: &'s study::Session<'s>) -> &'s [formats::Diagnostic] { study::Session::warnings(it) }
    fn run<'s>(it: &mut study::Session<'s>) -> Result<(), formats::Error> { study::Session::run(it) }
    fn run_on<'s>(it: &mut study::Session<'s>, slurm: &study::Slurm) -> Result<(), formats::Error> { study::Session::run_on(it, slurm) }
    fn finish<'s>(it: study::Session<'s>) -> Result<study::Comparison, formats::Error> { study::Session::finish(it) }
};
const _: () = {
    has!(study::Slurm: Send + Sync + Clone + Debug);
    fn new(worker: impl IntoIterator<Item = impl Into<std::ffi::OsString>>) -> study::Slurm { study::Slurm::new(worker) }
    fn with_option(it: study::Slurm, option: impl Into<std::ffi::OsString>) -> study::Slurm { study::Slurm::with_option(it, option) }
    fn with_runs_per_job(it: study::Slurm, runs: usize) -> study::Slurm { study::Slurm::with_runs_per_job(it, runs) }
    fn work(study: &study::Study<'_>, folder: impl AsRef<Path>, chunk: &str, cancel: &Cancel) -> Result<(), formats::Error> { study::Slurm::work(study, folder, chunk, cancel) }
};
const _: () = {
    has!(study::Study<'static>: Send + Sync + Debug);
    fn open<'r>(path: impl AsRef<Path>, registry: &'r stratiform::Registry) -> Result<study::Study<'r>, formats::Error> { study::Study::open(path, registry) }
    fn runs<'r>(it: &study::Study<'r>) -> usize { study::Study::runs(it) }
    fn session<'s, 'r>(it: &'s study::Study<'r>, folder: impl AsRef<Path>) -> Result<study::Session<'s>, formats::Error> { study::Study::session(it, folder) }
};
