//! Hybrid cloud optimised cost.

use super::clusters::Clusters;
use super::{EXAMPLE, FAMILY};
use crate::common::{answer, card, cheapest, is_on_time, least, no_fit};
use crate::fleet::cores;
use crate::list::span;
use crate::model::{
    Card, Catalogued, Error, Fidelity, Fit, Goal, KindId, Ownership, Planner, Plans, Problem, Run, ScheduleBuilder,
    Seconds, Settings, Target, TaskId,
};

pub(super) const NO_DEADLINE: &str = "There is no deadline, so only tasks that no private machine can run went public.";

/// A round frees one more task for every so many that are already free, so that the rounds are few.
const GROWTH: usize = 16;

/// HCOC: plans on the private machines, and while that is late lets more and more top-ranked tasks use public ones.
///
/// Without a private site, the fixed machines count as private. If no round meets the deadline, the shortest is the
/// answer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hcoc;

impl Catalogued for Hcoc {
    const CARD: Card = card(
        "hcoc",
        FAMILY,
        "Schedules paths of the workflow on private machines. While that misses the deadline, it frees the next \
         tasks by rank, leases the types of best price for performance with a core for each path freed, and gives \
         those tasks their earliest finish.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Bittencourt and Madeira, HCOC: a cost optimization algorithm for workflow scheduling in hybrid clouds, \
         2011",
    )
    .with_needs("a deadline, private machines, and public ones with prices")
    .with_complexity("O((n m log n + e) log n)")
    .with_example(EXAMPLE);

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for Hcoc {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let plans = answer(schedule(problem, goal.deadline(), run)?, run)?;
        Ok(if goal.deadline().is_none() { plans.with_note(NO_DEADLINE) } else { plans })
    }
}

/// The first round that is on time, or else the shortest.
pub(super) fn schedule<'a>(
    problem: &'a Problem,
    deadline: Option<Seconds>,
    run: &Run,
) -> Result<ScheduleBuilder<'a>, Error> {
    let empty = ScheduleBuilder::new(problem)?;
    let rounds = Rounds::new(problem);
    let runs_publicly = |task: &TaskId| rounds.public.iter().any(|&kind| problem.time(*task, kind).is_some());
    let movable: Vec<TaskId> = rounds.clusters.order.iter().copied().filter(runs_publicly).collect();
    let (mut best, mut freed) = (rounds.plan(empty.clone(), &[])?, 0);
    while freed < movable.len() && !is_on_time(best.schedule(), deadline) && !run.is_cancelled() {
        freed = movable.len().min(freed + 1 + freed / GROWTH);
        let next = rounds.plan(empty.clone(), &movable[..freed])?;
        if next.schedule().makespan() < best.schedule().makespan() {
            best = next;
        }
    }
    Ok(best)
}

/// What all rounds share.
struct Rounds<'a> {
    problem: &'a Problem,
    clusters: Clusters,
    /// By kind.
    is_private: Vec<bool>,
    /// The other kinds, by rising price for a core of speed 1.
    public: Vec<KindId>,
}

impl<'a> Rounds<'a> {
    fn new(problem: &'a Problem) -> Self {
        let is_owned = |kind| problem.site(problem.site_of(kind)).ownership() == Ownership::Private;
        let owns_any = problem.usable_kinds().any(is_owned);
        let is_private = |kind| if owns_any { is_owned(kind) } else { problem.offer(kind).is_none() };
        let mut public: Vec<_> = problem.usable_kinds().filter(|&kind| !is_private(kind)).collect();
        let value = |kind| problem.spec(kind).price_per_hour() / (cores(problem, kind) * problem.spec(kind).speed());
        public.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        Self {
            problem,
            clusters: Clusters::new(problem),
            is_private: problem.kinds().map(is_private).collect(),
            public,
        }
    }

    /// By kind: how many public machines the freed tasks may use.
    fn allowance(&self, freed: &[TaskId]) -> Vec<usize> {
        let problem = self.problem;
        let mut allowed = vec![0; problem.kinds().len()];
        let mut needs = vec![0.0; self.clusters.paths.len()];
        for &task in freed {
            let need = &mut needs[self.clusters.path_of[task.index()]];
            *need = problem.task(task).demand().cores().get().max(*need).max(1.0);
        }
        let mut uncovered: f64 = needs.iter().sum();
        // The types that can run the most of the tasks.
        let barred: Vec<usize> = self.public.iter().map(|&kind| span(problem, freed, kind).0).collect();
        let fewest = barred.iter().min();
        let mut kinds: Vec<KindId> =
            self.public.iter().zip(&barred).filter(|pair| Some(pair.1) == fewest).map(|pair| *pair.0).collect();
        while uncovered > 0.0 {
            let filled = kinds.iter().copied().find(|&kind| cores(problem, kind) <= uncovered);
            let Some(kind) = filled.or_else(|| least(kinds.iter().copied(), |&kind| cores(problem, kind))) else {
                break;
            };
            allowed[kind.index()] += 1;
            uncovered -= cores(problem, kind).max(1.0);
            if problem.supply(kind) == Some(allowed[kind.index()]) {
                kinds.retain(|&other| other != kind);
            }
        }
        allowed
    }

    fn plan(&self, mut builder: ScheduleBuilder<'a>, freed: &[TaskId]) -> Result<ScheduleBuilder<'a>, Error> {
        let (problem, allowed) = (self.problem, self.allowance(freed));
        let mut is_freed = vec![false; problem.tasks().len()];
        freed.iter().for_each(|task| is_freed[task.index()] = true);
        let mut homes = vec![None; self.clusters.paths.len()];
        for &task in &self.clusters.order {
            let path = self.clusters.path_of[task.index()];
            let fit = if is_freed[task.index()] {
                let usable = builder.fits(task).filter(|fit| {
                    self.is_private[fit.kind.index()] || is_within(&builder, fit, allowed[fit.kind.index()])
                });
                // A tie goes to a public machine, which leaves the private ones to the tasks that stay.
                least(usable, |fit| (fit.finish, self.is_private[fit.kind.index()]))
            } else {
                let at_home = homes[path].and_then(|home| builder.probe(task, Target::machine(home)));
                at_home.or_else(|| self.new_home(&builder, task))
            };
            let fit = fit.or_else(|| cheapest(&builder, builder.fits(task))).ok_or_else(|| no_fit(problem, task))?;
            let machine = builder.commit(task, fit.target)?.machine;
            if !is_freed[task.index()] && self.is_private[fit.kind.index()] {
                homes[path] = Some(machine);
            }
        }
        Ok(builder)
    }

    /// The private machine on which the rest of a task's path would end first.
    fn new_home(&self, builder: &ScheduleBuilder<'_>, task: TaskId) -> Option<Fit> {
        let path = &self.clusters.paths[self.clusters.path_of[task.index()]];
        let rest = &path[path.partition_point(|&earlier| builder.schedule().slot(earlier).is_some())..];
        least(builder.fits(task).filter(|fit| self.is_private[fit.kind.index()]), |fit| {
            let (barred, time) = span(self.problem, rest, fit.kind);
            (barred, fit.start.0 + time)
        })
    }
}

/// Whether a fit is on one of the first so many machines of its kind.
fn is_within(builder: &ScheduleBuilder<'_>, fit: &Fit, allowed: usize) -> bool {
    match (fit.target.existing(), builder.problem().machines_of(fit.kind).next()) {
        (Some(machine), Some(first)) => machine.index() - first.index() < allowed,
        (Some(_), None) => true,
        (None, _) => builder.leased(fit.kind) < allowed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Cores, Offer, Platform, Site, Workload};

    fn hybrid(workload: Workload) -> Problem {
        let offer = |name, cores, price| Offer::new(priced(name, "cloud", 1.0, price).with_cores(Cores::new(cores)));
        let platform = Platform::new()
            .with_site(Site::new("home").with_ownership(Ownership::Private))
            .with_site(Site::new("cloud"))
            .with_machine(priced("own", "home", 1.0, 0.0))
            .with_offer(offer("one", 1, 1.0))
            .with_offer(offer("four", 4, 3.0));
        Problem::new(workload, platform).unwrap()
    }

    #[test]
    fn a_deadline_that_the_private_cloud_meets_costs_nothing() {
        let problem = hybrid(bag([10.0, 30.0, 20.0]));
        assert_eq!(points(&problem, &plans(&Hcoc, &problem, &by(60.0))), [(60.0, 0.0)]);
    }

    #[test]
    fn top_ranked_tasks_move_first() {
        let problem = hybrid(bag([10.0, 30.0, 20.0, 5.0]));
        let placed = |deadline| sites(&problem, plans(&Hcoc, &problem, &by(deadline)).best());
        assert_eq!(placed(40.0), ["home", "cloud", "home", "home"]);
        assert_eq!(placed(30.0), ["home", "cloud", "cloud", "home"]);
    }

    #[test]
    fn a_large_type_is_leased_only_when_there_are_paths_for_its_cores() {
        let leased = |tasks| {
            let problem = hybrid(bag(vec![10.0; tasks]));
            let schedule = plans(&Hcoc, &problem, &by(10.0)).into_best();
            schedule.leases().map(|(_, lease)| cores(&problem, lease.kind)).collect::<Vec<_>>()
        };
        assert_eq!([leased(3), leased(5)], [vec![1.0, 1.0], vec![4.0]]);
    }
}
