//! One stream: it tunes recipes, then anneals, and keeps the best that it sees by the user's goal.

use super::archive::Archive;
use super::decoder::{Decoder, Rule};
use super::genome::{FREE, Genome};
use super::moves::{Mover, find_critical};
use super::outlook::Outlook;
use super::recipe::{Recipe, Sizing, some_rule};
use super::tidy::tidy;
use crate::driver::rounds::{Pace, Stream, Stride};
use crate::model::{Error, Objective, Plans, Rng, Schedule, Score, Scorer, Seconds, Slot, TaskId};
use crate::operators::annealing::cooled;

/// Recipes or moves from one point of a front before the search turns to another. A longer walk drifts off the front.
const VISIT: u64 = 10;

/// What a task and a transfer take in a replay, in the time that a task takes to decode.
const REPLAYED_TASK: usize = 4;
const REPLAYED_TRANSFER: usize = 12;
/// The most leases that are tried earlier at the end, and the most tasks that are replayed for that.
const MOST_HASTENED: usize = 64;
const HASTENING: usize = 20_000;

/// A schedule, with what steers the search from it.
#[derive(Debug)]
struct State {
    genome: Genome,
    schedule: Schedule,
    score: Score,
    /// The objectives, less being better.
    values: Vec<f64>,
    /// How much there is to tidy that the objectives do not see, as a share.
    slack: f64,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { genome: self.genome.clone(), schedule: self.schedule.clone(), values: self.values.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.genome.clone_from(&source.genome);
        self.schedule.clone_from(&source.schedule);
        self.values.clone_from(&source.values);
        (self.score, self.slack) = (source.score, source.slack);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Explorer<'a> {
    outlook: &'a Outlook<'a>,
    decoder: Decoder<'a>,
    scorer: Scorer<'a>,
    rng: Rng,
    floor: f64,
    best: State,
    present: State,
    trial: State,
    archive: Archive,
    /// What each objective is multiplied by to steer, so that the sum is about 1.
    weights: Vec<f64>,
    sizing: Sizing,
    /// The best recipe so far, and its energy.
    recipe: Option<(Recipe, f64)>,
    is_annealing: bool,
    moves: u64,
    critical: Vec<TaskId>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(
        outlook: &'a Outlook<'a>,
        decoder: Decoder<'a>,
        starts: &[Schedule],
        floor: f64,
    ) -> Result<Self, Error> {
        let schedule = Schedule::new(outlook.problem);
        let blank = State { genome: Genome::default(), schedule, score: Score::WORST, values: Vec::new(), slack: 0.0 };
        let mut explorer = Self {
            outlook,
            decoder,
            scorer: Scorer::new(outlook.problem, outlook.goal)?,
            rng: Rng::new(0),
            floor,
            best: blank.clone(),
            present: blank.clone(),
            trial: blank,
            archive: Archive::default(),
            weights: Vec::new(),
            sizing: Sizing::new(Vec::new()),
            recipe: None,
            is_annealing: false,
            moves: 0,
            critical: Vec::new(),
        };
        for start in starts {
            explorer.trial.genome = Genome::from_schedule(outlook.problem, start);
            explorer.trial.schedule.clone_from(start);
            explorer.judge_as_run();
        }
        explorer.aim_at_best();
        Ok(explorer)
    }

    /// The stream of this index among `count`, which sizes its part of the fleets of one type.
    pub(super) fn fork(&self, index: u64, count: u64, rng: Rng) -> Self {
        let offers = self.outlook.offers.iter().skip(index as usize).step_by(count as usize);
        let kinds = offers.rev().map(|offer| offer.0).filter(|_| self.outlook.is_thrifty);
        Self { rng, sizing: Sizing::new(kinds.collect()), ..self.clone() }
    }

    pub(super) fn best_score(&self) -> Score {
        self.best.score
    }

    pub(super) fn consider(&mut self, genome: Genome) {
        self.trial.genome = genome;
        self.evaluate(&Rule::EARLIEST);
    }

    pub(super) fn start_annealing(&mut self) {
        self.is_annealing = true;
        self.aim_at_best();
    }

    /// Lets each lease of the best start as early as is free of charge, which keeps the slack for overruns.
    pub(super) fn hasten(&mut self) {
        let mut held: Vec<_> =
            self.best.genome.lanes.iter().map(|lane| lane.hold).enumerate().filter(|lane| lane.1 > 0.0).collect();
        held.sort_by(|a, b| a.1.total_cmp(&b.1));
        let all = held.iter().map(|lane| lane.0).collect();
        for lanes in std::iter::once(all).chain(held.iter().take(MOST_HASTENED).map(|lane| vec![lane.0])) {
            self.trial.genome.clone_from(&self.best.genome);
            let holds = self.trial.genome.lanes.iter_mut().enumerate().filter(|lane| lanes.contains(&lane.0));
            if holds.map(|lane| std::mem::take(&mut lane.1.hold)).sum::<f64>() == 0.0 {
                continue;
            }
            self.evaluate(&Rule::EARLIEST);
            self.keep_if_free();
        }
        // The decoder only guesses when data arrives, so a lease may have been requested later than it is needed.
        let mut late: Vec<_> = self.best.schedule.leases().filter(|(_, lease)| lease.start.0 > 0.0).collect();
        late.sort_by(|a, b| b.1.start.total_cmp(&a.1.start));
        late.truncate(if self.outlook.judge.is_some() {
            MOST_HASTENED.min(HASTENING / self.outlook.tails.len().max(1) + 1)
        } else {
            0
        });
        for (machine, lease) in late.into_iter().rev() {
            let opens = self.outlook.problem.offer(lease.kind).map_or(Seconds::ZERO, |offer| offer.opens());
            self.trial.clone_from(&self.best);
            self.trial.schedule.request_at(machine, opens);
            self.judge_as_run();
            self.keep_if_free();
        }
    }

    fn keep_if_free(&mut self) {
        let (old, new) = (self.best.score, self.trial.score);
        if new <= Score::new(old.violation, old.value + 1e-12 * old.value.abs()) {
            self.best.clone_from(&self.trial);
        }
    }

    pub(super) fn into_plans(mut self, others: Vec<Self>) -> Plans {
        others.iter().for_each(|other| self.archive.absorb(&other.archive));
        let front = self.archive.0.into_iter().filter(|point| point.values != self.best.values);
        Plans::from(self.best.schedule).with_others(front.map(|point| point.schedule))
    }

    /// Decodes and judges the trial. Returns the evaluations that this counts for.
    fn evaluate(&mut self, rule: &Rule) -> u64 {
        self.decoder.decode(&mut self.trial.genome, rule);
        self.trial.schedule.clone_from(self.decoder.schedule());
        self.decoder.evaluations() + self.judge_as_run()
    }

    /// Judges the trial by the times that it would really have. Returns the evaluations that this counts for.
    fn judge_as_run(&mut self) -> u64 {
        let Some(judge) = self.outlook.judge else {
            self.judge();
            return 0;
        };
        let (problem, planned) = (self.outlook.problem, &self.trial.schedule);
        let machine = |task| planned.slot(task).map(|slot| slot.machine);
        let transfers =
            problem.workload().edges().iter().filter(|edge| machine(edge.parent) != machine(edge.child)).count();
        match judge.time(problem, planned) {
            Some(timed) => {
                self.trial.schedule = timed;
                self.judge();
            }
            None => self.trial.score = Score::new(f64::MAX, f64::MAX),
        }
        (REPLAYED_TASK * problem.tasks().len() + REPLAYED_TRANSFER * transfers) as u64 / super::size(problem) + 1
    }

    fn judge(&mut self) {
        let trial = &mut self.trial;
        trial.score = self.scorer.score(&trial.schedule);
        self.scorer.values().clone_into(&mut trial.values);
        trial.slack = slack(self.outlook, &trial.schedule);
        // Slack alone would prefer the schedule that holds its last task back, since the others then look early.
        let rank = |state: &State| (state.score, state.schedule.makespan(), state.slack);
        if trial.score <= self.best.score && rank(trial) < rank(&self.best) {
            self.best.clone_from(trial);
        }
        if self.outlook.goal.is_front() && trial.score.violation == 0.0 {
            self.archive.offer(&trial.values, &trial.genome, &trial.schedule);
        }
    }

    /// What the search minimises: about the logarithm of the weighted objectives, a penalty on missed limits, and slack.
    fn energy(&self, state: &State) -> f64 {
        let value: f64 = state.values.iter().zip(&self.weights).map(|(value, weight)| value * weight).sum();
        let missed = if state.score.violation > 0.0 { 0.01 + 2.0 * state.score.violation } else { 0.0 };
        let urgency = if self.best.score.violation > 0.0 { 30.0 } else { 1.0 };
        libm::asinh(8.0 * value) + urgency * missed + 0.1 * state.slack
    }

    fn steer(&mut self, weights: Vec<f64>) {
        let size: f64 = self.present.values.iter().zip(&weights).map(|(value, weight)| (value * weight).abs()).sum();
        self.weights = weights.into_iter().map(|weight| weight / if size > 1e-100 { size } else { 1.0 }).collect();
        self.note_present();
    }

    fn aim_at_best(&mut self) {
        self.present.clone_from(&self.best);
        self.steer(self.scorer.factors().collect());
    }

    fn aim_at_front(&mut self) {
        if let Some((point, weights)) = self.archive.aim(&mut self.rng) {
            let State { genome, schedule, .. } = &mut self.trial;
            genome.clone_from(&point.genome);
            schedule.clone_from(&point.schedule);
            self.judge();
            std::mem::swap(&mut self.present, &mut self.trial);
            self.recipe = None;
            self.steer(weights);
        }
    }

    fn note_present(&mut self) {
        let (goal, present) = (self.outlook.goal, &self.present);
        let is_late = goal.deadline().is_some_and(|deadline| present.schedule.makespan() > deadline);
        self.critical.clear();
        if is_late || goal.terms().iter().any(|term| term.0 == Objective::Makespan) {
            find_critical(self.outlook, &present.schedule, &present.genome.order, &mut self.critical);
        }
    }

    /// The makespan to aim at, and what the present schedule costs in money or energy.
    fn scales(&mut self) -> (f64, f64) {
        let (outlook, schedule) = (self.outlook, &self.present.schedule);
        let cost = |(task, slot): (TaskId, Slot)| {
            let kind = schedule.kind_of(outlook.problem, slot.machine);
            outlook.rate(kind) * outlook.share(task, kind) * (slot.finish - slot.start).0
        };
        let cost: f64 = schedule.slots().map(cost).sum();
        let least_cost = outlook.offers.first().map_or(0.0, |offer| offer.1);
        let is_bound_by_time = outlook.goal.objective().is_some_and(|objective| objective != Objective::Makespan);
        let spread = if self.is_annealing { 0.03 } else { 0.5 };
        let horizon = match outlook.goal.deadline() {
            Some(deadline) if is_bound_by_time => deadline.0,
            deadline => (schedule.makespan().0 * libm::exp(spread * self.rng.normal()))
                .min(deadline.map_or(f64::MAX, |time| time.0)),
        };
        (horizon, cost.max(least_cost))
    }

    fn try_recipe(&mut self) -> u64 {
        let outlook = self.outlook;
        let sized = self.sizing.next(outlook).filter(|_| self.moves % 2 == 1);
        let recipe = match (sized, &self.recipe) {
            (Some((kind, count)), _) => Recipe::uniform(kind, count),
            (None, Some((recipe, _))) if self.rng.chance(0.6) => recipe.varied(outlook, &mut self.rng),
            _ => {
                let (horizon, cost) = self.scales();
                Recipe::random(outlook, horizon, cost, &mut self.rng)
            }
        };
        self.trial.genome = recipe.genome(outlook);
        let mut evaluations = self.evaluate(&recipe.rule) + 1;
        if let Some((kind, count)) = sized {
            let (schedule, is_within) = (&self.trial.schedule, self.trial.score.violation == 0.0);
            let is_enough = match (outlook.goal.deadline(), outlook.goal.budget()) {
                (Some(deadline), _) => schedule.makespan() <= deadline,
                (None, Some(_)) => !is_within,
                (None, None) => outlook.goal.objective() == Some(Objective::Cost),
            };
            let used = schedule.leases().filter(|(_, lease)| lease.kind == kind).count();
            self.sizing.hear(count, is_enough, used >= count && count < outlook.most_leases(kind));
        }
        let mut energy = self.energy(&self.trial);
        if outlook.is_thrifty && tidy(outlook, &self.trial.schedule, &mut self.trial.genome) {
            evaluations += self.evaluate(&Rule::EARLIEST) + 1;
            energy = energy.min(self.energy(&self.trial));
        }
        if self.recipe.as_ref().is_none_or(|best| energy <= best.1) {
            self.recipe = Some((recipe, energy));
        }
        evaluations
    }

    fn try_move(&mut self, temperature: f64) -> u64 {
        self.trial.genome.clone_from(&self.present.genome);
        let (outlook, schedule, critical) = (self.outlook, &self.present.schedule, &self.critical[..]);
        Mover { outlook, schedule, critical, genome: &mut self.trial.genome, rng: &mut self.rng }.change();
        let mut rule = Rule::EARLIEST;
        if (outlook.is_thrifty || outlook.judge.is_some()) && self.trial.genome.lane_of.contains(&FREE) {
            let (horizon, cost) = self.scales();
            rule = some_rule(outlook, horizon, cost, &mut self.rng);
        }
        let evaluations = self.evaluate(&rule);
        if self.energy(&self.trial) <= self.energy(&self.present) + temperature * self.rng.exponential() {
            std::mem::swap(&mut self.present, &mut self.trial);
            self.note_present();
        }
        evaluations
    }

    /// Small problems need heat to leave a fleet behind; in large ones a single move changes little.
    fn temperature(&self, stride: Stride) -> f64 {
        let scale = if self.outlook.is_thrifty { 0.3 } else { 0.05 } / self.outlook.tails.len() as f64;
        let is_small = self.outlook.tails.len() <= 20;
        scale * cooled(1.0, 0.03, if is_small { stride.round } else { stride.search })
    }
}

/// Where time matters: how late the tasks finish on average. Where cost does: how much of the billed time is leased.
/// Lowering either makes room for a move that the objective would notice.
fn slack(outlook: &Outlook<'_>, schedule: &Schedule) -> f64 {
    let ratio = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
    let (mut used, mut billed) = (0.0, 0.0);
    for (_, lease) in schedule.leases() {
        let length = lease.end - lease.start;
        let whole = outlook.problem.offer(lease.kind).map_or(length, |offer| offer.billed(length)).0;
        (used, billed) =
            (used + outlook.rate(lease.kind) * (length.0 * whole).sqrt(), billed + outlook.rate(lease.kind) * whole);
    }
    let last = schedule.makespan().0;
    let lateness = |(task, slot): (TaskId, Slot)| {
        let share = ratio(slot.finish.0 + outlook.tails[task.index()], last);
        share * share * share * share
    };
    let late = schedule.slots().map(lateness).sum::<f64>() / outlook.tails.len() as f64;
    if outlook.goal.objective() == Some(Objective::Makespan) { late } else { ratio(used, billed) + 0.3 * late }
}

impl Stream for Explorer<'_> {
    fn advance(&mut self, pace: &Pace<'_>) -> u64 {
        // An objective that falls by orders of magnitude would otherwise drown in the temperature.
        if self.is_annealing && pace.opens_round() {
            self.steer(self.weights.clone());
        }
        let mut used = 0;
        while let Some(stride) = pace.next(used, u64::MAX).filter(|_| self.best.score > Score::new(0.0, self.floor)) {
            if self.outlook.goal.is_front() && self.moves.is_multiple_of(VISIT) {
                self.aim_at_front();
            }
            self.moves += 1;
            let spent = if self.is_annealing { self.try_move(self.temperature(stride)) } else { self.try_recipe() };
            used += spent.min(stride.evaluations);
        }
        used
    }

    fn score(&self) -> Score {
        self.best.score
    }

    fn learn(&mut self, leader: &Self, done: f64) {
        self.archive.absorb(&leader.archive);
        if leader.best.score < self.best.score {
            self.best.clone_from(&leader.best);
        }
        let is_lost = self.energy(&self.present) > self.energy(&self.best) + 0.05 * (1.0 - done);
        if !self.is_annealing || is_lost && self.outlook.tails.len() > 20 {
            self.present.clone_from(&self.best);
            self.note_present();
        }
    }
}
