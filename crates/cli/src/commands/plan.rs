//! `stratiform plan`.

use std::path::{Path, PathBuf};

use stratiform::formats::Joined;
use stratiform::model::{Goal, Run, Schedule};
use stratiform::{Answer, Registry};

use super::{document, timed};
use crate::messages::{Failure, warn};
use crate::options::{Aim, Effort, Inputs, Reading, Results, settings};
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
    let (registry, goal, effort) = (Registry::standard(), args.aim.goal()?, &args.effort);
    let output = args.results.prepare(&args.inputs.paths(args.warm_start.as_ref())?)?;
    let (joined, read_time) = timed(|| args.inputs.read(args.aim.margin));
    let joined = joined?;
    let problem = joined.problem();
    let planner = registry.planner_for(problem, &effort.algorithm, &settings(&effort.set))?;
    problem.ensure_runnable().map_err(|error| joined.locate(&error))?;
    goal.validate(problem)?;

    let cancel = interrupt::listen();
    let (mut run, bar) = Bar::follow(effort.run().with_cancel(cancel.clone()), effort.time_limit);
    let (plans, solve_time) = timed(|| {
        run.start();
        if let Some(start) = &args.warm_start {
            let schedule = warm_start(start, args, &registry, &joined, &goal, &run)?;
            run.add_warm_start(schedule);
        }
        Ok::<_, Failure>(planner.plan(problem, &goal, &mut run).map_err(|error| joined.locate(&error))?)
    });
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
    output.write(result, || {
        let padded = args.aim.margin.map(|share| format!(", run times padded by {}", summary::percent(share)));
        let headline =
            format!("planned by {} in {:.2} s{}", effort.algorithm, solve_time.0, padded.unwrap_or_default());
        summary::schedule(&joined, &goal, &answer, &headline)
    })?;
    Ok(if is_interrupted { Exit::Interrupted } else { Exit::from(answer.status()) })
}

/// The answer of a named algorithm with its default effort, or a stored schedule that is valid.
fn warm_start(
    start: &Path,
    args: &Args,
    registry: &Registry,
    joined: &Joined,
    goal: &Goal,
    run: &Run,
) -> Result<Schedule, Failure> {
    let (problem, name) = (joined.problem(), start.to_string_lossy());
    let is_file = start.is_file() || start.extension().is_some() || name == "-";
    if registry.planner(&name).is_ok() || !is_file {
        let planner = registry.planner_for(problem, &name, &[])?;
        // A search that serves as the start gets half of a time limit.
        let mut aside =
            args.effort.time_limit.into_iter().fold(run.aside(), |run, limit| run.with_time_limit(limit / 2));
        return Ok(planner.plan(problem, goal, &mut aside)?.into_best());
    }
    let stored = args.inputs.reading.reader().schedule(Reading::source(start), problem)?;
    warn(stored.warnings());
    match stored.check(problem).first() {
        Some(violation) => {
            Err(Failure::Usage(format!("{name}: a warm start must be a valid schedule, but {violation}")))
        }
        None => Ok(stored.into_schedule()),
    }
}
