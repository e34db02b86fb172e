//! Objectives and limits.

use stratiform::formats::quantity;
use stratiform::model::{Goal, Money, Objective, Seconds};

use crate::messages::Failure;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Goal")]
pub(crate) struct Aim {
    /// makespan (the default), cost, energy, carbon, flow-time, tardiness or imbalance; makespan=2,cost=1 weighs them
    #[arg(long, visible_alias = "minimise", value_name = "GOAL", value_delimiter = ',', value_parser = term)]
    minimize: Vec<(Objective, f64)>,
    /// utilisation, throughput, qos, trust or reliability. It can be weighed against --minimize
    #[arg(long, visible_alias = "maximise", value_name = "GOAL", value_delimiter = ',', value_parser = term)]
    maximize: Vec<(Objective, f64)>,
    /// Find the front over these objectives, such as makespan,cost
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["minimize", "maximize"])]
    pareto: Vec<Objective>,
    /// A hard limit on the makespan, such as 2h
    #[arg(long, value_name = "TIME", value_parser = quantity::duration)]
    deadline: Option<Seconds>,
    /// A hard limit on the cost
    #[arg(long, value_name = "MONEY", value_parser = quantity::money)]
    budget: Option<Money>,
    /// The least chance that no machine fails while it runs a task, such as 0.99
    #[arg(long, value_name = "SHARE", value_parser = share)]
    reliability: Option<f64>,
    /// Pad every run time by this share, such as 0.2 or 20%, so that the plan survives noise
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub(crate) margin: Option<f64>,
}

fn term(text: &str) -> Result<(Objective, f64), String> {
    let (name, weight) = text.split_once('=').unwrap_or((text, "1"));
    let weight = weight.trim().parse().map_err(|_| format!("the weight `{weight}` is not a number"))?;
    Ok((name.trim().parse().map_err(|error| format!("{error}"))?, weight))
}

/// A fraction of 1, or a percentage.
pub(super) fn share(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share =
        number.trim().parse::<f64>().ok().map(|number| number / whole).filter(|share| (0.0..=10.0).contains(share));
    share.ok_or_else(|| "expected a share from 0 to 10, such as 0.2 or 20%".to_owned())
}

impl Aim {
    pub(crate) fn goal(&self) -> Result<Goal, Failure> {
        for (terms, is_maximised, other) in
            [(&self.minimize, false, "--maximize"), (&self.maximize, true, "--minimize")]
        {
            if let Some((objective, _)) = terms.iter().find(|term| term.0.is_maximised() != is_maximised) {
                let better = if is_maximised { "less" } else { "more" };
                return Err(Failure::Usage(format!("{better} {objective} is better, so it goes with {other}")));
            }
        }
        let terms = [&self.minimize[..], &self.maximize].concat();
        let mut goal = match (&self.pareto[..], &terms[..]) {
            ([], []) => Goal::default(),
            ([], _) => Goal::weighted(terms),
            (objectives, _) => Goal::front(objectives.iter().copied()),
        };
        goal = self.deadline.into_iter().fold(goal, Goal::with_deadline);
        goal = self.budget.into_iter().fold(goal, Goal::with_budget);
        Ok(self.reliability.into_iter().fold(goal, Goal::with_least_reliability))
    }
}
