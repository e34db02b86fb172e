//! Lengths of time in several parts: `1h 30m` and `01:30:00`.

use super::{Dimension, Notation, number};
use crate::error::quoted;

/// Seconds, from a number with or without a unit, several such numbers, or a clock's notation.
pub(super) fn duration(text: &str, notation: Notation) -> Result<f64, String> {
    if text.contains(':') {
        return match colons(text) {
            Some((seconds, true)) => Ok(seconds),
            Some(_) => Err(format!("`{text}` is ambiguous: write {text}:00 for hours or 00:{text} for minutes")),
            None => Err(format!("{} is not a time such as 01:30:00 or 2-12:00:00", quoted(text))),
        };
    }
    // ISO 8601's `PT1H30M`.
    let mut rest = text.strip_prefix("PT").unwrap_or(text);
    if !number::split(rest).1.contains(|c: char| c.is_ascii_digit()) {
        return notation.with_unit(rest, Dimension::Time);
    }
    let mut total = 0.0;
    while !rest.is_empty() {
        let (digits, after) = number::split(rest);
        let (name, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        if name.is_empty() || !digits.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(format!("{} is not a length of time such as `90 min` or `1h 30m`", quoted(text)));
        }
        let value = number::parse(digits, notation.mark).map_err(|fault| fault.words(text))?;
        total += Dimension::Time.unit_or_fault(name)?.apply(value);
        rest = after.trim_start_matches([' ', ',']);
    }
    Ok(total)
}

/// `[D-]H:MM[:SS[.f]]` or `MM:SS.f` in seconds, and whether it can mean nothing else. `H:MM` alone could be `M:SS`.
pub(super) fn colons(text: &str) -> Option<(f64, bool)> {
    let whole = |digits: &str| digits.parse::<u32>().ok().map(f64::from);
    let sixtieths = |digits: &str| {
        let value = digits.replace(',', ".").parse::<f64>().ok().filter(|value| (0.0..60.0).contains(value));
        value.filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))
    };
    let (days, time) = match ["-", " days, ", " day, ", " days ", " day "].iter().find_map(|by| text.split_once(by)) {
        Some((days, time)) => (Some(whole(days)?), time),
        None => (None, text),
    };
    let (seconds, is_clear) = match time.splitn(4, ':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => (whole(hours)? * 3600.0 + sixtieths(minutes)? * 60.0 + sixtieths(seconds)?, true),
        [minutes, seconds] if seconds.contains(['.', ',']) => (whole(minutes)? * 60.0 + sixtieths(seconds)?, true),
        [hours, minutes] => (whole(hours)? * 3600.0 + sixtieths(minutes)? * 60.0, days.is_some()),
        _ => return None,
    };
    Some((days.unwrap_or(0.0) * 86_400.0 + seconds, is_clear))
}
