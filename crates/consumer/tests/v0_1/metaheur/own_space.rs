//! Problems that are not scheduling: one with only what a space needs, and one with all that it may have.

use stratiform_metaheur::model::{Error, Run, Score};
use stratiform_metaheur::{Change, Evaluation, Evaluator, Guide, Nsga2, Search, Solution, Solutions, Space, Tabu};

/// Two switches, of which as few as possible should be on.
pub(super) struct Switches;

impl Space for Switches {
    fn genes(&self) -> usize {
        2
    }

    fn choices(&self, _: usize) -> u32 {
        2
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(Self)
    }
}

impl Evaluator for Switches {
    fn evaluate(&mut self, genes: &[u32], _: &mut [f64]) -> Evaluation {
        Evaluation::new(Score::new(0.0, f64::from(genes[0] + genes[1])))
    }
}

/// Three services, each with one to three replicas, which trade their cost against the risk of an outage.
pub(super) struct Replicas {
    starts: Vec<Vec<u32>>,
}

impl Replicas {
    pub(super) fn new() -> Self {
        Self { starts: vec![vec![2, 2, 2]] }
    }
}

impl Space for Replicas {
    fn genes(&self) -> usize {
        3
    }

    fn choices(&self, _: usize) -> u32 {
        3
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(Spares(0))
    }

    fn objectives(&self) -> usize {
        2
    }

    fn is_front(&self) -> bool {
        true
    }

    fn starts(&self) -> &[Vec<u32>] {
        &self.starts
    }

    fn place(&self, _: usize, choice: u32) -> usize {
        2 - choice as usize
    }

    fn choice(&self, _: usize, place: usize) -> Option<u32> {
        (place <= 2).then(|| 2 - place as u32)
    }

    fn load(&self, _: usize, choice: u32) -> f64 {
        f64::from(choice + 1)
    }

    fn guide(&self) -> Option<Box<dyn Guide + '_>> {
        Some(Box::new(Spares(0)))
    }

    fn evaluation_nanos(&self) -> f64 {
        50.0
    }

    fn move_nanos(&self) -> f64 {
        10.0
    }
}

/// The replicas beyond one for each service.
struct Spares(u32);

impl Spares {
    fn after(&self, changes: &[Change]) -> Self {
        Self(changes.iter().fold(self.0, |spares, change| {
            let (gene, before, after): (usize, u32, u32) = (change.gene(), change.before(), change.after());
            assert!(gene < 3);
            spares + after - before
        }))
    }

    fn worth(&self, objectives: &mut [f64]) -> Evaluation {
        let spares = f64::from(self.0);
        objectives.copy_from_slice(&[spares, 6.0 - spares]);
        Evaluation::new(Score::new(0.0, spares)).with_fitness(Score::new(0.0, spares * spares))
    }
}

impl Evaluator for Spares {
    fn evaluate(&mut self, genes: &[u32], objectives: &mut [f64]) -> Evaluation {
        self.0 = genes.iter().sum();
        self.worth(objectives)
    }

    fn try_move(&mut self, _: &[u32], changes: &[Change], objectives: &mut [f64]) -> Option<Evaluation> {
        Some(self.after(changes).worth(objectives))
    }

    fn make_move(&mut self, _: &[u32], changes: &[Change]) {
        *self = self.after(changes);
    }
}

impl Guide for Spares {
    fn restart(&mut self) {
        self.0 = 0;
    }

    fn costs(&mut self, _: usize, costs: &mut [f64]) {
        (self.0..).zip(costs).for_each(|(spares, cost)| *cost = f64::from(spares));
    }

    fn choose(&mut self, _: usize, choice: u32) {
        self.0 += choice;
    }
}

/// Sees that a search answers both with a point that is worth what it says.
pub(super) fn solves(search: &dyn Search) {
    let spaces: [&dyn Space; 2] = [&Switches, &Replicas::new()];
    for space in spaces {
        let found: Result<Solutions, Error> = search.solve(space, &mut Run::new(1).with_evaluations(200));
        let best: Solution = found.unwrap().best().unwrap().clone();
        let (genes, score): (&[u32], Score) = (best.genes(), best.score());
        assert_eq!(score, Score::new(0.0, f64::from(genes.iter().sum::<u32>())));
        let nanos: f64 = search.nanos(space);
        assert!(nanos > 0.0);
    }
}

#[test]
fn a_front_has_no_point_that_another_beats() {
    let found: Solutions = Nsga2::default().solve(&Replicas::new(), &mut Run::new(1).with_evaluations(500)).unwrap();
    let all: &[Solution] = found.all();
    let mut points: Vec<&[f64]> = all.iter().map(Solution::objectives).collect();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert!(points.len() > 1 && points.windows(2).all(|pair| pair[0][0] < pair[1][0] && pair[0][1] > pair[1][1]));
    assert_eq!(found.clone().best(), all.first());
}

#[test]
fn a_run_without_evaluations_finds_nothing() {
    let found = Tabu::default().solve(&Switches, &mut Run::new(1).with_evaluations(0)).unwrap();
    let best: Option<&Solution> = found.best();
    assert_eq!(best, None);
}

#[test]
fn an_evaluation_keeps_its_score_apart_from_its_fitness() {
    let evaluation: Evaluation = Spares(3).worth(&mut [0.0; 2]);
    let scores: [Score; 2] = [evaluation; 2].map(|copy| copy.score());
    let fitness: Score = evaluation.fitness();
    assert_eq!((scores[0], fitness), (Score::new(0.0, 3.0), Score::new(0.0, 9.0)));
}
