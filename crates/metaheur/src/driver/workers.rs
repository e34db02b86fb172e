//! Threads that belong to one run.

use std::sync::OnceLock;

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
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match (self.threads > 1 && items.len() > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| items.par_iter_mut().with_max_len(1).for_each(&work)),
            _ => items.iter_mut().for_each(work),
        }
    }
}
