//! Seeded workloads of any size, by name.

mod bag;
mod bursty;
mod cybershake;
mod epigenomics;
mod fork_join;
mod inspiral;
mod layered;
mod mapreduce;
mod matrix;
mod montage;
mod poisson;
mod qos;
mod sketch;
mod stream;
mod trust;
mod two_phase;
mod workflows;

use sketch::Sketch;

use crate::lookup::find;
use crate::model::{Card, Error, ErrorKind, Parameter, Settings, Workload};

/// The most tasks of any generator.
const MOST_TASKS: usize = 5_000_000;
/// The most edges, or entries of a matrix.
const MOST_ENTRIES: usize = 50_000_000;

const TASKS: Parameter = Parameter::integer("tasks", 100, 1, MOST_TASKS, "The number of tasks");
const RUNTIME: Parameter = Parameter::real("runtime", 60.0, 0.01, 1e5, "The mean run time at speed 1, in seconds");
const VARIATION: Parameter =
    Parameter::real("variation", 0.5, 0.0, 10.0, "The deviation of the log-normal run times, over their mean");

const ALL: &[Generator] = &[
    matrix::GENERATOR,
    bag::GENERATOR,
    poisson::GENERATOR,
    bursty::GENERATOR,
    workflows::GENERATOR,
    layered::GENERATOR,
    montage::GENERATOR,
    cybershake::GENERATOR,
    epigenomics::GENERATOR,
    inspiral::GENERATOR,
    fork_join::GENERATOR,
    mapreduce::GENERATOR,
    two_phase::GENERATOR,
    qos::GENERATOR,
    trust::GENERATOR,
];

/// A family of random workloads. One name, settings and seed give the same workload on any computer.
///
/// Each has the parameter `tasks`, and makes exactly that many. With fewer than its shape needs, the last stages are
/// left out. The scientific workflows have the structure that Bharathi et al. describe (Characterization of scientific
/// workflows, 2008), and run times and data sizes in the ranges of the Pegasus project's sample workflows.
///
/// ```
/// use stratiform_env::Generator;
///
/// let layered = Generator::named("layered")?;
/// assert_eq!(layered.generate(&[("tasks", "500"), ("ccr", "2")], 1)?.tasks().len(), 500);
/// assert!(layered.generate(&[("ccr", "-1")], 1).is_err());
/// # Ok::<(), stratiform_env::model::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    card: Card,
    draw: Draw,
}

type Draw = fn(&mut Sketch, &Settings) -> Result<(), Error>;

impl Generator {
    /// The first parameter is the number of tasks.
    const fn new(name: &'static str, summary: &'static str, parameters: &'static [Parameter], draw: Draw) -> Self {
        Self { card: Card::new(name, "", summary).with_parameters(parameters), draw }
    }

    /// Every generator.
    pub fn all() -> &'static [Self] {
        ALL
    }

    /// The generator with this name. The error lists the names.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        find(ALL.iter(), Self::name, "generator", name)
    }

    /// Its name, in lower case with hyphens.
    pub fn name(&self) -> &'static str {
        self.card.name
    }

    /// What it makes, in one line.
    pub fn description(&self) -> &'static str {
        self.card.summary
    }

    /// What can be set.
    pub fn parameters(&self) -> &'static [Parameter] {
        self.card.parameters
    }

    /// Draws a workload, with keys and values as they would be typed. Parameters that are left out have their defaults.
    ///
    /// An unknown key, a value out of range, or more than 50 million edges or matrix entries is an error.
    pub fn generate(&self, settings: &[(&str, &str)], seed: u64) -> Result<Workload, Error> {
        let settings = Settings::parse(&self.card, settings)?;
        let mut sketch = Sketch::new(settings.integer(&self.card.parameters[0]), seed);
        (self.draw)(&mut sketch, &settings)?;
        Ok(sketch.workload)
    }
}

/// Fails if a table of this many rows and columns would be too large.
fn limit(rows: usize, columns: usize, what: &str) -> Result<(), Error> {
    if rows.saturating_mul(columns) <= MOST_ENTRIES {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Setting, format!("{rows} by {columns} makes more than {MOST_ENTRIES} {what}")))
}

/// The sizes of `parts` nearly equal parts of `total`, the larger first.
fn shares(total: usize, parts: usize) -> impl Iterator<Item = usize> {
    (0..parts).map(move |part| total / parts + usize::from(part < total % parts))
}
