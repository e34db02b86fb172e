//! `stratiform plan`.

use std::path::PathBuf;

use stratiform::commands::{Planning, Start};
use stratiform::{Answer, Registry};

use super::{document, timed};
use crate::messages::{Failure, warn};
use crate::options::{Aim, Effort, Inputs, Results};
use crate::progress::Bar;
use crate::{Exit, interrupt, summary};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    effort: Effort,
    /// Start the search from this algorithm's answer, or from a stored schedule
    #[arg(long, value_name = "NAME|FILE")]
    warm_start: Option<PathBuf>,
    #[command(flatten)]
    results: Results,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let (registry, goal, effort) = (Registry::standard(), args.aim.goal()?, &args.effort.get());
    let output = args.results.prepare(&args.inputs.paths(args.warm_start.as_ref())?)?;
    let (joined, read_time) = timed(|| args.inputs.read(args.aim.margin));
    let joined = joined?;
    let problem = joined.problem();
    let planning = Planning::new(&registry, &joined, &goal, effort)?;
    let start = |start: &PathBuf| Start::new(&registry, &args.inputs.reading.loader(), &joined, start);
    let start = args.warm_start.as_ref().map(start).transpose()?;
    start.iter().for_each(|start| warn(start.warnings()));

    let cancel = interrupt::listen();
    let (mut run, bar) = Bar::follow(effort.run().with_cancel(cancel.clone()), effort.time_limit);
    let (plans, solve_time) = timed(|| planning.solve(start, &mut run));
    drop(bar);
    let is_interrupted = cancel.is_cancelled();
    let plans = is_interrupted
        .then_some("Interrupted: this is the best answer so far.")
        .into_iter()
        .fold(plans?, |plans, note| plans.with_note(note));

    let (answer, check_time) = timed(|| Answer::new(problem, &goal, plans));
    let front: Vec<_> = answer.front().map(|(schedule, _)| schedule.clone()).collect();
    let mut result = document(&joined, &goal, &answer)
        .with_algorithm(&effort.algorithm)
        .with_seed(effort.seed)
        .with_evaluations(run.evaluations())
        .with_curve(run.curve())
        .with_timing("read", read_time)
        .with_timing("solve", solve_time)
        .with_timing("check", check_time);
    if goal.is_front() {
        result = result.with_front(&front);
    }
    result = args.aim.margin.iter().fold(result, |result, margin| result.with_field("margin", margin));
    output.pictures.show(&format!("Planned by {}", effort.algorithm), |report| {
        let report = report.with_schedule(problem, &goal, &answer);
        report.with_convergence(&goal, &answer, &run)
    })?;
    output.write(result, || {
        let padded = args.aim.margin.map(|share| format!(", run times padded by {}", summary::percent(share)));
        let headline =
            format!("planned by {} in {:.2} s{}", effort.algorithm, solve_time.0, padded.unwrap_or_default());
        summary::schedule(&joined, &goal, &answer, &headline)
    })?;
    Ok(if is_interrupted { Exit::Interrupted } else { Exit::from(answer.status()) })
}
