//! `stratiform simulate`.

mod events;
mod result;

use std::num::NonZero;
use std::path::PathBuf;

use stratiform::commands::{Simulating, document_with, timed};
use stratiform::formats::internal::{Output, ScheduleBody};
use stratiform::formats::{Joined, StoredSchedule};
use stratiform::model::{Goal, Metrics};
use stratiform::{Answer, Registry};

use crate::messages::{Failure, warn};
use crate::options::{Conditions, Effort, Goals, Inputs, Results};
use crate::summary::{self, Simulated};
use crate::{Exit, interrupt};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("pareto", |arg| arg.hide(true)),
    mut_arg("margin", |arg| arg.hide(true)),
    mut_arg("algorithm", |arg| arg.help("A policy, or a planner to run on batches of waiting tasks; batch:NAME is always the planner")),
    mut_arg("evaluations", |arg| arg.help("The most evaluations of a search in each batch [default: 20 a task]")),
)]
pub(crate) struct Args {
    /// Replay this plan instead of running a policy: a result document, or its CSV
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["algorithm", "set", "batch"])]
    schedule: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    effort: Effort,
    /// The most tasks that a planner gets in one batch [default: 512]
    #[arg(long, value_name = "N")]
    batch: Option<NonZero<usize>>,
    #[command(flatten)]
    results: Results,
    /// Also write all that happened, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let (registry, goal, effort) = (Registry::standard(), args.goal()?, &args.effort.get());
    let paths = args.inputs.paths(args.schedule.as_ref())?;
    let output = args.results.prepare(&paths)?;
    let log = args.events.as_ref().map(|path| Output::prepare(path, &paths)).transpose()?;
    if log.as_ref().is_some_and(|log| log.is_stdout() || output.replaces(log)) {
        return Err(Failure::Usage("the result already goes there; give --events a file of its own".into()));
    }
    let (read, read_time) = timed(|| args.read());
    let (joined, stored) = read?;
    let problem = joined.problem();

    let (cancel, conditions) = (&interrupt::listen(), &args.conditions.get(args.batch));
    let plan = stored.as_ref().map(StoredSchedule::schedule);
    let simulating = Simulating { registry: &registry, joined: &joined, goal: &goal, effort, conditions, plan, cancel };
    let mut records = Vec::new();
    let (ran, solve_time) = timed(|| simulating.solve(log.is_some().then_some(&mut records)));
    let (report, risk) = ran?;

    let judged = simulating.judged_by(risk.as_ref());
    let (answer, check_time) = timed(|| Answer::of_run(problem, &judged, &report));
    let answer = answer?;
    let names = match &stored {
        Some(stored)
            if report.machine_failures() == 0 && stored.machine_names().len() == report.schedule().machines().len() =>
        {
            stored.machine_names().to_vec()
        }
        _ => report.schedule().machine_names(problem),
    };
    log.iter().try_for_each(|log| log.write(|out| Ok(events::write(&records, problem, &names, out)?)))?;
    let run = Simulated {
        report: &report,
        conditions: &args.conditions,
        planned: stored.as_ref().map(|stored| Metrics::new(problem, stored.schedule())),
        deadline: goal.deadline().or_else(|| stored.as_ref()?.deadline()),
        budget: goal.budget(),
        risk,
    };
    let result = document_with(&joined, &goal, &answer, |body| ScheduleBody { names: Some(&names), ..body });
    let result = result::with_run(result, &run)
        .with_algorithm(if stored.is_some() { "replay" } else { &effort.algorithm })
        .with_seed(effort.seed)
        .with_timing("read", read_time)
        .with_timing("solve", solve_time)
        .with_timing("check", check_time);
    let origin =
        if stored.is_some() { "A plan, replayed".into() } else { format!("Simulated under {}", effort.algorithm) };
    output.pictures.show(&origin, |report| {
        let target = run.target().into_iter().fold(Goal::default(), Goal::with_deadline);
        let report = run.risk.iter().fold(report, |report, risk| report.with_risk(risk, &target));
        report.with_named_schedule(
            problem,
            &run.deadline.into_iter().fold(goal.clone(), Goal::with_deadline),
            &answer,
            &names,
        )
    })?;
    output.write(result, || {
        let origin = match &args.schedule {
            Some(path) => format!("replayed from {}", path.display()),
            None => format!("simulated under {}", effort.algorithm),
        };
        summary::simulation(&joined, &judged, &answer, &format!("{origin} in {:.2} s", solve_time.0), &run)
    })?;
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { Exit::from(answer.status()) })
}

impl Args {
    fn goal(&self) -> Result<Goal, Failure> {
        let goal = self.goals.goal()?;
        if self.goals.margin.is_some() || goal.is_front() {
            return Err(Failure::Usage(
                "--margin and --pareto belong to `plan`; replay its result with --schedule".into(),
            ));
        }
        Ok(goal)
    }

    fn read(&self) -> Result<(Joined, Option<StoredSchedule>), Failure> {
        let joined = self.inputs.read(None)?;
        let Some(path) = &self.schedule else { return Ok((joined, None)) };
        let stored = self.inputs.reading.loader().schedule(path, joined.problem())?;
        warn(stored.warnings());
        match stored.violations().first() {
            Some(violation) => {
                Err(Failure::Usage(format!("{}: this is no plan for these inputs: {violation}", path.display())))
            }
            None => Ok((joined, Some(stored))),
        }
    }
}
