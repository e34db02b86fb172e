//! Rules that send tasks to the machines' queues, and later move those that have not started.

mod honey_bee_lb;
mod iwrr;

pub use honey_bee_lb::HoneyBeeLb;
pub use iwrr::Iwrr;

use crate::model::Parameter;

const FAMILY: &str = "rebalancer";
const WINDOW: Parameter =
    Parameter::integer("window", 16, 1, 1_000_000, "Tasks at the end of a queue that may be moved");
