//! Threads that belong to one run.

use std::collections::VecDeque;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The caller's thread and a local pool, which is started when it is first needed.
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

    /// Does all jobs, in any order. Each thread works with a tool of its own, and takes the next job when it is free.
    pub(crate) fn share<T: Send, J: Send>(
        &self,
        tools: &mut [T],
        jobs: &mut [J],
        work: impl Fn(&mut T, &mut J) + Sync,
    ) {
        self.queue(tools, jobs, |tool, job| {
            work(tool, job);
            false
        });
    }

    /// Gives every job turns for as long as it asks for another, so they all end at about the same time even if some
    /// are slower.
    pub(crate) fn take_turns<J: Send>(&self, jobs: &mut [J], turn: impl Fn(&mut J) -> bool + Sync) {
        self.queue(&mut vec![(); self.threads], jobs, |(), job| turn(job));
    }

    fn queue<T: Send, J: Send>(&self, tools: &mut [T], jobs: &mut [J], turn: impl Fn(&mut T, &mut J) -> bool + Sync) {
        let hands = tools.len().min(jobs.len()).min(self.threads);
        let Some((own, others)) = tools[..hands].split_first_mut() else { return };
        let start = || ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
        let Some(Some(pool)) = (hands > 1).then(|| self.pool.get_or_init(start)) else {
            return jobs.iter_mut().for_each(|job| while turn(own, job) {});
        };
        let queue = Mutex::new(jobs.iter_mut().collect::<VecDeque<_>>());
        let exchange = |unfinished| {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            queue.extend::<Option<_>>(unfinished);
            queue.pop_front()
        };
        let serve = &|tool: &mut T| {
            let mut held = exchange(None);
            while let Some(job) = held {
                held = exchange(turn(tool, job).then_some(job));
            }
        };
        pool.in_place_scope(|scope| {
            others.iter_mut().for_each(|tool| scope.spawn(move |_| serve(tool)));
            serve(own);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_gets_the_turns_that_it_asks_for() {
        for threads in [1, 2, 8] {
            let mut jobs = [(1, 0), (40, 0), (7, 0)];
            Workers::new(threads).take_turns(&mut jobs, |(wanted, had)| {
                *had += 1;
                had < wanted
            });
            assert_eq!(jobs, [(1, 1), (40, 40), (7, 7)]);
        }
    }
}
