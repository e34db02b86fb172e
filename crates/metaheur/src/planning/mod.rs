//! Planning by search: the space of a problem, and the way from a search's points back to schedules.

mod decoder;
mod lanes;
mod loads;
mod order;
mod space;
mod steering;

pub(crate) use order::list_schedule;
pub(crate) use space::PlanningSpace;
use steering::late_tasks;
pub(crate) use steering::{Lateness, Steering};

use crate::driver::drive;
use crate::model::internal::non_dominated;
use crate::model::{
    Card, Catalogued, Error, ErrorKind, Goal, Meter, Planner, Plans, Problem, Run, Schedule, Score, Settings, check,
};
use crate::search::Search;
use crate::space::Space;

/// Any [`Search`] as a [`Planner`], with a gene for each task that chooses its machine.
///
/// Its schedules come from the builder, so the search's card may claim `Rules::BUILDER`.
#[derive(Clone, Debug, Default)]
pub struct Driven<S>(S);

impl<S: Search> Driven<S> {
    /// The planner that runs this search.
    pub fn new(search: S) -> Self {
        Self(search)
    }
}

impl<S: Search> Planner for Driven<S> {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        plan(&self.0, &Steering::default(), &[], problem, goal, run)
    }
}

impl<S: Search + Catalogued> Catalogued for Driven<S> {
    const CARD: Card = S::CARD;

    fn from_settings(settings: &Settings) -> Self {
        Self(S::from_settings(settings))
    }
}

/// Searches from the run's warm starts and then `seeds`. These stand as answers too, since genes keep only their
/// machines and not their order.
pub(crate) fn plan(
    search: &dyn Search,
    steering: &Steering,
    seeds: &[Schedule],
    problem: &Problem,
    goal: &Goal,
    run: &mut Run,
) -> Result<Plans, Error> {
    run.start();
    let mut schedules = warm_starts(problem, run)?;
    schedules.extend_from_slice(seeds);
    let space = PlanningSpace::new(problem, goal, steering, &schedules.iter().collect::<Vec<_>>())?;
    if space.judge.lateness == Lateness::Rejected {
        schedules.retain(|schedule| late_tasks(problem, schedule) == 0);
    }
    let (mut judge, mut meter) = (space.judge.clone(), Meter::new(problem));
    let mut candidate = |schedule: Schedule| {
        let mut objectives = vec![0.0; space.objectives()];
        Candidate { score: judge.schedule(problem, &schedule, &mut meter, &mut objectives).score, objectives, schedule }
    };
    let mut candidates: Vec<_> = schedules.into_iter().map(&mut candidate).collect();
    let incumbent = candidates.iter().map(|candidate| candidate.score).min().unwrap_or(Score::WORST);
    for solution in drive(search, &space, run, incumbent)? {
        candidates.push(candidate(space.decode(&solution.genes)?));
    }
    match choose(candidates, goal) {
        Some(plans) => Ok(plans),
        None => Ok(Plans::from(space.decode(&space.fallback())?).with_note("The budget allowed no search.")),
    }
}

/// The run's warm starts. Fails if one is not a valid schedule of this problem.
pub(crate) fn warm_starts(problem: &Problem, run: &Run) -> Result<Vec<Schedule>, Error> {
    match run.warm_starts().iter().find_map(|schedule| check(problem, schedule).into_iter().next()) {
        Some(violation) => Err(Error::new(ErrorKind::Invalid, format!("the warm start is not valid: {violation}"))),
        None => Ok(run.warm_starts().to_vec()),
    }
}

/// A schedule that may be the answer.
struct Candidate {
    score: Score,
    objectives: Vec<f64>,
    schedule: Schedule,
}

impl AsRef<[f64]> for Candidate {
    fn as_ref(&self) -> &[f64] {
        &self.objectives
    }
}

/// The best candidate, the first in a tie, with the rest of the front if the goal is one.
fn choose(mut candidates: Vec<Candidate>, goal: &Goal) -> Option<Plans> {
    candidates.sort_by_key(|candidate| candidate.score);
    let least = candidates.first()?.score.violation;
    candidates.retain(|candidate| candidate.score.violation == least);
    let kept = if goal.is_front() { non_dominated(&candidates) } else { vec![0] };
    let mut schedules = candidates.into_iter().enumerate().filter(|(at, _)| kept.contains(at)).map(|(_, c)| c.schedule);
    Some(Plans::from(schedules.next()?).with_others(schedules))
}
