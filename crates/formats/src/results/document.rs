//! The result document.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::rows::{ItemRow, MachineRow, MoveRow, TaskRow, TransferRow};
use crate::error::Diagnostic;
use crate::model::Status;
use crate::version::VERSION;

/// What every command answers. Its JSON is what `--json` prints, and `docs/formats.md` has the inner keys.
///
/// Making one measures the answer, but checks nothing: the status is the caller's word.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ResultDocument {
    /// The version of this format.
    pub format: u32,
    /// The name that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub algorithm: Option<String>,
    /// The seed of every random choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The verdict.
    #[serde(with = "status")]
    pub status: Status,
    /// Why it is no success.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether the work was stopped early, and this is the best answer so far.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The effort spent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluations: Option<u64>,
    /// The weight of each objective.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Value>,
    /// The hard limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<Value>,
    /// The rules of a consolidation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// The figures.
    pub metrics: Value,
    /// The cost, item by item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bill: Option<Value>,
    /// The resource of which a placement has least left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding_resource: Option<String>,
    /// What no answer can beat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<StatedBound>,
    /// Sentences on what was assumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What was repaired, guessed or ignored in the inputs.
    pub warnings: Vec<Warning>,
    /// The options that shaped it, by name.
    pub conditions: Map<String, Value>,
    /// The share by which run times were padded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// The counts of a simulated run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Value>,
    /// The figures of the plan that was replayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<Value>,
    /// The figures of the same decisions on an ideal network, if they differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ideal: Option<Value>,
    /// The spread over many runs, and the chance of meeting the limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Value>,
    /// The waits that the log records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Value>,
    /// The figures of each group of tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Value>>,
    /// The figures on each changed platform.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub what_if: Vec<Value>,
    /// The planner that matched tasks to VMs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planner: Option<String>,
    /// Whether a placement survives the loss of any one node, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub survives_node_loss: Option<Value>,
    /// The rules that it breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub violations: Option<Vec<Value>>,
    /// What is rented.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machines: Option<Vec<MachineRow>>,
    /// The leases that were held before the plan was made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Value>,
    /// The intervals of a consolidation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Vec<Value>>,
    /// Its VMs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vms: Option<Vec<Value>>,
    /// Its migrations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub migrations: Option<Vec<Value>>,
    /// The tasks, in input order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<TaskRow>>,
    /// When data moves over shared links.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transfers: Vec<TransferRow>,
    /// The items, in input order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<ItemRow>>,
    /// The steps for the items that run now, in an order that can be carried out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveRow>>,
    /// The nodes on which items run now, and none afterwards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub freed: Vec<String>,
    /// The nodes that are drained.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drained: Vec<String>,
    /// The nodes that are kept only to survive a loss.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spares: Vec<String>,
    /// The sites that each flow between items passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths: Option<Vec<Value>>,
    /// Placements that are nearly as good.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Point>,
    /// The points of a Pareto front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub front: Option<Vec<Point>>,
    /// The evaluations made at each improvement, and the value reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve: Option<Vec<Value>>,
    /// The seconds of each stage. Nothing else differs between two runs.
    pub timing: Map<String, Value>,
}

/// The figures and rows of one schedule or placement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Point {
    /// The figures.
    pub metrics: Value,
    /// The cost of a schedule, item by item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bill: Option<Value>,
    /// The resource of which a placement has least left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding_resource: Option<String>,
    /// What is rented.
    pub machines: Vec<MachineRow>,
    /// The leases that were held before the plan was made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Value>,
    /// The tasks of a schedule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<TaskRow>>,
    /// When data moves over shared links.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transfers: Vec<TransferRow>,
    /// The items of a placement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<ItemRow>>,
    /// The sites that each of its flows passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths: Option<Vec<Value>>,
}

/// A lower bound, and how far an answer is from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StatedBound {
    /// What is bounded.
    pub objective: String,
    /// The bound, in the unit of that metric.
    pub lower: f64,
    /// `value / lower - 1`, unless the bound is 0.
    pub gap: Option<f64>,
    /// What sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The bound on data-centre runs that do less work too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
}

/// Something that was repaired, guessed or ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Warning {
    /// What, and why.
    pub message: String,
    /// The file that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line there, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The character in that line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

impl StatedBound {
    /// A bound without a cause.
    pub fn new(objective: impl ToString, lower: f64, gap: Option<f64>) -> Self {
        Self { objective: objective.to_string(), lower, gap, ..Self::default() }
    }
}

impl From<&Diagnostic> for Warning {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            message: diagnostic.message().to_owned(),
            file: diagnostic.file().map(str::to_owned),
            line: diagnostic.location().map(|at| at.line()),
            column: diagnostic.location().map(|at| at.column()),
        }
    }
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.file, self.line.zip(self.column)) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: {}", self.message),
            (Some(file), None) => write!(f, "{file}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

impl ResultDocument {
    pub(super) fn new(status: Status) -> Self {
        Self { format: VERSION, status, ..Self::default() }
    }

    /// A document about one answer.
    pub fn of_point(point: Point, status: Status) -> Self {
        let Point { metrics, bill, binding_resource, machines, held, tasks, transfers, items, paths } = point;
        Self {
            metrics,
            bill,
            binding_resource,
            machines: Some(machines),
            held,
            tasks,
            transfers,
            items,
            paths,
            ..Self::new(status)
        }
    }

    /// One of the metrics, such as `makespan_s`.
    pub fn metric(&self, key: &str) -> Option<f64> {
        self.metrics[key].as_f64()
    }

    /// Writes it as JSON. This makes many small writes, so give it a buffered writer.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}

/// An object without the keys that have no value.
pub(super) fn known(mut object: Value) -> Value {
    if let Value::Object(entries) = &mut object {
        entries.retain(|_, value| !value.is_null());
    }
    object
}

mod status {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::model::Status;

    pub(super) fn serialize<S: Serializer>(status: &Status, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(status.name())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Status, D::Error> {
        let name = String::deserialize(from)?;
        let status = Status::ALL.iter().copied().find(|status| status.name() == name);
        status.ok_or_else(|| D::Error::custom(format!("`{name}` is no status")))
    }
}
