//! What the cards of this crate share, and what follows from a card.

use crate::model::{Card, Parameter, Rules};

/// The card of a search that evaluates whole points.
pub(crate) const fn card(name: &'static str, family: &'static str, summary: &'static str) -> Card {
    Card::new(name, family, summary)
        .with_needs("nothing")
        .with_complexity("O(n + m) an evaluation on a plain bag, else O(n log n + e)")
        .with_package(env!("CARGO_PKG_NAME"))
        .with_rules(Rules::BUILDER)
}

/// The complexity of a search that evaluates moves.
pub(crate) const BY_MOVES: &str = "O(1) to O(m) an evaluation on a plain bag, else O(n log n + e)";

pub(crate) const fn population(default: usize, least: usize) -> Parameter {
    Parameter::integer("population", default, least, 10_000, "Points kept at a time")
}

/// A chance, or a share of something.
pub(crate) const fn share(name: &'static str, default: f64, help: &'static str) -> Parameter {
    Parameter::real(name, default, 0.0, 1.0, help)
}

/// Gives a catalogued search its `Default` and its `Planner`, which may steer by a fitness of its own.
macro_rules! planner {
    ($search:ty) => {
        $crate::catalogue::planner!($search, $crate::planning::Steering::default());
    };
    ($search:ty, $steering:expr) => {
        $crate::catalogue::defaults!($search);

        impl $crate::model::Planner for $search {
            fn plan(
                &self,
                problem: &$crate::model::Problem,
                goal: &$crate::model::Goal,
                run: &mut $crate::model::Run,
            ) -> Result<$crate::model::Plans, $crate::model::Error> {
                $crate::planning::plan(self, &$steering, &[], problem, goal, run)
            }
        }
    };
}

/// Gives a catalogued type the `Default` that its card states.
macro_rules! defaults {
    ($search:ty) => {
        impl Default for $search {
            fn default() -> Self {
                <Self as $crate::model::Catalogued>::from_settings(&$crate::model::Settings::default())
            }
        }
    };
}

pub(crate) use {defaults, planner};
