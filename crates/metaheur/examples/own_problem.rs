//! Runs searches on a problem of one's own: which region keeps each table, so that reads are quick and no disk is full.

#![allow(clippy::print_stdout)]

use stratiform_metaheur::model::{Error, Rng, Run, Score};
use stratiform_metaheur::{Evaluation, Evaluator, Ga, Pso, RandomSearch, Sa, Search, Space};

const REGIONS: usize = 4;
const DISK_GB: f64 = 600.0;

struct Table {
    gigabytes: f64,
    /// The mean milliseconds of a read, by the region that keeps the table.
    latency: [f64; REGIONS],
}

struct Tables(Vec<Table>);

impl Space for Tables {
    fn genes(&self) -> usize {
        self.0.len()
    }

    fn choices(&self, _table: usize) -> u32 {
        REGIONS as u32
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(self)
    }
}

impl Evaluator for &Tables {
    fn evaluate(&mut self, regions: &[u32], _objectives: &mut [f64]) -> Evaluation {
        let (mut used, mut latency) = ([0.0; REGIONS], 0.0);
        for (table, &region) in self.0.iter().zip(regions) {
            used[region as usize] += table.gigabytes;
            latency += table.latency[region as usize] / self.0.len() as f64;
        }
        let overflow = used.iter().map(|used| (used / DISK_GB - 1.0).max(0.0)).sum();
        Evaluation::new(Score::new(overflow, latency))
    }
}

fn main() -> Result<(), Error> {
    let mut rng = Rng::new(1);
    let mut table =
        || Table { gigabytes: rng.between(5.0, 100.0), latency: [(); REGIONS].map(|()| rng.between(2.0, 150.0)) };
    let tables = Tables((0..40).map(|_| table()).collect());

    let searches: [(&str, &dyn Search); 4] = [
        ("random-search", &RandomSearch::default()),
        ("pso", &Pso::default()),
        ("ga", &Ga::default()),
        ("sa", &Sa::default()),
    ];
    for (name, search) in searches {
        let solutions = search.solve(&tables, &mut Run::new(0).with_evaluations(20_000))?;
        match solutions.best().and_then(|best| best.score().feasible()) {
            Some(latency) => println!("{name:14} {latency:.1} ms"),
            None => println!("{name:14} overfills a disk"),
        }
    }
    Ok(())
}
