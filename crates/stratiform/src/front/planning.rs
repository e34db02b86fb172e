//! `plan`.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use serde_json::json;

use super::control::{Control, starter};
use super::data::Data;
use super::hurry;
use super::promise::{Demand, Promised, Promiser};
use super::request::is_file;
use super::response::Response;
use super::simulating::{network_name, risk_figures};
use super::solving::Solving;
use super::tasks::Tasks;
use crate::formats::Diagnostic;
use crate::model::algorithm::Judge;
use crate::model::{
    Error as ModelError, Goal, Metrics, Planner, Plans, Problem, Rule, Run, Schedule, ScheduleBuilder, Scorer, check,
};
use crate::sim::{Contention, Simulation, Timing};
use crate::words::percent;
use crate::{Answer, Error};

/// Where a search starts from.
enum Start {
    Algorithm(Box<dyn Planner>),
    Stored(Schedule),
}

/// A search that knows no shared links may have improved on its start only on paper. Then the start is the answer.
fn or_warm_start(plans: Plans, problem: &Problem, goal: &Goal, run: &Run) -> Result<Plans, ModelError> {
    let (Some(judge), [start]) = (run.judge(), run.warm_starts()) else { return Ok(plans) };
    if run.evaluations() <= 1 || !check(problem, plans.best()).is_empty() {
        return Ok(plans);
    } else if goal.is_front() {
        return Ok(plans.with_others([start.clone()]));
    }
    let mut scorer = Scorer::new(problem, goal)?;
    let [found, first] =
        [plans.best(), start].map(|plan| judge.settle(problem, plan).map(|timed| scorer.score(&timed)));
    Ok(match found.zip(first) {
        Some((found, first)) if first < found => Plans::from(start.clone())
            .with_note("On shared links, the search found nothing better than its warm start."),
        _ => plans,
    })
}

impl Solving<'_> {
    pub(super) fn plan(&mut self, tasks: &Tasks, control: Control) -> Result<Response, Error> {
        let (problem, goal, effort) = (tasks.problem(), &tasks.goal, self.effort);
        let planner = self.registry.planner_for(problem, effort.algorithm(), &effort.settings())?;
        problem.ensure_runnable().map_err(|error| tasks.joined.locate(&error))?;
        let start = effort.warm_start.as_deref().map(|start| self.start(tasks, start)).transpose()?;

        // The time limit covers the warm start too.
        let is_policy =
            self.registry.planner(effort.algorithm()).is_err() || problem.rules().contains(Rule::Background);
        let mut promiser = self.promiser(tasks, is_policy);
        promiser.cancel = control.cancel.clone();
        let judge = promiser.contends().then(|| Arc::new(Timing::on(promiser.network)) as Arc<dyn Judge>);
        let hurry = self.hurry(problem.tasks().len(), &control.cancel);
        let mut searcher = (effort.algorithm().eq_ignore_ascii_case("auto") && !is_policy).then(|| promiser.clone());
        searcher.iter_mut().for_each(|searcher| searcher.cancel = hurry.handle());
        let mut run = control.with_cancel(hurry.handle()).start(effort).with_judge(judge);
        let mut first_run = starter(&run, effort);
        let (joined, own_goal) = (tasks.joined.clone(), goal.clone());
        let work = move || {
            let first = match start {
                Some(Start::Algorithm(first)) => {
                    first.plan(joined.problem(), &own_goal, &mut first_run)?.into_best().into()
                }
                Some(Start::Stored(schedule)) => Some(schedule),
                None => None,
            };
            first.into_iter().for_each(|schedule| run.add_warm_start(schedule));
            let plans = match searcher {
                Some(searcher) => searcher.search(&*planner, &mut run),
                None => planner
                    .plan(joined.problem(), &own_goal, &mut run)
                    .and_then(|plans| or_warm_start(plans, joined.problem(), &own_goal, &run)),
            };
            plans.map(|plans| (plans, run))
        };
        let plans = self
            .timing
            .time("solve", || hurry.run(work)?.unwrap_or_else(|| Ok((hurry::plan(problem)?, Run::default()))));
        let (plans, run) = plans.map_err(|error| tasks.joined.locate(&error))?;

        let may_recur = run.evaluations() <= 1 && !is_policy && !self.request.options.has_rows();
        let last = || tasks.last.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().as_ref().filter(|last| may_recur && last.0 == plans).map(|last| last.1.clone());
        let mut response = if let Some(response) = known {
            response
        } else {
            let decided = may_recur.then(|| plans.clone());
            let promised = self.timing.time("replay", || promiser.promise(plans))?;
            let response = self.planned(tasks, promised);
            // A risk depends on the seed.
            if let Some(plans) = decided.filter(|_| response.document.risk.is_none()) {
                *last() = Some((plans, response.clone()));
            }
            response
        };
        response.add_search(run.evaluations(), run.curve());
        Ok(response)
    }

    pub(super) fn promiser(&self, tasks: &Tasks, may_idle: bool) -> Promiser {
        let mut promiser = Promiser::new(
            tasks.joined.clone(),
            tasks.goal.clone(),
            &self.request.options,
            tasks.has_price_list,
            may_idle,
        );
        (promiser.seed, promiser.threads) = (self.effort.seed(), self.effort.threads());
        promiser
    }

    /// Checks, bounds and judges plans that have their true times.
    pub(super) fn planned(&mut self, tasks: &Tasks, Promised { plans, decided, risk, promiser }: Promised) -> Response {
        let (problem, goal) = (tasks.problem(), &tasks.goal);
        let mut answer = self.timing.time("check", || {
            if promiser.contends() {
                Answer::on_shared_links(problem, goal, plans)
            } else {
                Answer::new(problem, goal, plans)
            }
        });
        if let Some(risk) = risk.as_ref().filter(|_| promiser.demand != Demand::None) {
            let chance = risk.holds(goal.deadline(), goal.budget());
            let words = format!(
                "holds in {} of runs with a noise of {}, where {} is wanted",
                percent(chance.share()),
                percent(promiser.noise),
                percent(promiser.confidence)
            );
            // The runs are a sample, so only a chance that is clearly too low counts.
            if chance.interval()[1] < promiser.confidence {
                answer.doubt(words, promiser.demand == Demand::Required);
            }
        }
        let ideal =
            decided.and_then(|plan| Simulation::new(problem).with_network(Contention::Ideal).replay(&plan).ok());
        let differs = |ideal: &&Metrics| {
            (ideal.makespan - answer.metrics().makespan).0.abs() > 1e-6 * ideal.makespan.0
                || (ideal.cost - answer.metrics().cost).0.abs() > 1e-6 * ideal.cost.0
        };
        let ideal = ideal
            .as_ref()
            .map(|run| run.metrics())
            .filter(differs)
            .map(|ideal| json!({"makespan_s": ideal.makespan.0, "cost": ideal.cost.0}));

        let figures = risk.as_ref().map(|risk| risk_figures(risk, promiser.noise, goal.deadline(), goal.budget()));
        let mut scheduled = tasks.scheduled(answer);
        scheduled.risk = risk;
        let mut response = scheduled.into_response(self.request.options.has_rows());
        let document = &mut response.document;
        (document.ideal, document.risk) = (ideal, figures);
        document.conditions.insert("network".into(), network_name(promiser.network).into());
        if promiser.demand != Demand::None {
            document.conditions.insert("noise".into(), promiser.noise.into());
            document.conditions.insert("confidence".into(), promiser.confidence.into());
        }
        response
    }

    fn start(&mut self, tasks: &Tasks, start: &Path) -> Result<Start, Error> {
        let (problem, name) = (tasks.problem(), start.to_string_lossy());
        if self.registry.planner(&name).is_ok() || !is_file(start) {
            return Ok(Start::Algorithm(self.registry.planner_for(problem, &name, &[])?));
        }
        let stored = self.request.options.reader().schedule(Data::from(start).source(), problem)?;
        self.warnings.extend_from_slice(stored.warnings());
        let Some(violation) = stored.check(problem).into_iter().next() else {
            return Ok(Start::Stored(stored.into_schedule()));
        };
        let mut builder = ScheduleBuilder::new(problem)?;
        let (kept, all) = (builder.follow(stored.schedule())?, problem.tasks().len());
        let is_resumed = self.request.options.from.is_some();
        if kept == 0 && all > 0 && !is_resumed {
            return Err(Error::new(format!("nothing of this warm start can be used: {violation}")).in_file(&name));
        } else if !is_resumed {
            let words =
                format!("the warm start {name} was mended, and {kept} of {all} tasks keep their machines: {violation}");
            self.warnings.push(Diagnostic::plain(words));
        }
        Ok(Start::Stored(builder.finish()?))
    }
}
