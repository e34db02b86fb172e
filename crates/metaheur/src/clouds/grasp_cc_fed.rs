//! GraspCC-fed: a greedy randomised search for the size of a virtual cluster.

use std::collections::BTreeMap;

use super::fleets::Fleets;
use crate::catalogue::defaults;
use crate::model::{Error, Goal, KindId, Planner, Plans, Problem, Run, Schedule};
use crate::planning::{Candidates, warm_starts};
use crate::prelude::*;

const THRIFT: Parameter = share("cost-weight", 0.5, "Weight of cost in a fleet's fitness (a1); makespan has the rest");
const CANDIDATES: Parameter = share("candidates", 0.3, "Share of the types, the best, from which each pick is drawn");
const RESTARTS: Parameter = Parameter::integer("restarts", 50, 1, 1000, "Fleets that are built and improved");

/// The tasks that stand for the workload when types are ranked.
const SAMPLE: usize = 64;

/// Chooses how many machines of each type to use, and schedules on that fleet by earliest finish.
///
/// It searches over fleets, and so is a planner only. It ends after its restarts, even if budget is left.
#[derive(Clone, Debug)]
pub struct GraspCcFed {
    thrift: f64,
    candidates: f64,
    restarts: usize,
}

impl Catalogued for GraspCcFed {
    const CARD: Card = card(
        "grasp-cc-fed",
        "federated",
        "Builds fleets by random picks among the best machine types, improves each by adding, dropping and swapping \
         machines, and reports how many of each type to use.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Coutinho et al., Optimizing virtual machine allocation for parallel scientific workflows in federated \
         clouds, 2015, from the abstract. Ours: the moves, and scoring a fleet by a list schedule on it in place of \
         a model of periods",
    )
    .with_needs("offers or machines with prices")
    .with_complexity("O(m(n log n + e)) for each fleet of m machines")
    .with_parameters(&[THRIFT, CANDIDATES, RESTARTS])
    .with_example(&["builtin:montage", "--platform", "builtin:multi-cloud", "--minimize", "makespan=1,cost=1"]);

    fn from_settings(settings: &Settings) -> Self {
        Self {
            thrift: settings.real(&THRIFT),
            candidates: settings.real(&CANDIDATES),
            restarts: settings.integer(&RESTARTS),
        }
    }
}

defaults!(GraspCcFed);

impl Planner for GraspCcFed {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        run.start();
        let fleets = Fleets::new(problem, goal, self.thrift)?;
        let search = Grasp {
            rules: self.clone(),
            ranking: self.rank(problem, &fleets.kinds),
            left: self.restarts,
            known: BTreeMap::new(),
        };
        let plans = Candidates::new(problem, goal, fleets.judge.clone(), warm_starts(problem, run)?)
            .search(&search, &fleets, run)?;
        let note = describe(problem, plans.best());
        Ok(plans.with_note(note))
    }
}

/// How many machines of each kind a schedule uses.
fn describe(problem: &Problem, schedule: &Schedule) -> String {
    let mut machines: Vec<_> =
        schedule.slots().map(|(_, slot)| (schedule.kind_of(problem, slot.machine), slot.machine)).collect();
    machines.sort_unstable();
    machines.dedup();
    let count = |alike: &[(KindId, _)]| format!("{} × {}", alike.len(), problem.spec(alike[0].0).name());
    let counts: Vec<_> = machines.chunk_by(|a, b| a.0 == b.0).map(count).collect();
    format!("The fleet is {}.", if counts.is_empty() { "empty".to_owned() } else { counts.join(", ") })
}

impl GraspCcFed {
    /// The genes, from the type that gets through work most cheaply and quickly. Those that run least come last.
    fn rank(&self, problem: &Problem, kinds: &[(KindId, usize)]) -> Vec<usize> {
        let sample = problem.tasks().step_by(problem.tasks().len().div_ceil(SAMPLE).max(1));
        let figures = |&(kind, _): &(KindId, usize)| {
            let spec = problem.spec(kind);
            let load = |task| Some(problem.time(task, kind)?.0 * spec.capacity().load(problem.task(task).demand()));
            let time = sample.clone().filter_map(load).sum::<f64>();
            [sample.clone().filter(|&task| load(task).is_none()).count() as f64, time * spec.price_per_hour().0, time]
        };
        let figures: Vec<_> = kinds.iter().map(figures).collect();
        let [cost, time] =
            [1, 2].map(|by| figures.iter().map(|figures| figures[by]).sum::<f64>().max(f64::MIN_POSITIVE));
        let mut ranking: Vec<_> = (0..kinds.len()).collect();
        ranking.sort_by_key(|&gene| {
            Score::new(
                figures[gene][0],
                self.thrift * figures[gene][1] / cost + (1.0 - self.thrift) * figures[gene][2] / time,
            )
        });
        ranking
    }
}

#[derive(Clone)]
struct Grasp {
    rules: GraspCcFed,
    ranking: Vec<usize>,
    /// Restarts.
    left: usize,
    /// The fleets evaluated so far, which restarts keep coming back to.
    known: BTreeMap<Vec<u32>, Score>,
}

impl Search for Grasp {
    fn start(&self, _: &mut Driver<'_>, _: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(self.clone()))
    }
}

impl Grasp {
    fn fitness(&mut self, fleet: &[u32], driver: &mut Driver<'_>) -> Result<Score, Stop> {
        match self.known.get(fleet) {
            Some(&fitness) => driver.check().map(|()| fitness),
            None => driver.evaluate(fleet).inspect(|&fitness| _ = self.known.insert(fleet.to_vec(), fitness)),
        }
    }

    /// Adds a machine of one of the best types that are within their quotas, if any is.
    fn pick(&self, fleet: &mut [u32], driver: &Driver<'_>, rng: &mut Rng) {
        let mut open = self.ranking.iter().filter(|&&gene| fleet[gene] + 1 < driver.choices()[gene]);
        let best = (self.rules.candidates * open.clone().count() as f64).ceil() as usize;
        if let Some(&gene) = open.nth(rng.below(best)) {
            fleet[gene] += 1;
        }
    }

    /// Grows a fleet by half at a time for as long as that helps.
    fn build(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(Vec<u32>, Score), Stop> {
        let mut best = (vec![0; self.ranking.len()], Score::WORST);
        loop {
            let mut fleet = best.0.clone();
            (0..(fleet.iter().sum::<u32>() / 2).max(1)).for_each(|_| self.pick(&mut fleet, driver, rng));
            let fitness = self.fitness(&fleet, driver)?;
            if fitness >= best.1 {
                return Ok(best);
            }
            best = (fleet, fitness);
        }
    }

    /// Drops a machine of one type and adds one of another, either or both, for as long as that helps.
    fn improve(&mut self, (mut fleet, mut fitness): (Vec<u32>, Score), driver: &mut Driver<'_>) -> Result<(), Stop> {
        let types: Vec<_> = [None].into_iter().chain(self.ranking.iter().copied().map(Some)).collect();
        let (mut before, mut trial) = (Score::WORST, fleet.clone());
        while fitness < std::mem::replace(&mut before, fitness) {
            for (&dropped, &added) in types.iter().flat_map(|dropped| types.iter().map(move |added| (dropped, added))) {
                while dropped != added
                    && dropped.is_none_or(|gene| fleet[gene] > 0)
                    && added.is_none_or(|gene| fleet[gene] + 1 < driver.choices()[gene])
                {
                    trial.copy_from_slice(&fleet);
                    dropped.into_iter().for_each(|gene| trial[gene] -= 1);
                    added.into_iter().for_each(|gene| trial[gene] += 1);
                    let tried = self.fitness(&trial, driver)?;
                    if tried >= fitness {
                        break;
                    }
                    fleet.copy_from_slice(&trial);
                    fitness = tried;
                }
            }
        }
        Ok(())
    }
}

impl Step for Grasp {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        self.left = self.left.checked_sub(1).ok_or_else(Stop::exhausted)?;
        let built = self.build(driver, rng)?;
        self.improve(built, driver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::*;

    /// 24 tasks of 600 s, on a cheap provider with a quota and a dear one without. Every lease is billed by the hour.
    fn problem(quota: usize) -> Problem {
        let mut workload = Workload::new();
        (0..24).for_each(|task| _ = workload.add(Task::new(format!("t{task}")).with_runtime(Seconds(600.0))));
        let offer = |name, price| {
            Offer::new(Machine::new(name).with_site(name).with_price_per_hour(Money(price)))
                .with_billing(Seconds(3600.0))
        };
        Problem::new(
            workload,
            Platform::new().with_offer(offer("cheap", 1.0).with_quota(quota)).with_offer(offer("dear", 3.0)),
        )
        .unwrap()
    }

    #[test]
    fn more_weight_on_cost_gives_a_cheaper_and_slower_fleet() {
        let problem = problem(24);
        let [hasty, thrifty] = ["0.05", "0.95"].map(|weight| {
            let grasp = GraspCcFed::with(&[("cost-weight", weight)]).unwrap();
            Metrics::new(&problem, grasp.plan(&problem, &Goal::default(), &mut Run::new(0)).unwrap().best())
        });
        assert!(thrifty.cost < hasty.cost && thrifty.makespan > hasty.makespan, "{thrifty:?} {hasty:?}");
    }

    #[test]
    fn a_tight_quota_forces_a_second_provider() {
        let goal = Goal::new(Objective::Cost).with_deadline(Seconds(3600.0));
        for (quota, note) in [(9, "The fleet is 4 × cheap."), (3, "The fleet is 3 × cheap, 1 × dear.")] {
            assert_eq!(GraspCcFed::default().plan(&problem(quota), &goal, &mut Run::new(0)).unwrap().notes(), [note]);
        }
    }
}
