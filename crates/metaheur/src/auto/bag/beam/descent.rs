//! One pass of the beam through the open tasks.

use super::choices::{Choices, MOST};
use super::prospects::Propagation;

/// A partial schedule is dropped if it is this much less promising than the best, on a scale of logarithms.
const HOPELESS: f32 = 25.0;
/// About this many scores stand for all when the cut is chosen.
const SAMPLE: usize = 1024;
/// The choices of this many tasks fit in one word.
const PAGE: usize = 16;
/// An evaluation of the annealing takes as long as scoring this many partial schedules, or filling this many cells.
const CHILDREN: usize = 2;
const CELLS: usize = 30;

/// The latest choices of a partial schedule, and the place of its earlier ones in the last page.
#[derive(Clone, Copy, Debug, Default)]
struct Trail {
    choices: u32,
    earlier: u32,
}

/// The partial schedules after some tasks.
#[derive(Debug, Default)]
struct Level {
    /// For each, by machine: the columns of room left.
    rooms: Vec<f32>,
    scores: Vec<f32>,
    trails: Vec<Trail>,
}

#[derive(Debug)]
pub(super) struct Descent {
    choices: Choices,
    propagation: Propagation,
    width: usize,
    /// The open tasks that are decided, in all and by machine.
    depth: usize,
    depths: Vec<usize>,
    level: Level,
    spare: Level,
    /// For each partial schedule and choice of the next task: its score.
    children: Vec<f32>,
    pages: Vec<Vec<Trail>>,
}

impl Descent {
    pub(super) fn new(choices: Choices, columns: usize, width: usize) -> Self {
        let (propagation, machines) = (Propagation::new(&choices, columns), choices.room.len());
        let level =
            Level { rooms: vec![(columns - 2) as f32; machines], scores: vec![0.0], trails: vec![Trail::default()] };
        let (spare, children, pages) = Default::default();
        Self { choices, propagation, width, depth: 0, depths: vec![0; machines], level, spare, children, pages }
    }

    pub(super) fn is_over(&self) -> bool {
        self.depth == self.choices.open.len() || self.level.scores.is_empty()
    }

    /// Does a piece of the prospects, or once they are known decides a task. Returns the evaluations that it is worth.
    pub(super) fn step(&mut self) -> usize {
        if self.propagation.is_over() { self.decide() / CHILDREN } else { self.propagation.step(&self.choices) / CELLS }
    }

    /// Decides the next task in every way, keeps the most promising, and returns how many it scored.
    fn decide(&mut self) -> usize {
        if self.depth.is_multiple_of(PAGE) {
            self.pages.push(self.level.trails.clone());
            (0..).zip(&mut self.level.trails).for_each(|(earlier, trail)| *trail = Trail { choices: 0, earlier });
        }
        match self.choices.open[self.depth].1.len() {
            2 => self.branch::<2>(),
            3 => self.branch::<3>(),
            _ => self.branch::<MOST>(),
        }
        self.choices.open[self.depth].1.iter().for_each(|choice| self.depths[choice.machine] += 1);
        self.depth += 1;
        self.children.len()
    }

    fn branch<const N: usize>(&mut self) {
        let (choices, machines) = (&self.choices.open[self.depth].1, self.depths.len());
        let ways: [_; N] = std::array::from_fn(|at| {
            let (machine, own) = (choices[at].machine, &self.propagation.machines[choices[at].machine]);
            let rows = &own.table.as_slice().unwrap_or_default()[self.depths[machine] * own.table.ncols()..];
            let (before, after) = rows[..2 * own.table.ncols()].split_at(own.table.ncols());
            (machine, (choices[at].time / own.cell) as f32, choices[at].cost as f32, before, after)
        });
        self.children.resize(N * self.level.scores.len(), 0.0);
        let parents = self.level.rooms.chunks_exact(machines).zip(&self.level.scores);
        for ((rooms, &score), children) in parents.zip(self.children.as_chunks_mut::<N>().0) {
            let mut base = score;
            for (child, &(machine, length, cost, before, after)) in children.iter_mut().zip(&ways) {
                let (without, left) = (read(after, rooms[machine]), rooms[machine] - length);
                base += without - read(before, rooms[machine]);
                *child = if left >= 0.0 { read(after, left) - without - cost } else { f32::NEG_INFINITY };
            }
            children.iter_mut().for_each(|child| *child += base);
        }
        let (best, cut) = cut(&self.children, self.width);
        let Level { rooms, scores, trails } = &mut self.spare;
        rooms.clear();
        scores.clear();
        trails.clear();
        for (child, score) in self.children.iter().enumerate().filter(|child| *child.1 >= cut).take(2 * self.width) {
            let (parent, (machine, length, ..), start) = (child / N, ways[child % N], rooms.len());
            rooms.extend_from_slice(&self.level.rooms[parent * machines..][..machines]);
            rooms[start + machine] -= length;
            scores.push(score - best);
            let trail = self.level.trails[parent];
            trails.push(Trail { choices: trail.choices | ((child % N) as u32) << (2 * (self.depth % PAGE)), ..trail });
        }
        std::mem::swap(&mut self.level, &mut self.spare);
    }

    /// The machine of each task in the schedule that ends first, if any got through.
    pub(super) fn into_best(mut self) -> Option<Vec<u32>> {
        let least_room = |rooms: &[f32]| {
            rooms
                .iter()
                .zip(&self.propagation.machines)
                .map(|(&room, own)| f64::from(room) * own.cell)
                .fold(f64::INFINITY, f64::min)
        };
        let ends = self.level.rooms.chunks_exact(self.depths.len()).map(least_room).zip(&self.level.trails);
        let mut trail = *ends.max_by(|a, b| a.0.total_cmp(&b.0))?.1;
        for (tasks, page) in self.choices.open.chunks(PAGE).zip(&self.pages).rev() {
            for (at, (task, choices)) in tasks.iter().enumerate() {
                self.choices.cheapest[*task] = choices[(trail.choices >> (2 * at) & 3) as usize].machine as u32;
            }
            trail = page[trail.earlier as usize];
        }
        Some(self.choices.cheapest)
    }
}

/// The value between two columns.
#[inline]
fn read(row: &[f32], at: f32) -> f32 {
    let column = at as i32;
    let pair = &row[column as usize..][..2];
    pair[0] + (pair[1] - pair[0]) * (at - column as f32)
}

/// The best score, and the least that keeps about `width` of them.
fn cut(scores: &[f32], width: usize) -> (f32, f32) {
    let best = scores.iter().fold(f32::MIN, |best, &score| if score > best { score } else { best });
    if scores.len() <= width {
        return (best, best - HOPELESS);
    }
    // The stride shares no factor with the number of choices, so that it samples all of them.
    let stride = scores.len() / SAMPLE / 6 * 6 + 1;
    let mut sample: Vec<_> = scores.iter().copied().step_by(stride).collect();
    let rank = (width / stride).min(sample.len() - 1);
    (best, sample.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1.max(best - HOPELESS))
}
