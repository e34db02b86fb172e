//! `stratiform plan`.

use std::path::PathBuf;

use stratiform::commands::{Planning, Start, document_with, timed};
use stratiform::formats::internal::ScheduleBody;
use stratiform::{Answer, Registry};

use crate::messages::{Failure, warn};
use crate::options::{Effort, Goals, Inputs, Results};
use crate::progress::Bar;
use crate::{Exit, interrupt, summary};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    effort: Effort,
    /// Start the search from this algorithm's answer, or from a stored schedule
    #[arg(long, value_name = "NAME|FILE")]
    warm_start: Option<PathBuf>,
    #[command(flatten)]
    results: Results,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let (registry, goal, effort) = (Registry::standard(), args.goals.goal()?, &args.effort.get());
    let output = args.results.prepare(&args.inputs.paths(args.warm_start.as_ref())?)?;
    let (joined, read_time) = timed(|| args.inputs.read(args.goals.margin));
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
    let plans = is_interrupted.then_some(interrupt::NOTE).into_iter().fold(plans?, |plans, note| plans.with_note(note));

    let (answer, check_time) = timed(|| Answer::new(problem, &goal, plans));
    let (front, curve) = (goal.is_front().then(|| answer.front().collect()), Some(run.curve()));
    let result = document_with(&joined, &goal, &answer, |body| ScheduleBody { front, curve, ..body })
        .with_algorithm(&effort.algorithm)
        .with_seed(effort.seed)
        .with_evaluations(run.evaluations())
        .with_field("margin", args.goals.margin)
        .with_timing("read", read_time)
        .with_timing("solve", solve_time)
        .with_timing("check", check_time);
    output.pictures.show(&format!("Planned by {}", effort.algorithm), |report| {
        let report = report.with_schedule(problem, &goal, &answer);
        report.with_convergence(&goal, &answer, &run)
    })?;
    output.write(result, || {
        let padded = args.goals.margin.map(|share| format!(", run times padded by {}", summary::percent(share)));
        let headline =
            format!("planned by {} in {:.2} s{}", effort.algorithm, solve_time.0, padded.unwrap_or_default());
        summary::schedule(&joined, &goal, &answer, &headline)
    })?;
    Ok(if is_interrupted { Exit::Interrupted } else { Exit::from(answer.status()) })
}
