//! Quantities as people type them, for files and for command-line flags.
//!
//! A bare number is in seconds, bytes or bytes a second. No quantity is negative.
//!
//! ```
//! use stratiform_formats::model::{Bandwidth, Bytes, Money, Seconds};
//! use stratiform_formats::quantity;
//!
//! assert_eq!(quantity::duration("1h30m")?, Seconds(5400.0));
//! assert_eq!(quantity::duration("01:30:00")?, quantity::duration("90 min")?);
//! assert_eq!(quantity::bytes("2 GiB")?, Bytes::gib(2));
//! assert_eq!(quantity::bandwidth("1 Gbit/s")?, Bandwidth(125e6));
//! assert_eq!(quantity::money("$12.50")?, Money(12.5));
//! # Ok::<(), stratiform_formats::Error>(())
//! ```

mod clock;
mod kubernetes;
mod moment;
mod number;
mod unit;

pub(crate) use kubernetes::quantity as kubernetes_quantity;
pub(crate) use moment::{Date, DayOrder, Moment, SPREADSHEET_DAYS};
pub(crate) use number::{Evidence, Mark};
pub(crate) use unit::{Dimension, Unit};

use crate::error::{Error, quoted};
use crate::model::{Bandwidth, Bytes, Money, Seconds};

/// A length of time: `90`, `500ms`, `90 min`, `1h30m`, `01:30:00` or `2-12:00:00`.
pub fn duration(text: &str) -> Result<Seconds, Error> {
    Notation::default().number(text, Dimension::Time).map(Seconds).map_err(Error::new)
}

/// Events a second: `0.02/h` or `1/day`.
pub fn rate(text: &str) -> Result<f64, Error> {
    Notation::default().number(text, Dimension::Frequency).map_err(Error::new)
}

/// An amount of data: `4096`, `100 MB` or `2 GiB`.
pub fn bytes(text: &str) -> Result<Bytes, Error> {
    Notation::default().whole(text, Dimension::Size).map(Bytes).map_err(Error::new)
}

/// A bandwidth: `125e6`, `1 Gbit/s`, `200 Mbps` or `50 MB/s`.
pub fn bandwidth(text: &str) -> Result<Bandwidth, Error> {
    Notation::default().number(text, Dimension::Bandwidth).map(Bandwidth).map_err(Error::new)
}

/// An amount of money: `12.5`, `$12.50` or `12,50 EUR`. Currencies are never converted.
pub fn money(text: &str) -> Result<Money, Error> {
    Notation::default().number(text, Dimension::Money).map(Money).map_err(Error::new)
}

/// A whole number: `20000`, `20_000` or `2e4`.
pub fn count(text: &str) -> Result<u64, Error> {
    Notation::default().whole(text, Dimension::Plain).map_err(Error::new)
}

/// What the surroundings of a value say about how to read it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notation {
    pub(crate) mark: Mark,
    /// The unit of a bare number, from a column's header.
    pub(crate) unit: Option<Unit>,
    pub(crate) day_order: DayOrder,
}

impl Notation {
    /// The notation of a whole number without a unit, in which a mark before three digits can only group thousands.
    pub(crate) fn of_whole(text: &str) -> Self {
        Self { mark: if text.contains(',') { Mark::Point } else { Mark::Comma }, ..Self::default() }
    }

    /// A finite number of either sign, in the dimension's base unit.
    pub(crate) fn signed(self, text: &str, dimension: Dimension) -> Result<f64, String> {
        let text = text.trim();
        let value = match text.parse::<f64>() {
            Ok(value) if !(self.mark.may_group_by_points() && text.contains('.')) => {
                self.unit.unwrap_or(Unit::ONE).apply(value)
            }
            _ if dimension == Dimension::Time => clock::duration(text, self)?,
            _ => self.with_unit(text, dimension)?,
        };
        if value.is_finite() { Ok(value + 0.0) } else { Err(format!("{} is not a finite number", quoted(text))) }
    }

    /// A number from 0 up, in the dimension's base unit.
    pub(crate) fn number(self, text: &str, dimension: Dimension) -> Result<f64, String> {
        let value = self.signed(text, dimension)?;
        if value >= 0.0 { Ok(value) } else { Err(format!("{} is negative", quoted(text.trim()))) }
    }

    /// A count, or a size rounded to whole bytes. Integers of any size are exact.
    #[inline]
    pub(crate) fn whole(self, text: &str, dimension: Dimension) -> Result<u64, String> {
        let digits = if dimension == Dimension::Size { text.strip_suffix(" B") } else { None };
        if let Some(Ok(exact)) = digits.or(self.unit.is_none().then_some(text)).map(str::parse) {
            return Ok(exact);
        }
        match self.number(text, dimension)? {
            value if value >= u64::MAX as f64 => Err(format!("{} is too large", quoted(text))),
            value if value.fract() != 0.0 && dimension != Dimension::Size => {
                Err(format!("{} is not a whole number", quoted(text)))
            }
            value => Ok(value.round() as u64),
        }
    }

    /// Memory, of which a small bare number is more likely to be megabytes or gigabytes than bytes.
    pub(crate) fn memory(self, text: &str) -> Result<u64, String> {
        let bytes = self.whole(text, Dimension::Size)?;
        let is_bare = || self.unit.is_none() && number::split(text.trim()).1.is_empty();
        if bytes < 1_000_000 && is_bare() && self.number(text, Dimension::Size)? > 0.0 {
            let text = text.trim();
            return Err(format!("{} needs a unit: write \"{text} GiB\" or \"{text} MiB\"", quoted(text)));
        }
        Ok(bytes)
    }

    fn with_unit(self, text: &str, dimension: Dimension) -> Result<f64, String> {
        let is_money = matches!(dimension, Dimension::Money | Dimension::Price);
        let (digits, name) = number::split(if is_money { unit::without_currency(text) } else { text });
        let value = number::parse(digits, self.mark).map_err(|fault| fault.words(text))?;
        // A currency alone leaves the period to the header.
        let is_bare = name.is_empty() || is_money && unit::without_currency(name).is_empty();
        let unit = if is_bare { self.unit.unwrap_or(Unit::ONE) } else { dimension.unit_or_fault(name)? };
        Ok(unit.apply(value))
    }
}
