//! The steps of a profile in time order. They lie in pages, so that a new one in a long profile moves few others.

use std::ops::{Index, IndexMut};

use super::profile::Amount;

/// A page is cut in two when it has more steps than this.
const PAGE: usize = 512;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) time: f64,
    /// Free from this time to the next step's.
    pub(super) free: Amount,
    /// Not held by tasks that run across this instant.
    pub(super) across: Amount,
    /// The most that a task of no length needs at this instant.
    pub(super) instant: Amount,
    /// Planned tasks that run from this time to the next step's.
    pub(super) tasks: u32,
}

/// A page, and a step in it. It holds until the next insertion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(usize, usize);

/// No page is empty.
#[derive(Clone, Debug)]
pub(super) struct Steps {
    pages: Vec<Vec<Step>>,
    /// When each page after the first starts, which spares a search a look into each.
    starts: Vec<f64>,
    len: usize,
}

impl Steps {
    pub(super) fn new(first: Step) -> Self {
        Self { pages: vec![vec![first]], starts: Vec::new(), len: 1 }
    }

    #[inline]
    pub(super) fn reset(&mut self, first: Step) {
        self.pages.truncate(1);
        self.starts.clear();
        self.pages[0].clear();
        self.pages[0].push(first);
        self.len = 1;
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The step that is this many before the last, or the first of the last page.
    #[inline]
    pub(super) fn before_last(&self, count: usize) -> Place {
        let page = self.pages.len() - 1;
        Place(page, self.pages[page].len().saturating_sub(count + 1))
    }

    /// The step that holds a time, or the first.
    #[inline]
    pub(super) fn holding(&self, time: f64) -> Place {
        let page = self.starts.partition_point(|&start| start <= time);
        // Most times are near the end, where the steps are in the cache, so the search widens from there.
        let steps = &self.pages[page];
        let (mut from, mut to, mut stride) = (steps.len(), steps.len(), 4);
        while from > 0 && steps.get(from).is_none_or(|step| step.time > time) {
            (from, to, stride) = (from.saturating_sub(stride), from, 4 * stride);
        }
        Place(page, (from + steps[from..to].partition_point(|step| step.time <= time)).saturating_sub(1))
    }

    #[inline]
    pub(super) fn after(&self, Place(page, at): Place) -> Option<Place> {
        if at + 1 < self.pages[page].len() {
            Some(Place(page, at + 1))
        } else {
            self.pages.get(page + 1).map(|_| Place(page + 1, 0))
        }
    }

    /// The steps from a place on.
    #[inline]
    pub(super) fn from(&self, Place(page, at): Place) -> impl Iterator<Item = &Step> + Clone {
        self.pages[page][at..].iter().chain(self.pages[page + 1..].iter().flatten())
    }

    #[inline]
    pub(super) fn insert_after(&mut self, Place(page, at): Place, step: Step) -> Place {
        self.pages[page].insert(at + 1, step);
        self.len += 1;
        if self.pages[page].len() <= PAGE {
            return Place(page, at + 1);
        }
        let upper = self.pages[page].split_off(PAGE / 2);
        self.pages[page].shrink_to(PAGE / 2 + PAGE / 8);
        self.starts.insert(page, upper[0].time);
        self.pages.insert(page + 1, upper);
        self.holding(step.time)
    }
}

impl Index<Place> for Steps {
    type Output = Step;

    #[inline]
    fn index(&self, Place(page, at): Place) -> &Step {
        &self.pages[page][at]
    }
}

impl IndexMut<Place> for Steps {
    #[inline]
    fn index_mut(&mut self, Place(page, at): Place) -> &mut Step {
        &mut self.pages[page][at]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn stays_in_order_over_many_pages() {
        let step = |time| Step { time, free: [0; 2], across: [0; 2], instant: [0; 2], tasks: 0 };
        let (mut rng, mut steps) = (Rng::new(0), Steps::new(step(0.0)));
        for time in (0..4 * PAGE).map(|_| rng.unit()) {
            let place = steps.insert_after(steps.holding(time), step(time));
            assert_eq!(steps[place].time, time);
        }
        let walked =
            std::iter::successors(Some(Place::default()), |&place| steps.after(place)).map(|at| steps[at].time);
        assert!(walked.clone().is_sorted() && walked.eq(steps.from(Place::default()).map(|step| step.time)));
        assert_eq!((steps.from(Place::default()).count(), steps.len()), (4 * PAGE + 1, 4 * PAGE + 1));
    }
}
