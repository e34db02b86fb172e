//! A new policy carries on from what another has left.

use stratiform_heuristics::model::*;
use stratiform_heuristics::online::{Elastic, Fcfs};
use stratiform_heuristics::policies;

#[test]
fn tasks_that_already_wait_still_run() {
    for entry in policies() {
        let mut cluster = Cluster::new(&Platform::new().with_machine(Machine::new("m"))).unwrap();
        let tasks = ["a", "b", "c"].map(|id| cluster.submit(&Task::new(id).with_work(1.0), &[]).unwrap());
        cluster.decide(&mut Fcfs::default());
        let mut policy = entry.build(&[]).unwrap();
        for time in [1.0, 2.0, 3.0] {
            cluster.advance(Seconds(time));
            let running = tasks.into_iter().find(|&task| matches!(cluster.state(task), TaskState::Running(_)));
            cluster.finish(running.unwrap_or_else(|| panic!("{entry:?} left the machine idle"))).unwrap();
            cluster.decide(&mut *policy);
        }
    }
}

#[test]
fn a_lease_that_is_already_idle_is_given_back() {
    let offer = Offer::new(Machine::new("vm")).with_boot(Seconds(1.0)).with_billing(Seconds(60.0));
    let (mut cluster, mut first) = (Cluster::new(&Platform::new().with_offer(offer)).unwrap(), Elastic::default());
    let task = cluster.submit(&Task::new("a").with_work(1.0).with_deadline(Seconds(2.0)), &[]).unwrap();
    let [Action::Lease(lease)] = *cluster.decide(&mut first) else { panic!("nothing was leased") };
    cluster.advance(Seconds(1.0));
    cluster.up(lease).unwrap();
    cluster.decide(&mut first);
    cluster.finish(task).unwrap();
    assert_eq!(cluster.decide(&mut first), []);
    cluster.advance(cluster.next_wake().unwrap());
    assert_eq!(cluster.decide(&mut Fcfs::default()), [Action::Release(lease)]);
}
