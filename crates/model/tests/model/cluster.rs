use stratiform_model::testing::{self, Scope};
use stratiform_model::*;

use crate::timed;

/// Tries actions at random, most of which make no sense.
struct Monkey(usize);

impl Policy for Monkey {
    fn react(&mut self, _: &Event, turn: &mut Turn<'_>) {
        let (machines, kinds) = (turn.machines_ever() + 1, turn.kinds().len() + 1);
        for _ in 0..6 {
            let (task, machine) =
                (TaskId::new(turn.rng().below(self.0 + 1)), MachineId::new(turn.rng().below(machines)));
            let kind = KindId::new(turn.rng().below(kinds));
            _ = match turn.rng().below(200) {
                0 => turn.reject(task, "no"),
                1..10 => turn.preempt(task),
                10..15 => turn.lease(kind).map(drop),
                15..40 => turn.release(machine),
                40..100 => turn.queue(task, machine),
                _ => turn.start(task, machine),
            };
        }
    }
}

#[test]
fn no_policy_can_overfill_a_machine_or_lose_a_task() {
    let mut finished = 0;
    for (scope, seed) in Scope::ALL.into_iter().flat_map(|scope| (0..25).map(move |seed| (scope, seed))) {
        let problem = testing::problem(scope, 20, seed);
        let (mut cluster, mut rng) = (Cluster::new(problem.platform()).unwrap().with_seed(seed), Rng::new(seed));
        let mut ids = [TaskId::new(0); 20];
        for &task in problem.topological() {
            let parents: Vec<_> =
                problem.parents(task).iter().map(|parent| (ids[parent.task.index()], parent.data)).collect();
            ids[task.index()] = cluster.submit(problem.task(task), &parents).unwrap();
        }
        for step in 0..300 {
            cluster.advance(Seconds(f64::from(step)));
            let (task, machine) = (TaskId::new(rng.below(20)), MachineId::new(rng.below(cluster.machines_ever() + 1)));
            _ = if rng.chance(0.02) { cluster.fail(machine) } else { cluster.up(machine) };
            _ = if rng.chance(0.3) { cluster.began(task) } else { cluster.finish(task) };
            cluster.decide(&mut Monkey(20));
            let mut listed = cluster.waiting().len();
            for machine in cluster.machines() {
                let (kind, running) = (cluster.kind_of(machine), cluster.running(machine));
                let capacity = cluster.spec(kind).capacity();
                for resource in [Resource::Cores, Resource::Memory, Resource::Gpus, Resource::Named("seat")] {
                    let held: u64 = running.clone().map(|task| cluster.task(task).demand().amount(resource)).sum();
                    assert!(held <= capacity.amount(resource), "{scope:?} {seed}: {resource}");
                }
                assert!(capacity.cores().is_some() || running.len() <= 1);
                assert!(cluster.queued(machine).next().is_none_or(|head| !cluster.has_room(head, machine)));
                listed += running.len() + cluster.queued(machine).len();
            }
            let blocked = ids.iter().filter(|&&task| cluster.state(task) == TaskState::Blocked).count();
            assert_eq!(listed + blocked, cluster.open_tasks(), "{scope:?} {seed}");
            for task in cluster.waiting() {
                let fits =
                    |&machine: &MachineId| cluster.has_room(task, machine) && cluster.estimate(task, machine).is_some();
                assert!(cluster.fits(task).eq(cluster.machines().filter(fits)), "{scope:?} {seed}");
            }
        }
        finished += ids.iter().filter(|&&task| matches!(cluster.state(task), TaskState::Finished(_))).count();
        for &task in &ids {
            if !matches!(cluster.state(task), TaskState::Running(_)) {
                _ = cluster.cancel(task);
            }
        }
        assert_eq!(
            cluster.open_tasks(),
            cluster.machines().map(|machine| cluster.running(machine).len()).sum::<usize>()
        );
    }
    assert!(finished > 400, "only {finished} tasks finished");
}

/// Queues every ready or interrupted task on the first machine, and keeps what it hears.
#[derive(Default)]
struct First(Vec<Event>);

impl Policy for First {
    fn react(&mut self, event: &Event, turn: &mut Turn<'_>) {
        self.0.push(*event);
        while let (Some(task), Some(machine)) = { (turn.waiting().next(), turn.machines().next()) } {
            turn.queue(task, machine).unwrap();
        }
    }
}

#[test]
fn a_policy_sees_estimates_and_a_misfit_is_rejected() {
    let platform = Platform::new().with_machine(Machine::new("m").with_speed(2.0).with_cores(Cores::new(2)));
    let (mut cluster, machine) = (Cluster::new(&platform).unwrap(), MachineId::new(0));
    let guessed = cluster.submit(&timed("guessed", 10.0).with_estimate(Seconds(60.0)), &[]).unwrap();
    let wide = cluster.submit(&timed("wide", 1.0).with_cores(Cores::new(3)), &[]).unwrap();
    let both = cluster.submit(&timed("both", 8.0).with_cores(Cores::new(2)), &[]).unwrap();
    assert_eq!(
        cluster.decide(&mut First::default()),
        [Action::Drop(wide), Action::Start(guessed, machine), Action::Queue(both, machine)]
    );
    assert_eq!((cluster.task(guessed).work(), cluster.expected_finish(guessed)), (Some(60.0), Some(Seconds(30.0))));
    assert_eq!(cluster.backlog(machine), Seconds(15.0 + 4.0));
    assert_eq!(cluster.reason(wide), Some("it fits no machine: it needs 3 cores, and the most on `m` is 2 cores"));
}

#[test]
fn a_task_fails_for_good_after_its_retries_and_takes_its_children_along() {
    let mut cluster = Cluster::new(&Platform::new()).unwrap().keeping_misfits().with_retries(1);
    let parent = cluster.submit(&timed("parent", 1.0), &[]).unwrap();
    let child = cluster.submit(&timed("child", 1.0), &[(parent, Bytes::ZERO)]).unwrap();
    let (machine, mut policy) = (cluster.join(Machine::new("late")).unwrap(), First::default());
    for _ in 0..2 {
        assert_eq!(cluster.decide(&mut policy), [Action::Start(parent, machine)]);
        cluster.fail(machine).and_then(|()| cluster.up(machine)).unwrap();
    }
    assert_eq!(cluster.decide(&mut policy), [Action::Drop(parent), Action::Drop(child)]);
    assert_eq!((cluster.state(parent), cluster.state(child)), (TaskState::Failed, TaskState::Rejected));
    assert_eq!(policy.0[..4], [Event::Ready(parent), Event::Announced(child), Event::Up(machine), Event::Settled]);
}

#[test]
fn a_policy_that_keeps_waking_itself_at_one_instant_is_stopped() {
    struct Restless;
    impl Policy for Restless {
        fn react(&mut self, _: &Event, turn: &mut Turn<'_>) {
            _ = turn.wake_at(turn.now(), 0);
        }
    }
    let mut cluster = Cluster::new(&Platform::new()).unwrap();
    cluster.decide(&mut Restless);
    assert_eq!(cluster.last_refusal(), Some(Refusal::TooManyActions));
}

/// A problem resolves its names once, and a cluster reads each task's as it arrives, so the rules stand in both.
#[test]
fn a_cluster_and_a_problem_agree_on_where_a_task_may_run_and_for_how_long() {
    let mut barred = 0;
    for (scope, seed) in Scope::ALL.into_iter().flat_map(|scope| (0..25).map(move |seed| (scope, seed))) {
        let linked = testing::problem(scope, 20, seed);
        let tasks = linked.workload().tasks().iter().cloned().collect();
        let problem = Problem::new(tasks, linked.platform().clone()).unwrap();
        let mut cluster = Cluster::new(problem.platform()).unwrap();
        for task in problem.tasks() {
            cluster.submit(problem.task(task), &[]).unwrap();
            assert!(problem.kinds().all(|kind| problem.time(task, kind) == cluster.estimate_on(task, kind)), "{seed}");
            assert!(problem.machines().all(|at| problem.time_on(task, at) == cluster.estimate(task, at)), "{seed}");
            barred += problem.kinds().filter(|&kind| problem.time(task, kind).is_none()).count();
        }
    }
    assert!(barred > 200, "only {barred} pairs were barred");
}

#[test]
fn a_task_needs_no_run_time_but_its_estimate() {
    let mut cluster = Cluster::new(&Platform::new().with_machine(Machine::new("fast").with_speed(2.0))).unwrap();
    let timed = cluster.submit(&Task::new("timed").with_estimate(Seconds(60.0)), &[]).unwrap();
    let untimed = cluster.submit(&Task::new("untimed"), &[]).unwrap();
    assert_eq!([timed, untimed].map(|task| cluster.state(task)), [TaskState::Waiting, TaskState::Rejected]);
    assert_eq!(cluster.estimate(timed, MachineId::new(0)), Some(Seconds(30.0)));
}
