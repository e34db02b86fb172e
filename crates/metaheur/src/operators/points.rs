//! Points of the box from -1 to 1, for searches that move in real numbers.
//!
//! A gene's axis is cut into as many equal cells as it has choices, and a coordinate stands for the cell that it is in.

use std::ops::Range;

use ndarray::Array2;

use crate::prelude::*;

/// A table of reals whose rows are handed out as slices, over which loops vectorise.
#[derive(Clone, Debug)]
pub(crate) struct Rows(Array2<f32>);

impl Rows {
    pub(crate) fn zeros(rows: usize, columns: usize, driver: &mut Driver<'_>) -> Result<Self, Stop> {
        driver.reserve(rows, columns.saturating_mul(size_of::<f32>()))?;
        Ok(Self(Array2::zeros((rows, columns))))
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[f32] {
        self.0.row(row).to_slice().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        self.0.row_mut(row).into_slice().unwrap_or_default()
    }
}

/// A buffer of uniform draws, four from each word of the generator.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draws(Vec<[u16; 4]>);

impl Draws {
    /// Fresh draws, each of which [`unit`] turns into a real.
    #[inline]
    pub(crate) fn fill(&mut self, count: usize, rng: &mut Rng) -> &[u16] {
        self.0.resize(count.div_ceil(4), [0; 4]);
        // A local copy keeps the generator's state in registers.
        let mut local = rng.clone();
        for draws in &mut self.0 {
            let bits = local.bits();
            *draws = [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16];
        }
        *rng = local;
        &self.0.as_flattened()[..count]
    }

    /// Writes a uniformly random position.
    pub(crate) fn scatter(&mut self, position: &mut [f32], rng: &mut Rng) {
        let draws = self.fill(position.len(), rng);
        position.iter_mut().zip(draws).for_each(|(x, &draw)| *x = 2.0 * unit(draw) - 1.0);
    }
}

/// A draw as a real in `[0, 1)`.
#[inline]
pub(crate) fn unit(draw: u16) -> f32 {
    f32::from(draw) * (1.0 / 65_536.0)
}

/// `value` within `-limit..=limit`. Unlike `clamp` it leaves no NaN, and takes two vector instructions.
#[inline]
pub(crate) fn limited(value: f32, limit: f32) -> f32 {
    let value = if value > -limit { value } else { -limit };
    if value < limit { value } else { limit }
}

/// The square of the distance between two positions.
pub(crate) fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    // Eight sums in a fixed order vectorise, and give the same bits at any vector width.
    let ((wide_a, rest_a), (wide_b, rest_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    let mut add =
        |a: &[f32], b: &[f32]| sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += (a - b) * (a - b));
    wide_a.iter().zip(wide_b).for_each(|(a, b)| add(a, b));
    add(rest_a, rest_b);
    sums.iter().sum()
}

/// A costly function of a uniform draw, worked out ahead at evenly spaced draws.
#[derive(Clone, Debug)]
pub(crate) struct Tabulated<const SIZE: usize>([f32; SIZE]);

impl<const SIZE: usize> Tabulated<SIZE> {
    pub(crate) fn new(mut function: impl FnMut(f64) -> f64) -> Self {
        Self(std::array::from_fn(|at| function((at as f64 + 0.5) / SIZE as f64) as f32))
    }

    #[inline]
    pub(crate) fn of(&self, draw: u16) -> f32 {
        self.0[(usize::from(draw) * SIZE) >> 16]
    }
}

/// The cell of a coordinate of the box.
#[inline]
pub(crate) fn cell(x: f32, choices: u32) -> u32 {
    /// Adding this leaves the nearest whole number in the low bits, which vectorises where a cast does not.
    const ROUNDER: f32 = 12_582_912.0;
    let count = choices.min(1 << 22) as i32 as f32;
    let (centre, last) = ((x + 1.0) * 0.5 * count - 0.5, count - 1.0);
    ((if centre < last { centre } else { last }) + ROUNDER).to_bits() - ROUNDER.to_bits()
}

/// A coordinate this share of the way through a cell.
#[inline]
pub(crate) fn coordinate(choice: u32, choices: u32, share: f32) -> f32 {
    (choice as f32 + share) * 2.0 / choices as f32 - 1.0
}

/// Brings a position into the box, and writes the genes that it stands for.
#[inline]
pub(crate) fn settle(position: &mut [f32], genes: &mut [u32], choices: &[u32]) {
    for ((x, gene), &count) in position.iter_mut().zip(genes).zip(choices) {
        *x = limited(*x, 1.0);
        *gene = cell(*x, count);
    }
}

/// A population with a position for each member.
#[derive(Clone, Debug)]
pub(crate) struct Points {
    pub(crate) positions: Rows,
    pub(crate) members: Population,
}

impl Points {
    /// The space's starts and then random points, evaluated.
    pub(crate) fn new(size: usize, driver: &mut Driver<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let mut positions = Rows::zeros(size, driver.choices().len(), driver)?;
        let members = driver.populate(size, rng)?;
        for member in 0..size {
            for ((x, &gene), &count) in
                positions.row_mut(member).iter_mut().zip(members.genes(member)).zip(driver.choices())
            {
                *x = coordinate(gene, count, rng.between(0.01, 0.99) as f32);
            }
        }
        Ok(Self { positions, members })
    }

    /// Points to write into.
    pub(crate) fn blank(size: usize, driver: &mut Driver<'_>) -> Result<Self, Stop> {
        Ok(Self { positions: Rows::zeros(size, driver.choices().len(), driver)?, members: driver.blank(size)? })
    }

    pub(crate) fn duplicate(&self, driver: &mut Driver<'_>) -> Result<Self, Stop> {
        let mut copy = Self::blank(self.size(), driver)?;
        (0..self.size()).for_each(|member| copy.copy_from(member, self, member));
        Ok(copy)
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.members.size()
    }

    #[inline]
    pub(crate) fn at(&self, member: usize) -> &[f32] {
        self.positions.row(member)
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, member: usize) -> &mut [f32] {
        self.positions.row_mut(member)
    }

    #[inline]
    pub(crate) fn fitness(&self, member: usize) -> Score {
        self.members.fitness(member)
    }

    pub(crate) fn copy_from(&mut self, member: usize, other: &Self, source: usize) {
        self.at_mut(member).copy_from_slice(other.at(source));
        self.members.copy_from(member, &other.members, source);
    }

    /// Takes each member of `trials` that `replaces` the one of the same number, given the new and the old fitness.
    pub(crate) fn take(&mut self, trials: &Self, replaces: impl Fn(&Score, &Score) -> bool) {
        for member in 0..self.size() {
            if replaces(&trials.fitness(member), &self.fitness(member)) {
                self.copy_from(member, trials, member);
            }
        }
    }

    /// Becomes the fittest of two sets of points, in order. The first set wins a tie.
    pub(crate) fn select(&mut self, sets: [&Self; 2], order: &mut Vec<(Score, usize, usize)>) {
        order.clear();
        for (set, points) in sets.into_iter().enumerate() {
            order.extend((0..points.size()).map(|member| (points.fitness(member), set, member)));
        }
        order.sort_unstable();
        for (place, &(_, set, member)) in order.iter().enumerate().take(self.size()) {
            self.copy_from(place, sets[set], member);
        }
    }

    /// Brings some members into the box, and evaluates them.
    pub(crate) fn evaluate(&mut self, members: Range<usize>, driver: &mut Driver<'_>) -> Result<(), Stop> {
        for member in members.clone() {
            settle(self.positions.row_mut(member), self.members.genes_mut(member), driver.choices());
        }
        driver.evaluate_all(&mut self.members, members)
    }

    pub(crate) fn evaluate_all(&mut self, driver: &mut Driver<'_>) -> Result<(), Stop> {
        self.evaluate(0..self.size(), driver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_split_the_box_evenly() {
        let mut position = [-7.0, -1.0, -0.34, -0.33, 0.33, 0.34, 1.0, 9.0, f32::NAN];
        let mut genes = [9; 9];
        settle(&mut position, &mut genes, &[3; 9]);
        assert_eq!(genes, [0, 0, 0, 1, 1, 2, 2, 2, 0]);
        assert!((0..1000).all(|choice| cell(coordinate(choice, 1000, 0.01), 1000) == choice));
        assert_eq!([cell(-1.0, 1), cell(1.0, 1)], [0, 0]);
    }
}
