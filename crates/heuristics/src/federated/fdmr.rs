//! Federated distributed MapReduce.

use super::{FAMILY, locality};
use crate::common::card;
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, Settings};

/// FDMR: a task runs where its input lies for as long as the deadline allows, and otherwise where it is cheapest.
///
/// In any workflow, the tasks with input data are the maps. Each task must leave time for the longest path below it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fdmr;

impl Catalogued for Fdmr {
    const CARD: Card = card(
        "fdmr",
        FAMILY,
        "Each site runs the maps on its own data while the deadline holds, and sends the overflow to the peer \
         where computing and moving it cost least. Reduces go where computing and the shuffle cost least.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Gouasmi, Louati and Kacem, Exact and heuristic MapReduce scheduling algorithms for cloud federation, \
         2018",
    )
    .with_needs("a deadline, prices, and input data at sites")
    .with_complexity("O((n log n + e) m)")
    .with_example(locality::EXAMPLE);

    fn from_settings(_: &Settings) -> Self {
        Self
    }
}

impl Planner for Fdmr {
    fn plan(&self, problem: &Problem, goal: &Goal, run: &mut Run) -> Result<Plans, Error> {
        locality::plan(problem, goal, run, locality::at_home_first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Bandwidth, Bytes, Link, Money, Platform, Task, TaskId};

    /// Four maps with their data at the dearer site, and a reduce.
    fn job(reduces: usize) -> Problem {
        let mut workload = bag([10.0; 4]).map_tasks(|task| task.with_input("home", Bytes::mb(1000)));
        for at in 0..reduces {
            let reduce = workload.add(Task::new(format!("reduce{at}")).with_work(10.0));
            (0..4).for_each(|map| workload.link(TaskId::new(map), reduce, Bytes::ZERO));
        }
        let platform = Platform::new()
            .with_link(Link::new("home", "peer").with_bandwidth(Bandwidth(1e9)).with_price_per_gb(Money(1.0)))
            .with_machine(priced("a", "home", 1.0, 2.0))
            .with_machine(priced("b", "peer", 1.0, 1.0));
        Problem::new(workload, platform).unwrap()
    }

    #[test]
    fn only_the_overflow_leaves_its_data() {
        let problem = job(1);
        let placed = |deadline| sites(&problem, plans(&Fdmr, &problem, &by(deadline)).best());
        assert_eq!(placed(99.0), ["home", "home", "home", "home", "peer"]);
        assert_eq!(placed(40.0), ["home", "home", "home", "peer", "peer"]);
    }

    #[test]
    fn maps_hurry_when_the_reduces_must_queue() {
        let problem = job(4);
        assert_eq!(plans(&Fdmr, &problem, &by(45.0)).best().makespan().0, 41.0);
    }
}
