//! `auto`: the best method that we have for each kind of problem and goal.

mod bag;
mod blocks;
mod dag;
mod general;
mod graph;
mod lists;
mod population;

use crate::HillClimbing;
use crate::driver::rounds::Rounds;
use crate::model::algorithm::Judge;
use crate::model::plan::Bag;
use crate::model::{
    Bound, Card, Catalogued, Error, Fidelity, Goal, Objective, Planner, Plans, Problem, Rules, Run, Schedule,
    ScheduleBuilder, Score, Scorer, Seconds, Settings,
};
use crate::planning::{self, Steering};
use crate::seeds::Seeds;

/// Starts from the answers of other planners, improves on them with the search that suits the problem and the goal,
/// and stops early when it meets the lower bound. It is never worse than a seed or a warm start.
///
/// It has no seeds until it is [given some](Self::with_seeds). The `auto` of the crate `stratiform` comes with its own.
///
/// ```
/// use stratiform_metaheur::{Auto, model::*};
///
/// let tasks = [3.0, 3.0, 2.0, 2.0, 2.0].into_iter().zip("abcde".chars());
/// let workload = tasks.map(|(work, id)| Task::new(id.to_string()).with_work(work)).collect();
/// let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("m").with_count(2)))?;
/// let plans = Auto::default().plan(&problem, &Goal::default(), &mut Run::default())?;
/// assert_eq!(plans.best().makespan(), Seconds(6.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Auto {
    seeds: Seeds<dyn Planner>,
    /// The share of the budget that it leaves unspent.
    reserve: f64,
}

/// The ways to search.
enum Method<'a> {
    Bag(Bag<'a>),
    Dag,
    Blocks,
    Lists,
    General,
    /// The general one, and then hill climbing, whose moves are far cheaper where only machine loads count.
    Loads,
}

impl Auto {
    /// Seeds that run even when the time is up.
    const ESSENTIAL: usize = 2;

    /// Adds planners to start from. The first two always run, and the others while there is time.
    #[must_use]
    pub fn with_seeds(mut self, seeds: impl IntoIterator<Item = Box<dyn Planner>>) -> Self {
        self.seeds.add(seeds);
        self
    }

    /// Leaves this share of the budget for whatever is to follow the search, unless the run has a judge.
    #[must_use]
    pub fn with_reserve(self, reserve: f64) -> Self {
        Self { reserve, ..self }
    }

    /// Every schedule of the seeds and the warm starts that finishes all tasks; at least one.
    fn starts(&self, problem: &Problem, goal: &Goal, rounds: &mut Rounds<'_>) -> Result<Vec<Schedule>, Error> {
        let mut starts = planning::warm_starts(problem, rounds.run)?;
        let (essential, optional) = self.seeds.split_at(self.seeds.len().min(Self::ESSENTIAL));
        for (index, seeds) in std::iter::once(essential).chain(optional.chunks(2)).enumerate() {
            if index > 0 && rounds.is_interrupted() {
                break;
            }
            let mut jobs: Vec<_> = seeds.iter().map(|seed| (seed, rounds.run.aside(), None)).collect();
            // A seed that refuses the problem is simply no seed.
            rounds
                .workers
                .share(&mut [(); 2], &mut jobs, |(), (seed, run, plans)| *plans = seed.plan(problem, goal, run).ok());
            rounds.count(jobs.len() as u64);
            starts.extend(jobs.into_iter().filter_map(|job| job.2).flat_map(Plans::into_schedules));
        }
        starts.retain(|start| start.slots().count() == problem.tasks().len());
        if starts.is_empty() {
            let mut builder = ScheduleBuilder::new(problem)?;
            builder.complete()?;
            starts.push(builder.finish()?);
            rounds.count(1);
        }
        Ok(starts)
    }
}

impl<'a> Method<'a> {
    fn choose(problem: &'a Problem, goal: &Goal) -> Self {
        // The shortest schedule has the most throughput, and is the likeliest to meet a deadline.
        let wants_speed = matches!(goal.objective(), Some(Objective::Makespan | Objective::Throughput))
            && goal.limits().all(|(objective, _)| objective == Objective::Makespan);
        let is_by_loads =
            goal.terms().iter().any(|term| matches!(term.0, Objective::Imbalance | Objective::Utilisation))
                && goal
                    .terms()
                    .iter()
                    .all(|term| !matches!(term.0, Objective::FlowTime | Objective::Tardiness | Objective::Trust));
        match wants_speed.then(|| Bag::new(problem)) {
            Some(Some(bag)) => Self::Bag(bag),
            Some(None) if dag::applies(problem) && blocks::suits(problem) => Self::Blocks,
            Some(None) if dag::applies(problem) => Self::Dag,
            Some(None) if lists::applies(problem) => Self::Lists,
            _ if is_by_loads && !goal.is_front() && problem.is_plain_bag() => Self::Loads,
            _ => Self::General,
        }
    }

    fn default_evaluations(&self, problem: &Problem) -> u64 {
        match self {
            Self::Bag(_) => bag::default_evaluations(problem),
            Self::Dag => dag::default_evaluations(problem),
            Self::Blocks => blocks::default_evaluations(problem),
            Self::Lists => lists::default_evaluations(problem),
            Self::General | Self::Loads => general::default_evaluations(problem),
        }
    }

    /// A value of the search's own objective that cannot be beaten.
    fn floor(&self, problem: &Problem, goal: &Goal) -> Option<f64> {
        let objective = match self {
            // A large bag's search finds the bound that matters by itself.
            Self::Bag(bag) if bag.tasks() * bag.machines() > 4000 && !bag.is_uniform() => return None,
            Self::Bag(_) | Self::Dag | Self::Blocks | Self::Lists => Objective::Makespan,
            Self::General | Self::Loads => goal.objective()?,
        };
        let lower = Bound::new(problem, objective, goal).map(|bound| bound.lower * (1.0 + 1e-9));
        lower.or(match objective {
            Objective::Tardiness | Objective::Imbalance => Some(0.0),
            Objective::Qos | Objective::Trust | Objective::Utilisation => Some(-1.0),
            _ => None,
        })
    }
}

/// Works on the bound for a while, and leaves a try at closing the gap for when the search is near its best.
fn refine_bound<'a>(problem: &'a Problem, default_evaluations: u64, rounds: &mut Rounds<'a>) {
    /// The most of a time limit, and the most effort. More seldom gains anything.
    const SHARE: f64 = 0.1;
    const MOST_EFFORT: f64 = 8.0;
    /// The bound that every answer gets has had about this much.
    const LEAST_EFFORT: f64 = 0.05;
    /// The widest gap that is tried, as a share of the bound, and the effort of that try as a multiple of the first.
    const CLOSABLE: f64 = 0.03;
    const CLOSING: f64 = 2.0;

    let effort = rounds.multiple_of(default_evaluations).map_or(MOST_EFFORT, |multiple| multiple.min(MOST_EFFORT));
    if effort < LEAST_EFFORT {
        return;
    }
    rounds.raise_floor(Bound::refined(problem, effort, &rounds.part(SHARE)));
    rounds.prover = Some(Box::new(move |best, floor, budget| {
        let is_near = best <= floor * (1.0 + CLOSABLE);
        is_near.then(|| Bound::meeting(problem, Seconds(best), CLOSING * effort, budget)).flatten()
    }));
}

/// Adds a bound on the makespan to the answer, if that is its goal.
fn with_proof(plans: Plans, goal: &Goal, proof: Option<(f64, String)>) -> Plans {
    match proof.filter(|_| goal.objective() == Some(Objective::Makespan)) {
        Some((lower, cause)) => plans.with_proof(lower, cause),
        None => plans,
    }
}

/// Whether the goal leaves it open what is spent on leases.
fn may_waste(problem: &Problem, goal: &Goal) -> bool {
    goal.objective() == Some(Objective::Makespan) && !problem.shortlist().is_empty()
}

/// Spends a little of what meeting the bound has left on a cheaper fleet that is just as fast.
fn economise(
    problem: &Problem,
    goal: &Goal,
    makespan: Seconds,
    starts: &[Schedule],
    rounds: &mut Rounds<'_>,
) -> Result<Schedule, Error> {
    let thrifty = Goal::new(Objective::Cost).with_limits_of(goal).with_deadline(makespan);
    rounds.turn_aside(general::default_evaluations(problem) / 3);
    general::improve(problem, &thrifty, starts, rounds).map(Plans::into_best)
}

impl Planner for Auto {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        run.start();
        problem.ensure_runnable()?;
        match run.judge() {
            Some(judge) => self.plan_as_run(problem, goal, &*judge, run),
            None => self.plan_on_paper(problem, goal, run),
        }
    }
}

impl Auto {
    /// The shares of the effort for a first search on paper and, if its answer holds nearly as planned, for a second.
    const SHARES_ON_PAPER: [f64; 2] = [0.1, 0.7];
    /// The share by which a plan may end later than on paper and still hold nearly as planned.
    const NEARLY: f64 = 0.01;

    /// Searches on paper, which is far quicker, for as long as that tells the truth, and then by the judge's times.
    fn plan_as_run(&self, problem: &Problem, goal: &Goal, judge: &dyn Judge, run: &mut Run) -> Result<Plans, Error> {
        let mut starts = self.starts(problem, goal, &mut Rounds::new(run, u64::MAX))?;
        let mut scorer = Scorer::new(problem, goal)?;
        let mut as_promised =
            |plan: &Schedule| judge.settle(problem, plan).map_or(Score::WORST, |timed| scorer.score(&timed));
        // The search lets tasks pass each other, which may make a start worse than it is in its own order.
        let promised = starts.iter().take(run.warm_starts().len() + Self::ESSENTIAL).filter(|_| !goal.is_front());
        let fallback = promised.map(|start| (as_promised(start), start)).min_by_key(|start| start.0);
        let fallback = fallback.map(|(score, start)| (score, start.clone()));
        let mut proof = None;
        for share in Self::SHARES_ON_PAPER {
            let mut step = starts.iter().cloned().fold(run.share(share), Run::with_warm_start);
            let found = Self::default().plan_on_paper(problem, goal, &mut step)?;
            run.absorb(&step);
            let (planned, timed) = (found.best().makespan(), judge.time(problem, found.best()));
            proof = found.proven_bound().map(|lower| (lower, found.proof().to_owned())).or(proof);
            starts.extend(found.into_schedules());
            if timed.is_none_or(|timed| timed.makespan() > planned * (1.0 + Self::NEARLY)) {
                break;
            }
        }
        let mut rounds = Rounds::new(run, general::default_evaluations(problem));
        rounds.floor = Method::General.floor(problem, goal).unwrap_or(f64::NEG_INFINITY);
        if goal.objective() == Some(Objective::Makespan)
            && let Some(bound) = Bound::of_traffic(problem)
        {
            rounds.floor = rounds.floor.max(bound.lower * (1.0 + 1e-9));
        }
        if let Some((lower, _)) = &proof {
            rounds.floor = rounds.floor.max(lower * (1.0 + 1e-9));
        }
        let mut plans = general::improve(problem, goal, &starts, &mut rounds)?;
        if let Some((mut least, mut best)) = fallback {
            let score = as_promised(plans.best());
            if score <= least {
                (least, best) = (score, plans.into_best());
            }
            if may_waste(problem, goal) && least.feasible().is_some() && !rounds.is_over(Score::WORST) {
                starts.push(best.clone());
                let cheaper = economise(problem, goal, Seconds(least.value), &starts, &mut rounds)?;
                if as_promised(&cheaper) <= Score::new(0.0, least.value * (1.0 + 1e-9)) {
                    best = cheaper;
                }
            }
            plans = best.into();
        }
        Ok(with_proof(plans, goal, proof))
    }

    fn plan_on_paper(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let mut scorer = Scorer::new(problem, goal)?;
        let method = Method::choose(problem, goal);
        let mut rounds = Rounds::new(run, method.default_evaluations(problem));
        if self.reserve > 0.0 {
            rounds.narrow(1.0 - self.reserve);
        }
        let mut starts = self.starts(problem, goal, &mut rounds)?;
        starts.sort_by_cached_key(|start| scorer.score(start));
        let first = scorer.score(&starts[0]);
        if problem.tasks().len() == 0 || rounds.is_over(first) && !goal.is_front() {
            return Ok(starts.swap_remove(0).into());
        }
        rounds.floor = method.floor(problem, goal).unwrap_or(f64::NEG_INFINITY);
        let may_rise = !matches!(method, Method::General | Method::Loads)
            && rounds.floor.is_finite()
            && starts[0].makespan().0 > rounds.floor;
        if may_rise {
            refine_bound(problem, method.default_evaluations(problem), &mut rounds);
        }
        let found = match &method {
            Method::General => {
                let plans = general::improve(problem, goal, &starts, &mut rounds)?;
                if !may_waste(problem, goal) || scorer.score(plans.best()).feasible().is_none() {
                    return Ok(plans);
                }
                starts = plans.into_schedules();
                economise(problem, goal, starts[0].makespan(), &starts, &mut rounds)?
            }
            Method::Loads => {
                rounds.narrow(0.1);
                let best = general::improve(problem, goal, &starts, &mut rounds)?.into_best();
                if scorer.score(&best).feasible().is_some_and(|value| value <= rounds.floor) {
                    return Ok(best.into());
                }
                drop(rounds);
                return planning::plan(&HillClimbing::STEEPEST, &Steering::default(), &[best], problem, goal, run);
            }
            _ if starts[0].makespan().0 <= rounds.floor => starts[0].clone(),
            Method::Bag(bag) => bag::improve(bag, &starts[0], &mut rounds)?,
            Method::Dag => dag::improve(problem, &starts, &mut rounds)?,
            Method::Blocks => blocks::improve(problem, &starts, &mut rounds)?,
            Method::Lists => lists::improve(problem, goal, &starts, &mut rounds)?,
        };
        // Rounding in the last digits is no reason to give up a cheaper fleet.
        let [new, old] = [&found, &starts[0]].map(|schedule| scorer.score(schedule));
        let is_as_good = new <= old || matches!(method, Method::General) && new.feasible().is_some();
        let best = if is_as_good { found } else { starts.swap_remove(0) };
        Ok(with_proof(best.into(), goal, rounds.proof.map(|bound| (bound.lower, bound.cause))))
    }
}

impl Catalogued for Auto {
    const CARD: Card = Card::new(
        "auto",
        "auto",
        "Starts from the best heuristics and searches by the problem's structure: machine loads priced by the LP dual for \
         bags, machine sequences along the longest paths for workflows, tabu search on critical blocks where tasks are \
         tied to few machines, a population of justified lists on multi-core machines, and the fleet with the schedule \
         for all else. Stops at the lower bound.",
    )
    .with_source(Fidelity::Ours, "Stratiform")
    .with_needs("nothing")
    .with_complexity("the budget")
    .with_package(env!("CARGO_PKG_NAME"))
    .with_rules(Rules::WIDE);

    fn from_settings(_: &Settings) -> Self {
        Self::default()
    }
}
