//! The options that every run of a study shares.

use std::collections::BTreeMap;
use std::str::FromStr;

use stratiform::commands::{Conditions, Effort, Loader, Room, Wishes, consolidation, headroom, share, term};
use stratiform::formats::internal::Section;
use stratiform::formats::{PriceOptions, Reader, quantity};
use stratiform::model::{Aim, Goal, Offer, Regime, Seconds};
use stratiform::sim::Contention;
use stratiform::{Consolidation, Registry};

use super::flaws::{Flaws, all, positive, text};
use crate::hash;

/// What each run does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Plan,
    Simulate,
    Place,
    Consolidate,
}

use Command::{Consolidate, Place, Plan, Simulate};

/// The keys that only some commands take.
const OWN_KEYS: &[(&[&str], &[Command])] = &[
    (&["pareto", "margin"], &[Plan]),
    (&["warm_start"], &[Plan, Place]),
    (&["maximize", "deadline", "reliability", "ignore_releases"], &[Plan, Simulate]),
    (&["network", "runs", "noise", "bandwidth_noise", "failures", "retries", "max_events", "batch"], &[Simulate]),
    (&["headroom", "reserve"], &[Place]),
    (&["rules", "planner", "interval"], &[Consolidate]),
    // A program prints one answer, and a consolidator has to decide at every turn without seeing the future.
    (&["minimize", "budget", "run"], &[Plan, Simulate, Place]),
];

/// The most objectives of a front. The time to measure one grows exponentially with them.
const MOST_OBJECTIVES: usize = 4;
/// The keys that an algorithm may set for itself.
pub(super) const EFFORT_KEYS: [&str; 4] = ["evaluations", "time_limit", "warm_start", "batch"];
/// The keys that change no run's result, or that enter its hash in another way.
const UNHASHED_KEYS: [&str; 7] = ["format", "command", "seeds", "control", "rank_by", "strict", "input_limits"];

impl Command {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Plan => "plan",
            Simulate => "simulate",
            Place => "place",
            Consolidate => "consolidate",
        }
    }

    /// Refuses the keys that belong to other commands.
    pub(super) fn admit(self, section: &Section, flaws: &mut Flaws) {
        for (keys, owners) in OWN_KEYS.iter().filter(|own| !own.1.contains(&self)) {
            let owners = owners.iter().map(|owner| owner.name()).collect::<Vec<_>>().join(" or ");
            flaws.forbid(section, keys, &format!("belongs to {owners}, and this study's `command` is {}", self.name()));
        }
    }
}

/// A deadline or a budget.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Fixed(f64),
    /// A multiple of each instance's lower bound.
    Times(f64),
}

impl Limit {
    fn parse(text: &str, fixed: fn(&str) -> Result<f64, stratiform::formats::Error>) -> Result<Self, String> {
        let Some(factor) = text.trim().strip_suffix(['x', '×']) else {
            return fixed(text).map(Self::Fixed).map_err(|error| error.to_string());
        };
        let factor = factor.trim().parse().ok().filter(|factor| (1.0..=1e9).contains(factor));
        factor.map(Self::Times).ok_or_else(|| "a multiple of the bound is at least 1, as in `1.5x`".to_owned())
    }
}

#[derive(Debug)]
pub(crate) struct Options {
    pub(crate) command: Command,
    pub(crate) loader: Loader,
    /// The goal without its deadline and budget.
    pub(crate) goal: Goal,
    pub(crate) deadline: Option<Limit>,
    pub(crate) budget: Option<Limit>,
    pub(crate) conditions: Conditions,
    pub(crate) aim: Aim,
    pub(crate) room: Room,
    regime: Regime,
    planner: Option<String>,
    interval: Option<Seconds>,
    pub(crate) rank_by: Option<String>,
    /// The keys that decide results, as the file has them.
    pub(crate) written: BTreeMap<String, String>,
    pub(crate) hash: String,
}

impl Options {
    pub(super) fn new(top: &Section, registry: &Registry, flaws: &mut Flaws) -> Self {
        let is_known = |format: &str| (format == "1").then_some(()).ok_or("this version of Stratiform reads only 1");
        flaws.value(top, "format", is_known);
        let mut commands = [Plan, Simulate, Place, Consolidate].into_iter();
        let command = commands.find(|command| text(top, "command") == Some(command.name())).unwrap_or(Plan);
        command.admit(top, flaws);
        let mut written = BTreeMap::<String, String>::new();
        for value in top.values.iter().filter(|value| ![&UNHASHED_KEYS[..], &EFFORT_KEYS].concat().contains(&value.key))
        {
            let key =
                if value.name.is_empty() { value.key.to_owned() } else { format!("{}.{}", value.key, value.name) };
            written.entry(key).and_modify(|text| *text += &format!(",{}", value.text)).or_insert(value.text.clone());
        }
        let words = written.iter().flat_map(|(key, text)| [&**key, &**text]);
        let reserve = all(top, "reserve").map(|value| (value.name.clone(), value.text.clone())).collect();
        Self {
            command,
            loader: loader(top, flaws),
            goal: if command == Place { Goal::default() } else { goal(top, flaws) },
            deadline: flaws.value(top, "deadline", |text| Limit::parse(text, |text| Ok(quantity::duration(text)?.0))),
            budget: flaws.value(top, "budget", |text| Limit::parse(text, |text| Ok(quantity::money(text)?.0))),
            conditions: conditions(top, flaws),
            aim: if command == Place { aim(top, flaws) } else { Aim::default() },
            room: Room { headroom: flaws.value(top, "headroom", headroom), reserve },
            regime: flaws.value(top, "rules", Regime::from_str).unwrap_or(Regime::Physical),
            planner: flaws.value(top, "planner", |name| registry.planner_card(name).map(|_| name.to_owned())),
            interval: flaws.value(top, "interval", quantity::duration),
            rank_by: text(top, "rank_by").map(str::to_owned),
            hash: hash::of_words([command.name()].into_iter().chain(words)),
            written,
        }
    }

    /// The choices of a data-centre run with this algorithm.
    pub(crate) fn consolidation(&self, effort: &Effort) -> Consolidation {
        let choices = self.planner.iter().fold(consolidation(effort), Consolidation::with_planner);
        self.interval.into_iter().fold(choices.with_regime(self.regime), Consolidation::with_interval)
    }
}

fn is_set(top: &Section, key: &str) -> bool {
    text(top, key) == Some("true")
}

fn goal(top: &Section, flaws: &mut Flaws) -> Goal {
    let wishes = Wishes {
        minimize: flaws.list(top, "minimize", term),
        maximize: flaws.list(top, "maximize", term),
        pareto: flaws.list(top, "pareto", FromStr::from_str),
        reliability: flaws.value(top, "reliability", share),
        ..Wishes::default()
    };
    if let Some(first) = all(top, "pareto").next() {
        if wishes.pareto.len() > MOST_OBJECTIVES {
            flaws.add(first.at, format!("pareto: hypervolume is measured over at most {MOST_OBJECTIVES} objectives"));
        }
        flaws.forbid(top, &["minimize", "maximize"], "cannot go with `pareto`");
    }
    let at = ["minimize", "maximize"].iter().find_map(|key| all(top, key).next()).map(|value| value.at);
    wishes.goal("").map_err(|message| flaws.add(at, message)).unwrap_or_default()
}

fn aim(top: &Section, flaws: &mut Flaws) -> Aim {
    all(top, "minimize").skip(1).for_each(|extra| flaws.add(extra.at, "minimize: place has one goal at a time"));
    flaws.value(top, "minimize", Aim::from_str).unwrap_or_default()
}

fn conditions(top: &Section, flaws: &mut Flaws) -> Conditions {
    if !is_set(top, "failures") {
        flaws.forbid(top, &["retries"], "needs `failures = true`");
    }
    Conditions {
        network: if text(top, "network") == Some("ideal") { Contention::Ideal } else { Contention::Shared },
        runs: flaws.value(top, "runs", positive),
        noise: flaws.value(top, "noise", share).unwrap_or_default(),
        bandwidth_noise: flaws.value(top, "bandwidth_noise", share).unwrap_or_default(),
        failures: is_set(top, "failures"),
        retries: flaws.value(top, "retries", u32::from_str),
        max_events: flaws.value(top, "max_events", u64::from_str),
        batch: None,
    }
}

fn loader(top: &Section, flaws: &mut Flaws) -> Loader {
    let reader = Reader::new()
        .with_strict(is_set(top, "strict"))
        .with_shape(flaws.value(top, "shape", FromStr::from_str))
        .with_limits(flaws.value(top, "input_limits", FromStr::from_str).unwrap_or_default())
        .with_prices(prices(top, flaws));
    let margin = flaws.value(top, "margin", share);
    Loader { reader, format: None, ignores_releases: is_set(top, "ignore_releases"), margin }
}

fn prices(top: &Section, flaws: &mut Flaws) -> PriceOptions {
    let mut options = PriceOptions::new();
    type Filter = fn(PriceOptions, &str) -> PriceOptions;
    let filters: [(_, Filter); 3] = [
        ("region", PriceOptions::with_region),
        ("type", PriceOptions::with_type),
        ("arch", PriceOptions::with_architecture),
    ];
    for (key, with) in filters {
        options =
            flaws.list(top, key, String::from_str).iter().fold(options, |options, pattern| with(options, pattern));
    }
    options = flaws.list(top, "include", FromStr::from_str).into_iter().fold(options, PriceOptions::with_included);
    macro_rules! apply {
        ($($key:literal $parse:expr => $with:ident),* $(,)?) => {
            $(options = flaws.value(top, $key, $parse).into_iter().fold(options, PriceOptions::$with);)*
        };
    }
    apply! {
        "speed" f64::from_str => with_speed,
        "bandwidth" quantity::bandwidth => with_bandwidth,
        "transfer_bandwidth" quantity::bandwidth => with_transfer_bandwidth,
        "transfer_price" quantity::money => with_transfer_price,
    }
    options.map_terms(|mut offer| {
        offer = flaws.value(top, "billing", quantity::duration).into_iter().fold(offer, Offer::with_billing);
        offer = flaws.value(top, "minimum", quantity::duration).into_iter().fold(offer, Offer::with_minimum);
        offer = flaws.value(top, "boot", quantity::duration).into_iter().fold(offer, Offer::with_boot);
        flaws.value(top, "quota", usize::from_str).into_iter().fold(offer, Offer::with_quota)
    })
}
