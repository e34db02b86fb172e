//! A paper's claims, each judged by where a figure of ours falls.

use std::ops::RangeInclusive;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::page::{Table, mean};

/// The mean of a figure over the seeds, and half the width of Student's 95% interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figure {
    mean: f64,
    margin: f64,
}

impl Figure {
    /// From a value for each seed.
    pub(super) fn over(values: impl IntoIterator<Item = f64>) -> Self {
        let values = Vec::from_iter(values);
        let (mean, count) = (mean(&values), values.len() as f64);
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let quantile = StudentsT::new(0.0, 1.0, count - 1.0).map_or(f64::INFINITY, |curve| curve.inverse_cdf(0.975));
        Self { mean, margin: quantile * (squares / (count - 1.0) / count).sqrt() }
    }

    /// By how many percent the first of each pair is above the second.
    pub(super) fn percent_above(ours: &[f64], theirs: &[f64]) -> Self {
        Self::over(ours.iter().zip(theirs).map(|(ours, theirs)| 100.0 * (ours / theirs - 1.0)))
    }

    pub(super) fn text(self, unit: &str) -> String {
        let decimals = if unit.is_empty() { 3 } else { 1 };
        format!("{:+.decimals$}{unit} ± {:.decimals$}", self.mean, self.margin)
    }

    fn verdict(self, range: &RangeInclusive<f64>) -> &'static str {
        let (low, high) = (self.mean - self.margin, self.mean + self.margin);
        if range.contains(&low) && range.contains(&high) {
            "holds"
        } else if high < *range.start() || low > *range.end() {
            "does not hold"
        } else {
            "undecided"
        }
    }
}

/// The table of an experiment's claims.
pub(super) struct Claims(pub(super) Table);

impl Claims {
    pub(super) fn new() -> Self {
        Self(Table::new(["Claim", "What we measure", "Holds if", "Our figure", "Verdict"]))
    }

    /// A claim that holds if the whole interval of a figure lies in a range. `unit` follows each number.
    pub(super) fn add(&mut self, claim: &str, measure: &str, range: RangeInclusive<f64>, figure: Figure, unit: &str) {
        let test = match (*range.start(), *range.end()) {
            (f64::NEG_INFINITY, high) => format!("at most {high}{unit}"),
            (low, f64::INFINITY) => format!("at least {low}{unit}"),
            (low, high) => format!("{low}{unit} to {high}{unit}"),
        };
        self.0.add([claim, measure, &test, &figure.text(unit), figure.verdict(&range)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_needs_the_whole_interval_on_one_side() {
        let figure = Figure::over([9.0, 11.0].repeat(20));
        let verdicts = [9.0..=11.0, 10.0..=f64::INFINITY, 10.5..=11.0].map(|range| figure.verdict(&range));
        assert_eq!(verdicts, ["holds", "undecided", "does not hold"]);
    }

    #[test]
    fn few_seeds_widen_the_interval() {
        assert_eq!(Figure::over([-3.0, 1.0, 1.0, 1.0]).text(""), "+0.000 ± 3.182");
    }
}
