use stratiform::Answer;
use stratiform::env::builtin;
use stratiform::model::*;

use crate::{solve, twelve_tasks};

#[test]
fn infeasible_is_said_only_with_a_proof() {
    let problem = twelve_tasks(3600.0);
    let status = |name, goal: Goal| solve(name, &problem, &goal, Run::default().with_evaluations(300)).status();
    assert_eq!(status("heft", Goal::default()), Status::Optimal);
    assert_eq!(status("heft", Goal::default().with_deadline(Seconds(1900.0))), Status::Infeasible);
    assert_eq!(status("heft", Goal::default().with_budget(Money(0.1))), Status::Infeasible);
    assert_eq!(status("met", Goal::default().with_deadline(Seconds(2000.0))), Status::NotFound);
    assert_eq!(status("heft", Goal::new(Objective::Cost)), Status::Feasible);
}

#[test]
fn a_broken_schedule_is_invalid_and_has_no_gap() {
    let problem = twelve_tasks(1.0);
    let mut schedule = Schedule::new(&problem);
    schedule.set(TaskId::new(0), Slot::new(MachineId::new(9), Seconds(0.0), Seconds(1.0)));
    let answer = Answer::new(&problem, &Goal::default(), schedule);
    assert_eq!((answer.status(), answer.gap()), (Status::Invalid, None));
    assert_eq!(answer.reason(), Some("task `t0` is on a machine that does not exist"));
}

#[test]
fn a_front_is_sorted_within_the_limits_and_led_by_its_knee() {
    let problem = Problem::new(builtin::workload("inspiral").unwrap(), builtin::platform("hybrid").unwrap()).unwrap();
    let deadline = solve("heft", &problem, &Goal::default(), Run::default()).metrics().makespan * 1.5;
    let goal = Goal::front([Objective::Makespan, Objective::Cost]).with_deadline(deadline);
    let answer = solve("auto", &problem, &goal, Run::default().with_evaluations(2000));
    let front: Vec<_> = answer.front().map(|(_, metrics)| (metrics.makespan, metrics.cost)).collect();
    assert!(front.len() >= 3 && front.iter().all(|point| point.0 <= deadline), "{front:?}");
    assert!(front.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 > pair[1].1), "{front:?}");
    assert!(front[1..front.len() - 1].contains(&(answer.metrics().makespan, answer.metrics().cost)));
}
