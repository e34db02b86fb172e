//! Objectives and limits.

use stratiform::commands::{Wishes, share, term};
use stratiform::formats::quantity;
use stratiform::model::{Goal, Money, Objective, Seconds};

use crate::messages::Failure;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Goal")]
pub(crate) struct Goals {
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

impl Goals {
    pub(crate) fn goal(&self) -> Result<Goal, Failure> {
        let Self { deadline, budget, reliability, .. } = *self;
        let (minimize, maximize, pareto) = (self.minimize.clone(), self.maximize.clone(), self.pareto.clone());
        Wishes { minimize, maximize, pareto, deadline, budget, reliability }.goal("--").map_err(Failure::Usage)
    }
}
