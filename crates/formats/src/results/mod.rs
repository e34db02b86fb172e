//! Results: writing an answer, and reading a schedule back from one.

mod centre;
mod document;
mod placement;
mod rows;
mod schedule;
mod stored;

pub use centre::CentreBody;
pub use document::{Body, ResultDocument, StatedBound};
pub use placement::PlacementBody;
pub use schedule::ScheduleBody;
pub use stored::StoredSchedule;
pub(crate) use stored::read;
