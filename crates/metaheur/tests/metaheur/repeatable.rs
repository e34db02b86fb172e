//! The answer depends on the seed, and not on the threads.

use stratiform_metaheur::model::testing::{Scope, problem};
use stratiform_metaheur::model::*;

use crate::common::{from_times, searches};

#[test]
fn one_two_and_seven_threads_agree() {
    // All are large enough for batches to be shared out.
    let cases = [
        (from_times(4, vec![5.0; 40_000]), Goal::default()),
        (problem(Scope::Dag, 300, 1), Goal::default()),
        (problem(Scope::Clouds, 150, 2), Goal::front([Objective::Makespan, Objective::Cost])),
    ];
    for (name, search) in searches() {
        for (problem, goal) in &cases {
            let answer = |threads| {
                let mut run = Run::new(5).with_evaluations(170).with_threads(threads);
                (search.plan(problem, goal, &mut run).unwrap(), run.evaluations(), run.curve().to_vec())
            };
            let alone = answer(1);
            assert!(alone == answer(2) && alone == answer(7), "{name}");
        }
    }
}

#[test]
fn seeds_differ() {
    let problem = from_times(4, vec![5.0; 160]);
    for (name, search) in searches().into_iter().filter(|(name, _)| *name != "memetic") {
        let answer = |seed| search.plan(&problem, &Goal::default(), &mut Run::new(seed).with_evaluations(50)).unwrap();
        assert!(answer(1) != answer(2), "{name}");
    }
}
