//! The parts of a platform.

use super::machine::{self, Kind};
use super::{keys, series};
use crate::input::Offsets;
use crate::log::{Flaw, Log};
use crate::model::{Bandwidth, Hosting, Joules, Link, Machine, Money, Network, Platform, Seconds, Site, Watts};
use crate::record::{Field, Fields, Key, Node, Record};

pub(super) struct PlatformDraft<'o> {
    platform: Platform,
    hosting: Hosting,
    vms: Vec<Machine>,
    offsets: &'o mut Offsets,
}

impl<'o> PlatformDraft<'o> {
    pub(super) fn new(offsets: &'o mut Offsets) -> Self {
        Self { platform: Platform::new(), hosting: Hosting::default(), vms: Vec::new(), offsets }
    }

    /// Adds a part, unless it had errors. Then nothing is kept, so its offset need not be taken back.
    fn put<T>(&mut self, with: fn(Platform, T) -> Platform, part: Option<T>) {
        self.platform = part.into_iter().fold(std::mem::take(&mut self.platform), with);
    }

    /// Adds one item of a top-level key.
    pub(super) fn add(&mut self, key: &str, node: Node<'_>, log: &mut Log<'_>) -> Result<(), Flaw> {
        match key {
            "machines" => self.add_kind(Record::Tree(node), keys::MACHINE, false, log)?,
            "offers" => self.add_kind(Record::Tree(node), keys::OFFER, true, log)?,
            "network" => {
                self.offsets.network = Some(node.at);
                self.put(Platform::with_network, Record::Tree(node).build(keys::NETWORK, log, network)?);
            }
            "sites" => {
                self.offsets.sites.push(node.at);
                self.put(Platform::with_site, Record::Tree(node).build(keys::SITE, log, site)?);
            }
            "links" => {
                self.offsets.links.push(node.at);
                self.put(Platform::with_link, Record::Tree(node).build(keys::LINK, log, link)?);
            }
            "hosting" => {
                self.offsets.hosting = Some(node.at);
                self.hosting = Record::Tree(node).build(keys::HOSTING, log, hosting)?.unwrap_or_default();
            }
            "vms" => {
                self.offsets.vms.push(node.at);
                self.vms.extend(Record::Tree(node).build(keys::VM, log, vm)?);
            }
            _ => self.put(Platform::with_lower_is_better, log.keep(node.text())?),
        }
        Ok(())
    }

    pub(super) fn add_kind(
        &mut self,
        record: Record<'_, '_>,
        known: &[&'static [Key]],
        is_offer: bool,
        log: &mut Log<'_>,
    ) -> Result<(), Flaw> {
        let Some(fields) = record.collect(known, log)? else { return Ok(()) };
        match machine::read(&fields, is_offer, log)? {
            Some(Kind::Fixed(machine)) => {
                self.offsets.machines.push(fields.at);
                self.put(Platform::with_machine, Some(machine));
            }
            Some(Kind::Leased(offer)) => {
                self.offsets.offers.push(fields.at);
                self.put(Platform::with_offer, Some(offer));
            }
            None => {}
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Platform {
        self.platform.with_hosting(self.vms.into_iter().fold(self.hosting, Hosting::with_vm))
    }
}

fn hosting(fields: &Fields<'_>) -> Result<Hosting, Flaw> {
    let amount = |key| fields.get(key, Field::number).map(Option::unwrap_or_default);
    Ok(Hosting::default()
        .with_memory_overcommit(fields.get("memory_overcommit", Field::positive)?.unwrap_or(1.0))
        .with_sleep_power(Watts(amount("sleep_power")?))
        .with_wake_time(Seconds(amount("wake_time")?))
        .with_wake_energy(Joules(amount("wake_energy")?)))
}

fn vm(fields: &Fields<'_>) -> Result<Machine, Flaw> {
    fields.require("VM", "name")?;
    fields.all.iter().try_fold(Machine::new(""), machine::machine_with)
}

pub(crate) fn network(fields: &Fields<'_>) -> Result<Network, Flaw> {
    let network = fields.get("bandwidth", Field::positive)?.map(Bandwidth).map(Network::new).unwrap_or_default();
    Ok(network.with_latency(Seconds(fields.get("latency", Field::number)?.unwrap_or(0.0))))
}

pub(crate) fn link(fields: &Fields<'_>) -> Result<Link, Flaw> {
    let wire = network(fields)?;
    let link = Link::new(fields.require("link", "from")?.text()?, fields.require("link", "to")?.text()?)
        .with_latency(wire.latency())
        .with_price_per_gb(Money(fields.get("price_per_gb", Field::number)?.unwrap_or(0.0)));
    Ok(wire.bandwidth().into_iter().fold(link, Link::with_bandwidth))
}

fn site(fields: &Fields<'_>) -> Result<Site, Flaw> {
    let site = Site::new(fields.require("site", "name")?.text()?)
        .with_ownership(fields.get("ownership", |field| field.choice(&keys::OWNERSHIPS))?.unwrap_or_default())
        .with_pue(fields.get("pue", Field::number)?.unwrap_or(1.0));
    let site = series::read(fields, "carbon_intensity", "carbon_step")?.into_iter().fold(site, Site::with_carbon);
    Ok(series::read(fields, "revenue", "revenue_step")?.into_iter().fold(site, Site::with_revenue))
}
