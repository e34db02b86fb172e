//! `stratiform check`.

use std::path::PathBuf;

use stratiform::Answer;
use stratiform::commands::{document_with, timed};
use stratiform::formats::internal::ScheduleBody;
use stratiform::model::Plans;

use crate::messages::{Failure, warn};
use crate::options::{Goals, Inputs, Results};
use crate::{Exit, summary};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The schedule: a result document, or a CSV with id, machine, start_s and finish_s
    #[arg(long, short, value_name = "FILE")]
    schedule: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    results: Results,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let output = args.results.prepare(&args.inputs.paths(Some(&args.schedule))?)?;
    let (read, read_time) = timed(|| {
        let joined = args.inputs.read(args.goals.margin)?;
        let stored = args.inputs.reading.loader().schedule(&args.schedule, joined.problem())?;
        Ok::<_, Failure>((joined, stored))
    });
    let (joined, stored) = read?;
    warn(stored.warnings());
    let (problem, goal) = (joined.problem(), args.goals.goal()?);
    goal.validate(problem)?;
    let (answer, check_time) = timed(|| {
        let violations = stored.check(problem);
        let excuse = violations.first().and_then(|_| match stored.margin() {
            Some(margin) if args.goals.margin != Some(margin) => {
                Some(format!("It was planned with padded run times. To check it as such, give --margin {margin}."))
            }
            _ => stored.excuse(problem).map(str::to_owned),
        });
        let plans = excuse.into_iter().fold(Plans::from(stored.schedule().clone()), Plans::with_note);
        Answer::of_stored(problem, &goal, plans, violations)
    });
    let (names, violations) = (Some(stored.machine_names()), Some(answer.violations()));
    let result = document_with(&joined, &goal, &answer, |body| ScheduleBody { names, violations, ..body })
        .with_field("margin", args.goals.margin)
        .with_timing("read", read_time)
        .with_timing("check", check_time);
    output.pictures.show("A stored schedule, checked", |report| {
        report.with_named_schedule(problem, &goal, &answer, stored.machine_names())
    })?;
    output
        .write(result, || summary::schedule(&joined, &goal, &answer, &format!("from {}", args.schedule.display())))?;
    Ok(answer.status().into())
}
