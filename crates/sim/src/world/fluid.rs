//! Things that all advance at one changing rate: the tasks of a time-sharing machine, or the transfers of one channel.

use std::collections::BTreeSet;

/// Keeps virtual time, which is the progress that any member has made, so that a change of rate touches no member.
#[derive(Clone, Debug)]
pub(super) struct Fluid<T> {
    /// Virtual time, and the real time when it was that.
    progress: f64,
    at: f64,
    rate: f64,
    /// Each with the bits of the virtual time at which it is done.
    members: BTreeSet<(u64, T)>,
}

impl<T: Ord + Copy> Fluid<T> {
    pub(super) fn new() -> Self {
        Self { progress: 0.0, at: 0.0, rate: 0.0, members: BTreeSet::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn rate(&self) -> f64 {
        self.rate
    }

    pub(super) fn set_rate(&mut self, now: f64, rate: f64) {
        self.advance(now);
        self.rate = rate;
    }

    /// Adds a member with this much to do, and returns the mark by which it can be removed.
    pub(super) fn add(&mut self, now: f64, member: T, amount: f64) -> f64 {
        self.advance(now);
        let mark = self.progress + amount;
        self.members.insert((mark.to_bits(), member));
        mark
    }

    /// Removes a member, and returns what it had left to do.
    pub(super) fn remove(&mut self, now: f64, member: T, mark: f64) -> f64 {
        self.advance(now);
        self.members.remove(&(mark.to_bits(), member));
        (mark - self.progress).max(0.0)
    }

    /// When the first member is done at the present rate; infinity if never.
    pub(super) fn next(&self) -> f64 {
        match self.members.first().map(|first| f64::from_bits(first.0) - self.progress) {
            Some(left) if left > 0.0 => self.at + left / self.rate,
            Some(_) => self.at,
            None => f64::INFINITY,
        }
    }

    /// Removes the first member, whose time has come.
    pub(super) fn pop(&mut self, now: f64) -> Option<T> {
        let (mark, member) = self.members.pop_first()?;
        (self.progress, self.at) = (self.progress.max(f64::from_bits(mark)), now);
        Some(member)
    }

    /// An empty one starts again from 0, which clears the rounding.
    fn advance(&mut self, now: f64) {
        self.progress = if self.members.is_empty() { 0.0 } else { self.progress + (now - self.at) * self.rate };
        self.at = now;
    }
}
