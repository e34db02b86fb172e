//! Weighted round robin.

use super::{FAMILY, dispatch};
use crate::common::{card, least};
use crate::fleet::{LEASES, cores, fleet};
use crate::model::{Card, Catalogued, Error, Fidelity, Goal, Planner, Plans, Problem, Run, Settings};

/// Weighted round robin: machines get tasks in proportion to speed times cores, evenly interleaved.
#[derive(Clone, Debug, Default)]
pub struct Wrr {
    settings: Settings,
}

impl Catalogued for Wrr {
    const CARD: Card = card(
        "wrr",
        FAMILY,
        "For each task every machine earns credit in proportion to its speed times its cores. The richest takes \
         the task and pays what all earned.",
    )
    .with_source(Fidelity::Published, "Folklore; the smooth form that nginx uses")
    .with_needs("machines that differ in speed or cores")
    .with_complexity("O((n + e) m)")
    .with_parameters(&[LEASES]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for Wrr {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let members = fleet(problem, self.settings.integer(&LEASES));
        let weights: Vec<f64> =
            members.iter().map(|member| problem.spec(member.kind).speed() * cores(problem, member.kind)).collect();
        let mut credits = vec![0.0; members.len()];
        dispatch(problem, members, run, |members, builder, task| {
            let mut earned = 0.0;
            let admitting = (0..members.len()).filter(|&at| members[at].probe(builder, task).is_some());
            let richest = least(admitting, |&at| {
                earned += weights[at];
                credits[at] += weights[at];
                -credits[at]
            })?;
            credits[richest] -= earned;
            Some(richest)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Cores, Machine};

    #[test]
    fn turns_follow_capacity_and_are_interleaved() {
        let machines =
            [Machine::new("a").with_speed(2.5).with_cores(Cores::new(2)), Machine::new("b"), Machine::new("c")];
        let problem = Problem::new(bag([9.0, 1.0, 50.0, 2.0, 7.0, 7.0, 3.0]), machines.into_iter().collect()).unwrap();
        assert_eq!(outcome(&Wrr::default(), &problem).0, [0, 0, 1, 0, 2, 0, 0]);
    }
}
