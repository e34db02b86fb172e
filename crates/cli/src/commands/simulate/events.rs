//! The event log, as JSON Lines.

use std::io::{self, Write};

use stratiform::model::Problem;
use stratiform::sim::LogEntry;

/// Writes a line for each record. `machines` are the names of the run's machines.
pub(super) fn write(
    records: &[LogEntry],
    problem: &Problem,
    machines: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    for record in records {
        out.write_all(b"{\"time_s\": ")?;
        serde_json::to_writer(&mut *out, &record.time().0)?;
        let task = record.task().map(|task| problem.task(task).id());
        let machine = record.machine().and_then(|machine| machines.get(machine.index())).map(String::as_str);
        for (key, name) in [("event", Some(record.change().name())), ("task", task), ("machine", machine)] {
            if let Some(name) = name {
                write!(out, ", \"{key}\": ")?;
                serde_json::to_writer(&mut *out, name)?;
            }
        }
        out.write_all(b"}\n")?;
    }
    Ok(())
}
