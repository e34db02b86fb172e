//! Scheduling in time slots under prices that change: for the least cost, or for the most profit.

mod calendar;

use calendar::{Calendar, Choice, Horizon};

use super::hosts::{hosts, release_idle};
use super::wrapper;
use crate::Sapso;
use crate::model::{Cluster, Event, MachineId, Run, Seconds, TaskId, TaskState, Turn};
use crate::prelude::*;

const SLOT: Parameter = Parameter::real("slot", 60.0, 1e-3, 1e9, "Seconds in a time slot");
const DELAY: Parameter = Parameter::integer("delay", 5, 0, 1000, "Most slots for which a task may wait");
const BATCH: Parameter = Parameter::integer("batch", 64, 1, 10_000, "Most tasks in one search");
const EVALUATIONS: Parameter = Parameter::integer("evaluations", 600, 1, 100_000_000, "Evaluations of one search");
const PARAMETERS: &[Parameter] = &[SLOT, DELAY, BATCH, EVALUATIONS];
const EXAMPLE: &[&str] = &["builtin:poisson", "--platform", "builtin:tariffs"];
const COMPLEXITY: &str = "O(evaluations × (batch + kinds × delay)) a batch and slot";

/// Temporal task scheduling: each task gets the site and the slot, within its delay bound, that make the cost least.
#[derive(Clone, Debug)]
pub struct Ttsa(Slotted);

impl Catalogued for Ttsa {
    const CARD: Card = card(
        "ttsa",
        "hybrid-cloud",
        "In each time slot, `sapso` gives every waiting task a kind of machine and a slot within its delay bound and its \
         deadline, for the least cost within each slot's capacity, starting from a greedy choice. Only the present slot is \
         carried out. The price of a private machine stands for that of its energy.",
    )
    .with_source(Fidelity::Reconstructed, "Yuan et al., TTSA: an effective scheduling approach for delay bounded tasks in hybrid clouds, 2017")
    .with_needs("prices that change over time, estimates")
    .with_complexity(COMPLEXITY)
    .with_parameters(PARAMETERS)
    .with_example(EXAMPLE);

    fn from_settings(settings: &Settings) -> Self {
        Self(Slotted::new(settings, false))
    }
}

wrapper!(Ttsa);

/// Profit maximisation: as [`Ttsa`], for the most revenue less cost.
#[derive(Clone, Debug)]
pub struct Pma(Slotted);

impl Catalogued for Pma {
    const CARD: Card = card(
        "pma",
        "hybrid-cloud",
        "The loop of `ttsa`, for the most revenue less cost. Every task is still served within its bound. The two differ \
         only where revenue depends on the slot or the site.",
    )
    .with_source(Fidelity::Reconstructed, "Yuan et al., Temporal task scheduling with constrained service delay for profit maximization in hybrid \
         clouds, 2017")
    .with_needs("revenue and prices that change over time, estimates")
    .with_complexity(COMPLEXITY)
    .with_parameters(PARAMETERS)
    .with_example(EXAMPLE);

    fn from_settings(settings: &Settings) -> Self {
        Self(Slotted::new(settings, true))
    }
}

wrapper!(Pma);

#[derive(Clone, Debug)]
struct Slotted {
    slot: Seconds,
    delay: usize,
    batch: usize,
    evaluations: u64,
    earns: bool,
    /// The tasks that have become ready, or come back, since the last decision.
    fresh: Vec<TaskId>,
    /// The start of the slot at which all waiting tasks are planned again, if it has been asked for.
    next: Option<Seconds>,
    /// Whether the next decision plans all that waits: the first does, and each after a fixed machine has come up.
    plans_all: bool,
    idle: Vec<MachineId>,
}

impl Slotted {
    fn new(settings: &Settings, earns: bool) -> Self {
        Self {
            slot: Seconds(settings.real(&SLOT)),
            delay: settings.integer(&DELAY),
            batch: settings.integer(&BATCH),
            evaluations: settings.integer(&EVALUATIONS) as u64,
            earns,
            fresh: Vec::new(),
            next: None,
            plans_all: true,
            idle: Vec::new(),
        }
    }

    fn react(&mut self, event: &Event, turn: &mut Turn<'_>) {
        match *event {
            Event::Ready(task) | Event::Interrupted(task, _) => self.fresh.push(task),
            Event::Up(machine) => self.plans_all |= turn.offer(turn.kind_of(machine)).is_none(),
            Event::Idle(machine) => self.idle.push(machine),
            Event::Settled => self.settle(turn),
            _ => {}
        }
    }

    /// A slot's start plans all that waits. Tasks that arrive within it are planned around what runs, as they come.
    fn settle(&mut self, turn: &mut Turn<'_>) {
        let is_new_slot = self.next.take_if(|next| *next <= turn.now()).is_some();
        let mut tasks = std::mem::take(&mut self.fresh);
        if is_new_slot | std::mem::take(&mut self.plans_all) {
            tasks = turn.waiting().collect();
        }
        let is_placeable = |task| {
            hosts(turn, task).next().is_some()
                || turn.kinds().any(|kind| turn.may_lease(kind) && turn.estimate_on(task, kind).is_some())
        };
        tasks.retain(|&task| turn.state(task) == TaskState::Waiting && is_placeable(task));
        let next = self.slot * ((turn.now().0 / self.slot.0 + 1e-9).floor() + 1.0);
        let mut tasks: Vec<_> = tasks.into_iter().map(|task| (task, self.latest_start(turn, task))).collect();
        tasks.sort_by(|a, b| a.1.total_cmp(&b.1));
        let horizon = Horizon { next, length: self.slot, slots: if next > turn.now() { self.delay + 1 } else { 1 } };
        let mut is_deferring = false;
        for batch in tasks.chunks(self.batch) {
            is_deferring |= self.plan(turn, batch, horizon);
        }
        if is_deferring && self.next.is_none() && turn.wake_at(next, 0).is_ok() {
            self.next = Some(next);
        }
        release_idle(turn, &mut self.idle, |_| false);
    }

    fn latest_start(&self, cluster: &Cluster, task: TaskId) -> Seconds {
        (cluster.since(task) + self.slot * (self.delay as f64 + 1e-9))
            .min(cluster.task(task).deadline().unwrap_or(Seconds(f64::MAX)))
    }

    /// Starts the tasks that the search puts in the present slot, and says whether any is left.
    fn plan(&self, turn: &mut Turn<'_>, tasks: &[(TaskId, Seconds)], horizon: Horizon) -> bool {
        let calendar = Calendar::new(turn, tasks, horizon, self.earns);
        let mut run =
            Run::new(turn.rng().bits()).with_evaluations(self.evaluations.min(30 * (tasks.len() * tasks.len()) as u64));
        let found = Sapso::default().solve(&calendar, &mut run).ok().and_then(|found| found.best().cloned());
        let start = &calendar.starts()[0];
        let genes =
            found.as_ref().filter(|best| best.score < calendar.value(start).score).map_or(start, |best| &best.genes);
        let mut is_left = false;
        for ((&(task, _), choices), &gene) in tasks.iter().zip(&calendar.choices).zip(genes) {
            is_left |= !choices.get(gene as usize).is_some_and(|choice| choice.slot == 0 && begin(turn, task, choice));
        }
        is_left
    }
}

/// Gives a task to a machine of its kind: one with cores to spare, a new one, or the one that is free first.
fn begin(turn: &mut Turn<'_>, task: TaskId, choice: &Choice) -> bool {
    let machines: Vec<_> = hosts(turn, task).filter(|&machine| turn.kind_of(machine) == choice.kind).collect();
    let load = |task| turn.spec(choice.kind).capacity().load(turn.task(task).demand());
    let has_spare =
        |&at: &MachineId| turn.running(at).chain(turn.queued(at)).chain([task]).map(load).sum::<f64>() <= 1.0 + 1e-9;
    let (spare, soonest) = (
        machines.iter().copied().find(has_spare),
        machines.iter().copied().min_by(|&a, &b| turn.backlog(a).total_cmp(&turn.backlog(b))),
    );
    let machine =
        spare.or_else(|| turn.may_lease(choice.kind).then(|| turn.lease(choice.kind).ok()).flatten()).or(soonest);
    machine.is_some_and(|machine| turn.queue(task, machine).is_ok())
}
