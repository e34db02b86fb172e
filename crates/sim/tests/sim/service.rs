//! A policy decides the same in a service as in a simulation.

#[allow(dead_code, unreachable_pub, reason = "it is also a program")]
#[path = "../../examples/service.rs"]
mod example;

use example::{Message, Service, ShortestFirst};
use stratiform_sim::model::*;
use stratiform_sim::{Change, Simulation};

use crate::common::*;

#[test]
fn the_example_service_makes_the_decisions_of_the_simulation() {
    let mut rng = Rng::new(0);
    let jobs: Vec<_> = (1..300).map(|at| (1 + rng.below(4) as u64, rng.between(1.0, 20.0), f64::from(at))).collect();
    let workers = host(4).with_count(3).with_failure_rate(0.005).with_repair(Seconds(30.0));
    let (problem, mut log) = (on(bag(&jobs), workers.clone()), Vec::new());
    let simulation = Simulation::new(&problem).with_noise(0.3).with_failures(true);
    let execution = simulation.with_observer(|entry| log.push(entry.clone())).run(&mut ShortestFirst).unwrap();
    assert!(execution.wasted_attempts() > 5);

    let (mut service, mut simulated) = (Service::new().unwrap(), Vec::new());
    let mut served = service.handle(Seconds::ZERO, Message::Join(workers)).unwrap();
    for entry in log {
        let message = match (entry.change(), entry.task(), entry.machine()) {
            (Change::Submitted, Some(task), _) => Message::Submit(problem.task(task).clone()),
            (Change::Finished, Some(task), _) => Message::Finish(task),
            (Change::Down, _, Some(machine)) => Message::Fail(machine),
            (Change::Up, _, Some(machine)) => Message::Recover(machine),
            (change, task, machine) => {
                simulated.extend(task.zip(machine).filter(|_| change == Change::Started));
                continue;
            }
        };
        served.extend(service.handle(entry.time(), message).unwrap());
    }
    assert_eq!(served, simulated);
}
