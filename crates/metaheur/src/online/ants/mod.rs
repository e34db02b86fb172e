//! Ants that search a cloud for idle VMs on behalf of a master's map and reduce tasks.

mod colony;
mod master;
mod overlay;

use colony::Habits;
use master::Master;

use super::wrapper;
use crate::model::Seconds;
use crate::prelude::*;

const ANTS: Parameter = Parameter::integer("ants", 20, 1, 10_000, "The number of ants");
const ALPHA: Parameter = Parameter::real("alpha", 1.0, 0.0, 20.0, "The exponent of a VM's pheromone");
const BETA: Parameter = Parameter::real("beta", 2.0, 0.0, 20.0, "The exponent of a VM's speed");
const EVAPORATION: Parameter = share("evaporation", 0.1, "How far pheromone returns to its first value in a tick");
const LIFE: Parameter = Parameter::integer("life", 50, 1, 100_000, "Hops after which an ant starts again");
const HOP: Parameter = Parameter::real("hop", 0.01, 0.0, 1e6, "Seconds that an ant takes from one VM to the next");
const WANTED: Parameter = Parameter::integer("wanted", 10, 1, 10_000, "Most tasks that one search finds VMs for");
const SHORTCUTS: Parameter = share("shortcuts", 0.5, "The share of VMs with a random link beyond their ring");
const GREED: Parameter = share("greed", 0.5, "The chance that an ant takes the heaviest neighbour");
const WEAR: Parameter = share("wear", 0.1, "The share of a VM's pheromone that a searching ant takes away");
const MEETING: Parameter = Parameter::choice(
    "meeting",
    &["share", "follow", "none"],
    "What ants on one VM do: share what they know, also follow a returning ant to its find, or nothing",
);

const SOURCE: &str = "The thesis “Research on virtual machine resource scheduling strategies in cloud computing” (in Chinese; \
         our translation of the title), whose abstract names the method; the rules are ours";
const COMPLEXITY: &str = "O(ants × life + m) a tick, and O(wanted² × m) a search";
const EXAMPLE: &[&str] = &["builtin:mapreduce", "--platform", "builtin:federated"];

fn master(settings: &Settings, habits: impl FnOnce(Habits) -> Habits) -> Master {
    let plain = Habits {
        ants: settings.integer(&ANTS),
        alpha: settings.real(&ALPHA),
        beta: settings.real(&BETA),
        evaporation: settings.real(&EVAPORATION),
        life: settings.integer(&LIFE),
        greed: 0.0,
        wear: 0.0,
        meets: false,
        follows: false,
    };
    Master::new(habits(plain), Seconds(settings.real(&HOP)), settings.integer(&WANTED), settings.real(&SHORTCUTS))
}

/// The improved ant system: ants follow pheromone and speed to idle VMs, and mark the way home.
#[derive(Clone, Debug)]
pub struct AntSystemSearch(Master);

impl Catalogued for AntSystemSearch {
    const CARD: Card = card(
        "ant-system-search",
        "ant-search",
        "Ants walk the graph of VMs from the master, by roulette on pheromone and speed. One that enters an idle VM on \
         which a waiting task would meet its deadline claims it and walks home, laying pheromone. The task starts when \
         the ant is back, so the search counts against its deadline.",
    )
    .with_source(Fidelity::Reconstructed, SOURCE)
    .with_needs("many VMs; deadlines and estimates if there are any")
    .with_complexity(COMPLEXITY)
    .with_parameters(&[ANTS, ALPHA, BETA, EVAPORATION, LIFE, HOP, WANTED, SHORTCUTS])
    .with_example(EXAMPLE);

    fn from_settings(settings: &Settings) -> Self {
        Self(master(settings, |habits| habits))
    }
}

wrapper!(AntSystemSearch);

/// The meeting colony: as [`AntSystemSearch`], with ants that talk when they meet.
#[derive(Clone, Debug)]
pub struct AntMeet(Master);

impl Catalogued for AntMeet {
    const CARD: Card = card(
        "ant-meet",
        "ant-search",
        "The search of `ant-system-search` under the rules of an ant colony system: an ant may take the heaviest \
         neighbour outright, and wears pheromone away. Ants on one VM pool what they have visited and take the shortest \
         of their ways home.",
    )
    .with_source(Fidelity::Reconstructed, SOURCE)
    .with_needs("many VMs; deadlines and estimates if there are any")
    .with_complexity(COMPLEXITY)
    .with_parameters(&[ANTS, ALPHA, BETA, EVAPORATION, LIFE, HOP, WANTED, SHORTCUTS, GREED, WEAR, MEETING])
    .with_example(EXAMPLE);

    fn from_settings(settings: &Settings) -> Self {
        let (greed, wear, meeting) = (settings.real(&GREED), settings.real(&WEAR), settings.choice(&MEETING));
        Self(master(settings, |habits| Habits {
            greed,
            wear,
            meets: meeting != "none",
            follows: meeting == "follow",
            ..habits
        }))
    }
}

wrapper!(AntMeet);
