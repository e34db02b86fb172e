//! Price lists in SkyPilot's columns. Each region becomes a site, and each type in it an offer.

pub(crate) mod allocatable;
mod options;
mod types;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub use options::{Include, PriceOptions};
use wildmatch::WildMatch;

use crate::error::{listed, quoted, suggestion};
use crate::input::{Contents, Offsets};
use crate::log::{Flaw, Log};
use crate::merge::MOST_SITES;
use crate::model::{Bytes, Cores, Gpus, Link, Machine, Money, Network, Platform, Site};
use crate::quantity::Dimension::{Plain, Price};
use crate::record::Kind::{Amount, Text};
use crate::record::{Field, Fields, Key, thousandths};
use crate::table::Table;
use types::{Traits, X86, architecture_named};

const NEEDED: [&str; 5] = ["instance_type", "vcpus", "memory_gib", "price", "region"];

const COLUMNS: &[&[Key]] = &[&[
    Key::new(NEEDED[0], Text, ""),
    Key::new(NEEDED[1], Amount(Plain), ""),
    Key::new(NEEDED[2], Amount(Plain), ""),
    Key::new(NEEDED[3], Amount(Price), ""),
    Key::new(NEEDED[4], Text, ""),
    Key::new("spot_price", Amount(Price), ""),
    Key::new("accelerator_name", Text, ""),
    Key::new("accelerator_count", Amount(Plain), ""),
    Key::new("arch", Text, "").or("architecture"),
    Key::new("availability_zone", Text, ""),
    Key::new("gpu_info", Text, ""),
    Key::new("generation", Text, ""),
]];

/// Whether a table has SkyPilot's columns, and does not state terms of its own as a table of offers may.
pub(crate) fn is_price_list(text: &crate::text::Text) -> bool {
    let has_terms = |table: Table<'_>| ["count", "speed", "billing", "boot", "quota"].iter().any(|key| table.has(key));
    Table::find(text, COLUMNS).is_some_and(|table| NEEDED.iter().all(|key| table.has(key)))
        && !Table::find(text, crate::native::keys::MACHINE_ROW).is_some_and(has_terms)
}

/// The rows that are kept so far, and what became of the others.
struct Shelf<'o, 'a> {
    options: &'o PriceOptions,
    patterns: [Vec<WildMatch>; 3],
    /// Every region, type and architecture in the list.
    seen: [BTreeSet<Cow<'a, str>>; 3],
    /// By region and name: the cheapest zone, and its offset.
    offers: BTreeMap<(Cow<'a, str>, String), (Machine, usize)>,
    left_out: BTreeMap<Include, BTreeSet<Cow<'a, str>>>,
    unpriced: usize,
}

pub(crate) fn read(options: &PriceOptions, log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let headless = || Flaw::new(0, "a price list needs the columns InstanceType, vCPUs, MemoryGiB, Price and Region");
    // Azure's lists have an unquoted comma in their last column.
    let mut table = Table::find(log.text, COLUMNS).ok_or_else(headless)?.ragged();
    NEEDED.iter().try_for_each(|key| table.require(&[key]))?;
    let patterns = options.filters.each_ref().map(|all| all.iter().map(|pattern| WildMatch::new(pattern)).collect());
    let (offers, left_out) = (BTreeMap::new(), BTreeMap::new());
    let mut shelf = Shelf { options, patterns, seen: Default::default(), offers, left_out, unpriced: 0 };
    table.read(log, |row, log| row.build(COLUMNS, log, |fields| shelf.add(fields)).map(drop))?;
    table.warn_of_ignored(log);
    shelf.finish(log)
}

impl<'a> Shelf<'_, 'a> {
    fn add(&mut self, row: &Fields<'a>) -> Result<(), Flaw> {
        // GCP prices accelerators in rows of their own, with no type.
        let Some(name) = row.get("instance_type", Field::text)? else { return Ok(()) };
        let (region, traits) = (row.require("row", "region")?.text()?, Traits::of(&name));
        let architecture =
            row.get("arch", Field::text)?.map_or(traits.architecture().into(), |a| architecture_named(&a));
        let is_foreign = architecture != X86 && self.patterns[2].is_empty();
        let mut is_wanted = true;
        for (kind, value) in [region.clone(), name.clone(), architecture.into()].into_iter().enumerate() {
            let (patterns, lower) = (&self.patterns[kind], value.to_lowercase());
            is_wanted &= patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(&lower));
            self.seen[kind].insert(value);
        }
        if !is_wanted {
            return Ok(());
        }
        let known = |key| Ok::<_, Flaw>(row.get(key, Field::number)?.filter(|&value| value > 0.0));
        let traps = [
            (Include::Burstable, traits.is_burstable),
            (Include::Constrained, traits.constrained_to.is_some()),
            (Include::AcceleratorHosts, traits.hosts_accelerator),
            (Include::Arm, is_foreign),
        ];
        if let Some((trap, _)) = traps.into_iter().find(|(trap, is)| *is && !self.options.included.contains(trap)) {
            self.left_out.entry(trap).or_default().insert(name);
            return Ok(());
        }
        let (cores, memory, price) = (known("vcpus")?, known("memory_gib")?, known("price")?);
        self.unpriced += usize::from(cores.and(memory).and(price).is_none());
        let (Some(cores), Some(memory)) = (cores, memory) else { return Ok(()) };
        let machine = Machine::new("")
            .with_site(&*region)
            .with_speed(self.options.speed)
            .with_cores(Cores::from_milli(thousandths(traits.constrained_to.unwrap_or(cores))))
            .with_memory(Bytes((memory * Bytes::gib(1).0 as f64) as u64));
        let machine = accelerated(machine, row.get("accelerator_name", Field::text)?, known("accelerator_count")?);
        let mut spot = known("spot_price")?;
        if !self.options.included.contains(&Include::Spot) && spot.take().is_some() {
            self.left_out.entry(Include::Spot).or_default().insert(name.clone());
        }
        for (market, price) in [("", price), ("spot/", spot)] {
            let (Some(price), key) = (price, (region.clone(), format!("{region}/{market}{name}"))) else { continue };
            if self.offers.get(&key).is_none_or(|(cheapest, _)| price < cheapest.price_per_hour().0) {
                let machine = machine.clone().with_name(&*key.1).with_price_per_hour(Money(price));
                self.offers.insert(key, (machine, row.at));
            }
        }
        Ok(())
    }

    /// Fails on a filter that matches nothing in the list, since it is most likely misspelt.
    fn check_filters(&self, log: &mut Log<'_>) -> Result<(), Flaw> {
        for (kind, what) in ["region", "type", "architecture"].into_iter().enumerate() {
            let seen = || self.seen[kind].iter().map(|value| &**value);
            let filters = self.options.filters[kind].iter().zip(&self.patterns[kind]);
            for (text, _) in filters.filter(|(_, pattern)| !seen().any(|value| pattern.matches(&value.to_lowercase())))
            {
                let hint = Some(suggestion(text, seen())).filter(|hint| !hint.is_empty());
                let hint = hint.unwrap_or_else(|| format!("; it has {}", listed(seen())));
                let flaw = Flaw::new(None, format!("no {what} in the list matches {}{hint}", quoted(text)));
                if self.offers.is_empty() { log.error(flaw)? } else { log.warn(None, flaw.message) }
            }
        }
        Ok(())
    }

    fn finish(self, log: &mut Log<'_>) -> Result<Contents, Flaw> {
        self.check_filters(log)?;
        let counts: Vec<_> = self.left_out.iter().map(|(trap, types)| format!("{trap} ({})", types.len())).collect();
        let left_out =
            format!("left out these kinds, by count of types: {}; --include KIND keeps one", counts.join(", "));
        if self.offers.is_empty() && log.error_count() == 0 {
            let cause = if counts.is_empty() { "none that matches has a price" } else { &left_out };
            return Err(Flaw::new(None, format!("the price list gives no offer: {cause}")));
        } else if !counts.is_empty() {
            log.warn(None, left_out);
        }
        if self.unpriced > 0 {
            log.warn(None, format!("left out rows whose price or size is 0 or empty, so unknown: {}", self.unpriced));
        }
        let (options, mut offsets) = (self.options, Offsets::default());
        let mut regions: Vec<_> = self.offers.keys().map(|key| key.0.clone()).collect();
        regions.dedup();
        if regions.len() > MOST_SITES {
            return Err(Flaw::new(None, format!("the list has more than {MOST_SITES} regions; filter them")));
        }
        log.notes.extend(options.sentences(&log.text.name, self.offers.len(), regions.len()));
        let mut platform = Platform::new().with_network(Network::new(options.bandwidth));
        for (index, from) in regions.iter().enumerate() {
            platform = platform.with_site(Site::new(&**from));
            for to in &regions[index + 1..] {
                let link = Link::new(&**from, &**to).with_bandwidth(options.transfer_bandwidth);
                platform = platform.with_link(link.with_price_per_gb(options.transfer_price));
            }
        }
        for (machine, at) in self.offers.into_values() {
            platform = platform.with_offer(options.terms.clone().with_machine(machine));
            offsets.offers.push(at);
        }
        Ok(Contents { workload: None, platform: Some(platform), offsets })
    }
}

/// Gives a machine its GPUs. Other accelerators cannot stand in for them, so they are named resources.
fn accelerated(machine: Machine, name: Option<Cow<'_, str>>, count: Option<f64>) -> Machine {
    let (name, Some(count)) = (name.unwrap_or_default().to_lowercase(), count) else { return machine };
    match ["tpu", "inferentia", "trainium", "gaudi"].into_iter().find(|other| name.starts_with(other)) {
        Some(other) => machine.with_resource(other, count as u64),
        None => machine.with_gpus(Gpus::from_milli(thousandths(count))),
    }
}

impl PriceOptions {
    fn sentences(&self, file: &str, offers: usize, regions: usize) -> [String; 3] {
        let Self { speed, terms, bandwidth, transfer_bandwidth, transfer_price, .. } = self;
        let (billing, minimum, boot) = (terms.billing(), terms.minimum(), terms.boot());
        let counted = |count: usize, word: &str| format!("{count} {word}{}", if count == 1 { "" } else { "s" });
        let quota = terms.quota().map(|quota| format!(", at most {quota} of a type at a time")).unwrap_or_default();
        let between = format!(", and {transfer_bandwidth} for {transfer_price} a GB between regions");
        [
            format!(
                "{file} gives {} in {}. All cores are taken to be equally fast (speed {speed}).",
                counted(offers, "offer"),
                counted(regions, "region")
            ),
            format!("Leases are billed in steps of {billing} with a {minimum} minimum and take {boot} to boot{quota}."),
            format!("Data moves at {bandwidth} inside a region{}.", if regions > 1 { &between } else { "" }),
        ]
    }
}
