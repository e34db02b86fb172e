//! Budgets are spent, never overspent, and reported.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use stratiform_metaheur::model::testing::{Scope, problem};
use stratiform_metaheur::model::*;

use crate::common::{matrix, planners, searches};

#[test]
fn every_search_spends_exactly_its_budget() {
    let problem = matrix(20, 4, 1);
    for (name, search) in searches() {
        for budget in [0, 1, 2, 29, 31, 101, 1234] {
            let mut run = Run::new(budget).with_evaluations(budget);
            let plans = search.plan(&problem, &Goal::default(), &mut run).unwrap();
            assert_eq!(run.evaluations(), budget, "{name}");
            assert!(check(&problem, plans.best()).is_empty(), "{name}");
        }
    }
}

#[test]
fn a_run_that_is_over_before_it_starts_still_answers() {
    let (problem, cancel) = (problem(Scope::Clouds, 6, 1), Cancel::new());
    cancel.cancel();
    for (name, planner) in planners() {
        for mut run in [Run::new(0).with_time_limit(Duration::ZERO), Run::new(0).with_cancel(cancel.clone())] {
            let plans = planner.plan(&problem, &Goal::default(), &mut run).unwrap();
            assert!(check(&problem, plans.best()).is_empty() && plans.proven_bound().is_none(), "{name}");
            assert_eq!(run.evaluations(), 0, "{name}");
        }
    }
}

#[test]
fn cancelling_stops_a_large_run_within_an_evaluation_or_two() {
    let problem = problem(Scope::Dag, 400, 2);
    for (name, search) in searches() {
        let cancel = Cancel::new();
        let mut run = Run::new(0).with_cancel(cancel.clone()).with_observer(move |_| cancel.cancel());
        search.plan(&problem, &Goal::default(), &mut run).unwrap();
        assert!((1..=2).contains(&run.evaluations()), "{name}: {}", run.evaluations());
    }
}

#[test]
fn the_curve_falls_to_the_answer_and_progress_rises_to_the_end() {
    let problem = matrix(30, 4, 2);
    for (name, search) in searches() {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let mut run = Run::new(0).with_evaluations(2000).with_observer(move |now| log.lock().unwrap().push(*now));
        let plans = search.plan(&problem, &Goal::default(), &mut run).unwrap();
        let (curve, seen) = (run.curve(), seen.lock().unwrap());
        assert!(curve[0].0 == 1 && curve.windows(2).all(|pair| pair[0].0 < pair[1].0), "{name}");
        assert!((curve[curve.len() - 1].1 / plans.best().makespan().0 - 1.0).abs() < 1e-9, "{name}");
        assert!(seen.is_sorted_by_key(|now| now.spent) && seen[seen.len() - 1].evaluations == 2000, "{name}");
    }
}

#[test]
fn the_default_budget_of_a_small_problem_is_small() {
    for (name, search) in searches() {
        let mut run = Run::new(0);
        search.plan(&matrix(2, 2, 1), &Goal::default(), &mut run).unwrap();
        assert_eq!(run.evaluations(), 8000, "{name}");
    }
}
