//! `stratiform consolidate`.

use std::path::PathBuf;

use stratiform::Registry;
use stratiform::commands::{Scenario, centre_document, consolidation, timed};
use stratiform::formats::quantity;
use stratiform::model::{Regime, Seconds};

use crate::messages::{Failure, warn};
use crate::options::{Effort, Reading, Results};
use crate::{Exit, interrupt, summary};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("algorithm", |arg| arg.help("The consolidator; `stratiform list` shows them")),
    mut_arg("summary", |arg| arg.help("Leave the rows of intervals, VMs, migrations and tasks out of the result document")),
    mut_arg("out", |arg| arg.help("Also write the result to a .json file, or its series to a .csv file")),
    mut_arg("evaluations", |arg| arg.help("The most evaluations of a search that matches tasks to VMs")),
)]
pub(crate) struct Args {
    /// A folder of PlanetLab or Bitbrains traces, a table of `vm,time,cpu`, tasks in any format, or builtin:NAME
    load: PathBuf,
    /// The hosts, with the VMs or their sizes under `vms`: TOML, JSON or builtin:NAME. Several are merged
    #[arg(long, short, value_name = "FILE")]
    platform: Vec<PathBuf>,
    /// physical, or cloudsim to keep that program's quirks and compare with figures published from it
    #[arg(long, value_name = "RULES", default_value = "physical")]
    rules: Regime,
    /// The planner that matches tasks to VMs [default: that of the algorithm's name, or else energy-trust]
    #[arg(long, value_name = "NAME")]
    planner: Option<String>,
    /// The time between the consolidator's turns while tasks run [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = quantity::duration)]
    interval: Option<Seconds>,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    results: Results,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let (registry, effort) = (Registry::standard(), &args.effort.get());
    registry.consolidator(&effort.algorithm)?;
    let paths: Vec<_> = std::iter::once(&args.load).chain(&args.platform).collect();
    Reading::ensure_one_stream(&paths)?;
    let output = args.results.prepare(&paths)?;
    let (scenario, read_time) = timed(|| Scenario::read(&args.reading.loader(), &args.load, &args.platform));
    let scenario = scenario?;
    warn(&scenario.warnings);

    let mut choices = consolidation(effort).with_regime(args.rules);
    choices = args.planner.iter().fold(choices, |choices, name| choices.with_planner(name));
    choices = args.interval.into_iter().fold(choices, |choices, interval| choices.with_interval(interval));
    let cancel = interrupt::listen();
    let mut run = effort.run().with_cancel(cancel.clone());
    let (unchecked, solve_time) = timed(|| choices.simulate(&registry, scenario.load(), &scenario.platform, &mut run));
    let (done, check_time) = timed(unchecked.map_err(|error| scenario.locate(error))?);

    let notes = [done.notes(), &scenario.notes].concat();
    let result = centre_document(&done)
        .with_algorithm(&effort.algorithm)
        .with_seed(effort.seed)
        .with_notes(&notes)
        .with_timing("read", read_time)
        .with_timing("solve", solve_time)
        .with_timing("check", check_time);
    let origin = format!("consolidated by {} in {:.2} s", effort.algorithm, solve_time.0);
    output
        .pictures
        .show(&format!("Consolidated by {}", effort.algorithm), |report| report.with_consolidation(&done))?;
    output.write(result, || summary::consolidation(&done, &origin, &notes))?;
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { Exit::from(done.status()) })
}
