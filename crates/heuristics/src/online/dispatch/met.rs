//! Minimum execution time.

use super::{FAMILY, dispatch};
use crate::common::{card, least};
use crate::immediate::BRAUN;
use crate::model::{Card, Catalogued, Fidelity, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};

/// Minimum execution time: each task goes where it runs quickest.
#[derive(Clone, Debug)]
pub struct Met {
    chores: Chores,
}

impl Catalogued for Met {
    const CARD: Card = card(
        "met",
        FAMILY,
        "Each task joins the queue of the machine that runs it quickest, however long that queue is.",
    )
    .with_source(Fidelity::Published, BRAUN)
    .with_needs("run times that differ by machine")
    .with_complexity("O(m) a task");

    fn from_settings(_: &Settings) -> Self {
        Self { chores: Chores::default() }
    }
}

policy!(Met);

impl Decide for Met {
    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        dispatch(desk, |desk, task| least(desk.hosts(task), |host| host.1).map(|host| host.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn load_does_not_matter() {
        assert_eq!(run(Met::default(), &five_tasks()).outcome(), (vec![0, 0, 2, 2, 0], 26.0));
    }
}
