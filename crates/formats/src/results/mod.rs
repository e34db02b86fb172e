//! Results: writing them, and reading a schedule or a placement back from one.

mod centre;
mod document;
mod placement;
mod read_placement;
mod read_schedule;
mod rows;
mod schedule;
mod stored;

pub use centre::CentreBody;
pub use document::{Body, ResultDocument, StatedBound};
pub use placement::PlacementBody;
pub(crate) use read_placement::read as read_placement;
pub(crate) use read_schedule::read as read_schedule;
pub use schedule::ScheduleBody;
pub use stored::StoredSchedule;

use crate::log::Flaw;
use crate::record::{Pair, parse_json};
use crate::text::Text;

/// The top level of a stored result in JSON. It is `None` for a table.
fn top_level(text: &Text) -> Result<Option<Vec<Pair<'_>>>, Flaw> {
    if text.is_sheet || !text.body.trim_start().starts_with(['{', '[']) {
        return Ok(None);
    }
    let top = parse_json(&text.body)?;
    crate::version::ensure_known(&top).map(|()| Some(top))
}
