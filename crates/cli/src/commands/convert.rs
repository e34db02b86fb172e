//! `stratiform convert`.

use std::path::PathBuf;

use stratiform::formats::Document;

use crate::Exit;
use crate::messages::{Failure, warn};
use crate::options::{Conversion, Reading};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A workload, a platform or load traces in any format, or builtin:NAME
    input: PathBuf,
    #[command(flatten)]
    conversion: Conversion,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let write = args.conversion.prepare(&[&args.input])?;
    let input = args.reading.loader().any(&args.input)?;
    warn(input.warnings());
    args.reading.warn_of_idle_options(std::slice::from_ref(&input));
    write(Document::from(&input)).map(|()| Exit::Success)
}
