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
fn serves(policy: &mut dyn Policy) {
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

pub(crate) fn planner<T: Usual + Planner>(table: Vec<Algorithm<dyn Planner>>, name: &str) {
    assert_eq!(plans(&T::default()), plans(&*named::<T, dyn Planner>(table, name)));
}

pub(crate) fn policy<T: Usual + Policy>(table: Vec<Algorithm<dyn Policy>>, name: &str) {
    serves(&mut T::default());
    serves(&mut *named::<T, dyn Policy>(table, name));
}

pub(crate) fn placer<T: Usual + Placer>(table: Vec<Algorithm<dyn Placer>>, name: &str) {
    places(&T::default());
    places(&*named::<T, dyn Placer>(table, name));
}

#[test]
fn every_planner_plans_a_workflow() {
    planner::<Olb>(planners(), "olb");
    planner::<Met>(planners(), "met");
    planner::<Mct>(planners(), "mct");
    planner::<RoundRobin>(planners(), "round-robin");
    planner::<Wrr>(planners(), "wrr");
    planner::<Random>(planners(), "random");
    planner::<MinMin>(planners(), "min-min");
    planner::<MaxMin>(planners(), "max-min");
    planner::<Sufferage>(planners(), "sufferage");
    planner::<Heft>(planners(), "heft");
    planner::<HeftDubey>(planners(), "heft-dubey");
    planner::<Cpop>(planners(), "cpop");
    planner::<Peft>(planners(), "peft");
    planner::<Ptct>(planners(), "ptct");
    planner::<QosWeight>(planners(), "qos-weight");
    planner::<Fdmr>(planners(), "fdmr");
    planner::<FedScd>(planners(), "fedscd");
    planner::<Hcoc>(planners(), "hcoc");
    planner::<HcocDeflated>(planners(), "hcoc-deflated");
    planner::<TransferAware>(planners(), "transfer-aware");
    planner::<Moheft>(planners(), "moheft");
    planner::<Cmoheft>(planners(), "cmoheft");
    planner::<Ctps>(planners(), "ctps");
    planner::<Cmmtps>(planners(), "cmmtps");
    planner::<Cmaxmtps>(planners(), "cmaxmtps");
    planner::<Rps>(planners(), "rps");
}

#[test]
fn every_policy_serves_a_queue() {
    policy::<online::Auto>(policies(), "auto");
    policy::<online::Fcfs>(policies(), "fcfs");
    policy::<online::Easy>(policies(), "easy");
    policy::<online::Sjf>(policies(), "sjf");
    policy::<online::BestFit>(policies(), "best-fit");
    policy::<online::MultiCapacity>(policies(), "multi-capacity");
    policy::<online::RoundRobin>(policies(), "round-robin");
    policy::<online::Wrr>(policies(), "wrr");
    policy::<online::Olb>(policies(), "olb");
    policy::<online::Met>(policies(), "met");
    policy::<online::Mct>(policies(), "mct");
    policy::<online::MinMin>(policies(), "min-min");
    policy::<online::Iwrr>(policies(), "iwrr");
    policy::<online::HoneyBeeLb>(policies(), "honey-bee-lb");
    policy::<online::Bra>(policies(), "bra");
    policy::<online::Fair>(policies(), "fair");
    policy::<online::Capacity>(policies(), "capacity");
    policy::<online::Qrea>(policies(), "qrea");
    policy::<online::Crsmq>(policies(), "crsmq");
    policy::<online::StrictTime>(policies(), "strict-time");
    policy::<online::FairShare>(policies(), "fair-share");
    policy::<online::FedCentral>(policies(), "fed-central");
    policy::<online::FedP2p>(policies(), "fed-p2p");
    policy::<online::GwPilot>(policies(), "gwpilot");
    policy::<online::CloudBurst>(policies(), "cloud-burst");
    policy::<online::Hiap>(policies(), "hiap");
    policy::<online::Dss>(policies(), "dss");
    policy::<online::Rpts>(policies(), "rpts");
    policy::<online::Elastic>(policies(), "elastic");
}

#[test]
fn every_placer_places_pods() {
    placer::<place::FirstFit>(placers(), "first-fit");
    placer::<place::FirstFitDecreasing>(placers(), "first-fit-decreasing");
    placer::<place::BestFit>(placers(), "best-fit");
    placer::<place::DotProduct>(placers(), "dot-product");
    placer::<place::BinPacking>(placers(), "bin-packing");
    placer::<place::Fgd>(placers(), "fgd");
    placer::<place::RoundRobin>(placers(), "round-robin");
    placer::<place::MaxMemory>(placers(), "max-memory");
    placer::<place::LeastAllocated>(placers(), "least-allocated");
    placer::<place::MostAllocated>(placers(), "most-allocated");
    placer::<place::BalancedAllocation>(placers(), "balanced-allocation");
}

#[test]
fn provisioning_takes_parameters_and_another_planner() {
    let inner: Box<dyn Planner> = Box::new(Heft::default());
    let rps: Rps = Rps::with(&[("rounds", "1")]).unwrap().with_inner(inner);
    assert_eq!(plans(&rps), Seconds(30.0));
}
