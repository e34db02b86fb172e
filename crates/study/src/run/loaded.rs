//! A workload on a platform, read and joined, with what its runs have in common.

use std::sync::OnceLock;

use stratiform::commands::Scenario;
use stratiform::formats::internal::error;
use stratiform::formats::{Diagnostic, Error, Format, Input, Joined};
use stratiform::model::{Aim, Bound, Goal, Money, Objective, Packing, Seconds};
use stratiform::{Load, Proofs};

use crate::Study;
use crate::spec::{Command, Limit, Options};

#[derive(Debug)]
pub(super) struct Tasks {
    pub(super) joined: Joined,
    pub(super) goal: Goal,
    pub(super) proofs: Proofs,
    /// What each objective of a weighted goal is multiplied by.
    pub(super) factors: OnceLock<Option<Vec<f64>>>,
}

#[derive(Debug)]
pub(super) enum Held {
    Tasks(Box<Tasks>),
    /// A packing, and the budget for an hour.
    Items(Box<Packing>, Option<Money>),
    Centre(Box<Scenario>),
}

#[derive(Debug)]
pub(super) struct Loaded {
    pub(super) held: Held,
    /// The workload and the platform as programs get them.
    pub(super) handout: OnceLock<Result<String, Error>>,
}

impl Loaded {
    /// Reads an instance, and returns its warnings.
    pub(super) fn new(study: &Study<'_>, instance: usize) -> Result<(Self, Vec<Diagnostic>), Error> {
        let ([workload, platform], options) = (study.sources(instance), &study.options);
        let loader = &workload.loader;
        let about = |cause: Error| match cause.diagnostics().iter().all(|fault| fault.file().is_some()) {
            true => cause,
            false => error(format!("{}: {cause}", study.name_of(instance))),
        };
        let (held, warnings) = if options.command == Command::Place {
            let drawn = workload.drawn().transpose()?;
            let drawn = drawn.as_ref().and_then(Input::workload);
            let (packing, warnings) =
                options.room.packing(loader, drawn, &workload.files, &platform.files, &options.aim).map_err(about)?;
            packing.admit(&options.aim).map_err(|cause| about(cause.into()))?;
            let budget = resolve(options.budget, || Some(packing.lower_bound(&Aim::Cost))).map_err(about)?;
            (Held::Items(Box::new(packing), budget.map(Money)), warnings)
        } else if options.command == Command::Consolidate {
            let load = workload.drawn().unwrap_or_else(|| loader.load(&workload.files[0]))?;
            let mut scenario = Scenario::new(loader, load, &platform.files).map_err(about)?;
            let warnings = std::mem::take(&mut scenario.warnings);
            (Held::Centre(Box::new(scenario)), warnings)
        } else {
            let input = workload.drawn().unwrap_or_else(|| loader.workload(&workload.files[0]))?;
            // A column of numbers may be a matrix that lacks its shape, which the join says.
            if input.platform().is_none() && platform.files.is_empty() && input.format() != Some(Format::Lengths) {
                return Err(about(error("this brings no machines, and the study has no `platforms`")));
            }
            let joined = loader.join(input, &platform.files)?;
            let (goal, warnings) = (goal(options, &joined).map_err(about)?, joined.warnings().to_vec());
            let tasks = Tasks { joined, goal, proofs: Proofs::default(), factors: OnceLock::new() };
            (Held::Tasks(Box::new(tasks)), warnings)
        };
        workload.ensure_unchanged().and_then(|()| platform.ensure_unchanged())?;
        Ok((Self { held, handout: OnceLock::new() }, warnings))
    }

    /// Roughly how much it holds, in tasks and edges.
    pub(super) fn size(&self) -> usize {
        match &self.held {
            Held::Tasks(tasks) => {
                let (problem, workload) = (tasks.joined.problem(), tasks.joined.problem().workload());
                let times = workload.matrix().map_or(0, |_| problem.tasks().len() * problem.kinds().len() / 16);
                problem.tasks().len() + workload.edges().len() + problem.kinds().len() + times
            }
            Held::Items(packing, _) => packing.items().len() + packing.pools().len(),
            Held::Centre(scenario) => match scenario.load() {
                Load::Tasks(workload) => workload.tasks().len(),
                Load::Traces(loads) => loads.traces().len() * loads.samples() / 16,
                _ => 0,
            },
        }
    }
}

/// The study's goal with this instance's limits.
fn goal(options: &Options, joined: &Joined) -> Result<Goal, Error> {
    let lower = |objective, limits: &Goal| Bound::new(joined.problem(), objective, limits).map(|bound| bound.lower);
    let deadline = resolve(options.deadline, || lower(Objective::Makespan, &Goal::default()))?;
    let goal = deadline.map(Seconds).into_iter().fold(options.goal.clone(), Goal::with_deadline);
    let budget = resolve(options.budget, || lower(Objective::Cost, &goal))?;
    let goal = budget.map(Money).into_iter().fold(goal, Goal::with_budget);
    goal.validate(joined.problem())?;
    Ok(goal)
}

fn resolve(limit: Option<Limit>, lower: impl FnOnce() -> Option<f64>) -> Result<Option<f64>, Error> {
    match limit {
        Some(Limit::Times(factor)) => {
            let lower = lower().filter(|lower| lower.is_finite());
            lower
                .map(|lower| Some(factor * lower))
                .ok_or_else(|| error("a limit is a multiple of a bound, and there is none"))
        }
        Some(Limit::Fixed(limit)) => Ok(Some(limit)),
        None => Ok(None),
    }
}
