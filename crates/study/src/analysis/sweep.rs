//! How the algorithms do at each value of a swept name. A test that pools all values can hide where a gain lies.

use serde::Serialize;
use serde_json::json;

use super::instance::Scored;
use super::{Comparison, Measure, Table};
use crate::Study;
use crate::stats::{LEVEL, Sorted, holm, wilcoxon};

/// The results against one swept option, generator setting or algorithm parameter.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The name that is swept.
    pub name: String,
    /// Its values, in the order of the study.
    pub values: Vec<String>,
    /// The algorithm that the others are tested against: the control, or else the one with the best mean rank.
    pub reference: String,
    /// Each algorithm under its name without this parameter, with a point for each value that it ran at.
    pub lines: Vec<(String, Vec<Option<Point>>)>,
}

/// One algorithm at one value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The median over the instances of its median over seeds. It is infinite if half of them failed.
    pub median: f64,
    /// The 95% interval of that. It takes six instances.
    pub interval: Option<[f64; 2]>,
    /// How many instances there are.
    pub instances: usize,
    /// Wilcoxon's p against the reference on those instances, after Holm's correction over the whole sweep.
    pub p_holm: Option<f64>,
    /// The rank-biserial correlation, which is 1 if the reference always wins.
    pub effect: f64,
}

impl Point {
    fn mark(&self) -> &'static str {
        match self.p_holm {
            Some(p) if p <= LEVEL && self.effect > 0.0 => " (-)",
            Some(p) if p <= LEVEL => " (+)",
            _ => "",
        }
    }
}

fn value_of<'a>(pairs: impl IntoIterator<Item = &'a (String, String)>, name: &str) -> Option<&'a str> {
    pairs.into_iter().find(|pair| pair.0 == name).map(|pair| &*pair.1)
}

/// The value of a swept name in a run of an algorithm on an instance.
pub(super) fn setting<'a>(study: &'a Study<'_>, instance: usize, entrant: usize, name: &str) -> Option<&'a str> {
    let [workload, platform] = study.sources(instance);
    value_of(workload.swept.iter().chain(&platform.swept).chain(&study.entrants[entrant].swept), name)
}

/// Every swept name and value, in the order of the study.
fn pairs<'a>(study: &'a Study<'_>) -> impl Iterator<Item = &'a (String, String)> {
    let of_sources = study.workloads.iter().chain(&study.platforms).flat_map(|source| &source.swept);
    of_sources.chain(study.entrants.iter().flat_map(|entrant| &entrant.swept))
}

fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    words.filter(|word| seen.insert(*word)).collect()
}

pub(super) fn names<'a>(study: &'a Study<'_>) -> Vec<&'a str> {
    distinct(pairs(study).map(|pair| &*pair.0))
}

impl Sweep {
    /// `order` has the algorithms from the best.
    pub(super) fn new(
        study: &Study<'_>,
        name: &str,
        scored: &[Scored<'_>],
        order: &[usize],
        measure: &Measure,
    ) -> Option<Self> {
        let values = distinct(pairs(study).filter(|pair| pair.0 == name).map(|pair| &*pair.1));
        let best = study.control.or(order.first().copied())?;
        let families: Vec<_> = study.entrants.iter().map(|entrant| entrant.name_without(name)).collect();
        // At a value, an algorithm runs with its own such parameter, or else on the instances that have it.
        let runs = |family: &str, value: &str| -> Vec<_> {
            let own = (0..families.len()).filter(|&at| families[at] == family);
            let all = own.flat_map(|at| scored.iter().map(move |one| (one, at)));
            all.filter(|(one, at)| setting(study, one.instance, *at, name) == Some(value)).collect()
        };
        let point = |family: &str, value: &str| {
            let runs = Some(runs(family, value)).filter(|runs| !runs.is_empty())?;
            let rival = |at: &usize| {
                families[*at] == families[best] && value_of(&study.entrants[*at].swept, name) == Some(value)
            };
            let rival = (0..families.len()).find(rival).unwrap_or(best);
            let [own, theirs] = [None, Some(rival)]
                .map(|other| Vec::from_iter(runs.iter().map(|(one, at)| one.medians[other.unwrap_or(*at)])));
            let test = (runs[0].1 != rival).then(|| wilcoxon(&theirs, &own));
            let medians: Sorted =
                runs.iter().map(|(one, at)| one.comparable(*at).collect::<Sorted>().median()).collect();
            let interval = medians.interval().map(|ends| ends.map(|end| measure.signed(end)));
            Some(Point {
                median: measure.signed(medians.median()),
                interval: interval.map(|[a, b]| [a.min(b), a.max(b)]),
                instances: runs.len(),
                p_holm: test.map(|test| test.p),
                effect: test.map_or(0.0, |test| test.effect),
            })
        };
        let line = |family: &str| (family.to_owned(), Vec::from_iter(values.iter().map(|value| point(family, value))));
        let mut lines: Vec<_> = distinct(order.iter().map(|&at| &*families[at])).into_iter().map(line).collect();
        lines.retain(|line| line.1.iter().any(Option::is_some));
        let mut tested: Vec<_> =
            lines.iter_mut().flat_map(|line| &mut line.1).flatten().filter_map(|point| point.p_holm.as_mut()).collect();
        let corrected = holm(&tested.iter().map(|p| **p).collect::<Vec<_>>());
        tested.iter_mut().zip(corrected).for_each(|(p, corrected)| **p = corrected);
        Some(Self {
            name: name.to_owned(),
            values: values.into_iter().map(str::to_owned).collect(),
            reference: families[best].clone(),
            lines,
        })
    }

    /// A sentence for each algorithm that differs from the reference at some values, and not so at all.
    pub(super) fn verdict(&self) -> impl Iterator<Item = String> {
        self.lines.iter().filter_map(|(name, points)| {
            let at = |mark| {
                Vec::from_iter(
                    self.values
                        .iter()
                        .zip(points)
                        .filter(|pair| pair.1.as_ref().is_some_and(|point| point.mark() == mark))
                        .map(|pair| &**pair.0),
                )
            };
            let kinds = [("worse", at(" (-)")), ("better", at(" (+)")), ("not shown to differ", at(""))];
            let kinds: Vec<_> = kinds
                .iter()
                .filter(|kind| !kind.1.is_empty())
                .map(|(words, values)| format!("{words} at {}", values.join(", ")))
                .collect();
            (kinds.len() > 1)
                .then(|| format!("By {}, against {}: {name} is {}.", self.name, self.reference, kinds.join("; ")))
        })
    }

    pub(super) fn table(&self, comparison: &Comparison) -> Table {
        let measure = &comparison.measure;
        let row = |(at, value): (usize, &String)| {
            let points = || self.lines.iter().map(|line| line.1[at].as_ref());
            let best = points().flatten().map(|point| measure.signed(point.median)).fold(f64::INFINITY, f64::min);
            let cell = |point: Option<&Point>| match point {
                Some(point) => (
                    Measure::bare(point.median) + point.mark(),
                    best.is_finite() && measure.signed(point.median) == best,
                ),
                None => ("–".to_owned(), false),
            };
            std::iter::once((value.clone(), false)).chain(points().map(cell)).collect()
        };
        let points = self
            .lines
            .iter()
            .flat_map(|(name, points)| self.values.iter().zip(points).map(move |(value, point)| (name, value, point)));
        let data = points.filter_map(|(name, value, point)| {
            let Point { median, interval, instances, p_holm, effect } = point.as_ref()?;
            let [low, high] = interval.unwrap_or([f64::NAN; 2]);
            Some(json!([value, name, instances, median, low, high, effect, p_holm]))
        });
        Table {
            name: self.stem(),
            title: format!("Medians by {}", self.name),
            caption: format!(
                "Median {} over the instances at each value. The best is bold. (+) is significantly better than the \
                 reference and (-) worse, by Wilcoxon's test with Holm's correction over the table, at 0.05. The reference \
                 is the control, or else the algorithm that ranks first.",
                measure.name_with_unit()
            ),
            names: 1,
            header: [&self.name].into_iter().chain(self.lines.iter().map(|line| &line.0)).cloned().collect(),
            rows: self.values.iter().enumerate().map(row).collect(),
            columns: &["value", "algorithm", "instances", "median", "low", "high", "effect", "p_holm"],
            data: data.collect(),
        }
    }

    /// The stem of its files.
    pub fn stem(&self) -> String {
        format!("by-{}", self.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-"))
    }
}
