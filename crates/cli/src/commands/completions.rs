//! `stratiform completions`.

use clap::CommandFactory;

use crate::messages::{Failure, print};
use crate::{Cli, Exit};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "stratiform", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
