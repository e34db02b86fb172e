//! `stratiform generate`.

use stratiform::commands::settings;
use stratiform::env::Generator;
use stratiform::formats::{Document, Input};

use crate::Exit;
use crate::messages::Failure;
use crate::options::{Conversion, setting};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The generator, such as montage, layered or matrix; `stratiform list` shows them
    generator: String,
    /// The number of tasks
    #[arg(long, short = 'n', value_name = "N")]
    tasks: Option<String>,
    /// A parameter of the generator; `stratiform list NAME` shows them
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    conversion: Conversion,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Failure> {
    let write = args.conversion.prepare(&[])?;
    let mut pairs = settings(&args.set);
    pairs.extend(args.tasks.as_deref().map(|count| ("tasks", count)));
    let workload = Generator::named(&args.generator)?.generate(&pairs, args.seed)?;
    write(Document::from(&Input::from_workload(&args.generator, workload))).map(|()| Exit::Success)
}
