//! `--from` and `--at`: what is left of a workload after the events of a log.

use std::collections::BTreeMap;

use super::data::Data;
use super::options::Options;
use crate::Error;
use crate::formats::{Diagnostic, Happening, Joined, Logged};
use crate::model::base::did_you_mean;
use crate::model::online::Once;
use crate::model::{Cluster, MachineId, MachineState, Problem, Refusal, Rule, TaskId, TaskState, Turn};

impl Options {
    /// The rest of a problem, if it is asked for.
    pub(super) fn resumed(&self, joined: Joined, warnings: &mut Vec<Diagnostic>) -> Result<Joined, Error> {
        let Some(data) = self.from.as_deref().map(Data::from) else { return Ok(joined) };
        let rules = joined.problem().rules();
        if let Some(rule) = [Rule::Divisible, Rule::Nodes].into_iter().find(|&rule| rules.contains(rule)) {
            return Err(Error::new(format!("--from cannot follow {rule}, since a log names one machine for a task")));
        }
        joined.problem().ensure_runnable().map_err(|error| joined.locate(&error))?;
        let events = self.reader().events(data.source())?;
        warnings.extend_from_slice(events.warnings());
        let now = self.at.or(events.value().last().map(|event| event.time)).unwrap_or_default();

        let mut past = Past::new(joined.problem())?;
        for event in events.value().iter().take_while(|event| event.time <= now) {
            let place = |cause| Error::new(format!("at {} s: {cause}", event.time.0)).in_file(&data.name());
            past.follow(event).map_err(place)?;
        }
        past.cluster.advance(now);
        past.act(|_| Ok(())).map_err(Error::new)?;
        let names: BTreeMap<_, _> = past.machines.iter().map(|(name, &machine)| (machine, name.clone())).collect();
        let rest = past.cluster.remaining_as(&|machine| names[&machine].clone())?;
        // The cluster no longer knows the ids of finished tasks.
        let ids: BTreeMap<_, _> = past.tasks.iter().map(|(&id, &task)| (task, id)).collect();
        let mut ids = rest.tasks().iter().map(|task| ids[task]);
        let workload = rest.problem().workload().clone().map_tasks(|task| task.with_id(ids.next().unwrap_or_default()));
        let rest = Problem::new(workload, rest.problem().platform().clone())?;
        Ok(joined.with_problem(rest))
    }
}

/// A cluster that goes through the events, and the names that those have for its tasks and machines.
struct Past<'a> {
    cluster: Cluster,
    tasks: BTreeMap<&'a str, TaskId>,
    machines: BTreeMap<String, MachineId>,
}

impl<'a> Past<'a> {
    fn new(problem: &'a Problem) -> Result<Self, Error> {
        let cluster = Cluster::new(problem.platform())?.with_retries(u32::MAX);
        let mut cluster = cluster.with_tenants(problem.workload().tenants().iter().cloned());
        let mut tasks = BTreeMap::new();
        for &task in problem.topological() {
            let parents =
                problem.parents(task).iter().map(|parent| (tasks[problem.task(parent.task).id()], parent.data));
            let told = problem.task_with_times(task).into_owned().without_estimate();
            let id = cluster.submit(&told, &parents.collect::<Vec<_>>())?;
            tasks.insert(problem.task(task).id(), id);
        }
        let machines = problem.machines().map(|machine| (problem.machine_name(machine), machine)).collect();
        Ok(Self { cluster, tasks, machines })
    }

    fn act<T: Send>(&mut self, act: impl FnOnce(&mut Turn<'_>) -> Result<T, Refusal> + Send) -> Result<T, String> {
        let mut once = Once::new(act).weighing_tenant_limits();
        self.cluster.decide(&mut once);
        once.into_outcome().ok_or("the cluster gave no turn")?.map_err(|refusal| refusal.to_string())
    }

    fn task(&self, event: &Logged) -> Result<TaskId, String> {
        let id = event.task.as_deref().unwrap_or_default();
        let unknown = || format!("there is no task `{id}`{}", did_you_mean(id, self.tasks.keys().copied()));
        self.tasks.get(id).copied().ok_or_else(unknown)
    }

    /// A name such as `OFFER-3` that is new is a lease.
    fn machine(&mut self, event: &Logged) -> Result<MachineId, String> {
        let name = event.machine.as_deref().ok_or("the event names no machine, and none came before that does")?;
        if let Some(&known) = self.machines.get(name) {
            return Ok(known);
        }
        let is_offer = |&kind: &_| {
            self.cluster.offer(kind).is_some()
                && name.rsplit_once('-').is_some_and(|(offer, _)| offer == self.cluster.spec(kind).name())
        };
        let unknown =
            || format!("there is no machine `{name}`{}", did_you_mean(name, self.machines.keys().map(|name| &**name)));
        let offer = self.cluster.kinds().find(is_offer).ok_or_else(unknown)?;
        let lease =
            self.act(|turn| turn.lease(offer)).map_err(|cause| format!("`{name}` cannot be leased: {cause}"))?;
        self.machines.insert(name.to_owned(), lease);
        Ok(lease)
    }

    fn start(&mut self, task: TaskId, event: &Logged) -> Result<(), String> {
        let machine = self.machine(event)?;
        if self.cluster.machine_state(machine) == MachineState::Booting {
            _ = self.cluster.up(machine);
        }
        let started = self.act(|turn| turn.start(task, machine));
        let (id, name) = (event.task.as_deref().unwrap_or_default(), event.machine.as_deref().unwrap_or_default());
        started.map_err(|refusal| match self.cluster.state(task) {
            TaskState::Blocked => format!("`{id}` cannot have run before its release, or before its parents finished"),
            TaskState::Waiting => format!("`{id}` cannot have run on `{name}`: {refusal}"),
            _ => format!("`{id}` already runs, or is over"),
        })?;
        self.cluster.began(task).map_err(|error| error.to_string())
    }

    /// A report that repeats what the cluster has concluded by itself changes nothing.
    fn follow(&mut self, event: &Logged) -> Result<(), String> {
        self.cluster.advance(event.time);
        match event.happening {
            Happening::Started => self.start(self.task(event)?, event)?,
            Happening::Finished => {
                let task = self.task(event)?;
                if self.cluster.attempt(task).is_none() {
                    self.start(task, event)?;
                }
                _ = self.cluster.finish(task);
            }
            Happening::Stopped => _ = self.cluster.interrupt(self.task(event)?, "it was stopped"),
            Happening::Dropped => _ = self.cluster.cancel(self.task(event)?),
            happening => {
                let machine = self.machine(event)?;
                _ = match happening {
                    Happening::Up => self.cluster.up(machine),
                    Happening::Down => self.cluster.fail(machine),
                    Happening::Drained => self.cluster.drain(machine),
                    _ => Ok(()),
                };
            }
        }
        Ok(())
    }
}
