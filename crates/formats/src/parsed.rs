//! A value that was read, with its warnings.

use crate::error::Diagnostic;

/// Something that was read, with what was repaired, guessed or ignored on the way.
#[derive(Clone, Debug)]
pub struct Parsed<T> {
    pub(crate) value: T,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    /// What was read.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// What was read, without the warnings.
    pub fn into_value(self) -> T {
        self.value
    }

    /// What was repaired, guessed or ignored.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
