//! One site for the whole workflow, chosen by weighted QoS.

use super::FAMILY;
use crate::common::card;
use crate::fleet::{LEASES, cores, fleet, take_turn};
use crate::immediate::dispatch;
use crate::model::{
    Card, Catalogued, Error, Fidelity, Goal, KindId, Parameter, Planner, Plans, Problem, Run, Settings, SiteId,
};

const WEIGHTS: [Parameter; 4] = [
    Parameter::real("speed", 1.0, 0.0, 1000.0, "The weight of the mean speed of a site's machines"),
    Parameter::real("price", 1.0, 0.0, 1000.0, "The weight of their mean price for a core"),
    Parameter::real("bandwidth", 1.0, 0.0, 1000.0, "The weight of the harmonic mean bandwidth to the other sites"),
    Parameter::real("reliability", 1.0, 0.0, 1000.0, "The weight of the machines' mean failure rate"),
];

/// Sends the workflow to the site with the best weighted QoS, whose machines take turns.
///
/// A task that may not run there goes to the next best site that admits it.
#[derive(Clone, Debug, Default)]
pub struct QosWeight {
    settings: Settings,
}

impl Catalogued for QosWeight {
    const CARD: Card = card(
        "qos-weight",
        FAMILY,
        "Scores each site by a weighted sum of its speed, price, bandwidth and reliability, each scaled from the \
         worst site to the best. The machines of the best site take the tasks in turn.",
    )
    .with_source(
        Fidelity::Reconstructed,
        "Chudasama, Shah and Bhavsar, Weight based workflow scheduling in cloud federation, 2017",
    )
    .with_needs("several sites that differ")
    .with_complexity("O(n + e) if the best site can run every task")
    .with_parameters(&[WEIGHTS[0], WEIGHTS[1], WEIGHTS[2], WEIGHTS[3], LEASES])
    .with_example(&["builtin:montage", "--platform", "builtin:federated"]);

    fn from_settings(settings: &Settings) -> Self {
        Self { settings: settings.clone() }
    }
}

impl Planner for QosWeight {
    fn plan(&self, problem: &Problem, _: &Goal, run: &mut Run) -> Result<Plans, Error> {
        let mut ranking: Vec<_> = self.rank(problem).into_iter().map(|site| (site, 0)).collect();
        let mut members = fleet(problem, self.settings.integer(&LEASES));
        members.sort_by_key(|member| problem.site_of(member.kind));
        let note = ranking
            .first()
            .filter(|_| ranking.len() > 1)
            .map(|&(site, _)| format!("Site `{}` has the best weighted QoS.", problem.site(site).name()));
        let plans = dispatch(problem, members, run, |members, builder, task| {
            ranking.iter_mut().find_map(|(site, turn)| {
                let first = members.partition_point(|member| problem.site_of(member.kind) < *site);
                let end = members.partition_point(|member| problem.site_of(member.kind) <= *site);
                take_turn(&members[first..end], turn, builder, task).map(|at| first + at)
            })
        })?;
        Ok(note.into_iter().fold(plans, Plans::with_note))
    }
}

impl QosWeight {
    /// The sites that have machines, the best first.
    fn rank(&self, problem: &Problem) -> Vec<SiteId> {
        let mut kinds: Vec<KindId> = problem.usable_kinds().collect();
        kinds.sort_by_key(|&kind| problem.site_of(kind));
        let groups: Vec<_> = kinds.chunk_by(|&a, &b| problem.site_of(a) == problem.site_of(b)).collect();
        let sites: Vec<SiteId> = groups.iter().map(|kinds| problem.site_of(kinds[0])).collect();
        let figures: Vec<_> = groups.iter().map(|kinds| figures(problem, kinds, &sites)).collect();
        let mut scores = vec![0.0; sites.len()];
        for (dimension, weight) in WEIGHTS.iter().enumerate() {
            let values = figures.iter().map(|figures| figures[dimension]);
            let (worst, best) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(f64::MIN, f64::max));
            // Sites that differ only by rounding are alike.
            if best - worst > 1e-9 * best.abs() {
                for (score, value) in scores.iter_mut().zip(values) {
                    *score += self.settings.real(weight) * (value - worst) / (best - worst);
                }
            }
        }
        let mut ranking: Vec<_> = scores.into_iter().zip(sites).collect();
        ranking.sort_by(|a, b| f64::total_cmp(&b.0, &a.0));
        ranking.into_iter().map(|(_, site)| site).collect()
    }
}

/// The QoS of the site that has these kinds of machine, in the order of the weights. More is better.
fn figures(problem: &Problem, kinds: &[KindId], sites: &[SiteId]) -> [f64; 4] {
    let count = |kind: KindId| problem.machines_of(kind).len().max(1) as f64;
    let machines: f64 = kinds.iter().map(|&kind| count(kind)).sum();
    let mean =
        |value: &dyn Fn(KindId) -> f64| kinds.iter().map(|&kind| count(kind) * value(kind)).sum::<f64>() / machines;
    let here = problem.site_of(kinds[0]);
    let routes = sites.iter().filter(|&&site| site != here).filter_map(|&site| problem.route(here, site));
    let (reached, per_byte) =
        routes.fold((0.0, 0.0), |(reached, sum), route| (reached + 1.0, sum + 1.0 / route.bandwidth.0));
    [
        mean(&|kind| problem.spec(kind).speed()),
        -mean(&|kind| problem.spec(kind).price_per_hour().0 / cores(problem, kind)),
        reached / f64::max(per_byte, 1e-18),
        -mean(&|kind| problem.spec(kind).failure_rate()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::*;
    use crate::model::{Bandwidth, Link, Platform, Workload};

    fn federation(workload: Workload) -> Problem {
        let platform = Platform::new()
            .with_machine(priced("a", "fast", 4.0, 9.0).with_count(3).with_failure_rate(1e-3))
            .with_machine(priced("b", "cheap", 1.0, 1.0).with_count(2).with_failure_rate(1e-3))
            .with_machine(priced("c", "steady", 2.0, 5.0))
            .with_machine(priced("d", "hub", 2.0, 5.0).with_failure_rate(1e-3));
        let link = |site| Link::new("hub", site).with_bandwidth(Bandwidth(1e6));
        let fast = Link::new("fast", "hub").with_bandwidth(Bandwidth(1e3));
        let platform = ["cheap", "steady"].into_iter().fold(platform, |platform, site| {
            platform.with_link(link(site)).with_link(Link::new(site, "hub").with_bandwidth(Bandwidth(1e3)))
        });
        Problem::new(workload, platform.with_link(link("fast")).with_link(fast)).unwrap()
    }

    fn caring_for(dimension: &str) -> QosWeight {
        let weights = WEIGHTS.map(|weight| (weight.name, if weight.name == dimension { "1" } else { "0" }));
        QosWeight::with(&weights).unwrap()
    }

    #[test]
    fn each_weight_picks_its_site_and_machines_there_take_turns() {
        let problem = federation(bag([3.0; 7]));
        for (dimension, site) in
            [("speed", "fast"), ("price", "cheap"), ("bandwidth", "hub"), ("reliability", "steady")]
        {
            assert_eq!(sites(&problem, &planned(&caring_for(dimension), &problem)), [site; 7]);
        }
        assert_eq!(outcome(&caring_for("speed"), &problem).0, [0, 1, 2, 0, 1, 2, 0]);
    }

    #[test]
    fn a_task_that_must_run_elsewhere_does() {
        let problem =
            federation(bag([3.0; 2]).map_tasks(|task| if task.id() == "t0" { task.with_site("cheap") } else { task }));
        assert_eq!(sites(&problem, &planned(&caring_for("speed"), &problem)), ["cheap", "fast"]);
    }
}
