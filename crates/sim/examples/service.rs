//! A policy inside a small job service. The service owns the clock and the workers, and tells a [`Cluster`] what
//! happens. No simulator is involved: the same policy would make the same decisions in one.

use stratiform_sim::model::{
    Action, Cluster, Error, Event, Machine, MachineId, Platform, Policy, Seconds, Task, TaskId, Turn,
};

/// Starts the shortest waiting job while any worker has room.
#[derive(Debug)]
pub struct ShortestFirst;

impl Policy for ShortestFirst {
    fn react(&mut self, event: &Event, turn: &mut Turn<'_>) {
        if *event == Event::Settled {
            let length = |task| turn.task(task).work().unwrap_or(0.0);
            let mut waiting: Vec<_> = turn.waiting().collect();
            waiting.sort_by(|&a, &b| length(a).total_cmp(&length(b)));
            for task in waiting {
                turn.first_fit(task).map(|worker| turn.start(task, worker));
            }
        }
    }
}

/// What reaches the service from its users and its workers.
#[derive(Debug)]
pub enum Message {
    /// A user sends a job.
    Submit(Task),
    /// A worker has finished a job.
    Finish(TaskId),
    /// A new worker registers.
    Join(Machine),
    /// A worker has missed its heartbeats.
    Fail(MachineId),
    /// It is back.
    Recover(MachineId),
}

/// A scheduler with no clock and no I/O.
#[derive(Debug)]
pub struct Service {
    cluster: Cluster,
    policy: ShortestFirst,
}

impl Service {
    /// A service without workers. Jobs wait until one that suits them joins.
    pub fn new() -> Result<Self, Error> {
        Ok(Self { cluster: Cluster::new(&Platform::new())?.keeping_misfits(), policy: ShortestFirst })
    }

    /// Takes a message, and returns the jobs to start and their workers.
    pub fn handle(&mut self, now: Seconds, message: Message) -> Result<Vec<(TaskId, MachineId)>, Error> {
        self.cluster.advance(now);
        match message {
            Message::Submit(job) => _ = self.cluster.submit(&job, &[])?,
            Message::Finish(job) => self.cluster.finish(job)?,
            Message::Join(worker) => _ = self.cluster.join(worker)?,
            Message::Fail(worker) => self.cluster.fail(worker)?,
            Message::Recover(worker) => self.cluster.up(worker)?,
        }
        let start = |action: &Action| if let Action::Start(job, worker) = *action { Some((job, worker)) } else { None };
        Ok(self.cluster.decide(&mut self.policy).iter().filter_map(start).collect())
    }
}

#[allow(clippy::print_stdout, reason = "an example shows its results")]
fn main() -> Result<(), Error> {
    let job = |name: &str, seconds| Message::Submit(Task::new(name).with_runtime(Seconds(seconds)));
    let messages = [
        (0.0, job("report", 60.0)),
        (1.0, job("thumbnail", 5.0)),
        (2.0, Message::Join(Machine::new("ash"))),
        (6.5, Message::Finish(TaskId::new(1))),
        (9.0, Message::Join(Machine::new("birch"))),
        (20.0, Message::Fail(MachineId::new(0))),
        (45.0, Message::Recover(MachineId::new(0))),
        (78.0, Message::Finish(TaskId::new(0))),
    ];
    let mut service = Service::new()?;
    for (time, message) in messages {
        for (job, worker) in service.handle(Seconds(time), message)? {
            println!(
                "{time:>5} s: start `{}` on `{}`",
                service.cluster.task(job).id(),
                service.cluster.machine_name(worker)
            );
        }
    }
    Ok(())
}
