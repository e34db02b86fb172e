//! The default policy: one line in a good order, with backfilling, that waits for a better machine when that pays.

mod line;
mod shares;

use line::Line;
use shares::Shares;

use super::clouds::Elastic;
use super::crews::Bursts;
use super::desk::{Chores, Decide, Desk, policy};
use super::forecast::Forecast;
use super::misses::Misses;
use super::ranks::Ranks;
use super::reservation::Reservation;
use crate::common::{card, least};
use crate::model::{
    Card, Catalogued, Cluster, Event, Fidelity, MachineId, Parameter, Rules, Seconds, Settings, TaskId, TaskState,
};

const PATIENCE: Parameter = Parameter::real(
    "patience",
    172_800.0,
    0.0,
    1e12,
    "The most seconds of waiting before a task goes ahead of shorter ones",
);
const WINDOW: Parameter =
    Parameter::integer("window", 256, 1, 1_000_000_000, "Most tasks that are passed over at a time");

/// The default policy. It keeps waits short in a stream of jobs, and ends a workflow or a bag early.
#[derive(Clone, Debug)]
pub struct Auto {
    chores: Chores,
    window: usize,
    line: Line,
    ranks: Ranks,
    shares: Shares,
    forecast: Forecast,
    elastic: Elastic,
    /// Where there are offers: the tasks on several nodes, which `elastic` does not run.
    wide: Vec<TaskId>,
    bursts: Bursts,
}

impl Catalogued for Auto {
    const CARD: Card = card(
        "auto",
        "auto",
        "Backfills one line, ordered by priority, then workflows by the work below each task, then the shortest job \
         first, until a job has waited about two typical run times. \
         A task waits for a busy machine if it would finish sooner there, unless it is one of a long line of plain \
         jobs that needs every machine anyway. The data of the next ones is sent ahead. A bag that has the cluster \
         to itself is planned as a whole. It never preempts. Wherever there are offers, it is `elastic`, \
         and a task on several nodes that has no room gets leases of its own.",
    )
    .with_rules(Rules::WIDE)
    .with_source(Fidelity::Ours, "Stratiform, on EASY backfilling and the ranks of HEFT")
    .with_needs("estimates")
    .with_complexity("O(log n + m + window) an event on machines of one kind, else O(log n + m window)")
    .with_parameters(&[PATIENCE, WINDOW]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            chores: Chores::default(),
            window: settings.integer(&WINDOW),
            line: Line::new(Seconds(settings.real(&PATIENCE))),
            ranks: Ranks::default(),
            shares: Shares::default(),
            forecast: Forecast::default(),
            elastic: Elastic::default(),
            wide: Vec::new(),
            bursts: Bursts::default(),
        }
    }
}

policy!(Auto);

impl Decide for Auto {
    fn hear(&mut self, event: &Event, cluster: &Cluster) {
        if !cluster.platform().offers().is_empty() {
            return self.elastic.hear(event, cluster);
        }
        self.forecast.hear(event);
        if let Some((task, _)) = event.departure() {
            cluster.crew(task).iter().for_each(|&machine| self.forecast.forget(machine));
        }
        self.shares.hear(event);
        self.ranks.hear(event);
    }

    fn purge(&mut self, cluster: &Cluster) {
        self.line.purge(cluster);
        self.wide.retain(|&task| !cluster.state(task).is_over());
        self.bursts.purge(cluster);
        self.elastic.purge(cluster);
    }

    fn keeps(&mut self, machine: MachineId, desk: &mut Desk<'_, '_>) -> bool {
        self.bursts.awaits(machine) || self.elastic.keeps(machine, desk)
    }

    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        if !desk.platform().offers().is_empty() {
            self.serve_wide(desk);
            return self.elastic.decide(desk);
        }
        let inbox = desk.inbox();
        let is_bag = inbox.len() > 1
            && self.line.is_empty()
            && self.shares.is_empty()
            && desk.machines().nth(1).is_some()
            && !inbox.iter().any(|&task| is_in_workflow(desk, task));
        let is_planned = is_bag && self.shares.plan(desk);
        if !is_planned {
            self.shares.dissolve_if_disturbed(desk);
        }
        while let Some(task) = desk.take() {
            let rank = (is_bag || is_in_workflow(desk, task)).then(|| self.ranks.of(desk, task));
            self.line.add(desk, task, desk.length(task), rank);
        }
        self.shares.serve(desk).into_iter().for_each(|machine| self.forecast.forget(machine));
        self.line.promote(desk);
        self.serve_line(desk);
        self.send_ahead(desk);
    }
}

fn is_in_workflow(cluster: &Cluster, task: TaskId) -> bool {
    !cluster.parents(task).is_empty() || !cluster.children(task).is_empty()
}

/// Whether a job by itself is in no hurry, and minds nothing about a machine but its speed.
fn is_plain(desk: &Desk<'_, '_>, task: TaskId) -> bool {
    let own = desk.task(task);
    own.runtimes().next().is_none() && own.deadline().is_none() && !desk.needs_data(task) && !is_in_workflow(desk, task)
}

/// A machine's queue gets no more than a task for each core, since a more urgent task cannot pass those.
fn has_short_queue(desk: &Desk<'_, '_>, machine: MachineId) -> bool {
    (desk.queued(machine).len() as f64) < desk.cores(machine).get()
}

/// What one walk down the line has promised.
#[derive(Default)]
struct Promises {
    /// The first task that was left waiting, and its reservation once another task could pass it.
    first: Option<TaskId>,
    reservation: Option<Reservation>,
    /// The machines that tasks have chosen to wait for.
    booked: Vec<MachineId>,
    /// Of the tasks on several nodes, for which looking costs most.
    misses: Misses,
}

impl Promises {
    #[inline]
    fn has_room(&mut self, desk: &Desk<'_, '_>, task: TaskId) -> bool {
        if desk.task(task).nodes() == 1 {
            return desk.fits(task).next().is_some();
        } else if self.misses.cover(desk, task) {
            return false;
        }
        let has_room = desk.first_fit(task).is_some();
        if !has_room {
            self.misses.add_large(desk, task);
        }
        has_room
    }
}

impl Auto {
    fn serve_wide(&mut self, desk: &mut Desk<'_, '_>) {
        self.bursts.serve(desk);
        let mut at = 0;
        while let Some(&task) = desk.inbox().get(at) {
            if desk.task(task).nodes() > 1 {
                desk.take_at(at);
                self.wide.push(task);
            } else {
                at += 1;
            }
        }
        self.wide.retain(|&task| !desk.start_first(task) && !self.bursts.add(desk, task) && desk.house(task));
    }

    fn serve_line(&mut self, desk: &mut Desk<'_, '_>) {
        let (mut promises, mut gap, mut last, mut passed) = (Promises::default(), None, None, 0);
        while let Some((key, task)) = self.line.after(last) {
            last = Some(key);
            let can_start =
                gap.is_none_or(|gap| desk.task(task).demand().cores().milli() <= gap) && promises.has_room(desk, task);
            let first = if can_start { self.place(desk, task, &mut promises, passed < self.window) } else { None };
            if let Some(first) = first {
                promises.reservation.iter_mut().for_each(|kept| kept.admit(desk, task, first));
                for machine in desk.team(task, first) {
                    if promises.booked.contains(&machine) {
                        self.forecast.book(desk, task, machine, desk.stay(task, machine).unwrap_or_default());
                    } else {
                        self.forecast.forget(machine);
                    }
                }
                self.line.remove(key);
                gap = None;
            } else if !can_start && !desk.house(task) {
                self.line.remove(key);
            } else if passed == self.window || *gap.get_or_insert_with(|| desk.widest_gap()) == 0 {
                break;
            } else {
                promises.first = promises.first.or((!can_start).then_some(task));
                passed += 1;
                if let Some(gap) = gap.filter(|_| promises.first.is_some()) {
                    let (key, count) = self.line.too_wide(key, gap, self.window - passed);
                    (last, passed) = (Some(key), passed + count);
                }
            }
        }
        promises.booked.into_iter().for_each(|machine| self.forecast.forget(machine));
    }

    /// Queues the heads of the line where they would finish first, so that their data travels while they wait.
    fn send_ahead(&mut self, desk: &mut Desk<'_, '_>) {
        while let Some((key, task)) =
            self.line.after(None).filter(|head| desk.needs_data(head.1) && desk.task(head.1).nodes() == 1)
        {
            let finish =
                |&(machine, length): &_| self.forecast.start(desk, task, machine).max(desk.fed(task, machine)) + length;
            let Some((machine, _)) = least(desk.hosts(task), finish) else { return };
            let has_far_data = desk.hosts(task).any(|(other, _)| desk.fed(task, other) > desk.now());
            if !has_short_queue(desk, machine) || !has_far_data || !self.forecast.queue(desk, task, machine) {
                return;
            }
            self.line.remove(key);
        }
    }

    /// Starts or queues a task that has room, and returns its first machine, unless it is to wait.
    fn place(
        &mut self,
        desk: &mut Desk<'_, '_>,
        task: TaskId,
        promises: &mut Promises,
        may_wait: bool,
    ) -> Option<MachineId> {
        if let (Some(first), None) = (promises.first, &promises.reservation) {
            promises.reservation = match desk.task(first).nodes() {
                1 => Reservation::among(desk, first, self.forecast.first_starts(desk, first)),
                _ => Reservation::earliest(desk, first, |machine| self.forecast.start(desk, first, machine)),
            };
        }
        if desk.task(task).nodes() == 1 {
            let machine = self.choose(desk, task, promises, may_wait)?;
            return (desk.start(task, machine) || desk.queue(task, machine)).then_some(machine);
        }
        let has_started = match &promises.reservation {
            Some(kept) => kept.crew(desk, task).is_some_and(|crew| desk.start_on(task, &crew)),
            None if desk.kinds().len() == 1 => desk.start_first(task),
            None => desk.start_best(task, |desk, machine| desk.stay(task, machine)),
        };
        if let (true, TaskState::Running(first)) = (has_started, desk.state(task)) { Some(first) } else { None }
    }

    /// The machine to give a task to now, unless none may take it or it is to wait in line for a better one.
    fn choose(
        &mut self,
        desk: &Desk<'_, '_>,
        task: TaskId,
        promises: &mut Promises,
        may_wait: bool,
    ) -> Option<MachineId> {
        let is_allowed = |&machine: &MachineId| {
            desk.queued(machine).len() == 0
                && promises.reservation.as_ref().is_none_or(|kept| kept.allows(desk, task, machine))
        };
        let first = desk.fits(task).find(is_allowed)?;
        if desk.kinds().len() == 1 && !desk.needs_data(task) && !desk.shares_time(first) {
            return Some(first);
        }
        let finish = |machine| {
            let slowing = if desk.shares_time(machine) { desk.backlog(machine) } else { Seconds::ZERO };
            Some((desk.now() + slowing + desk.stay(task, machine)?, machine))
        };
        let (soonest, machine) = least(desk.distinct_fits(task, is_allowed).filter_map(finish), |&choice| choice)?;
        // Another task would take the free machine, and be no better off there.
        if !may_wait || is_plain(desk, task) && self.line.outlasts(desk, task, self.window, soonest - desk.now()) {
            return Some(machine);
        }
        let Some((better, length)) = self.worth_waiting_for(desk, task, soonest) else { return Some(machine) };
        // A job that only waited would see each shorter arrival take that machine.
        if !is_in_workflow(desk, task) && has_short_queue(desk, better) {
            return Some(better);
        }
        self.forecast.book(desk, task, better, length);
        if !promises.booked.contains(&better) {
            promises.booked.push(better);
        }
        None
    }

    /// The busy machine that would finish a task first, if that is before `soonest`, with the task's length there.
    fn worth_waiting_for(
        &mut self,
        desk: &Desk<'_, '_>,
        task: TaskId,
        soonest: Seconds,
    ) -> Option<(MachineId, Seconds)> {
        let shortest = desk.shortest_before(task, soonest)?;
        let (mut best, mut finish) = (None::<(MachineId, Seconds)>, soonest);
        // With a margin for rounding, so that no tie is left out.
        let latest = |finish: Seconds| finish * (1.0 + 1e-12) - shortest;
        self.forecast.visit_busy(desk, task, latest(finish), |machine, start| {
            if let Some(length) = desk.estimate(task, machine).filter(|&length| start + length <= finish)
                && let Some(stay) = desk.stay(task, machine)
                && let end = (start + length).max(desk.now() + stay)
                && (end < finish || end == finish && best.is_some_and(|best| machine < best.0))
            {
                (best, finish) = (Some((machine, length)), end);
            }
            latest(finish)
        });
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    fn arriving(id: &str, release: f64, work: f64) -> Task {
        Task::new(id).with_release(Seconds(release)).with_work(work)
    }

    fn starts(policy: Auto, tasks: impl IntoIterator<Item = Task>) -> Vec<f64> {
        run(policy, &on(tasks.into_iter().collect(), [pool(1)])).starts
    }

    #[test]
    fn priority_goes_before_patience_and_patience_before_size() {
        let tasks = |priority| {
            [arriving("a", 0.0, 10.0), arriving("b", 1.0, 9.0), arriving("c", 8.0, 2.0).with_priority(priority)]
        };
        let hasty = || Auto::with(&[("patience", "5")]).unwrap();
        assert_eq!(starts(Auto::default(), tasks(0)), [0.0, 12.0, 10.0]);
        assert_eq!(starts(Auto::default(), tasks(-1)), [0.0, 10.0, 19.0]);
        assert_eq!(starts(hasty(), tasks(0)), [0.0, 10.0, 19.0]);
        assert_eq!(starts(hasty(), tasks(1)), [0.0, 12.0, 10.0]);
    }

    #[test]
    fn a_long_job_is_not_starved_whatever_the_unit_of_time() {
        for unit in [1.0, 64.0] {
            let short = (0..200).map(|at| arriving(&format!("s{at}"), f64::from(at) * unit, unit));
            let tasks = short.chain([arriving("long", 0.5 * unit, 5.0 * unit)]);
            assert_eq!(starts(Auto::default(), tasks)[200], 7.0 * unit);
        }
    }

    #[test]
    fn the_data_of_the_next_task_travels_while_its_machine_is_busy() {
        let problem = crate::fixtures::graph(&[[1.0, 99.0], [99.0, 9.0], [99.0, 1.0]], &[(0, 2, 5)]);
        let mut cluster = submitted(&problem);
        let mut policy = Auto::default();
        cluster.decide(&mut policy);
        cluster.advance(Seconds(1.0));
        cluster.finish(TaskId::new(0)).unwrap();
        assert_eq!(cluster.decide(&mut policy), [Action::Queue(TaskId::new(2), MachineId::new(1))]);
    }

    #[test]
    fn a_task_waits_for_a_fast_machine_only_if_it_ends_sooner() {
        let machines = || [Machine::new("slow"), Machine::new("fast").with_speed(10.0)];
        let second = |work| {
            run(
                Auto::default(),
                &on([arriving("a", 0.0, 100.0), arriving("b", 1.0, work)].into_iter().collect(), machines()),
            )
            .machines[1]
        };
        assert_eq!([second(5.0), second(50.0)], [0, 1]);
    }

    #[test]
    fn a_long_line_of_plain_jobs_takes_what_is_free() {
        let machine_of_first = |count: usize, priority| {
            let line = (0..count).map(|at| arriving(&format!("t{at}"), 1.0, 60.0));
            let first = [arriving("a", 0.0, 100.0), arriving("b", 1.0, 70.0).with_priority(priority)];
            let machines = [Machine::new("slow"), Machine::new("fast").with_speed(10.0)];
            run(Auto::with(&[("window", "4")]).unwrap(), &on(first.into_iter().chain(line).collect(), machines))
                .machines[1]
        };
        assert_eq!([machine_of_first(8, 0), machine_of_first(40, 0), machine_of_first(40, 1)], [1, 0, 1]);
    }

    #[test]
    fn the_longest_path_of_a_workflow_goes_first() {
        let mut workload = bag([1.0, 1.0, 1.0, 20.0, 1.0]);
        for (parent, child) in [(0, 4), (1, 4), (2, 3)] {
            workload.link(TaskId::new(parent), TaskId::new(child), Bytes::ZERO);
        }
        assert_eq!(run(Auto::default(), &on(workload, [pool(2)])).makespan(), 21.0);
    }

    #[test]
    fn a_bag_is_planned_as_a_whole_and_run_shortest_first() {
        assert_eq!(run(Auto::default(), &five_tasks()).makespan(), 17.0);
        let ran = run(Auto::default(), &on(bag([1.0, 3.0, 2.0, 6.0]), [pool(1).with_count(2)]));
        assert_eq!(ran.starts, [0.0, 3.0, 1.0, 0.0]);
    }
}
