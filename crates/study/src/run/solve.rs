//! One run, from an instance to its line. The figures are those of the command's result document.

use std::io::Write;

use serde_json::{Value, json};
use stratiform::commands::{
    Conditions, Effort, Placing, Planning, Simulating, Start, centre_document, document, placement_document,
    risk_figures, timed,
};
use stratiform::formats::{Error, Reader, Source};
use stratiform::model::{Cancel, Metrics, Money, Packing, Plans, Schedule, Scorer, Seconds, Status};
use stratiform::{Answer, Placed};

use super::loaded::{Held, Loaded, Tasks};
use super::{handout, program};
use crate::Study;
use crate::row::Line;
use crate::spec::{Command, Entrant, Job, Method};

/// The name of what a program printed, in messages.
const PRINTED: &str = "its output";

/// One run in progress.
struct Attempt<'a> {
    study: &'a Study<'a>,
    entrant: &'a Entrant,
    effort: Effort,
    cancel: &'a Cancel,
}

/// An error is the reason why the run gave no answer.
pub(super) fn solve(study: &Study<'_>, job: Job, loaded: &Loaded, cancel: &Cancel) -> Result<Line, Error> {
    let entrant = &study.entrants[job.entrant];
    let attempt = Attempt { study, entrant, effort: Effort { seed: job.seed, ..entrant.effort.clone() }, cancel };
    match (&entrant.method, &loaded.held) {
        (Method::Registered(_), Held::Tasks(tasks)) if study.options.command == Command::Simulate => {
            attempt.simulate(tasks, None)
        }
        (Method::Registered(start), Held::Tasks(tasks)) => {
            let planning = Planning::new(study.registry, &tasks.joined, &tasks.goal, &attempt.effort)?;
            let start =
                start.as_ref().map(|start| Start::new(study.registry, &study.options.loader, &tasks.joined, start));
            let (start, mut run) = (start.transpose()?, attempt.effort.run().with_cancel(cancel.clone()));
            let (plans, time) = timed(|| planning.solve(start, &mut run));
            let answer = Answer::with_proofs(tasks.joined.problem(), &tasks.goal, plans?, Vec::new(), &tasks.proofs);
            Ok(Line { solve_s: time.0, ..scored(tasks, &answer)?.with_search(&run) })
        }
        (Method::Registered(start), Held::Items(packing, budget)) => {
            let stored = start.as_deref().filter(|start| Placing::is_file(study.registry, start));
            let name = start.as_ref().filter(|_| stored.is_none()).map(|name| name.to_string_lossy());
            let placing = Placing::new(study.registry, &attempt.effort, name.as_deref())?;
            let started = stored
                .map(|path| Placing::started(&study.options.loader, Packing::clone(packing), path))
                .transpose()?;
            let packing = started.as_ref().map_or(&**packing, |started| &started.0);
            let mut run = attempt.effort.run().with_cancel(cancel.clone());
            let (placement, time) = timed(|| placing.solve(packing, &study.options.aim, &mut run));
            Ok(Line { solve_s: time.0, ..attempt.placed(packing, *budget, placement?)?.with_search(&run) })
        }
        (_, Held::Centre(scenario)) => {
            let (choices, mut run) =
                (study.options.consolidation(&attempt.effort), attempt.effort.run().with_cancel(cancel.clone()));
            let (check, time) =
                timed(|| choices.simulate(study.registry, scenario.load(), &scenario.platform, &mut run));
            let done = check.map_err(|cause| scenario.locate(cause))?();
            let line = line_of(|out| centre_document(&done).with_summary(true).write_json(out))?;
            Ok(Line { solve_s: time.0, ..line })
        }
        (Method::Program(words), held) => {
            let request = handout::request(&study.options, loaded, &attempt.effort)?;
            let (printed, Seconds(solve_s)) =
                timed(|| program::run(words, &study.base()?, request, attempt.effort.time_limit, cancel));
            let line = match held {
                Held::Tasks(tasks) => attempt.judge(tasks, printed?),
                Held::Centre(_) => Err(handout::refusal()),
                Held::Items(packing, budget) => {
                    match Reader::new().placement(Source::bytes(PRINTED, printed?), packing) {
                        Ok(stored) => attempt.placed(packing, *budget, stored.into_value()),
                        Err(fault) => Ok(invalid(&fault.diagnostics()[0])),
                    }
                }
            };
            Ok(Line { solve_s, ..line? })
        }
    }
}

fn invalid(fault: impl ToString) -> Line {
    Line::without_answer(Status::Invalid.name(), fault)
}

impl Attempt<'_> {
    fn simulate(&self, tasks: &Tasks, plan: Option<&Schedule>) -> Result<Line, Error> {
        let (Tasks { joined, goal, .. }, effort) = (tasks, &self.effort);
        let conditions = &Conditions { batch: self.entrant.batch, ..self.study.options.conditions };
        let (registry, cancel) = (self.study.registry, self.cancel);
        let simulating = Simulating { registry, joined, goal, effort, conditions, plan, cancel };
        let (ran, time) = timed(|| simulating.solve(None));
        let (report, risk) = ran?;
        let mut line =
            scored(tasks, &Answer::of_run(joined.problem(), &simulating.judged_by(risk.as_ref()), &report)?)?;
        risk.iter().for_each(|risk| line.add("risk", &risk_figures(risk, goal.deadline(), goal.budget())));
        Ok(Line { solve_s: time.0, ..line })
    }

    fn placed(
        &self,
        packing: &Packing,
        budget: Option<Money>,
        placement: stratiform::model::Placement,
    ) -> Result<Line, Error> {
        let aim = &self.study.options.aim;
        let placed = match Placed::new(packing, aim, placement)
            .map(|placed| budget.into_iter().fold(placed, Placed::with_budget))
        {
            Ok(placed) => placed,
            Err(fault) => return Ok(invalid(fault)),
        };
        let line = line_of(|out| placement_document(packing, aim, budget, &placed).with_summary(true).write_json(out))?;
        Ok(Line { reason: placed.reason().map(str::to_owned), ..line })
    }

    /// Checks the schedules that a program printed. They are scored as they stand or, for `simulate`, replayed.
    fn judge(&self, tasks: &Tasks, printed: Vec<u8>) -> Result<Line, Error> {
        let problem = tasks.joined.problem();
        let whole = tasks.goal.is_front().then(|| serde_json::from_slice::<Value>(&printed).ok()).flatten();
        let front = whole.as_ref().and_then(|whole| whole["front"].as_array()).filter(|front| !front.is_empty());
        let points = front.map_or(vec![printed], |front| front.iter().map(|point| point.to_string().into()).collect());
        let mut schedules = Vec::new();
        for point in points {
            let stored = match Reader::new().schedule(Source::bytes(PRINTED, point), problem) {
                Ok(stored) => stored,
                Err(fault) => return Ok(invalid(&fault.diagnostics()[0])),
            };
            match stored.check(problem).first() {
                Some(violation) => return Ok(invalid(violation)),
                None => schedules.push(stored.into_schedule()),
            }
        }
        let first = schedules.remove(0);
        if self.study.options.command == Command::Simulate {
            return self.simulate(tasks, Some(&first));
        }
        let plans = Plans::from(first).with_others(schedules);
        scored(tasks, &Answer::with_proofs(problem, &tasks.goal, plans, Vec::new(), &tasks.proofs))
    }
}

/// The line of the result document that `write` writes.
fn line_of(write: impl FnOnce(&mut dyn Write) -> Result<(), Error>) -> Result<Line, Error> {
    let mut bytes = Vec::with_capacity(2048);
    write(&mut bytes)?;
    Ok(Line::of_document(&serde_json::from_slice(&bytes).map_err(std::io::Error::from)?))
}

/// The line of a judged schedule, with its front or its weighted score if the goal has one.
fn scored(Tasks { joined, goal, factors, .. }: &Tasks, answer: &Answer) -> Result<Line, Error> {
    if answer.status() == Status::Invalid {
        return Ok(invalid(answer.reason().unwrap_or_default()));
    }
    let mut line = line_of(|out| document(joined, goal, answer).with_summary(true).write_json(out))?;
    let signed = |metrics: &Metrics| -> Vec<f64> {
        let values = goal.terms().iter().map(|term| (term.0.is_maximised(), metrics.get(term.0).unwrap_or_default()));
        values.map(|(is_maximised, value)| if is_maximised { -value } else { value }).collect()
    };
    if goal.is_front() {
        line.front = answer.front().map(|(_, metrics)| signed(metrics)).collect();
        line.add("points", &line.front.len().into());
    } else if goal.objective().is_none() {
        let factors = factors.get_or_init(|| Some(Scorer::new(joined.problem(), goal).ok()?.factors().collect()));
        let weighted =
            |factors: &Vec<f64>| signed(answer.metrics()).iter().zip(factors).map(|(a, b)| a * b).sum::<f64>();
        line.add("score", &json!(factors.as_ref().map(weighted)));
    }
    Ok(line)
}
