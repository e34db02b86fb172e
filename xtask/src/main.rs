//! Tasks for developers: `cargo xtask bench`, `cargo xtask reproduce` and `cargo xtask algorithms`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod algorithms;
mod bench;
#[cfg(test)]
mod layout;
#[cfg(test)]
mod licences;
mod page;
mod reproduce;
mod venv;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

const USAGE: &str = "\
cargo xtask bench [FAMILY]... [--peers]   measure, and write the figures into docs/benchmarks.md
cargo xtask reproduce [EXPERIMENT]...     rerun papers' experiments, and write the verdicts into docs/papers.md
cargo xtask algorithms                    write docs/algorithms.md from the cards";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first() {
        Some((task, rest)) if task == "bench" => bench::run(rest),
        Some((task, rest)) if task == "reproduce" => reproduce::run(rest),
        Some((task, [])) if task == "algorithms" => algorithms::write(),
        _ => bail!("usage:\n{USAGE}"),
    }
}

/// A path in the workspace.
fn workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
