//! Studies through the public API, a file for each behaviour.
#![allow(clippy::unwrap_used, clippy::panic)]

mod files;
mod goals;
#[cfg(unix)]
mod programs;
mod registry;
mod resuming;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use stratiform::Registry;
use stratiform_study::{Comparison, Study};
use tempfile::TempDir;

type Row = BTreeMap<String, String>;

/// The inputs of most studies: a diamond of tasks on two machines, of which the best plan takes 37.5 s.
const DIAMOND: &str = "workloads = ['tasks.csv']\nplatforms = ['two.toml']\n";

/// A folder to run studies in.
struct Lab {
    folder: TempDir,
    registry: Registry,
}

impl Lab {
    fn new() -> Self {
        let lab = Self { folder: TempDir::new().unwrap(), registry: Registry::standard() };
        lab.write("tasks.csv", "id,runtime,after\nsplit,10,\nleft,60,split\nright,40,split\njoin,5,left|right\n");
        lab.write("two.toml", "[[machines]]\nname = 'box'\ncount = 2\nspeed = 2\nprice_per_hour = 36\n");
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self, text: &str) -> Result<Study<'_>, stratiform::formats::Error> {
        self.write("study.toml", text);
        Study::open(self.path("study.toml"), &self.registry)
    }

    /// Runs a study into `out`, and returns how many runs it had to do.
    fn run(&self, text: &str) -> (usize, Comparison) {
        let study = self.open(text).unwrap();
        let mut session = study.session(self.path("out")).unwrap().with_threads(2);
        let pending = session.pending();
        session.run().unwrap();
        (pending, session.finish().unwrap())
    }

    /// The error that ends a study before it runs.
    fn refusal(&self, text: &str) -> String {
        self.open(text).and_then(|study| study.session(self.path("out")).map(drop)).unwrap_err().to_string()
    }

    /// The rows of `runs.csv`, without their times.
    fn rows(&self) -> Vec<Row> {
        let cells = |line: &str| {
            let parts = line.split('"').enumerate();
            let bare = parts.map(|(at, part)| if at % 2 == 0 { part.replace(',', "\t") } else { part.to_owned() });
            bare.collect::<String>().split('\t').map(str::to_owned).collect::<Vec<_>>()
        };
        let lines: Vec<_> = self.read("out/runs.csv").lines().map(cells).collect();
        let row = |line: &Vec<String>| {
            lines[0].iter().cloned().zip(line.clone()).filter(|cell| cell.0 != "solve_s").collect()
        };
        lines[1..].iter().map(row).collect()
    }

    fn column(&self, key: &str) -> Vec<String> {
        self.rows().iter().map(|row| row[key].clone()).collect()
    }
}
