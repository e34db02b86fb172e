//! What only Stratiform's own crates share. It may change in any version.

use std::io::{self, Write};
use std::path::Path;

pub use crate::error::printable;
use crate::error::{Diagnostic, Error};
pub use crate::native::Schema;
pub use crate::output::Output;
pub use crate::results::{Body, CentreBody, PlacementBody, ScheduleBody, StatedBound};
pub use crate::study::{Section, StudyFile, Written};
use crate::write::value::{Value, row};

/// An error that is about no file.
pub fn error(message: impl AsRef<str>) -> Error {
    Error::new(message)
}

/// The error for an action on a file that the system refused.
pub fn file_error(path: &Path, action: &str, cause: &io::Error) -> Error {
    Error::io(action, cause).in_file(&path.display().to_string())
}

/// A warning that is about no file.
pub fn warning(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::new(None, None, message.as_ref())
}

/// Writes a row of CSV, in which text stays text in a spreadsheet. What is neither text nor a number is left empty.
pub fn csv_row(cells: &[serde_json::Value], out: &mut dyn Write) -> io::Result<()> {
    let cells = cells.iter().map(|cell| match cell {
        serde_json::Value::String(text) => Value::from(&**text),
        _ => cell.as_u64().map(Value::from).or(cell.as_f64().map(Value::from)).unwrap_or(Value::Null),
    });
    row(&cells.collect::<Vec<_>>(), out)
}
