//! The first lines of a report: the answer in a sentence, and what to do next.

use stratiform::front::Scheduled;
use stratiform::model::{Aim, Goal, Money, Problem, Status};
use stratiform::words::{counted, percent};
use stratiform::{Answer, Consolidated, Placed};

use crate::page::capitalised;
use crate::waits::Waits;

/// Below this chance of meeting its limits, a plan is shown as doubtful.
const SAFE: f64 = 0.9;
/// Above this gap, the advice is to search more.
const WIDE_GAP: f64 = 0.5;
const SEARCH_MORE: &str =
    "this answer is valid, but a much better one may exist. Let `auto` search for it, with a longer --time-limit.";

#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub(crate) answer: String,
    pub(crate) next: String,
    /// Whether it can be acted on as it is.
    pub(crate) holds: bool,
}

/// How an answer compares with the best possible.
fn quality(gap: Option<f64>, what: impl std::fmt::Display) -> String {
    match gap {
        Some(0.0) => format!(" No answer has less {what}."),
        Some(gap) => format!(" Its {what} is at most {} above the least possible.", percent(gap)),
        None => String::new(),
    }
}

impl Lead {
    fn new(answer: String, next: impl Into<String>, holds: bool) -> Self {
        Self { answer, next: next.into(), holds }
    }

    /// That of an answer which breaks a rule or misses a limit.
    fn of_failure(status: Status, reason: Option<&str>) -> Option<Self> {
        let next = match status {
            Status::Invalid => "mend what the checker found, and check again.",
            Status::Infeasible => "loosen the limit or add machines. More searching cannot help.",
            Status::NotFound => "loosen the limit, add machines, or let `auto` search for longer with --time-limit.",
            _ => return None,
        };
        let status = capitalised(&status.name().replace('-', " "));
        Some(Self::new(format!("{status}: {}.", reason.unwrap_or("it breaks a rule")), next, false))
    }

    pub(crate) fn of_schedule(problem: &Problem, goal: &Goal, answer: &Answer) -> Self {
        let (metrics, bound) = (answer.metrics(), answer.bound().filter(|_| !goal.is_front()));
        let cost = if metrics.cost > Money::ZERO { format!(", for {}", metrics.cost) } else { String::new() };
        let (all, left) = (counted(problem.tasks().len(), "task"), metrics.failed + metrics.rejected);
        let gap =
            bound.map(|bound| quality(answer.gap(), bound.objective.name().replace('-', " "))).unwrap_or_default();
        let ends = format!("The work of {all} is done after {}{cost}.{gap}", metrics.makespan);
        Self::of_failure(answer.status(), answer.reason()).unwrap_or_else(|| match bound {
            _ if left > 0 => {
                let words =
                    format!("Of {all}, {left} never finish. The rest is done after {}{cost}.", metrics.makespan);
                Self::new(words, "see under “Unfinished tasks” what each lacks.", false)
            }
            _ if goal.is_front() => {
                Self::new(ends, "choose a point of the front, and plan again with its figures as limits.", true)
            }
            Some(_) if answer.gap().is_some_and(|gap| gap > WIDE_GAP) => Self::new(ends, SEARCH_MORE, true),
            _ if answer.schedule().leases().len() > 0 => {
                Self::new(ends, "rent the leases that are listed below, at the times in the chart.", true)
            }
            Some(bound) => Self::new(
                ends,
                format!("run it as it is. To do much better, ease what limits it: {}.", bound.cause),
                true,
            ),
            None => Self::new(ends, "run it as it is.", true),
        })
    }

    /// The same, with what many runs or a policy's waits add.
    pub(crate) fn of_scheduled(scheduled: &Scheduled) -> Self {
        let (goal, metrics) = (&scheduled.goal, scheduled.answer.metrics());
        let mut lead = Self::of_schedule(scheduled.problem(), goal, &scheduled.answer);
        if lead.holds && scheduled.simulated.as_ref().is_some_and(|simulated| simulated.planned.is_none()) {
            lead.answer += &format!(" Tasks wait {} on average, and {} at most.", metrics.mean_wait, metrics.max_wait);
            lead.next = "compare another policy with --algorithm, or more machines with --what-if.".to_owned();
        }
        let has_limits = goal.deadline().is_some() || goal.budget().is_some();
        let Some(risk) = scheduled.risk.as_ref().filter(|_| has_limits && lead.holds) else { return lead };
        let chance = risk.holds(goal.deadline(), goal.budget()).share();
        let runs = format!("{} of {}", percent(chance), counted(risk.runs(), "simulated run"));
        if chance >= SAFE {
            return Self { answer: format!("{} It meets its limits in {runs}.", lead.answer), ..lead };
        }
        let cost = if goal.budget().is_some() { format!(" and {}", risk.cost(0.95)) } else { String::new() };
        let enough = Some(risk.finish(0.95)).filter(|time| time.0.is_finite());
        let enough = enough.map(|time| format!(", or allow {time}{cost}, which is enough for 95% of the runs"));
        let next = format!("plan with --noise to find a plan that holds{}.", enough.unwrap_or_default());
        Self::new(format!("This may well not hold: it meets its limits in only {runs}."), next, false)
    }

    /// The same, with what the log and the changed platforms say.
    pub(crate) fn with_waits(self, waits: Option<&Waits<'_>>) -> Self {
        let advice = waits.and_then(Waits::advice);
        let Some(doubt) = waits.and_then(Waits::doubt) else {
            return Self { next: advice.unwrap_or(self.next), ..self };
        };
        let next = "check that the platform, its limits and --algorithm are the cluster's own.";
        let advice = advice.map(|advice| format!(" As simulated, {advice}")).unwrap_or_default();
        Self::new(format!("{} {doubt}", self.answer), format!("{next}{advice}"), false)
    }

    pub(crate) fn of_placement(placed: &Placed) -> Self {
        let metrics = placed.metrics();
        let cost = if metrics.cost.0 > 0.0 { format!(", for {} an hour", metrics.cost) } else { String::new() };
        let moves = metrics.moves.map(|moves| format!(", after {}", counted(moves, "move"))).unwrap_or_default();
        let (all, nodes) = (counted(metrics.placed + metrics.unplaced, "item"), counted(metrics.nodes_used, "node"));
        let gap = placed.gap().map(|gap| format!(" The gap to the bound on {} is {}.", placed.aim(), percent(gap)));
        let fits = format!("There is room for {all} on {nodes}{cost}{moves}.{}", gap.unwrap_or_default());
        let is_rented = |pool: &stratiform::model::KindId| !placed.packing().pools()[pool.index()].is_fixed();
        Self::of_failure(placed.status(), placed.reason()).unwrap_or_else(|| match metrics.moves {
            _ if metrics.unplaced > 0 => {
                let words =
                    format!("Of {all}, {} are left out. The rest go on {nodes}{cost}{moves}.", metrics.unplaced);
                Self::new(words, "see under “Unplaced items” what each lacks, and add nodes that have it.", false)
            }
            _ if placed.gap().is_some_and(|gap| gap > WIDE_GAP) => Self::new(fits, SEARCH_MORE, true),
            Some(1..) => {
                let next =
                    "make the moves below in their order. `export RESULT --to kubernetes` writes them as a script.";
                let is_tight = matches!(placed.aim(), Aim::Nodes | Aim::Cost) && placed.packing().survival().is_none();
                let spare =
                    if is_tight { " No node is kept for a failure: --survive node would keep enough." } else { "" };
                Self::new(fits, format!("{next}{spare}"), true)
            }
            _ if placed.placement().nodes().iter().any(is_rented) => Self::new(
                fits,
                "rent the new nodes below. `export RESULT --to karpenter` writes a NodePool for them.",
                true,
            ),
            Some(0) => Self::new(fits, "nothing has to move.", true),
            None => Self::new(fits, "--out FILE.csv lists the node of each item.", true),
        })
    }

    pub(crate) fn of_consolidation(done: &Consolidated) -> Self {
        let (metrics, hosts) = (done.metrics(), counted(done.centre().hosts().len(), "host"));
        let words = format!(
            "On average {:.1} of {hosts} are on, which takes {} and {}, and leaves {} of the demand unmet.{}",
            metrics.mean_active_hosts,
            metrics.energy,
            counted(metrics.migrations, "migration"),
            percent(metrics.unmet_demand),
            quality(done.gap(), "energy"),
        );
        let busiest = done.record().series.iter().map(|interval| interval.active_hosts).fold(0.0, f64::max).ceil();
        let next = format!(
            "keep {} for the busiest interval. --algorithm dvfs shows what moving nothing takes.",
            counted(busiest as usize, "host")
        );
        let fault = done.violations().first().map(|fault| &*fault.message);
        Self::of_failure(done.status(), fault).unwrap_or(Self::new(words, next, true))
    }
}
