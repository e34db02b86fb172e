//! A study at work in its folder.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::path::Path;

use stratiform::formats::{Diagnostic, Error};
use stratiform::model::Cancel;

use crate::folder::{Folder, Journal, Lock};
use crate::row::{FAILED, Row};
use crate::run::Runner;
use crate::{Comparison, Slurm, Study, analysis};

/// A study with its folder, which no other session can take while this one lasts.
///
/// Each run is on disk when it ends, so a session may be cancelled or killed at any time, and the next goes on.
pub struct Session<'s> {
    pub(crate) study: &'s Study<'s>,
    pub(crate) folder: Folder,
    /// The runs to do, in order.
    pub(crate) pending: Vec<usize>,
    retries: bool,
    runner: Runner<'s>,
    warnings: Vec<Diagnostic>,
    threads: usize,
    pub(crate) cancel: Cancel,
    pub(crate) progress: Box<dyn Fn(usize) + Send + Sync + 's>,
    _lock: Lock,
}

impl<'s> Session<'s> {
    pub(crate) fn new(study: &'s Study<'s>, path: &Path) -> Result<Self, Error> {
        let folder = Folder::open(path)?;
        let manifest = study.manifest()?;
        let mut pending = (0..study.runs()).collect();
        drop_done(study, &folder, false, &mut pending)?;
        let runner = Runner::new(study);
        let warnings = runner.check(&pending)?;
        let _lock = folder.lock()?;
        folder.write_manifest(&manifest)?;
        let (cancel, progress) = (Cancel::new(), Box::new(|_| {}));
        Ok(Self { study, folder, pending, retries: false, runner, warnings, threads: 1, cancel, progress, _lock })
    }

    /// Also does the runs again that ended with the status `failed`. Fails if one of their inputs cannot be read.
    pub fn retrying(mut self) -> Result<Self, Error> {
        (self.retries, self.pending) = (true, (0..self.study.runs()).collect());
        self.refresh()?;
        self.warnings = self.runner.check(&self.pending)?;
        Ok(self)
    }

    /// Sets how many runs are done at once on this computer, which does not change their results. The default is 1.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Lets a clone of this handle stop the session. Runs that are under way are then not stored.
    #[must_use]
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Tells `progress`, from any thread, how many runs have ended since [`run`](Self::run) or
    /// [`run_on`](Self::run_on) was called.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(usize) + Send + Sync + 's) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Takes note of the runs that other processes have done.
    pub(crate) fn refresh(&mut self) -> Result<(), Error> {
        drop_done(self.study, &self.folder, self.retries, &mut self.pending)
    }

    /// The number of runs still to do.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// What was repaired, guessed or ignored in the inputs of those runs.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Does the runs on this computer.
    ///
    /// A run that fails is stored with its reason. An error is about the folder, or an input that has changed.
    pub fn run(&mut self) -> Result<(), Error> {
        let journal = Journal::open(self.folder.journal("local"))?;
        self.pending = self.runner.run(&self.pending, journal, self.threads, &self.cancel, &self.progress)?;
        Ok(())
    }

    /// As [`run`](Self::run), as job arrays on a cluster that shares the study's files and folder.
    ///
    /// It waits for the jobs, and submits the runs of lost ones again. Cancelling it cancels them.
    pub fn run_on(&mut self, slurm: &Slurm) -> Result<(), Error> {
        slurm.run(self)
    }

    /// Compares the runs that have ended, and writes `runs.csv`, `summary.json` and `tables/`.
    pub fn finish(self) -> Result<Comparison, Error> {
        drop((self.runner, self.progress));
        let (mut stored, mut words) = (HashMap::<String, Row>::new(), BTreeSet::new());
        self.folder.read(|mut line| {
            // An answer is never replaced, so a run that was done twice counts once.
            if stored.get(&line.key).is_none_or(|earlier| *earlier.status == *FAILED) {
                stored.insert(std::mem::take(&mut line.key), Row::new(line, &mut words));
            }
        })?;
        let (mut rows, mut first) = (Vec::<Option<Row>>::with_capacity(self.study.runs()), HashMap::<_, usize>::new());
        for run in 0..self.study.runs() {
            // Runs that differ only in their names share a key.
            let key = self.study.key(run)?;
            let row = stored.remove(&key).or_else(|| rows[*first.get(&key)?].clone());
            first.entry(key).or_insert(run);
            rows.push(row);
        }
        drop((stored, first));
        analysis::conclude(self.study, rows, &self.folder)
    }
}

impl fmt::Debug for Session<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("folder", &self.folder)
            .field("pending", &self.pending())
            .finish_non_exhaustive()
    }
}

/// Leaves the runs that the folder lacks and, with `retries`, those that failed.
fn drop_done(study: &Study<'_>, folder: &Folder, retries: bool, runs: &mut Vec<usize>) -> Result<(), Error> {
    let mut done = HashSet::new();
    folder.read(|line| done.extend((!retries || line.status != FAILED).then_some(line.key)))?;
    runs.retain(|&run| !study.key(run).is_ok_and(|key| done.contains(&key)));
    Ok(())
}
