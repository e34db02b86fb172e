use stratiform_model::*;

use crate::timed;

/// A sensitive parent at home sends 10 s of data to a child; two more tasks each take most of a lease's memory.
fn problem() -> Problem {
    let mut workload = Workload::new();
    let parent = workload.add(timed("parent", 10.0).with_sensitive(true).with_release(Seconds(1.0)));
    let child = workload.add(timed("child", 10.0).with_memory(Bytes::gib(3)).with_gpus(Gpus::from_milli(600)));
    let last = workload.add(timed("last", 10.0).with_memory(Bytes::gib(3)).with_input("home", Bytes::mb(20)));
    workload.add(timed("instant", 0.0));
    workload.link(parent, child, Bytes::mb(10));
    workload.link(child, last, Bytes::mb(5));
    let vm = Machine::new("vm")
        .with_site("cloud")
        .with_cores(Cores::new(4))
        .with_memory(Bytes::gib(4))
        .with_gpus(Gpus::new(1));
    let platform = Platform::new()
        .with_site(Site::new("home").with_ownership(Ownership::Private))
        .with_site(Site::new("cloud"))
        .with_link(Link::new("home", "cloud").with_bandwidth(Bandwidth(1e6)))
        .with_machine(Machine::new("own").with_site("home"))
        .with_offer(Offer::new(vm).with_boot(Seconds(5.0)).with_quota(1));
    Problem::new(workload, platform).unwrap()
}

/// The machine, start and finish of each task, and the start and end of each lease.
fn broken_rules(slots: &[(usize, f64, f64)], leases: &[(f64, f64)]) -> Vec<ViolationKind> {
    let problem = problem();
    let mut schedule = Schedule::new(&problem);
    leases
        .iter()
        .for_each(|&(start, end)| _ = schedule.add_lease(Lease::new(KindId::new(1), Seconds(start), Seconds(end))));
    for (task, &(machine, start, finish)) in problem.tasks().zip(slots) {
        schedule.set(task, Slot::new(MachineId::new(machine), Seconds(start), Seconds(finish)));
    }
    check(&problem, &schedule).into_iter().map(|violation| violation.kind).collect()
}

const GOOD: [(usize, f64, f64); 4] = [(0, 1.0, 11.0), (1, 21.0, 31.0), (0, 36.0, 46.0), (0, 11.0, 11.0)];
const LEASE: (f64, f64) = (16.0, 36.0);

#[test]
fn each_change_to_a_task_breaks_its_own_rule() {
    use ViolationKind::*;
    assert_eq!(broken_rules(&GOOD, &[LEASE]), []);
    let cases: [(usize, _, &[_]); 8] = [
        (0, (0, 0.0, 10.0), &[Release]),
        (0, (0, 1.0, 10.0), &[Duration]),
        (0, (0, 1.0, f64::NAN), &[Duration, Precedence]),
        (0, (0, 2.0, 12.0), &[Precedence, Capacity]),
        (2, (0, 35.0, 45.0), &[Precedence]),
        (2, (1, 26.0, 36.0), &[Precedence, Capacity]),
        (3, (0, 5.0, 5.0), &[Capacity]),
        (3, (7, 5.0, 5.0), &[Unknown]),
    ];
    for (task, slot, wanted) in cases {
        let mut slots = GOOD;
        slots[task] = slot;
        assert_eq!(broken_rules(&slots, &[LEASE]), wanted, "task {task} in {slot:?}");
    }
    assert_eq!(broken_rules(&GOOD[..3], &[LEASE]), [Missing]);
    assert_eq!(broken_rules(&[(1, 5.0, 15.0), GOOD[1], GOOD[2], GOOD[3]], &[(0.0, 36.0)]), [Placement]);
    assert_eq!(broken_rules(&[GOOD[0], (0, 11.0, 21.0), GOOD[2], GOOD[3]], &[]), [Capacity], "`own` has no GPU");
}

#[test]
fn leases_cover_boot_and_transfers_within_the_quota() {
    use ViolationKind::*;
    assert_eq!(broken_rules(&GOOD, &[(17.0, 36.0)]), [Lease]);
    assert_eq!(broken_rules(&GOOD, &[(16.0, 35.0)]), [Lease]);
    assert_eq!(broken_rules(&GOOD, &[(-1.0, 36.0)]), [Lease]);
    assert_eq!(broken_rules(&GOOD, &[LEASE, (30.0, 50.0)]), [Quota]);
    assert_eq!(broken_rules(&GOOD, &[LEASE, (36.0, 50.0)]), []);
}

#[test]
fn shares_of_gpus_must_fit_device_by_device() {
    let workload = ["a", "b", "c"].map(|id| timed(id, 1.0).with_gpus(Gpus::from_milli(600))).into_iter().collect();
    let machine = Machine::new("m").with_cores(Cores::new(8)).with_gpus(Gpus::new(2));
    let problem = Problem::new(workload, Platform::new().with_machine(machine)).unwrap();
    let mut schedule = Schedule::new(&problem);
    problem.tasks().for_each(|task| schedule.set(task, Slot::new(MachineId::new(0), Seconds(0.0), Seconds(1.0))));
    let violations = check(&problem, &schedule);
    assert!(violations.len() == 1 && violations[0].message.contains("GPU 0 would be overfull"), "{violations:?}");
}
