use stratiform_model::*;

/// Leases a machine for each task that finds no room, and gives it back when it is idle.
struct OnDemand;

impl Policy for OnDemand {
    fn react(&mut self, event: &Event, turn: &mut Turn<'_>) {
        match *event {
            Event::Ready(task) | Event::Interrupted(task, _) => {
                let offer = turn.kinds().find(|&kind| turn.may_lease(kind) && turn.estimate_on(task, kind).is_some());
                match turn.first_fit(task).or_else(|| turn.lease(offer?).ok()) {
                    Some(machine) => turn.queue(task, machine).unwrap(),
                    None => turn.reject(task, "the quota is used up").unwrap(),
                }
            }
            Event::Idle(machine) => turn.release(machine).unwrap(),
            _ => {}
        }
    }
}

#[test]
fn a_service_reports_to_a_cluster_and_is_told_what_to_do() {
    let offer = Offer::new(Machine::new("rented")).with_boot(Seconds(30.0)).with_quota(1);
    let mut cluster = Cluster::new(&Platform::new().with_machine(Machine::new("own")).with_offer(offer)).unwrap();
    let [a, b, c] = ["a", "b", "c"].map(|id| cluster.submit(&Task::new(id).with_work(60.0), &[]).unwrap());
    let [own, rented] = [0, 1].map(MachineId::new);
    assert_eq!(
        cluster.decide(&mut OnDemand),
        [Action::Start(a, own), Action::Lease(rented), Action::Queue(b, rented), Action::Drop(c)]
    );
    assert_eq!((cluster.state(c), cluster.reason(c)), (TaskState::Rejected, Some("the quota is used up")));

    cluster.advance(Seconds(30.0));
    cluster.up(rented).unwrap();
    assert_eq!(cluster.decide(&mut OnDemand), [Action::Start(b, rented)]);
    assert_eq!(cluster.expected_finish(b), Some(Seconds(90.0)));

    cluster.advance(Seconds(85.0));
    cluster.finish(a).and_then(|()| cluster.finish(b)).unwrap();
    assert_eq!(cluster.decide(&mut OnDemand), [Action::Release(rented)]);
    assert_eq!((cluster.open_tasks(), cluster.machine_state(rented)), (0, MachineState::Gone));
    assert!(cluster.finish(a).is_err());
}
