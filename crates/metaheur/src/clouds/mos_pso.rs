//! The multi-objective swarm for workflows on several clouds.

use crate::driver::archive::Archive;
use crate::operators::pareto::beats;
use crate::operators::points::coordinate;
use crate::prelude::*;
use crate::swarm::pso::{COGNITIVE, INERTIA, POPULATION, Pso, SOCIAL, Swarm};

const ARCHIVE: Parameter = Parameter::integer("archive", 50, 1, 200, "Non-dominated points that are kept as leaders");

/// A swarm for makespan and cost under a least reliability, whose leaders are the non-dominated points found.
///
/// It has no genes for the order of a task's sends, since planned transfers never slow each other.
#[derive(Clone, Debug)]
pub struct MosPso {
    pso: Pso,
    archive: usize,
}

impl Catalogued for MosPso {
    const CARD: Card = card(
        "mos-pso",
        "multi-cloud",
        "A swarm for makespan and cost in which each particle follows a leader from an archive of non-dominated \
         points, and any point that meets the least reliability beats any that does not.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Hu et al., Multi-objective scheduling for scientific workflow in multicloud environment, 2018; the archive \
         is ours, and the genes that order transfers are left out",
    )
    .with_needs("prices, and failure rates for a least reliability")
    .with_parameters(&[POPULATION, INERTIA, COGNITIVE, SOCIAL, ARCHIVE])
    .with_example(&["builtin:montage", "--platform", "builtin:multi-cloud", "--pareto", "makespan,cost"]);

    fn from_settings(settings: &Settings) -> Self {
        Self { pso: Pso::from_settings(settings), archive: settings.integer(&ARCHIVE) }
    }
}

planner!(MosPso, Steering::by(&[Objective::Makespan, Objective::Cost]));

impl Search for MosPso {
    fn start(&self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Box<dyn Step + '_>, Stop> {
        Ok(Box::new(Followers::new(self.clone(), driver, rng)?))
    }

    fn nanos(&self, space: &dyn Space) -> f64 {
        self.pso.nanos(space) + 100.0 + space.genes() as f64
    }
}

struct Followers {
    swarm: Swarm,
    leaders: Archive,
    leader: Vec<f32>,
}

impl Followers {
    fn new(mos: MosPso, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        driver.reserve(2 * mos.archive, size_of_val(driver.choices()))?;
        let leader = vec![0.0; driver.choices().len()];
        Ok(Self { swarm: Swarm::new(mos.pso, driver, rng)?, leaders: Archive::new(mos.archive), leader })
    }
}

impl Step for Followers {
    fn step(&mut self, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<(), Stop> {
        let Self { swarm, leaders, leader } = self;
        let (size, members) = (swarm.particles.size(), &swarm.particles.members);
        (0..size).for_each(|at| leaders.offer(members.genes(at), members.fitness(at), members.objectives(at)));
        leaders.thin();
        for particle in 0..size {
            if let Some(point) = leaders.points().get(rng.below(leaders.points().len())) {
                for ((x, &gene), &count) in leader.iter_mut().zip(&point.genes).zip(driver.choices()) {
                    *x = coordinate(gene, count, 0.5);
                }
            }
            swarm.steer(particle, leader, rng);
        }
        swarm.particles.evaluate_all(driver)?;
        for at in 0..size {
            let (new, old) = (&swarm.particles.members, &swarm.bests.members);
            if beats(new, at, old, at) || !beats(old, at, new, at) && rng.chance(0.5) {
                swarm.bests.copy_from(at, &swarm.particles, at);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::*;
    use crate::testing::{Probe, sum};

    #[test]
    fn leaders_are_a_thinned_front() {
        Probe::new(3, 100, sum).with_rival(|genes| -sum(genes) / 2.0).drive(|driver, rng| {
            let mut followers = Followers::new(MosPso::with(&[("archive", "5")]).unwrap(), driver, rng)?;
            let sums: Vec<_> = (0..30).map(|at| sum(followers.swarm.particles.members.genes(at)) as u32).collect();
            followers.step(driver, rng)?;
            let kept: Vec<_> = followers.leaders.points().iter().map(|point| sum(&point.genes) as u32).collect();
            assert_eq!((kept.len(), kept.iter().min(), kept.iter().max()), (5, sums.iter().min(), sums.iter().max()));
            Ok(())
        });
    }

    #[test]
    fn every_point_of_the_front_meets_the_least_reliability() {
        let mut workload = Workload::new();
        (0..8).for_each(|task| _ = workload.add(Task::new(format!("t{task}")).with_runtime(Seconds(100.0))));
        let offer = |name, speed, price, failures| {
            Offer::new(
                Machine::new(name).with_speed(speed).with_price_per_hour(Money(price)).with_failure_rate(failures),
            )
        };
        let offers = [offer("flaky", 1.0, 1.0, 1e-3), offer("slow", 1.0, 3.0, 0.0), offer("fast", 4.0, 30.0, 0.0)];
        let platform = offers.into_iter().fold(Platform::new(), |all, offer| all.with_offer(offer.with_quota(1)));
        let (problem, goal) =
            (Problem::new(workload, platform).unwrap(), Goal::front([Objective::Makespan, Objective::Cost]));
        let reliabilities = |goal: &Goal| -> Vec<f64> {
            let plans = MosPso::default().plan(&problem, goal, &mut Run::new(0).with_evaluations(3000)).unwrap();
            plans.schedules().iter().map(|plan| Metrics::new(&problem, plan).reliability.unwrap()).collect()
        };
        assert!(reliabilities(&goal).iter().any(|&reliability| reliability < 0.8));
        let floored = reliabilities(&goal.with_least_reliability(0.8));
        assert!(floored.len() >= 3 && floored.iter().all(|&reliability| reliability >= 0.8));
    }
}
