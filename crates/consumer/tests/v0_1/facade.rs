//! Each kind of question, asked by name and judged.

use stratiform::env::builtin;
use stratiform::heuristics::Heft;
use stratiform::model::*;
use stratiform::{Answer, Auto, Consolidation, Load, Placed, Registry};

fn montage() -> Problem {
    Problem::new(builtin::workload("montage").unwrap(), builtin::platform("hybrid").unwrap()).unwrap()
}

#[test]
fn a_planner_of_ones_own_joins_the_standard_ones() {
    let (problem, goal, mut registry) = (montage(), Goal::default(), Registry::standard());
    let card = Card::new("my-heft", "mine", "HEFT again.").with_rules(Rules::BUILDER);
    registry.add_planner(Algorithm::new(card, |_| Box::new(Heft::default()) as Box<dyn Planner>)).unwrap();
    let answer = |planner: &dyn Planner| {
        Answer::new(&problem, &goal, planner.plan(&problem, &goal, &mut Run::new(0).with_evaluations(200)).unwrap())
    };
    let (mine, best) = (answer(&*registry.planner_for(&problem, "my-heft", &[]).unwrap()), answer(&Auto::default()));
    assert!(mine.status().is_success() && mine.violations().is_empty() && mine.reason().is_none());
    assert!(best.bound().unwrap().lower <= best.metrics().makespan.0 && best.gap() <= mine.gap());
}

#[test]
fn a_deadline_that_nothing_meets_is_refuted() {
    let (problem, goal) = (montage(), Goal::default().with_deadline(Seconds(1.0)));
    let plans = Heft::default().plan(&problem, &goal, &mut Run::default()).unwrap();
    assert_eq!(Answer::new(&problem, &goal, plans).status().name(), "infeasible");
}

#[test]
fn a_planner_serves_as_a_policy_and_its_run_is_judged() {
    let problem = montage();
    let mut policy = Registry::standard().policy_for(&problem, "batch:heft", &[]).unwrap();
    let run = stratiform::sim::Simulation::new(&problem).run(&mut *policy).unwrap();
    let answer = Answer::of_run(&problem, &Goal::default(), &run).unwrap();
    assert_eq!((answer.status(), answer.metrics().finished), (Status::Feasible, problem.tasks().len()));
}

#[test]
fn a_placement_is_judged_against_a_budget() {
    let items = (0..6).map(|index| Item::new(format!("pod-{index}"), Demand::default())).collect();
    let node = Machine::new("node").with_cores(Cores::new(4)).with_price_per_hour(Money(1.0));
    let packing = Packing::new(items, vec![Offer::new(node).into()]).unwrap();
    let placer = Registry::standard().placer("first-fit").unwrap().build(&[]).unwrap();
    let placement = placer.place(&packing, &Aim::Cost, &mut Run::default()).unwrap();
    let placed = Placed::new(&packing, &Aim::Cost, placement).unwrap();
    assert_eq!((placed.status(), placed.lower_bound(), placed.gap()), (Status::Optimal, Some(2.0), Some(0.0)));
    assert_eq!(placed.with_budget(Money(1.0)).status(), Status::Infeasible);
}

#[test]
fn a_data_centre_runs_over_traces() {
    let traces = (0..8).map(|index| LoadTrace::new(format!("vm-{index}"), vec![0.1, 0.5, 0.2])).collect();
    let (loads, platform) = (Loads::new(Seconds(300.0), traces).unwrap(), builtin::platform("planetlab").unwrap());
    let consolidation = Consolidation::new("lr-mmt").with_setting("safety", "1.3").with_regime(Regime::Physical);
    let result =
        consolidation.run(&Registry::standard(), Load::Traces(&loads), &platform, &mut Run::default()).unwrap();
    assert_eq!((result.status(), result.metrics().duration), (Status::Feasible, Seconds(900.0)));
    assert!(result.violations().is_empty() && result.gap() >= Some(0.0));
}
