//! Planners for work that is spread over several providers.

mod beam;
mod cmaxmtps;
mod cmmtps;
mod cmoheft;
mod ctps;
mod moheft;
mod phases;
mod transfer_aware;

pub use cmaxmtps::Cmaxmtps;
pub use cmmtps::Cmmtps;
pub use cmoheft::Cmoheft;
pub use ctps::Ctps;
pub use moheft::Moheft;
pub use transfer_aware::TransferAware;

const FAMILY: &str = "multi-cloud";
