//! The non-dominated schedules found so far, when the goal is a front.

use super::genome::Genome;
use crate::model::algorithm::pareto::{crowding, dominates};
use crate::model::{Rng, Schedule};

/// The most points of a front.
const MOST: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Point {
    pub(super) values: Vec<f64>,
    pub(super) genome: Genome,
    pub(super) schedule: Schedule,
}

impl AsRef<[f64]> for Point {
    fn as_ref(&self) -> &[f64] {
        &self.values
    }
}

/// The area that each point of a front of two objectives dominates alone; infinite at the ends. Dropping by this never
/// lets the front recede, as it does when a good point gives way to a poor one that is less crowded.
fn own_areas(points: &[Point]) -> Vec<f64> {
    let value = |index: usize, axis: usize| points[index].values[axis];
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| value(a, 0).total_cmp(&value(b, 0)));
    let mut areas = vec![f64::INFINITY; points.len()];
    for near in order.windows(3) {
        areas[near[1]] = (value(near[2], 0) - value(near[1], 0)) * (value(near[0], 1) - value(near[1], 1));
    }
    areas
}

#[derive(Clone, Debug, Default)]
pub(super) struct Archive(pub(super) Vec<Point>);

impl Archive {
    /// Keeps a point unless one is as good, and drops the one that adds least when there are too many.
    pub(super) fn offer(&mut self, values: &[f64], genome: &Genome, schedule: &Schedule) {
        let covers =
            |point: &Point| point.values.iter().zip(values).all(|(known, new)| *known <= new + 1e-9 * new.abs());
        if self.0.iter().any(covers) {
            return;
        }
        self.0.retain(|point| !dominates(values, &point.values));
        self.0.push(Point { values: values.to_vec(), genome: genome.clone(), schedule: schedule.clone() });
        if self.0.len() > MOST {
            let worth = if values.len() == 2 { own_areas(&self.0) } else { crowding(&self.0) };
            self.0.remove((0..worth.len()).min_by(|&a, &b| worth[a].total_cmp(&worth[b])).unwrap_or(0));
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|point| self.offer(&point.values, &point.genome, &point.schedule));
    }

    /// A point to search from, and weights that lead outwards from it: along each axis, in inverse proportion to how
    /// far apart its neighbours are, give or take.
    pub(super) fn aim(&self, rng: &mut Rng) -> Option<(&Point, Vec<f64>)> {
        let point = self.0.get(rng.below(self.0.len()))?;
        let weight = |(axis, &own): (usize, &f64)| {
            let values = self.0.iter().map(|other| other.values[axis]);
            let below = values.clone().filter(|&value| value < own).reduce(f64::max);
            let above = values.filter(|&value| value > own).reduce(f64::min);
            let spread = (above.unwrap_or(own) - below.unwrap_or(own)).max(1e-3 * own.abs()).max(1e-12);
            libm::exp(0.7 * rng.normal()) * if below.is_none() { 10.0 } else { 1.0 } / spread
        };
        Some((point, point.values.iter().enumerate().map(weight).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Machine, Platform, Problem, Workload};

    #[test]
    fn a_full_front_never_recedes() {
        let problem = Problem::new(Workload::default(), Platform::new().with_machine(Machine::new("m"))).unwrap();
        let (schedule, mut archive, mut rng) = (Schedule::new(&problem), Archive::default(), Rng::new(1));
        let mut offer = |time: f64, cost: f64| {
            archive.offer(&[time, cost], &Genome::default(), &schedule);
            let mut points: Vec<_> = archive.0.iter().map(|point| (point.values[0], point.values[1])).collect();
            points.push((2.0, 0.0));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            (points.windows(2).map(|pair| (pair[1].0 - pair[0].0) * (2.0 - pair[0].1)).sum::<f64>(), archive.0.len())
        };
        offer(0.0, 1.0);
        let mut last = offer(1.0, 0.0);
        for _ in 0..2000 {
            let time = rng.unit();
            let next = offer(time, 1.0 - time + 0.005 * rng.unit());
            assert!(next.0 >= last.0 - 1e-12, "the area fell from {} to {}", last.0, next.0);
            last = next;
        }
        assert_eq!(last.1, MOST);
    }
}
