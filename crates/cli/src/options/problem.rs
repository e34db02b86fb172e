//! A workload and its platforms.

use std::path::PathBuf;

use stratiform::commands::Loader;
use stratiform::formats::Joined;

use super::Reading;
use crate::messages::{Failure, warn};

#[derive(Debug, clap::Args)]
pub(crate) struct Inputs {
    /// The tasks: TOML, JSON, a table, WfFormat, DAX, DOT, STG, a time matrix, a log (SWF, sacct, Nextflow), or builtin:NAME
    workload: PathBuf,
    /// The machines: TOML, JSON, a table, a price list, or builtin:NAME. Several are merged
    #[arg(long, short, value_name = "FILE")]
    platform: Vec<PathBuf>,
    /// Treat every task as submitted at time 0
    #[arg(long)]
    ignore_releases: bool,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

impl Inputs {
    /// These files and one more, none of which an output may replace.
    pub(crate) fn paths<'a>(&'a self, other: Option<&'a PathBuf>) -> Result<Vec<&'a PathBuf>, Failure> {
        let paths: Vec<_> = std::iter::once(&self.workload).chain(&self.platform).chain(other).collect();
        Reading::ensure_one_stream(&paths).map(|()| paths)
    }

    /// Reads and joins them, with run times padded by a share, and shows the warnings.
    pub(crate) fn read(&self, margin: Option<f64>) -> Result<Joined, Failure> {
        let loader = Loader { ignores_releases: self.ignore_releases, margin, ..self.reading.loader() };
        let (workload, platforms) = (loader.workload(&self.workload)?, loader.platforms(&self.platform)?);
        self.reading.warn_of_idle_options(&platforms);
        let joined = Joined::new(loader.adjusted(workload), platforms)?;
        warn(joined.warnings());
        Ok(joined)
    }
}
