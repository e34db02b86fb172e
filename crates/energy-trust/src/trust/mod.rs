//! Trust-driven mapping. Each task has a best machine: that of the highest trust utility, then the earliest finish.
//! The planners differ in which task is committed next.

mod energy_trust;
mod matching;
mod td_max_min;
mod td_min_min;

pub use energy_trust::EnergyTrust;
pub use td_max_min::TdMaxMin;
pub use td_min_min::TdMinMin;

use crate::baselines::Spread;
use crate::minimum_migration::{HIGH, LOW};
use crate::model::{Algorithm, Card, Catalogued, Consolidator, Fidelity, Rules};
use crate::{MinimumMigration, card};

const THESIS: &str = "The thesis “Research on virtual machine resource scheduling strategies in cloud computing” (in Chinese; \
         our translation of the title), of which we saw the abstract";
const EXAMPLE: &[&str] = &["builtin:trust", "--platform", "builtin:trust-centre"];

const fn planner(name: &'static str, summary: &'static str) -> Card {
    card(name, "trust", summary)
        .with_source(Fidelity::Reconstructed, THESIS)
        .with_needs("trust demands, and machines with security levels and failure rates")
        .with_rules(Rules::BUILDER)
        .with_example(&["builtin:trust", "--platform", "builtin:trust-vms", "--maximize", "trust"])
}

/// What becomes of the VMs under the scheduler that each planner is a part of.
pub(crate) fn consolidators() -> [Algorithm<dyn Consolidator>; 3] {
    let whole = |planner: Card, summary| {
        card(planner.name, planner.family, summary)
            .with_source(planner.fidelity, planner.source)
            .with_needs("tasks with trust demands, VMs with security levels and failure rates, power curves")
            .with_complexity(
                "that of the planner of this name, and O(v h) for v VMs and h hosts, at worst in each turn",
            )
            .with_example(EXAMPLE)
    };
    let spread = |card| Algorithm::<dyn Consolidator>::new(card, |_| Box::new(Spread));
    let energy_trust = whole(
        EnergyTrust::CARD,
        "Matches tasks to VMs by trust, deploys the VMs where power rises least, and migrates them by `mm` while the tasks run.",
    );
    [
        Algorithm::<dyn Consolidator>::new(
            energy_trust.with_parameters(&[energy_trust::ORDER, LOW, HIGH]),
            |settings| Box::new(MinimumMigration::from_settings(settings)),
        ),
        spread(whole(
            TdMinMin::CARD,
            "Matches tasks to VMs by trust-driven Min-min. Each VM stays on the host that had the most CPU free.",
        )),
        spread(whole(
            TdMaxMin::CARD,
            "Matches tasks to VMs by trust-driven Max-min. Each VM stays on the host that had the most CPU free.",
        )),
    ]
}
