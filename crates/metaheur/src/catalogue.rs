//! The table of this crate's planners, and what their cards share.

use crate::model::{Algorithm, Card, Parameter, Planner, Rules};

/// Every named search, as a planner.
pub fn planners() -> Vec<Algorithm<dyn Planner>> {
    vec![
        Algorithm::planner::<crate::HillClimbing>(),
        Algorithm::planner::<crate::RandomSearch>(),
        Algorithm::planner::<crate::Tabu>(),
        Algorithm::planner::<crate::Gsa>(),
        Algorithm::planner::<crate::Harmony>(),
        Algorithm::planner::<crate::Sa>(),
        Algorithm::planner::<crate::De>(),
        Algorithm::planner::<crate::Ga>(),
        Algorithm::planner::<crate::Idea>(),
        Algorithm::planner::<crate::Nsga2>(),
        Algorithm::planner::<crate::Abc>(),
        Algorithm::planner::<crate::Aco>(),
        Algorithm::planner::<crate::Bfo>(),
        Algorithm::planner::<crate::BinaryPso>(),
        Algorithm::planner::<crate::Cuckoo>(),
        Algorithm::planner::<crate::Pso>(),
        Algorithm::planner::<crate::PsoCogent>(),
        Algorithm::planner::<crate::CoralReef>(),
        Algorithm::planner::<crate::Icro>(),
        Algorithm::planner::<crate::Mfo>(),
        Algorithm::planner::<crate::Tga>(),
        Algorithm::planner::<crate::WildHorse>(),
        Algorithm::planner::<crate::Iwholf>(),
        Algorithm::planner::<crate::Memetic>(),
        Algorithm::planner::<crate::MoCpso>(),
        Algorithm::planner::<crate::Sapso>(),
        Algorithm::planner::<crate::GraspCcFed>(),
        Algorithm::planner::<crate::MosPso>(),
        Algorithm::planner::<crate::MrExact>(),
        Algorithm::planner::<crate::SecureGa>(),
    ]
}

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

#[cfg(test)]
mod tests {
    use crate::testing::{Probe, sum};
    use crate::*;

    #[test]
    fn no_two_searches_share_a_trace() {
        let searches: Vec<Box<dyn Search>> = vec![
            Box::new(HillClimbing::default()),
            Box::new(RandomSearch),
            Box::new(Tabu::default()),
            Box::new(Gsa::default()),
            Box::new(Harmony::default()),
            Box::new(Sa::default()),
            Box::new(De::default()),
            Box::new(Ga::default()),
            Box::new(Idea::default()),
            Box::new(Nsga2::default()),
            Box::new(Abc::default()),
            Box::new(Aco::default()),
            Box::new(Bfo::default()),
            Box::new(BinaryPso::default()),
            Box::new(Cuckoo::default()),
            Box::new(Pso::default()),
            Box::new(PsoCogent::default()),
            Box::new(CoralReef::default()),
            Box::new(Icro::default()),
            Box::new(Mfo::default()),
            Box::new(Tga::default()),
            Box::new(WildHorse::default()),
            Box::new(Iwholf::default()),
            Box::new(Memetic::default()),
            Box::new(MoCpso::default()),
            Box::new(Sapso::default()),
            Box::new(MosPso::default()),
        ];
        let traces: Vec<_> = searches.iter().map(|search| Probe::new(9, 5, sum).run(&**search, 400)).collect();
        for (at, trace) in traces.iter().enumerate() {
            assert!(trace.len() == 400 && !traces[..at].contains(trace), "search {at}");
        }
    }
}
