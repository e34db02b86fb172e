//! A search is never worse than its warm start, and builds on it.

use stratiform_metaheur::Sa;
use stratiform_metaheur::model::testing::{Scope, problem};
use stratiform_metaheur::model::*;

use crate::common::{greedy, matrix, planners, score, searches};

#[test]
fn a_warm_start_is_never_lost() {
    for (scope, seed) in Scope::ALL.into_iter().flat_map(|scope| (0..3).map(move |seed| (scope, seed))) {
        let (problem, goal) = (problem(scope, 30, seed), Goal::default());
        let start = greedy(&problem);
        let is_late = Metrics::new(&problem, &start).late > 0;
        for (name, planner) in planners() {
            if name == "mr-exact" || name == "pso-cogent" && is_late {
                continue;
            }
            for budget in [0, 200] {
                let mut run = Run::new(seed).with_evaluations(budget).with_warm_start(start.clone());
                let plans = planner.plan(&problem, &goal, &mut run).unwrap();
                assert!(score(&problem, &goal, plans.best()) <= score(&problem, &goal, &start), "{name} {scope:?}");
            }
        }
    }
}

#[test]
fn searches_build_on_a_start_that_they_could_not_have_reached() {
    let problem = matrix(300, 8, 4);
    let start = greedy(&problem);
    let improves = |search: &dyn Planner| {
        let mut run = Run::new(0).with_evaluations(5000).with_warm_start(start.clone());
        search.plan(&problem, &Goal::default(), &mut run).unwrap().best().makespan() < start.makespan()
    };
    for (name, search) in searches().iter().filter(|(name, _)| ["ga", "nsga2", "tabu", "hill-climbing"].contains(name))
    {
        assert!(improves(&**search), "{name}");
    }
    assert!(improves(&Sa::with(&[("acceptance", "0")]).unwrap()));
}

#[test]
fn a_start_from_another_problem_is_refused() {
    let mut run = Run::new(0).with_warm_start(greedy(&matrix(9, 3, 1)));
    let error = Sa::default().plan(&matrix(5, 2, 1), &Goal::default(), &mut run).unwrap_err();
    assert!(error.to_string().contains("the warm start is not valid"), "{error}");
}
