//! The exact baseline for small MapReduce jobs on a federation.

use super::branching::{Branching, uses_gpus};
use crate::catalogue::defaults;
use crate::model::{Error, ErrorKind, Goal, Money, Planner, Plans, Problem, Run};
use crate::planning::{Candidates, Judge, warm_starts};
use crate::prelude::*;

const TASKS: Parameter = Parameter::integer("tasks", 12, 1, 24, "The most tasks that it takes on");
const MAPPINGS: Parameter =
    Parameter::real("mappings", 1e8, 1.0, 1e15, "The most ways of giving each task a type of machine that it takes on");

/// The default budget, in nodes.
const NODES: u64 = 400_000;

/// Branch and bound for the least cost within the goal's limits. Maps and reduces are tasks, with their blocks as
/// [input data](crate::model::Task::with_input), so any small workflow will do.
///
/// It finds the cheapest schedule in which no task waits longer than it must. That is the cheapest of all, and is
/// claimed as a [proven bound](Plans::proven_bound), where waiting cannot save money: when nothing is leased and every
/// machine that has a price runs one task at a time. Each node counts as an evaluation.
#[derive(Clone, Debug)]
pub struct MrExact {
    tasks: usize,
    mappings: f64,
}

impl Catalogued for MrExact {
    const CARD: Card = card(
        "mr-exact",
        "federated",
        "Branch and bound over the machine and order of every map and reduce, for the least cost of compute, input \
         moves and shuffle within the deadline. It refuses large jobs.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Gouasmi, Louati and Kacem, Exact and heuristic MapReduce scheduling algorithms for cloud federation, 2018, \
         from the abstract; the branching and bounds are ours",
    )
    .with_needs("a small job, prices, a deadline and input data at sites")
    .with_complexity("exponential in n")
    .with_parameters(&[TASKS, MAPPINGS])
    .with_example(&[
        "builtin:mapreduce-small",
        "--platform",
        "builtin:federated",
        "--minimize",
        "cost",
        "--deadline",
        "5min",
    ]);

    fn from_settings(settings: &Settings) -> Self {
        Self { tasks: settings.integer(&TASKS), mappings: settings.real(&MAPPINGS) }
    }
}

defaults!(MrExact);

impl MrExact {
    fn admit(&self, problem: &Problem) -> Result<(), Error> {
        let refuse = |size: String| {
            Err(Error::new(
                ErrorKind::Unsupported,
                format!("`mr-exact` takes on at most {size}; try `fdmr` or `fedscd`"),
            ))
        };
        if problem.tasks().len() > self.tasks {
            return refuse(format!("{} tasks, and this problem has {}", self.tasks, problem.tasks().len()));
        }
        let types = |task| problem.usable_kinds().filter(|&kind| problem.time(task, kind).is_some()).count() as f64;
        match problem.tasks().map(types).product::<f64>() {
            all if all > self.mappings => {
                refuse(format!("{:.1e} mappings to types, and this problem has {all:.1e}", self.mappings))
            }
            _ => Ok(()),
        }
    }
}

/// Whether some cheapest schedule is among those that the builder makes. Holding a task back can shorten a lease, or
/// the busy time of a machine with several cores; and the builder does not try every choice of GPU devices.
fn covers_every_schedule(problem: &Problem) -> bool {
    let is_plain = |kind| {
        let spec = problem.spec(kind);
        problem.offer(kind).is_none() && (spec.price_per_hour() == Money::ZERO || spec.capacity().cores().is_none())
    };
    problem.kinds().filter(|&kind| problem.supply(kind) != Some(0)).all(is_plain) && !uses_gpus(problem)
}

impl Planner for MrExact {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        self.admit(problem)?;
        let (judge, starts) = (Judge::new(problem, goal, &Steering::default())?, warm_starts(problem, run)?);
        let mut search = Branching::new(problem, goal, run.budget(NODES))?;
        starts.iter().for_each(|start| search.offer(start));
        let is_complete = search.exhaust(run);
        let mut candidates = Candidates::new(problem, goal, judge, starts);
        candidates.add(search.best.clone());
        let plans = candidates.choose().unwrap_or_else(|| search.best.into());
        let is_proof = is_complete && covers_every_schedule(problem);
        Ok(match search.score.feasible() {
            _ if !is_complete => {
                plans.with_note("The budget ran out before the search did, so a cheaper schedule may exist.")
            }
            None if is_proof && goal.objective().is_some() => plans.with_proven_bound(f64::INFINITY),
            None => plans.with_note("No schedule that starts each task as soon as it can is within the limits."),
            Some(_) if goal.objective() != Some(Objective::Cost) => {
                plans.with_note("This search looks for the least cost, whatever the goal.")
            }
            Some(cost) if is_proof => plans.with_proven_bound(cost),
            Some(_) => plans.with_note("No schedule that starts each task as soon as it can is cheaper."),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::{Scope, problem};
    use crate::model::*;

    /// The best score over every order and every target.
    fn brute_force(builder: &ScheduleBuilder<'_>, scorer: &mut Scorer<'_>) -> Score {
        let open = builder.problem().tasks().filter(|&task| builder.schedule().slot(task).is_none());
        let below = |fit: Fit| {
            let mut next = builder.clone();
            next.commit(fit.task, fit.target).unwrap();
            brute_force(&next, scorer)
        };
        open.flat_map(|task| builder.fits(task)).map(below).min().unwrap_or_else(|| scorer.score(builder.schedule()))
    }

    /// Maps, of which every second is alike, and one reduce. A cheap slow site and a dear fast one share the blocks.
    fn job(maps: usize, is_leased: bool) -> Problem {
        let mut workload = Workload::new();
        let reduce = workload.add(Task::new("reduce").with_runtime(Seconds(40.0)));
        for at in 0..maps {
            let map = Task::new(format!("map{at}")).with_runtime(Seconds(60.0 + (at % 2 * at) as f64));
            let map = workload.add(map.with_input(["slow", "fast"][at % 2], Bytes::mb(100)));
            workload.link(map, reduce, Bytes::mb(30));
        }
        let machine =
            |site, speed, price| Machine::new(site).with_site(site).with_speed(speed).with_price_per_hour(Money(price));
        let link = Link::new("slow", "fast").with_bandwidth(Bandwidth(1e7)).with_price_per_gb(Money(0.1));
        let (platform, fast) =
            (Platform::new().with_link(link).with_machine(machine("slow", 1.0, 1.0)), machine("fast", 2.0, 5.0));
        let platform = match is_leased {
            true => {
                platform.with_offer(Offer::new(fast).with_boot(Seconds(5.0)).with_billing(Seconds(60.0)).with_quota(2))
            }
            false => platform.with_machine(fast.with_count(2)),
        };
        Problem::new(workload, platform).unwrap()
    }

    #[test]
    fn it_equals_brute_force() {
        let random = Scope::ALL.into_iter().flat_map(|scope| (0..25).map(move |seed| problem(scope, 4, seed)));
        for (case, problem) in random.chain([job(5, false), job(5, true)]).enumerate() {
            let empty = ScheduleBuilder::new(&problem).unwrap();
            let mut greedy = empty.clone();
            greedy.complete().unwrap();
            for slack in [0.85, 1.0, 1.6] {
                let goal = Goal::new(Objective::Cost).with_deadline(greedy.schedule().makespan() * slack);
                let mut scorer = Scorer::new(&problem, &goal).unwrap();
                let plans = MrExact::default().plan(&problem, &goal, &mut Run::new(0)).unwrap();
                let least = brute_force(&empty, &mut scorer).feasible().unwrap_or(f64::INFINITY);
                let found = scorer.score(plans.best()).feasible().unwrap_or(f64::INFINITY);
                assert!(found == least || (found - least).abs() < 1e-9, "case {case} at {slack}: {found}, not {least}");
                assert_eq!(plans.proven_bound(), covers_every_schedule(&problem).then_some(found), "case {case}");
            }
        }
    }

    #[test]
    fn it_claims_a_proof_only_for_a_finished_search_of_every_schedule() {
        let goal = Goal::new(Objective::Cost).with_deadline(Seconds(200.0));
        let bound =
            |problem, goal: &Goal, mut run| MrExact::default().plan(&problem, goal, &mut run).unwrap().proven_bound();
        assert!(bound(job(5, false), &goal, Run::new(0)).is_some_and(f64::is_finite));
        assert_eq!(bound(job(5, false), &goal.clone().with_deadline(Seconds(60.0)), Run::new(0)), Some(f64::INFINITY));
        assert_eq!(bound(job(5, false), &goal, Run::new(0).with_evaluations(5)), None);
        assert_eq!(bound(job(5, false), &Goal::default(), Run::new(0)), None);
        assert_eq!(bound(job(5, true), &goal, Run::new(0)), None);
    }

    #[test]
    fn it_refuses_what_is_too_large() {
        let refusal = |exact: MrExact, maps| {
            exact.plan(&job(maps, false), &Goal::default(), &mut Run::new(0)).unwrap_err().to_string()
        };
        assert!(refusal(MrExact::default(), 12).contains("at most 12 tasks, and this problem has 13"));
        assert!(refusal(MrExact::with(&[("mappings", "10")]).unwrap(), 3).contains("this problem has 1.6e1"));
    }
}
