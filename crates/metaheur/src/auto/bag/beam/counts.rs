//! The loops that count the ways to fill one machine.
//!
//! They are inlined into their caller, which has them compiled for each width of vector. Sums are kept in a fixed
//! number of lanes, so the width changes no result.

/// No way is taken to be less likely than this beside the likeliest, which also keeps clear of subnormal numbers.
const LEAST: f32 = 1e-15;
const LANES: usize = 32;

/// A task as one machine sees it. Its time falls between two columns, which share its chance of coming here.
#[derive(Clone, Copy)]
pub(super) struct Item {
    chance: f32,
    columns: usize,
    beyond: f32,
}

impl Item {
    pub(super) fn new(chance: f64, columns: f64) -> Self {
        let columns = columns.min(1e9);
        Self { chance: chance as f32, columns: columns as usize, beyond: columns.fract() as f32 }
    }

    /// Its two lengths in columns, each with its part.
    #[inline(always)]
    fn lengths(self) -> [(usize, f32); 2] {
        [(self.columns, 1.0 - self.beyond), (self.columns + 1, self.beyond)]
    }
}

/// Fills the rows from the last, where room is only idle time at this price a column.
#[inline(always)]
pub(super) fn count_backwards(table: &mut [f32], items: &[Item], price: f64) {
    let columns = table.len() / (items.len() + 1);
    let (mut odds, decay) = (1.0, libm::exp(-price) as f32);
    for value in &mut table[items.len() * columns..] {
        (*value, odds) = (odds, larger(LEAST, odds * decay));
    }
    for (at, item) in items.iter().enumerate().rev() {
        let (row, next) = table[at * columns..][..2 * columns].split_at_mut(columns);
        scale(row, next, 1.0 - item.chance);
        for (length, part) in item.lengths() {
            add(&mut row[length.min(columns)..], next, item.chance * part);
        }
        normalise(row);
    }
}

/// For each item: the ways to fill the machine with it, over those without.
#[inline(always)]
pub(super) fn cast_votes(table: &[f32], items: &[Item]) -> Vec<f64> {
    let columns = table.len() / (items.len() + 1);
    // The ways to have each room left before an item.
    let (mut ways, mut next) = (vec![0.0; columns], vec![0.0; columns]);
    ways[columns - 2] = 1.0;
    let mut votes = Vec::with_capacity(items.len());
    for (item, after) in items.iter().zip(table[columns..].chunks_exact(columns)) {
        let mut with = 0.0;
        scale(&mut next, &ways, 1.0 - item.chance);
        for (length, part) in item.lengths() {
            with += f64::from(part) * dot(&ways[length.min(columns)..], after);
            add(&mut next, &ways[length.min(columns)..], item.chance * part);
        }
        votes.push(((with + 1e-30) / (dot(&ways, after) + 1e-30)).clamp(1e-4, 1e4));
        normalise(&mut next);
        std::mem::swap(&mut ways, &mut next);
    }
    votes
}

#[inline(always)]
pub(super) fn take_logarithms(table: &mut [f32]) {
    for value in table {
        *value = logarithm(*value);
    }
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

#[inline(always)]
fn scale(row: &mut [f32], values: &[f32], factor: f32) {
    for (scaled, value) in row.iter_mut().zip(values) {
        *scaled = factor * value;
    }
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// `b` is at least as long as `a`.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let (mut sums, (whole, rest)) = ([0.0; LANES], a.as_chunks::<LANES>());
    for (a, b) in whole.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let mut sum = 0.0;
    for (a, b) in rest.iter().zip(&b[whole.len() * LANES..]) {
        sum += a * b;
    }
    f64::from(sum + sums.iter().sum::<f32>())
}

#[inline(always)]
fn normalise(row: &mut [f32]) {
    // Positive numbers sort as their bits do, and the greatest integer does not depend on the order.
    let mut most = 1e-30_f32.to_bits();
    for value in &*row {
        most = most.max(value.to_bits());
    }
    let factor = 1.0 / f32::from_bits(most);
    for value in row {
        *value = larger(LEAST, *value * factor);
    }
}

/// The natural logarithm to about a thousandth, from the bits of a positive number.
#[inline(always)]
fn logarithm(value: f32) -> f32 {
    let (exponent, rest) =
        ((value.to_bits() >> 23) as i32 - 127, f32::from_bits(value.to_bits() & 0x7F_FFFF | 0x3F80_0000) - 1.0);
    exponent as f32 * std::f32::consts::LN_2 + rest * (0.987_5 + rest * (-0.408_4 + rest * 0.114_6))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::model::Rng;

    #[test]
    fn the_width_of_vectors_changes_no_bit() {
        let mut rng = Rng::new(1);
        let items: Vec<_> = (0..20).map(|_| Item::new(rng.between(0.0, 1.0), rng.between(0.0, 90.0))).collect();
        let [narrow, widest] = [Level::baseline(), Level::new()].map(|level| {
            let mut table = vec![0.0; 21 * 8 * LANES];
            dispatch!(level, _ => count_backwards(&mut table, &items, 0.05));
            let votes = dispatch!(level, _ => cast_votes(&table, &items));
            dispatch!(level, _ => take_logarithms(&mut table));
            (table, votes)
        });
        assert_eq!(narrow, widest);
    }

    #[test]
    fn a_machine_votes_for_the_task_that_fills_it() {
        let (items, mut table) = ([60.0, 30.0, 25.0].map(|time| Item::new(0.5, time)), vec![0.0; 4 * 64]);
        count_backwards(&mut table, &items, 1.0);
        let votes = cast_votes(&table, &items);
        assert!(votes[0] > 100.0 && votes[1] < 0.01 && votes[2] < 0.01, "{votes:?}");
        assert!([1e-15, 0.3, 1.0, 1.9].iter().all(|&value| (logarithm(value) - libm::logf(value)).abs() < 2e-3));
    }
}
