//! A new policy carries on from what another has left.

use stratiform_metaheur::model::*;

struct Asleep;

impl Policy for Asleep {
    fn react(&mut self, _: &Event, _: &mut Turn<'_>) {}
}

#[test]
fn a_task_that_already_waits_still_runs() {
    for entry in stratiform_metaheur::policies() {
        let mut cluster = Cluster::new(&Platform::new().with_machine(Machine::new("m").with_count(2))).unwrap();
        let old = cluster.submit(&Task::new("old").with_work(1.0).with_machine("m-0"), &[]).unwrap();
        cluster.decide(&mut Asleep);
        cluster.submit(&Task::new("new").with_work(1.0).with_machine("m-1"), &[]).unwrap();
        let mut policy = entry.build(&[]).unwrap();
        cluster.decide(&mut *policy);
        cluster.advance(Seconds(1.0));
        cluster.decide(&mut *policy);
        assert!(matches!(cluster.state(old), TaskState::Running(_)), "{}", entry.card().name);
    }
}
