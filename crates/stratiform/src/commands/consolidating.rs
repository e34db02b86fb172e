//! A load and its data centre, from their files to a result document.

use std::path::{Path, PathBuf};

use super::{Effort, Loader};
use crate::formats::internal::{Body, CentreBody, StatedBound, error};
use crate::formats::{Diagnostic, Error, Input, Joined, ResultDocument};
use crate::model::{self, Platform};
use crate::{Consolidated, Consolidation, Load};

#[derive(Clone, Debug)]
enum Held {
    Traces(model::Loads),
    /// The tasks, with the VMs as their machines.
    Tasks(Box<Joined>),
}

/// What a consolidation runs on, and what was said in reading it.
#[derive(Clone, Debug)]
pub struct Scenario {
    held: Held,
    pub platform: Platform,
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

impl Scenario {
    /// Reads traces or tasks, and the platforms. Without any, that of the tasks' own file is used.
    pub fn read(loader: &Loader, path: &Path, platforms: &[PathBuf]) -> Result<Self, Error> {
        Self::new(loader, loader.load(path)?, platforms)
    }

    /// The same for a load that has been read.
    pub fn new(loader: &Loader, load: Input, platforms: &[PathBuf]) -> Result<Self, Error> {
        let mut parts = loader.platforms(platforms)?;
        if parts.is_empty() {
            load.platform().ok_or_else(|| error("the VMs need hosts: give --platform, such as builtin:planetlab"))?;
            parts.push(load.clone());
        }
        let merged = Input::merge(parts)?;
        let (platform, notes) = (merged.platform().cloned().unwrap_or_default(), load.notes().to_vec());
        let mut warnings = if platforms.is_empty() { Vec::new() } else { merged.warnings().to_vec() };
        platform.validate().or_else(|_| merged.validate())?;
        let held = if let Some(loads) = load.loads() {
            warnings.extend_from_slice(load.warnings());
            Held::Traces(loads.clone())
        } else if platform.hosting().vms().is_empty() {
            let (load, name) = (load.name(), merged.name());
            return Err(error(format!("{name}: the tasks of {load} need VMs to run on; list them under `vms`")));
        } else {
            let load = if platforms.is_empty() { load.without_platform() } else { load };
            let joined = Joined::new(load, [Input::from_platform(merged.name(), platform.of_vms())])?;
            warnings.extend_from_slice(joined.warnings());
            Held::Tasks(Box::new(joined))
        };
        Ok(Self { held, platform, warnings, notes })
    }

    pub fn load(&self) -> Load<'_> {
        match &self.held {
            Held::Traces(loads) => Load::Traces(loads),
            Held::Tasks(joined) => Load::Tasks(joined.problem().workload()),
        }
    }

    /// Gives each fault about a task its file and line.
    pub fn locate(&self, error: model::Error) -> Error {
        if let Held::Tasks(joined) = &self.held { joined.locate(&error) } else { error.into() }
    }
}

/// A run of this algorithm with its parameters.
pub fn consolidation(effort: &Effort) -> Consolidation {
    effort.set.iter().fold(Consolidation::new(&effort.algorithm), |run, (key, value)| run.with_setting(key, value))
}

/// The result document of a checked run.
pub fn centre_document(done: &Consolidated) -> ResultDocument<'_> {
    let (violations, bound) = (done.violations(), done.bound());
    let body = CentreBody { centre: done.centre(), record: done.record(), problem: done.problem(), violations };
    let bound = StatedBound {
        objective: model::Objective::Energy.name().to_owned(),
        lower: bound.lower().0,
        gap: done.gap(),
        cause: Some(bound.cause()),
        floor: Some(bound.floor().0),
    };
    let document = ResultDocument::new(Body::Centre(body), done.status()).with_bound(Some(bound));
    let reason = violations.first().map(|violation| &violation.message);
    reason.into_iter().fold(document.with_field("planner", done.planner()), ResultDocument::with_reason)
}
