//! `heuristics`: every rule, by type and by name.

use std::fmt::Debug;

use stratiform_heuristics::model::{
    Action, Aim, Algorithm, Bytes, Catalogued, Cluster, Cores, Demand, Error, Goal, Item, Machine, Packing, Placement,
    Placer, Planner, Plans, Platform, Policy, Problem, Run, Seconds, Task, TaskId, TaskState, Workload, check,
    check_placement,
};
use stratiform_heuristics::{
    Cmaxmtps, Cmmtps, Cmoheft, Cpop, Ctps, Fdmr, FedScd, Hcoc, HcocDeflated, Heft, HeftDubey, MaxMin, Mct, Met, MinMin,
    Moheft, Olb, Peft, Ptct, QosWeight, Random, RoundRobin, Rps, Sufferage, TransferAware, Wrr, online, place, placers,
    planners, policies,
};

/// What the type of every algorithm can do.
pub(crate) trait Usual: Catalogued + Clone + Debug + Default + Send + Sync + 'static {}

impl<T: Catalogued + Clone + Debug + Default + Send + Sync + 'static> Usual for T {}

/// The algorithm of a table that has this name, as the type `T` does.
pub(crate) fn named<T: Usual, A: ?Sized>(table: Vec<Algorithm<A>>, name: &str) -> Box<A> {
    let made: Result<T, Error> = T::with(&[]);
    assert!(made.is_ok() && T::CARD.name == name, "{name}");
    table.iter().find(|entry| entry.card().name == name).unwrap().build(&[]).unwrap()
}

fn machines() -> Machine {
    Machine::new("node").with_cores(Cores::new(2)).with_count(2)
}

/// A task and its three children, which take 30 s at best.
pub(crate) fn fork() -> Problem {
    let mut workload = Workload::new();
    let root = workload.add(Task::new("root").with_runtime(Seconds(10.0)));
    for id in ["a", "b", "c"] {
        let child = workload.add(Task::new(id).with_runtime(Seconds(20.0)));
        workload.link(root, child, Bytes::ZERO);
    }
    Problem::new(workload, Platform::new().with_machine(machines())).unwrap()
}

/// Sees that a planner runs every task of the fork, and returns the makespan.
pub(crate) fn plans(planner: &dyn Planner) -> Seconds {
    let problem = fork();
    let plans: Plans = planner.plan(&problem, &Goal::default(), &mut Run::new(1).with_evaluations(200)).unwrap();
    assert!(check(&problem, plans.best()).is_empty() && plans.best().slots().count() == 4);
    plans.best().makespan()
}

/// Sees that a policy finishes six tasks, in a service that hears from its workers once a second.
pub(crate) fn serves(policy: &mut dyn Policy) {
    let mut cluster = Cluster::new(&Platform::new().with_machine(machines())).unwrap();
    let job = |at| Task::new(format!("job{at}")).with_runtime(Seconds(1.0));
    let tasks: Vec<TaskId> = (0..6).map(|at| cluster.submit(&job(at), &[]).unwrap()).collect();
    for second in 1..1000 {
        let actions: Vec<Action> = cluster.decide(policy).to_vec();
        cluster.advance(Seconds(f64::from(second)));
        for action in actions {
            if let Action::Start(task, _) = action {
                cluster.finish(task).unwrap();
            }
        }
    }
    assert!(tasks.iter().all(|&task| matches!(cluster.state(task), TaskState::Finished(_))));
}

/// Sees that a placer finds room for three pods.
pub(crate) fn places(placer: &dyn Placer) {
    let pod = |id| Item::new(id, Demand::default().with_cores(Cores::new(1)));
    let packing = Packing::new(vec![pod("a"), pod("b"), pod("c")], vec![machines().into()]).unwrap();
    let placement: Placement = placer.place(&packing, &Aim::Nodes, &mut Run::new(1).with_evaluations(200)).unwrap();
    assert!(check_placement(&packing, &placement).is_empty());
    assert!(placement.spots().iter().all(|spot| spot.node().is_some()));
}

fn planner<T: Usual + Planner>(name: &str) {
    assert_eq!(plans(&T::default()), plans(&*named::<T, dyn Planner>(planners(), name)));
}

fn policy<T: Usual + Policy>(name: &str) {
    serves(&mut T::default());
    serves(&mut *named::<T, dyn Policy>(policies(), name));
}

fn placer<T: Usual + Placer>(name: &str) {
    places(&T::default());
    places(&*named::<T, dyn Placer>(placers(), name));
}

#[test]
fn every_planner_plans_a_workflow() {
    planner::<Olb>("olb");
    planner::<Met>("met");
    planner::<Mct>("mct");
    planner::<RoundRobin>("round-robin");
    planner::<Wrr>("wrr");
    planner::<Random>("random");
    planner::<MinMin>("min-min");
    planner::<MaxMin>("max-min");
    planner::<Sufferage>("sufferage");
    planner::<Heft>("heft");
    planner::<HeftDubey>("heft-dubey");
    planner::<Cpop>("cpop");
    planner::<Peft>("peft");
    planner::<Ptct>("ptct");
    planner::<QosWeight>("qos-weight");
    planner::<Fdmr>("fdmr");
    planner::<FedScd>("fedscd");
    planner::<Hcoc>("hcoc");
    planner::<HcocDeflated>("hcoc-deflated");
    planner::<TransferAware>("transfer-aware");
    planner::<Moheft>("moheft");
    planner::<Cmoheft>("cmoheft");
    planner::<Ctps>("ctps");
    planner::<Cmmtps>("cmmtps");
    planner::<Cmaxmtps>("cmaxmtps");
    planner::<Rps>("rps");
}

#[test]
fn every_policy_serves_a_queue() {
    policy::<online::Auto>("auto");
    policy::<online::Fcfs>("fcfs");
    policy::<online::Easy>("easy");
    policy::<online::Sjf>("sjf");
    policy::<online::BestFit>("best-fit");
    policy::<online::MultiCapacity>("multi-capacity");
    policy::<online::RoundRobin>("round-robin");
    policy::<online::Wrr>("wrr");
    policy::<online::Olb>("olb");
    policy::<online::Met>("met");
    policy::<online::Mct>("mct");
    policy::<online::MinMin>("min-min");
    policy::<online::Iwrr>("iwrr");
    policy::<online::HoneyBeeLb>("honey-bee-lb");
    policy::<online::Bra>("bra");
    policy::<online::Fair>("fair");
    policy::<online::Capacity>("capacity");
    policy::<online::Qrea>("qrea");
    policy::<online::Crsmq>("crsmq");
    policy::<online::StrictTime>("strict-time");
    policy::<online::FairShare>("fair-share");
    policy::<online::FedCentral>("fed-central");
    policy::<online::FedP2p>("fed-p2p");
    policy::<online::GwPilot>("gwpilot");
    policy::<online::CloudBurst>("cloud-burst");
    policy::<online::Hiap>("hiap");
    policy::<online::Dss>("dss");
    policy::<online::Rpts>("rpts");
    policy::<online::Elastic>("elastic");
}

#[test]
fn every_placer_places_pods() {
    placer::<place::FirstFit>("first-fit");
    placer::<place::FirstFitDecreasing>("first-fit-decreasing");
    placer::<place::BestFit>("best-fit");
    placer::<place::DotProduct>("dot-product");
    placer::<place::BinPacking>("bin-packing");
    placer::<place::Fgd>("fgd");
    placer::<place::RoundRobin>("round-robin");
    placer::<place::MaxMemory>("max-memory");
    placer::<place::LeastAllocated>("least-allocated");
    placer::<place::MostAllocated>("most-allocated");
    placer::<place::BalancedAllocation>("balanced-allocation");
}

#[test]
fn provisioning_takes_parameters_and_another_planner() {
    let inner: Box<dyn Planner> = Box::new(Heft::default());
    let rps: Rps = Rps::with(&[("rounds", "1")]).unwrap().with_inner(inner);
    assert_eq!(plans(&rps), Seconds(30.0));
}
