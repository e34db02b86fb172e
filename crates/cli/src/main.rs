//! The `stratiform` command. Only this crate prints, reads the clock, takes Ctrl-C and picks exit codes.

mod commands;
mod interrupt;
mod messages;
mod options;
mod progress;
mod summary;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{check, compare, completions, consolidate, convert, generate, list, place, plan, schema, simulate};
use messages::Failure;
use stratiform::model::Status;

/// Decides where and when work runs on cloud and edge machines. Every answer is checked, and comes with a proven gap.
#[derive(Debug, Parser)]
#[command(name = "stratiform", version, max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Wherever a file goes, builtin:NAME is a built-in one and - is standard input. Try:
  stratiform plan builtin:montage --platform builtin:single
  stratiform plan builtin:inspiral --platform builtin:multi-cloud --minimize cost --deadline 1h
  stratiform simulate builtin:bursty --platform builtin:single
  stratiform consolidate builtin:day --platform builtin:planetlab";

#[derive(Debug, Subcommand)]
enum Command {
    /// Decide ahead of time where and when each task runs
    Plan(Box<plan::Args>),
    /// Validate and score anyone's schedule
    Check(Box<check::Args>),
    /// Run an online policy as work arrives, or replay a plan under contention, noise and failures
    Simulate(Box<simulate::Args>),
    /// Pack items onto nodes: on few, cheaply, or evenly
    Place(Box<place::Args>),
    /// Run a data centre over load traces or tasks, moving VMs so that hosts can sleep
    Consolidate(Box<consolidate::Args>),
    /// Run a study of many algorithms, workloads and seeds, with statistics and pictures
    Compare(compare::Args),
    /// Show the algorithms, built-in inputs and generators, or one of them in full
    List(list::Args),
    /// Draw a seeded workload of any size
    Generate(generate::Args),
    /// Write a workload or a platform in another format, or a built-in one to edit
    Convert(Box<convert::Args>),
    /// Print a JSON Schema of workload, platform or study files, for editors
    Schema(schema::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

/// How a command that produced its output ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// No answer meets the limits, or a schedule breaks the rules.
    NoAnswer = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        if status.is_success() { Self::Success } else { Self::NoAnswer }
    }
}

fn run(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Plan(args) => plan::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Place(args) => place::run(&args),
        Command::Consolidate(args) => consolidate::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::List(args) => list::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}

fn main() -> ExitCode {
    let exit = run(Cli::parse().command).unwrap_or_else(|failure| {
        failure.report();
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
