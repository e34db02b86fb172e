//! Branch and bound for the least cost, over every machine for every task and every order.

use crate::model::{
    Budget, Error, Fit, Goal, Gpus, KindId, Objective, Problem, Run, Schedule, ScheduleBuilder, Score, Scorer, Seconds,
    TaskId,
};

/// Nodes between looks at the clock, and between reports.
const POLL: u64 = 16;
const REPORT: u64 = 1 << 14;
/// What sums of floats may be off by, as a share.
const ROUNDING: f64 = 1e-12;

/// What is known of a task before the search.
struct Facts {
    /// Its place in topological order, which settles the order of equal starts.
    place: usize,
    /// The least time from its finish to the end of the schedule.
    tail: f64,
    shortest: f64,
    /// An earlier task that can trade places with it in any schedule.
    twin: Option<TaskId>,
    /// The kinds that may run it, each with the price of the share of a machine that it takes there.
    options: Vec<(KindId, f64)>,
}

/// What a partial schedule has run up.
#[derive(Clone, Copy, Default)]
struct Spent {
    bill: f64,
    /// The transfers, and the tasks' shares of their machines: what no sharing of leases can save.
    floor: f64,
}

pub(super) struct Branching<'a> {
    builder: ScheduleBuilder<'a>,
    scorer: Scorer<'a>,
    deadline: f64,
    most_cost: f64,
    facts: Vec<Facts>,
    /// Whether committing a schedule's tasks in order of their starts always gives it back, so that other orders can go.
    is_ordered: bool,
    has_pins: bool,
    /// The branches of every open node, each with what it adds to the bill.
    branches: Vec<(f64, Fit)>,
    budget: Budget,
    nodes: u64,
    reports_cost: bool,
    pub(super) best: Schedule,
    pub(super) score: Score,
}

/// The run was out of budget.
struct Cut;

impl<'a> Branching<'a> {
    pub(super) fn new(problem: &'a Problem, goal: &Goal, budget: Budget) -> Result<Self, Error> {
        let builder = ScheduleBuilder::new(problem)?;
        let mut scorer = Scorer::new(problem, &Goal::new(Objective::Cost).with_limits_of(goal))?;
        let mut first = builder.clone();
        first.complete()?;
        let (best, facts) = (first.finish()?, facts(problem));
        Ok(Self {
            builder,
            deadline: goal.deadline().map_or(f64::INFINITY, |deadline| deadline.0 * (1.0 + 1e-9)),
            most_cost: goal.budget().map_or(f64::INFINITY, |budget| budget.0 * (1.0 + 1e-9)),
            is_ordered: facts.iter().all(|facts| facts.shortest > 0.0) && !uses_gpus(problem),
            has_pins: problem.tasks().any(|task| problem.task(task).machine().is_some()),
            facts,
            branches: Vec::new(),
            budget,
            nodes: 0,
            reports_cost: goal.objective() == Some(Objective::Cost),
            score: scorer.score(&best),
            scorer,
            best,
        })
    }

    /// Takes a schedule as the one to beat, if it is better.
    pub(super) fn offer(&mut self, schedule: &Schedule) {
        let score = self.scorer.score(schedule);
        if score < self.score {
            self.best.clone_from(schedule);
            self.score = score;
        }
    }

    /// Searches, counting each node as an evaluation, and says whether it got to the end.
    pub(super) fn exhaust(&mut self, run: &mut Run) -> bool {
        let is_complete =
            !self.budget.is_interrupted() && self.explore(Spent::default(), (Seconds::ZERO, 0), run).is_ok();
        self.report(1.0, run);
        is_complete
    }

    fn report(&self, spent: f64, run: &mut Run) {
        run.report(spent, self.score.feasible().filter(|_| self.reports_cost));
    }

    /// `last` is the start and the place of the task committed last.
    fn explore(&mut self, spent: Spent, last: (Seconds, usize), run: &mut Run) -> Result<(), Cut> {
        let depth = self.builder.history().len();
        if depth == self.facts.len() {
            let score = self.scorer.score(self.builder.schedule());
            if score < self.score {
                self.best.clone_from(self.builder.schedule());
                self.score = score;
                self.report(self.budget.spent(self.nodes), run);
            }
            return Ok(());
        }
        let (first, bound) = (self.branches.len(), self.bound(spent));
        if self.is_beaten(bound) {
            return Ok(());
        }
        self.branch(last);
        for at in first..self.branches.len() {
            let (added, fit) = self.branches[at];
            if self.is_beaten(bound.max(spent.bill + added)) {
                break;
            }
            self.count(run)?;
            let share = self.facts[fit.task.index()]
                .options
                .iter()
                .find(|option| option.0 == fit.kind)
                .map_or(0.0, |option| option.1);
            let next =
                Spent { bill: spent.bill + added, floor: spent.floor + share + self.transfers(fit.task, fit.kind) };
            if self.builder.try_commit(fit.task, fit.target, Seconds::ZERO).is_some() {
                self.explore(next, (fit.start, self.facts[fit.task.index()].place), run)?;
                self.builder.roll_back(depth);
            }
        }
        self.branches.truncate(first);
        Ok(())
    }

    fn count(&mut self, run: &mut Run) -> Result<(), Cut> {
        if self.budget.evaluations() == Some(self.nodes)
            || self.nodes.is_multiple_of(POLL) && self.budget.is_interrupted()
        {
            return Err(Cut);
        }
        self.nodes += 1;
        run.count(1);
        if self.nodes.is_multiple_of(REPORT) {
            self.report(self.budget.spent(self.nodes), run);
        }
        Ok(())
    }

    fn is_beaten(&self, cost: f64) -> bool {
        cost > self.most_cost || self.score.feasible().is_some_and(|best| cost >= best * (1.0 - ROUNDING))
    }

    fn open_tasks(&self) -> impl Iterator<Item = TaskId> {
        self.builder.problem().tasks().filter(|&task| self.builder.schedule().slot(task).is_none())
    }

    /// The price of bringing a task its input, and the data of its parents that are committed.
    fn transfers(&self, task: TaskId, kind: KindId) -> f64 {
        let (problem, schedule) = (self.builder.problem(), self.builder.schedule());
        let site_of = |task| Some(problem.site_of(schedule.kind_of(problem, schedule.slot(task)?.machine)));
        let edges = problem.parents(task).iter().filter_map(|parent| Some((site_of(parent.task)?, parent.data)));
        let here = problem.site_of(kind);
        let far = edges.chain(problem.inputs(task).iter().copied()).filter(|&(source, _)| source != here);
        far.map(|(source, data)| problem.route(source, here).map_or(f64::INFINITY, |route| route.price(data).0)).sum()
    }

    /// The least that any completion costs. A task may add no machine time to the bill, where that is paid already.
    fn bound(&self, mut spent: Spent) -> f64 {
        for task in self.open_tasks() {
            let (mut moved, mut all) = (f64::INFINITY, f64::INFINITY);
            for &(kind, share) in &self.facts[task.index()].options {
                let transfers = self.transfers(task, kind);
                (moved, all) = (moved.min(transfers), all.min(transfers + share));
            }
            spent = Spent { bill: spent.bill + moved, floor: spent.floor + all };
        }
        spent.bill.max(spent.floor)
    }

    /// Appends the fits that are worth trying next, the cheapest first.
    fn branch(&mut self, last: (Seconds, usize)) {
        let mut branches = std::mem::take(&mut self.branches);
        let (first, schedule) = (branches.len(), self.builder.schedule());
        let rest = self
            .open_tasks()
            .map(|task| &self.facts[task.index()])
            .fold(0.0, |most, facts| f64::max(most, facts.shortest + facts.tail));
        let latest_start = if self.is_ordered { self.deadline - rest } else { f64::INFINITY };
        for task in self.open_tasks() {
            let facts = &self.facts[task.index()];
            if facts.twin.is_some_and(|twin| schedule.slot(twin).is_none()) {
                continue;
            }
            let mut idle_kind = None;
            for fit in self.builder.fits(task) {
                // Of the fixed machines of one kind that have no task yet, any stands for all.
                let is_idle = fit
                    .target
                    .existing()
                    .is_some_and(|machine| schedule.slots().all(|(_, slot)| slot.machine != machine));
                let is_repeat = is_idle && !self.has_pins && idle_kind.replace(fit.kind) == Some(fit.kind);
                let is_in_order = !self.is_ordered || (fit.start, facts.place) >= last;
                if !is_repeat
                    && is_in_order
                    && fit.start.0 <= latest_start
                    && fit.finish.0 + facts.tail <= self.deadline
                {
                    branches.push((self.builder.added_cost(&fit).0, fit));
                }
            }
        }
        branches[first..].sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)));
        self.branches = branches;
    }
}

pub(super) fn uses_gpus(problem: &Problem) -> bool {
    problem.tasks().any(|task| problem.task(task).demand().gpus() > Gpus::ZERO)
}

fn facts(problem: &Problem) -> Vec<Facts> {
    let times = |task| problem.usable_kinds().filter_map(move |kind| Some((kind, problem.time(task, kind)?.0)));
    let traits = |id| {
        let task = problem.task(id);
        (task.demand(), task.release(), task.machine(), problem.inputs(id), problem.parents(id), problem.children(id))
    };
    let share = |task, (kind, time): (KindId, f64)| {
        let spec = problem.spec(kind);
        (kind, spec.price_per_hour().0 / 3600.0 * time * spec.capacity().load(problem.task(task).demand()))
    };
    let describe = |task| Facts {
        place: 0,
        tail: 0.0,
        shortest: times(task).map(|(_, time)| time).fold(f64::INFINITY, f64::min),
        twin: None,
        options: times(task).map(|option| share(task, option)).collect(),
    };
    let (mut facts, order): (Vec<_>, _) = (problem.tasks().map(describe).collect(), problem.topological());
    for (place, &task) in order.iter().enumerate().rev() {
        let below = problem.children(task).iter().map(|child| &facts[child.task.index()]);
        let tail = below.map(|child| child.shortest + child.tail).fold(0.0, f64::max);
        let twin = order[..place]
            .iter()
            .copied()
            .rfind(|&other| traits(other) == traits(task) && times(other).eq(times(task)));
        let facts = &mut facts[task.index()];
        (facts.place, facts.tail, facts.twin) = (place, tail, twin);
    }
    facts
}
