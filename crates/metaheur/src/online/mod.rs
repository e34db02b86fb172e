//! Policies that decide as work arrives, and contain a search.

mod ants;
mod hosts;
mod remapping;
mod slots;
mod two_choice_bfo;

pub use ants::{AntMeet, AntSystemSearch};
pub use slots::{Pma, Ttsa};
pub use two_choice_bfo::TwoChoiceBfo;

/// Makes a wrapper of a policy a policy itself, whose default has the defaults of its card.
macro_rules! wrapper {
    ($name:ident) => {
        $crate::catalogue::defaults!($name);

        impl $crate::model::Policy for $name {
            fn react(&mut self, event: &$crate::model::Event, turn: &mut $crate::model::Turn<'_>) {
                self.0.react(event, turn);
            }
        }
    };
}
use wrapper;
