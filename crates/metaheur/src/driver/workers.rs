//! Threads that belong to one run.

use std::collections::VecDeque;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A local pool, started when it is first needed.
#[derive(Debug)]
pub(crate) struct Workers {
    threads: usize,
    /// `None` if the system gave no threads, in which case the caller's does the work.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    const MOST: usize = 64;

    /// Up to this many threads.
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads: threads.clamp(1, Self::MOST), pool: OnceLock::new() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on every item, in any order, and returns when all are done.
    pub(crate) fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        match self.pool_for(items.len()) {
            Some(pool) => pool.install(|| items.par_iter_mut().with_max_len(1).for_each(&work)),
            None => items.iter_mut().for_each(work),
        }
    }

    /// Gives every item turns for as long as it asks for another. The items queue for the threads, so they all end at
    /// about the same time even if some are slower.
    pub(crate) fn take_turns<T: Send>(&self, items: &mut [T], turn: impl Fn(&mut T) -> bool + Sync) {
        let Some(pool) = self.pool_for(items.len()) else {
            return items.iter_mut().for_each(|item| while turn(item) {});
        };
        let queue = Mutex::new(items.iter_mut().collect::<VecDeque<_>>());
        let exchange = |unfinished| {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            queue.extend::<Option<_>>(unfinished);
            queue.pop_front()
        };
        pool.broadcast(|_| {
            let mut held = exchange(None);
            while let Some(item) = held {
                held = exchange(turn(item).then_some(item));
            }
        });
    }

    fn pool_for(&self, items: usize) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        (self.threads > 1 && items > 1).then(|| self.pool.get_or_init(start))?.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_gets_the_turns_that_it_asks_for() {
        for threads in [1, 2, 8] {
            let mut items = [(1, 0), (40, 0), (7, 0)];
            Workers::new(threads).take_turns(&mut items, |(wanted, had)| {
                *had += 1;
                had < wanted
            });
            assert_eq!(items, [(1, 1), (40, 40), (7, 7)]);
        }
    }
}
