//! Selling the types of a price list in each of their zones, where zones matter.

use std::collections::{BTreeMap, BTreeSet};

use super::labels::{Minded, NAME, REGION, ZONE, ZONE_ID, with_machine};
use crate::model::{Machine, Pool};
use crate::prices::Provider;

/// How many zones a region is taken to have where nothing says. Most have three.
const USUAL_ZONES: usize = 3;

/// What the name of a zone begins with if not even its region is known.
pub(crate) const ANY_ZONE: &str = "any-zone-";

/// What a price list says of an offer besides its machine.
#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    /// The machine as each zone sells it.
    pub(super) zones: Vec<(String, Machine)>,
    /// Whether it gives what the machine has, and not what pods can use.
    pub(super) is_raw: bool,
}

/// Whether a zone is called as in `use1-az2`.
pub(crate) fn is_zone_id(zone: &str) -> bool {
    zone.rsplit_once("-az").is_some_and(|(_, number)| number.parse::<u8>().is_ok())
}

/// Whether a zone is named after a region, as `europe-west1-b` is and `europe-west10-b` is not.
fn is_in_region(zone: &str, region: &str) -> bool {
    zone.strip_prefix(region).is_some_and(|rest| !rest.starts_with(|letter: char| letter.is_ascii_digit()))
}

/// The pools with each listed offer in each of its zones, and what had to be assumed.
pub(super) fn in_zones(
    pools: &[Pool],
    listings: &BTreeMap<String, Listing>,
    minded: &Minded<'_>,
) -> (Vec<Pool>, BTreeSet<&'static str>) {
    let in_use: BTreeSet<_> = pools.iter().filter_map(|pool| pool.label(ZONE)).collect();
    let asked = minded.values(ZONE).unwrap_or_default();
    let (mut all, mut notes, mut regions) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for pool in pools {
        let Some(listing) = listings.get(pool.machine().name()) else {
            all.push(pool.clone());
            continue;
        };
        let region = pool.label(REGION).unwrap_or_default();
        regions.insert(region);
        let is_here = |zone: &&str| region.is_empty() || is_in_region(zone, region);
        let [in_use, asked] = [&in_use, &asked].map(|zones| zones.iter().copied().filter(is_here).collect::<Vec<_>>());

        // Which name goes with which id differs between accounts, so ids are of no use beside names.
        let has_names = !in_use.is_empty() || !asked.is_empty();
        let mut zones = listing.zones.clone();
        if zones.is_empty() || has_names && is_zone_id(&zones[0].0) {
            notes.insert(
                "the price list has no zones, or only ids whose names differ between accounts, so each type is taken to be sold in those that nodes are in \
                 or items ask for, or else in three",
            );
            zones = assumed(pool, &in_use, &asked).into_iter().map(|zone| (zone, pool.machine().clone())).collect();
        }
        if pool.most().is_some() && zones.len() > 1 {
            notes.insert("the quota of each type is shared evenly among its zones");
        }
        let count = zones.len();
        let share = |index: usize| pool.most().map(|most| most / count + usize::from(index < most % count));
        all.extend(
            zones.into_iter().enumerate().map(|(index, (zone, machine))| in_zone(pool, &zone, machine, share(index))),
        );
    }
    if regions.len() > 1 && !minded.domains.is_empty() {
        notes.insert("the zones of all regions of the price list count as those of one cluster; --region keeps one");
    }
    (all, notes)
}

fn assumed(pool: &Pool, in_use: &[&str], asked: &[&str]) -> BTreeSet<String> {
    let mut zones: BTreeSet<_> = in_use.iter().chain(asked).map(|&zone| zone.to_owned()).collect();
    for (number, letter) in (1..=USUAL_ZONES).zip('a'..) {
        if in_use.is_empty() && zones.len() < USUAL_ZONES {
            zones.insert(match (pool.label(REGION), Provider::of(pool.instance_type())) {
                (None, _) => format!("{ANY_ZONE}{number}"),
                (Some(region), Provider::Aws) => format!("{region}{letter}"),
                (Some(region), Provider::Azure) => format!("{region}-{number}"),
                (Some(region), Provider::Other) => format!("{region}-{letter}"),
            });
        }
    }
    zones
}

/// The offer `REGION/TYPE` as `REGION/ZONE/TYPE`. Items still know it by the shorter name.
fn in_zone(pool: &Pool, zone: &str, machine: Machine, quota: Option<usize>) -> Pool {
    let whole = pool.label(NAME).unwrap_or_default();
    let name = match pool.label(REGION).and_then(|region| Some((region, whole.strip_prefix(region)?))) {
        Some((region, rest)) => format!("{region}/{zone}{rest}"),
        None => format!("{zone}/{whole}"),
    };
    let pool = with_machine(pool, machine.with_name(name), quota).with_label(ZONE, zone);
    if is_zone_id(zone) { pool.with_label(ZONE_ID, zone) } else { pool }
}
