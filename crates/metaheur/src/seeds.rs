//! The algorithms whose answers a search starts from.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// Planners or placers, which clones share.
pub(crate) struct Seeds<T: ?Sized>(Vec<Arc<T>>);

impl<T: ?Sized> Seeds<T> {
    pub(crate) fn add(&mut self, seeds: impl IntoIterator<Item = Box<T>>) {
        self.0.extend(seeds.into_iter().map(Arc::from));
    }
}

impl<T: ?Sized> Deref for Seeds<T> {
    type Target = [Arc<T>];

    fn deref(&self) -> &[Arc<T>] {
        &self.0
    }
}

impl<T: ?Sized> Default for Seeds<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: ?Sized> Clone for Seeds<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> fmt::Debug for Seeds<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Seeds").field(&self.0.len()).finish()
    }
}
