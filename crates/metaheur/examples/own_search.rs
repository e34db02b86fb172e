//! Adds a search from outside the crate: late acceptance hill climbing (Burke and Bykov), as a named planner.

#![allow(clippy::print_stdout)]

use stratiform_metaheur::model::*;
use stratiform_metaheur::{Driven, Driver, Search, Space, Step, Stop};

const MEMORY: Parameter =
    Parameter::integer("memory", 50, 1, 100_000, "How many moves ago the fitness to beat is from");

struct LateAcceptance {
    memory: usize,
}

impl Catalogued for LateAcceptance {
    const CARD: Card =
        Card::new("late-acceptance", "local", "Makes a move that is no worse than now, or than a while ago.")
            .with_parameters(&[MEMORY])
            .with_rules(Rules::BUILDER);

    fn from_settings(settings: &Settings) -> Self {
        Self { memory: settings.integer(&MEMORY) }
    }
}

impl Search for LateAcceptance {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        let mut genes = vec![0; driver.choices().len()];
        driver.draw(0, &mut genes, rng);
        let now = driver.stand_at(&genes)?;
        Ok(Box::new(Climb { now, past: vec![now; self.memory] }))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        space.move_nanos() + 20.0
    }
}

struct Climb {
    now: Score,
    past: Vec<Score>,
}

impl Step for Climb {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        for past in &mut self.past {
            let gene = rng.below(driver.choices().len());
            let shift = [(gene, rng.below(driver.choices()[gene] as usize) as u32)];
            let fitness = driver.try_move(&shift)?;
            if fitness <= self.now.max(*past) {
                driver.make_move(&shift);
                self.now = fitness;
            }
            *past = self.now;
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let (mut rng, mut workload) = (Rng::new(1), Workload::new());
    for task in 0..80 {
        workload.add(Task::new(format!("t{task}")).with_runtime(Seconds(rng.between(10.0, 600.0))));
    }
    let machines = [Machine::new("slow").with_count(5), Machine::new("fast").with_speed(3.0).with_count(2)];
    let problem = Problem::new(workload, machines.into_iter().fold(Platform::new(), Platform::with_machine))?;

    let mut table = stratiform_metaheur::planners();
    table.retain(|entry| ["random-search", "ga", "sa"].contains(&entry.card().name));
    table.push(Algorithm::planner::<Driven<LateAcceptance>>());
    for entry in table {
        let mut run = Run::new(0).with_evaluations(20_000);
        let plans = entry.build(&[])?.plan(&problem, &Goal::default(), &mut run)?;
        assert!(check(&problem, plans.best()).is_empty());
        println!("{:16} {:.0} s after {} evaluations", entry.card().name, plans.best().makespan().0, run.evaluations());
    }
    Ok(())
}
