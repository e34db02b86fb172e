//! The least time in which one machine can run a few tasks, by branch and bound.

/// A task on the machine.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub(super) time: f64,
    /// Its shares of the machine, by resource.
    pub(super) shares: Vec<f64>,
    /// The jobs that it follows, each with the least time from that one's finish to its start.
    pub(super) after: Vec<(usize, f64)>,
}

/// Tries every order in which the jobs could start, each as early as it can but not before the one before it.
struct Search<'a> {
    jobs: &'a [Job],
    starts: Vec<Option<f64>>,
    best: f64,
    best_starts: Vec<f64>,
    steps_left: &'a mut usize,
}

/// The least span and the starts that give it, or `None` if the steps run out first.
///
/// Each job is listed after those that it follows. Jobs of no length take no room.
pub(super) fn least_span(jobs: &[Job], steps_left: &mut usize) -> Option<(f64, Vec<f64>)> {
    let mut search =
        Search { jobs, starts: vec![None; jobs.len()], best: f64::INFINITY, best_starts: Vec::new(), steps_left };
    search.extend(0.0, None, 0.0);
    (*search.steps_left > 0).then_some((search.best, search.best_starts))
}

impl Search<'_> {
    fn placed(&self) -> impl Iterator<Item = (&Job, f64)> + Clone {
        self.jobs.iter().zip(&self.starts).filter_map(|(job, start)| Some((job, (*start)? + job.time)))
    }

    /// No job has started after `now`, so room only grows from there.
    fn earliest(&self, job: &Job, now: f64) -> Option<f64> {
        let mut start = now;
        for &(before, lag) in &job.after {
            start = start.max(self.starts[before]? + self.jobs[before].time + lag);
        }
        loop {
            let running = self.placed().filter(|&(_, finish)| finish > start);
            let fits = |(at, share): (usize, &f64)| {
                share + running.clone().map(|(job, _)| job.shares[at]).sum::<f64>() <= 1.0 + 1e-9
            };
            if job.time == 0.0 || job.shares.iter().enumerate().all(fits) {
                return Some(start);
            }
            start = running.map(|(_, finish)| finish).reduce(f64::min)?;
        }
    }

    /// The span is at least this, whatever order the jobs that are left take.
    fn floor(&self, now: f64) -> f64 {
        let open = self.jobs.iter().zip(&self.starts).filter(|(_, start)| start.is_none()).map(|(job, _)| job);
        let area = |at: usize| {
            let running: f64 = self.placed().map(|(job, finish)| (finish - now).max(0.0) * job.shares[at]).sum();
            running + open.clone().map(|job| job.time * job.shares[at]).sum::<f64>()
        };
        let resources = self.jobs.first().map_or(0, |job| job.shares.len());
        now + (0..resources).map(area).chain(open.clone().map(|job| job.time)).fold(0.0, f64::max)
    }

    fn extend(&mut self, now: f64, last: Option<usize>, span: f64) {
        if *self.steps_left == 0 || span.max(self.floor(now)) >= self.best * (1.0 - 1e-12) {
            return;
        }
        *self.steps_left -= 1;
        if self.starts.iter().all(Option::is_some) {
            (self.best, self.best_starts) = (span, self.starts.iter().flatten().copied().collect());
        }
        for (index, job) in self.jobs.iter().enumerate() {
            let Some(start) = self.starts[index].is_none().then(|| self.earliest(job, now)).flatten() else { continue };
            // Jobs that start together are tried in one order only.
            if start > now || last.is_none_or(|last| last < index) {
                self.starts[index] = Some(start);
                self.extend(start, Some(index), span.max(start + job.time));
                self.starts[index] = None;
            }
        }
    }
}
