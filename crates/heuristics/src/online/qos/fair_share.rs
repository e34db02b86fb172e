//! Fair share.

use super::{EXAMPLE, FAMILY, SHI};
use crate::common::{card, least};
use crate::model::{Card, Catalogued, Fidelity, Parameter, Settings};
use crate::online::desk::{Chores, Decide, Desk, policy};
use crate::online::dispatch::dispatch;
use crate::online::grown;

const PER: Parameter = Parameter::choice("per", &["machine", "core"], "What gets an equal number of tasks");

/// Fair share: every machine is dealt as many tasks as any other.
#[derive(Clone, Debug)]
pub struct FairShare {
    chores: Chores,
    is_by_core: bool,
    dealt: Vec<f64>,
}

impl Catalogued for FairShare {
    const CARD: Card = card(
        "fair-share",
        FAMILY,
        "Deals each task to the machine that has been dealt fewest. That is round robin until a machine is passed \
         over or comes late, which then catches up.",
    )
    .with_source(Fidelity::Reconstructed, SHI)
    .with_needs("nothing")
    .with_complexity("O(m) a task")
    .with_parameters(&[PER])
    .with_example(EXAMPLE);

    fn from_settings(settings: &Settings) -> Self {
        Self { chores: Chores::default(), is_by_core: settings.choice(&PER) == "core", dealt: Vec::new() }
    }
}

policy!(FairShare);

impl Decide for FairShare {
    fn decide(&mut self, desk: &mut Desk<'_, '_>) {
        dispatch(desk, |desk, task| {
            let (machine, _) = least(desk.hosts(task), |&(machine, _)| {
                let seats = if self.is_by_core { desk.cores(machine).get() } else { 1.0 };
                *grown(&mut self.dealt, machine.index()) / seats
            })?;
            self.dealt[machine.index()] += 1.0;
            Some(machine)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::fixtures::*;

    #[test]
    fn it_deals_in_order() {
        assert_eq!(run(FairShare::default(), &slow_and_fast()).outcome(), (vec![0, 1, 0], 10.0));
    }

    #[test]
    fn a_machine_that_was_passed_over_catches_up() {
        let problem = on(jobs(&[(2, 1.0), (2, 1.0), (1, 1.0), (1, 1.0)]), [pool(2), pool(1)]);
        assert_eq!(run(FairShare::default(), &problem).machines, [0, 0, 1, 1]);
    }

    #[test]
    fn it_can_deal_by_cores() {
        let problem = on(bag([1.0; 4]), [pool(3), pool(1)]);
        assert_eq!(run(FairShare::with(&[("per", "core")]).unwrap(), &problem).machines, [0, 1, 0, 0]);
    }
}
