//! Running a policy: the world's news goes to a [`Cluster`], and the cluster's actions go to the world.

use std::borrow::Cow;

use crate::arrivals::Arrivals;
use crate::execution::Execution;
use crate::log::Change;
use crate::model::{Action, Bytes, Cluster, Error, MachineId, Policy, Problem, Task, TaskId, TaskState};
use crate::watch::Watch;
use crate::world::{Halt, Notice, World};

struct Online<'a> {
    world: World<'a>,
    cluster: Cluster,
    arrivals: Arrivals<'a>,
    watch: Option<Watch>,
    /// By the world's task: its id in the cluster. And the other way round.
    ids: Vec<TaskId>,
    tasks: Vec<TaskId>,
    /// By the world's task: the machine that its data was sent to. Empty if no task has any data.
    destinations: Vec<Option<MachineId>>,
    /// Tasks that had to have data, and have begun in this round of actions.
    begun: Vec<TaskId>,
    parents: Vec<(TaskId, Bytes)>,
}

pub(crate) fn run(world: World<'_>, policy: &mut dyn Policy) -> Result<Execution, Error> {
    let (problem, conditions) = (world.problem, world.conditions);
    let mut cluster = Cluster::new(problem.platform())?.with_seed(conditions.seed).with_retries(conditions.retries);
    cluster.reserve(problem.tasks().len());
    let has_data =
        !problem.workload().edges().is_empty() || problem.tasks().any(|task| !problem.inputs(task).is_empty());
    let mut online = Online {
        world,
        cluster: cluster.with_tenants(problem.workload().tenants().iter().cloned()),
        arrivals: Arrivals::new(problem),
        watch: Watch::find(problem),
        tasks: Vec::with_capacity(problem.tasks().len()),
        ids: vec![TaskId::new(0); problem.tasks().len()],
        destinations: vec![None; if has_data { problem.tasks().len() } else { 0 }],
        begun: Vec::new(),
        parents: Vec::new(),
    };
    let cut = online.run(policy)?;
    drop(online.cluster);
    online.world.close_accounts(cut)
}

/// A task with its row of the workload's matrix, which a cluster does not have.
fn with_own_times(problem: &Problem, task: TaskId) -> Cow<'_, Task> {
    let Some(matrix) = problem.workload().matrix() else { return Cow::Borrowed(problem.task(task)) };
    let row = matrix.machines().enumerate().filter_map(|(at, name)| Some((name, matrix.get(task.index(), at)?)));
    Cow::Owned(row.fold(problem.task(task).clone(), |task, (name, time)| task.with_runtime_on(name, time)))
}

impl Online<'_> {
    /// Runs to the end, and returns why any task is left over.
    fn run(&mut self, policy: &mut dyn Policy) -> Result<Option<String>, Error> {
        let (mut actions, mut is_first) = (Vec::new(), true);
        loop {
            let now = self.world.now();
            self.cluster.advance(now);
            while let Some(notice) = self.world.next_notice() {
                self.hear(notice)?;
            }
            while let Some(task) = self.arrivals.take(now) {
                self.submit(task)?;
            }
            if self.cluster.next_wake().is_some_and(|time| time <= now) {
                self.world.count_wake();
            }
            if std::mem::take(&mut is_first) || self.cluster.has_news() {
                self.watch.iter_mut().try_for_each(|watch| watch.catch_up(self.world.problem, &mut self.cluster))?;
                actions.clear();
                actions.extend_from_slice(self.cluster.decide(policy));
                actions.iter().for_each(|&action| self.carry_out(action));
                self.report_beginnings()?;
            }
            let arrival = self.arrivals.next_time();
            if arrival.is_none() && self.cluster.open_tasks() == 0 {
                return Ok(None);
            }
            let wake = if self.cluster.has_news() { Some(now) } else { self.cluster.next_wake() };
            let next = arrival.zip(wake).map(|(a, b)| a.min(b)).or(arrival).or(wake);
            match self.world.advance(next, arrival.is_some()) {
                Ok(()) => {}
                Err(Halt::Cut(reason)) => return Ok(Some(self.with_refusal(&reason))),
                Err(Halt::Standstill) => {
                    return Ok(Some(self.with_refusal("the policy left tasks waiting with nothing more to happen")));
                }
            }
        }
    }

    fn with_refusal(&self, reason: &str) -> String {
        match self.cluster.last_refusal() {
            Some(refusal) => format!("{reason} (its last refused action: {refusal})"),
            None => reason.to_owned(),
        }
    }

    #[inline]
    fn submit(&mut self, task: TaskId) -> Result<(), Error> {
        let problem = self.world.problem;
        self.parents.clear();
        self.parents.extend(problem.parents(task).iter().map(|parent| (self.ids[parent.task.index()], parent.data)));
        let mut told = with_own_times(problem, task);
        // A cluster would go by the estimate alone, but a simulated task needs a true run time.
        if told.work().is_none() && told.estimate().is_some() && told.runtimes().next().is_none() {
            told = Cow::Owned(Task::new(told.id()).with_release(told.release()));
        }
        self.ids[task.index()] = self.cluster.submit(&told, &self.parents)?;
        self.tasks.push(task);
        self.world.record(Change::Submitted, task, None);
        Ok(())
    }

    #[inline]
    fn hear(&mut self, notice: Notice) -> Result<(), Error> {
        match notice {
            Notice::Finished(task, _) => {
                let id = self.ids[task.index()];
                if !self.cluster.devices(id).is_empty() {
                    self.world.schedule.set_devices(task, self.cluster.devices(id).iter().copied());
                }
                self.cluster.finish(id)
            }
            Notice::Fed(task) => match self.cluster.state(self.ids[task.index()]) {
                TaskState::Running(machine) => {
                    self.world.begin(task, machine);
                    self.cluster.began(self.ids[task.index()])
                }
                _ => Ok(()),
            },
            Notice::Up(machine) => self.cluster.up(machine),
            Notice::Down(machine) => {
                for id in self.cluster.running(machine).chain(self.cluster.queued(machine)).collect::<Vec<_>>() {
                    self.stop(self.tasks[id.index()], machine, Change::Interrupted);
                }
                self.cluster.fail(machine)
            }
            Notice::Drained(_) | Notice::Alarm(_) => Ok(()),
        }
    }

    #[inline]
    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Start(id, machine) => {
                let task = self.tasks[id.index()];
                self.fetch(task, machine);
                if !self.world.awaits_data(task) {
                    self.world.begin(task, machine);
                    self.begun.extend((!self.destinations.is_empty()).then_some(task));
                }
            }
            Action::Queue(id, machine) => {
                self.world.record(Change::Queued, self.tasks[id.index()], machine);
                self.fetch(self.tasks[id.index()], machine);
            }
            Action::Stop(id, machine) => self.stop(self.tasks[id.index()], machine, Change::Preempted),
            Action::Split(id, new) => {
                let shares = [id, new].map(|id| self.cluster.share(id));
                self.tasks.push(self.world.split(self.tasks[id.index()], shares));
                self.ids.push(new);
                self.destinations.extend((!self.destinations.is_empty()).then_some(None));
            }
            Action::Lease(machine) => {
                self.world.add_host(self.cluster.kind_of(machine));
                self.world.request(machine, self.world.booted(machine));
            }
            Action::Release(machine) => self.world.give_back(machine),
            Action::Drop(id) => {
                let (has_failed, reason) = (self.cluster.state(id) == TaskState::Failed, self.cluster.reason(id));
                self.world.drop_task(self.tasks[id.index()], has_failed, reason.unwrap_or_default());
            }
            _ => {}
        }
    }

    /// Sends a task's data to a machine, unless that was done when it joined the queue there.
    #[inline]
    fn fetch(&mut self, task: TaskId, machine: MachineId) {
        if self.destinations.get_mut(task.index()).is_some_and(|known| known.replace(machine) != Some(machine)) {
            let edges = self.world.problem.parents(self.world.origin(task).0).len();
            (0..edges).for_each(|edge| self.world.send_output(task, edge, machine));
            self.world.send_inputs(task, machine);
        }
    }

    fn stop(&mut self, task: TaskId, machine: MachineId, why: Change) {
        self.destinations.get_mut(task.index()).map(Option::take);
        self.world.stop(task);
        self.world.record(why, task, machine);
    }

    /// A later action of the same round may have stopped a task again, so the cluster is told only after the last.
    #[inline]
    fn report_beginnings(&mut self) -> Result<(), Error> {
        let mut running = self.begun.drain(..).filter(|&task| self.world.is_running(task));
        running.try_for_each(|task| self.cluster.began(self.ids[task.index()]))
    }
}

#[cfg(test)]
mod tests {
    use crate::Simulation;
    use crate::model::*;

    struct Eager;

    impl Policy for Eager {
        fn react(&mut self, event: &Event, turn: &mut Turn<'_>) {
            if let Event::Ready(task) = *event {
                _ = turn.queue(task, MachineId::new(0));
            }
        }
    }

    #[test]
    fn an_estimate_is_no_run_time() {
        let workload = [Task::new("guessed").with_estimate(Seconds(60.0))].into_iter().collect();
        let problem = Problem::new(workload, Platform::new().with_machine(Machine::new("m"))).unwrap();
        let execution = Simulation::new(&problem).run(&mut Eager).unwrap();
        assert_eq!((execution.metrics().finished, execution.metrics().rejected), (0, 1));
    }
}
