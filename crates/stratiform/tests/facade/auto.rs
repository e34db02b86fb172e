use std::time::Duration;

use stratiform::Auto;
use stratiform::env::{Generator, builtin};
use stratiform::model::testing::{self, Scope};
use stratiform::model::*;

use crate::{solve, twelve_tasks};

fn goals(problem: &Problem) -> Vec<Goal> {
    let usual = solve("heft", problem, &Goal::default(), Run::default()).metrics().clone();
    let measurable = Objective::ALL.iter().filter(|objective| objective.missing_from(problem).is_none());
    let mixed = [
        Goal::new(Objective::Cost).with_deadline(usual.makespan * 1.5),
        Goal::default().with_budget(usual.cost),
        Goal::weighted([(Objective::Makespan, 2.0), (Objective::Energy, 1.0)]),
        Goal::front([Objective::Makespan, Objective::Cost]),
    ];
    measurable.map(|&objective| Goal::new(objective)).chain(mixed).collect()
}

#[test]
fn is_valid_and_never_worse_than_heft_or_min_min_for_any_goal() {
    for (scope, seed) in Scope::ALL.into_iter().flat_map(|scope| (0..12).map(move |seed| (scope, seed))) {
        let problem = testing::problem(scope, 3 * seed as usize, seed);
        for goal in goals(&problem) {
            let case = format!("{scope:?} {seed} {goal:?}");
            let mut scorer = Scorer::new(&problem, &goal).unwrap();
            let mut run = Run::new(seed).with_evaluations(400);
            let plans = Auto::default().plan(&problem, &goal, &mut run).unwrap();
            assert!(run.evaluations() <= 400, "{case}");
            plans.schedules().iter().for_each(|schedule| assert_eq!(check(&problem, schedule), [], "{case}"));
            for rival in ["heft", "min-min"] {
                let theirs = scorer.score(solve(rival, &problem, &goal, Run::default()).schedule());
                let ours = scorer.score(plans.best());
                assert!(
                    Score::new(ours.violation, ours.value - 2e-12 * ours.value.abs()) <= theirs,
                    "{case}: worse than {rival}"
                );
            }
            let answer = stratiform::Answer::new(&problem, &goal, plans);
            let is_a_bound = |bound: &Bound| bound.lower <= answer.metrics().get(bound.objective).unwrap();
            assert!(
                answer.status().is_success() && answer.bound().is_none_or(is_a_bound),
                "{case}: {:?}",
                answer.bound()
            );
        }
    }
}

/// A matrix, a workflow on one-slot machines, and a fleet: one for each search.
fn three_kinds() -> [(Problem, Goal, u64); 3] {
    let matrix = Generator::named("matrix").unwrap().generate(&[("tasks", "120"), ("machines", "6")], 1).unwrap();
    let six = (0..6).map(|index| Machine::new(format!("m{index}")).with_speed(1.0 + f64::from(index % 3)));
    let montage = builtin::workload("montage").unwrap();
    let networked = six.clone().collect::<Platform>().with_network(Network::new(Bandwidth(2e6)));
    let clouds = Problem::new(montage.clone(), builtin::platform("multi-cloud").unwrap()).unwrap();
    let deadline = solve("heft", &clouds, &Goal::default(), Run::default()).metrics().makespan * 2.0;
    [
        (Problem::new(matrix, six.collect()).unwrap(), Goal::default(), 400_000),
        (Problem::new(montage, networked).unwrap(), Goal::default(), 10_000),
        (clouds, Goal::new(Objective::Cost).with_deadline(deadline), 2000),
    ]
}

#[test]
fn each_search_improves_on_its_seeds_alike_at_any_thread_count() {
    for (problem, goal, evaluations) in three_kinds() {
        let run = |threads| Run::new(3).with_evaluations(evaluations).with_threads(threads);
        let [one, two, seven] = [1, 2, 7].map(|threads| solve("auto", &problem, &goal, run(threads)));
        assert!(one.schedule() == two.schedule() && one.schedule() == seven.schedule());
        let seeds_only = solve("auto", &problem, &goal, Run::new(3).with_evaluations(0));
        assert!(one.gap().unwrap() < 0.9 * seeds_only.gap().unwrap(), "{:?} from {:?}", one.gap(), seeds_only.gap());
    }
}

#[test]
fn a_passed_time_limit_or_cancellation_still_gives_an_answer() {
    for (problem, goal, _) in three_kinds() {
        let cancel = Cancel::new();
        cancel.cancel();
        for run in [Run::default().with_time_limit(Duration::ZERO), Run::default().with_cancel(cancel)] {
            assert_eq!(solve("auto", &problem, &goal, run).metrics().finished, problem.tasks().len());
        }
    }
}

#[test]
fn stops_when_it_meets_the_bound() {
    let tasks =
        [3.0, 3.0, 2.0, 2.0, 2.0].into_iter().zip(0..).map(|(work, id)| Task::new(format!("t{id}")).with_work(work));
    let problem = Problem::new(tasks.collect(), Platform::new().with_machine(Machine::new("m").with_count(2))).unwrap();
    let mut run = Run::default().with_evaluations(u64::MAX);
    let plans = Auto::default().plan(&problem, &Goal::default(), &mut run).unwrap();
    assert!(plans.best().makespan() == Seconds(6.0) && run.evaluations() < 1_000_000, "{run:?}");
}

#[test]
fn proves_the_cheapest_fleet_of_a_small_bag() {
    for (billing, least) in [(3600.0, 0.56), (1.0, (0.36 * 1920.0 + 0.10 * 3720.0) / 3600.0)] {
        let goal = Goal::new(Objective::Cost).with_deadline(Seconds(4000.0));
        let answer = solve("auto", &twelve_tasks(billing), &goal, Run::default());
        assert_eq!(answer.status(), Status::Optimal);
        assert!((answer.metrics().cost.0 - least).abs() < 1e-9, "{:?}", answer.metrics().cost);
    }
}

#[test]
fn the_fastest_fleet_is_not_needlessly_dear() {
    let problem = twelve_tasks(1.0);
    let [heft, auto] =
        ["heft", "auto"].map(|name| solve(name, &problem, &Goal::default(), Run::default()).metrics().clone());
    assert!(auto.makespan == heft.makespan && auto.cost < heft.cost, "{auto:?}");
}
