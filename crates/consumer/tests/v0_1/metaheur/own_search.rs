//! Searches written outside the crate, which use all that the driver offers.

use stratiform_metaheur::model::{Algorithm, Card, Catalogued, Planner, Rng, Rules, Run, Score, Settings};
use stratiform_metaheur::{Driven, Driver, Guide, Population, Search, Space, Step, Stop};

use super::own_space::{Replicas, solves};
use crate::heuristics::{places, plans};

/// Replaces the worst member by a better newcomer, which follows the guide if there is one.
struct Immigration {
    size: usize,
}

struct Island {
    members: Population,
    newcomer: Population,
}

impl Search for Immigration {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        let members: Population = driver.populate(self.size, rng)?;
        let size: usize = members.size();
        assert_eq!(size, self.size);
        Ok(Box::new(Island { members, newcomer: driver.blank(1)? }))
    }
}

impl Step for Island {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let (genes, spent): (&mut [u32], f64) = (self.newcomer.genes_mut(0), driver.spent());
        driver.randomise(genes, rng);
        let mut costs = vec![0.0; driver.choices()[0] as usize];
        let guide: Option<&mut dyn Guide> = driver.guide().map(|guide| guide as _);
        if let Some(guide) = guide.filter(|_| spent < 0.5) {
            guide.restart();
            guide.costs(0, &mut costs);
            genes[0] = (0..).zip(costs).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
            guide.choose(0, genes[0]);
        }
        driver.evaluate_all(&mut self.newcomer, 0..1)?;

        let (best, worst): (usize, usize) = (self.members.best(), self.members.worst());
        let (fitness, objectives): (Score, &[f64]) = (self.newcomer.fitness(0), self.newcomer.objectives(0));
        let leader: &[u32] = self.members.genes(best);
        assert!(!objectives.is_empty());
        if fitness < self.members.fitness(worst) && self.newcomer.genes(0) != leader {
            self.members.copy_from(worst, &self.newcomer.clone(), 0);
        }
        Ok(())
    }
}

/// Gives each gene in turn its best choice, for a number of sweeps, and then ends.
#[derive(Clone, Debug, Default)]
struct Sweeps {
    extra: usize,
}

struct Sweep<'a> {
    search: &'a Sweeps,
    done: usize,
    fitness: Score,
}

impl Search for Sweeps {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        let space: &dyn Space = driver.space();
        let mut genes = vec![0; space.genes()];
        driver.draw(0, &mut genes, rng);
        let fitness: Score = driver.evaluate(&genes)?;
        assert_eq!(driver.stand_at(&genes)?, fitness);
        Ok(Box::new(Sweep { search: self, done: 0, fitness }))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.move_nanos() + 10.0
    }
}

impl Step for Sweep<'_> {
    fn step(&mut self, driver: &mut Driver<'_>, _: &mut Rng) -> Result<(), Stop> {
        let choices: Vec<u32> = driver.choices().to_vec();
        for (gene, choice) in choices.iter().enumerate().flat_map(|(gene, &all)| (0..all).map(move |at| (gene, at))) {
            let (): () = driver.check()?;
            let fitness: Score = driver.try_move(&[(gene, choice)])?;
            if fitness < self.fitness {
                driver.make_move(&[(gene, choice)]);
                self.fitness = fitness;
                let position: &[u32] = driver.position();
                assert_eq!(position[gene], choice);
            }
        }
        self.done += 1;
        if self.done > self.search.extra { Err(Stop::exhausted()) } else { Ok(()) }
    }
}

impl Catalogued for Sweeps {
    const CARD: Card = Card::new("sweeps", "local", "Gives each gene its best choice.").with_rules(Rules::BUILDER);

    fn from_settings(_: &Settings) -> Self {
        Self::default()
    }
}

#[test]
fn a_search_of_ones_own_solves_plans_and_places() {
    solves(&Immigration { size: 4 });
    let driven: Driven<Immigration> = Driven::new(Immigration { size: 4 });
    plans(&driven);
    places(&driven);

    let entry: Algorithm<dyn Planner> = Algorithm::planner::<Driven<Sweeps>>();
    assert_eq!(plans(&*entry.build(&[]).unwrap()), plans(&Driven::<Sweeps>::default().clone()));
}

#[test]
fn a_search_may_end_before_its_budget() {
    let mut run = Run::new(1).with_evaluations(1000);
    let found = Sweeps::default().solve(&Replicas::new(), &mut run).unwrap();
    assert_eq!((found.best().unwrap().genes(), run.evaluations()), (&[0, 0, 0][..], 11));
}
