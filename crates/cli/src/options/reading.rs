//! How files are read.

use std::path::PathBuf;

use stratiform::commands::Loader;
use stratiform::formats::internal::warning;
use stratiform::formats::{Format, Include, Input, Limits, PriceOptions, Reader, Shape, quantity};
use stratiform::model::{Bandwidth, Money, Offer, Seconds};

use crate::messages::{Failure, warn};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// The format of the first file, if its content does not show it
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// The shape of a time matrix that has no header, such as 512x16
    #[arg(long, value_name = "TASKSxMACHINES")]
    shape: Option<Shape>,
    /// Refuse an input that needs a repair, instead of warning
    #[arg(long)]
    strict: bool,
    /// Raise or lower the limits on inputs, such as file-size=4GiB,tasks=50000000
    #[arg(long, value_name = "KEY=VALUE,...", hide_short_help = true)]
    input_limits: Option<Limits>,
    #[command(flatten)]
    prices: Prices,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Price lists")]
struct Prices {
    /// Keep only these regions, such as 'eu-*'
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    region: Vec<String>,
    /// Keep only these instance types, such as 'c6i.*'
    #[arg(long = "type", value_name = "PATTERN", value_delimiter = ',')]
    types: Vec<String>,
    /// Keep only these architectures: x86_64 (the default), arm64
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    arch: Vec<String>,
    /// Also keep rows that are left out by default, such as burstable or spot
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    include: Vec<Include>,
    /// The speed of every type [default: 1]
    #[arg(long, hide_short_help = true)]
    speed: Option<f64>,
    /// The billing period [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = quantity::duration, hide_short_help = true)]
    billing: Option<Seconds>,
    /// The least time that a lease is billed for [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = quantity::duration, hide_short_help = true)]
    minimum: Option<Seconds>,
    /// The time to boot [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = quantity::duration, hide_short_help = true)]
    boot: Option<Seconds>,
    /// The most leases of each type at a time [default: no limit]
    #[arg(long, value_name = "N", hide_short_help = true)]
    quota: Option<usize>,
    /// The bandwidth inside a region [default: 10Gbit/s]
    #[arg(long, value_name = "RATE", value_parser = quantity::bandwidth, hide_short_help = true)]
    bandwidth: Option<Bandwidth>,
    /// The bandwidth between regions [default: 1Gbit/s]
    #[arg(long, value_name = "RATE", value_parser = quantity::bandwidth, hide_short_help = true)]
    transfer_bandwidth: Option<Bandwidth>,
    /// The price of a GB between regions [default: 0.02]
    #[arg(long, value_name = "MONEY", value_parser = quantity::money, hide_short_help = true)]
    transfer_price: Option<Money>,
}

impl Prices {
    fn options(&self) -> PriceOptions {
        let mut options = self.region.iter().fold(PriceOptions::new(), |options, pattern| options.with_region(pattern));
        options = self.types.iter().fold(options, |options, pattern| options.with_type(pattern));
        options = self.arch.iter().fold(options, |options, name| options.with_architecture(name));
        options = self.include.iter().copied().fold(options, PriceOptions::with_included);
        options = self.speed.into_iter().fold(options, PriceOptions::with_speed);
        options = options.map_terms(|mut offer| {
            offer = self.billing.into_iter().fold(offer, Offer::with_billing);
            offer = self.minimum.into_iter().fold(offer, Offer::with_minimum);
            offer = self.boot.into_iter().fold(offer, Offer::with_boot);
            self.quota.into_iter().fold(offer, Offer::with_quota)
        });
        options = self.bandwidth.into_iter().fold(options, PriceOptions::with_bandwidth);
        options = self.transfer_bandwidth.into_iter().fold(options, PriceOptions::with_transfer_bandwidth);
        self.transfer_price.into_iter().fold(options, PriceOptions::with_transfer_price)
    }
}

impl Reading {
    pub(crate) fn reader(&self) -> Reader {
        let reader = Reader::new().with_strict(self.strict).with_shape(self.shape).with_prices(self.prices.options());
        reader.with_limits(self.input_limits.unwrap_or_default())
    }

    pub(crate) fn loader(&self) -> Loader {
        Loader { reader: self.reader(), format: self.format, ..Loader::default() }
    }

    /// Warns if options for price lists are given, and none of these inputs is one.
    pub(crate) fn warn_of_idle_options(&self, inputs: &[Input]) {
        let has_list = inputs.iter().any(|input| input.format() == Some(Format::Prices));
        if !has_list && self.prices.options() != PriceOptions::new() {
            let options = "--region, --boot, --quota and the other options for price lists";
            warn(&[warning(format!(
                "ignored {options}, since no input is one; other platforms take keys or columns such as `boot`"
            ))]);
        }
    }

    /// Fails if more than one of a command's files is standard input.
    pub(crate) fn ensure_one_stream(paths: &[&PathBuf]) -> Result<(), Failure> {
        match paths.iter().filter(|path| path.as_os_str() == "-").count() {
            0 | 1 => Ok(()),
            _ => Err(Failure::Usage("only one file can be read from standard input (`-`)".into())),
        }
    }
}
