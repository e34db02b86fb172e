//! Every public item of `stratiform-energy-trust`.

use std::fmt::Debug;

use super::*;

has!(energy_trust::Auto: Send + Sync + Clone + Debug + Catalogued + Default + Consolidator);
has!(energy_trust::Dvfs: Send + Sync + Clone + Debug + Default + Catalogued + Consolidator);
has!(energy_trust::Npa: Send + Sync + Clone + Debug + Default + Catalogued + Consolidator);
const _: () = {
    has!(energy_trust::EnergyBound: Send + Sync + Clone + Debug + PartialEq);
    fn lower(it: &energy_trust::EnergyBound) -> Joules { energy_trust::EnergyBound::lower(it) }
    fn floor(it: &energy_trust::EnergyBound) -> Joules { energy_trust::EnergyBound::floor(it) }
    fn cause(it: &energy_trust::EnergyBound) -> &str { energy_trust::EnergyBound::cause(it) }
    fn new(centre: &DataCentre, run: &CentreRecord) -> energy_trust::EnergyBound { energy_trust::EnergyBound::new(centre, run) }
    fn gap(it: &energy_trust::EnergyBound, energy: Joules) -> Option<f64> { energy_trust::EnergyBound::gap(it, energy) }
};
has!(energy_trust::MinimumMigration: Send + Sync + Clone + Debug + Catalogued + Default + Consolidator);
has!(energy_trust::EnergyTrust: Send + Sync + Clone + Debug + Default + Catalogued + Planner);
has!(energy_trust::TdMaxMin: Send + Sync + Clone + Debug + Default + Catalogued + Planner);
has!(energy_trust::TdMinMin: Send + Sync + Clone + Debug + Default + Catalogued + Planner);
const _: () = { fn consolidators() -> Vec<Algorithm<dyn Consolidator>> { energy_trust::consolidators() } };
const _: () = { fn planners() -> Vec<Algorithm<dyn Planner>> { energy_trust::planners() } };
