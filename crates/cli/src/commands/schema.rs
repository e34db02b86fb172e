//! `stratiform schema`.

use stratiform::formats::internal::Schema;

use crate::Exit;
use crate::messages::{Failure, print};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// workload, platform, problem (both in one file), placement (items and nodes), or study
    #[arg(default_value = "workload")]
    kind: Schema,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    print(&format!("{}\n", args.kind.to_json().trim_end())).map(|()| Exit::Success)
}
