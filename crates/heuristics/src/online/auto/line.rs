//! The order in which waiting tasks are served.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;

use crate::model::{Cluster, Cores, Seconds, TaskId};
use crate::online::ordered;

/// A job is overdue after this many typical run times, and this share of the time that the backlog needs. More of either
/// shortens the mean wait and lengthens the longest.
const PATIENCE: [f64; 2] = [1.8, 0.25];

/// Where more typical jobs than this run side by side, room comes free sooner, and patience shrinks in proportion.
const CROWD: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Overdue,
    Ranked,
    Sized,
}

/// A place in the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(Reverse<i32>, Class, u64, u64, TaskId);

impl Key {
    /// Which part of the backlog it counts for.
    fn part(self) -> usize {
        usize::from(self.1 == Class::Ranked)
    }
}

/// The cores of all machines, and the sum of their speeds.
fn supply(cluster: &Cluster) -> (f64, f64) {
    cluster.kinds().map(|kind| cluster.spec(kind)).fold((0.0, 0.0), |(cores, speed), spec| {
        let own = spec.count() as f64 * spec.capacity().cores().map_or(1.0, Cores::get);
        (cores + own, speed + own * spec.speed())
    })
}

/// The waiting tasks, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Each with its core-seconds, and the thousandths of cores that it needs on a node.
    keys: BTreeMap<Key, (f64, u64)>,
    /// Those that were placed by size, oldest first. Some have left the line.
    ageing: VecDeque<(Seconds, Key)>,
    most_patience: Seconds,
    /// The core-seconds in the line: of the jobs by themselves, and of the ranked tasks.
    backlog: [f64; 2],
    /// Over all jobs so far: core-seconds, and those times length and times cores.
    seen: [f64; 3],
}

impl Line {
    pub(super) fn new(most_patience: Seconds) -> Self {
        Self { most_patience, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Among those of a priority, the highest rank goes first, which is the time from a task's start to the end of its
    /// workflow. Jobs without one follow, the shortest first.
    pub(super) fn add(&mut self, cluster: &Cluster, task: TaskId, length: f64, rank: Option<f64>) {
        let (class, place) = rank.map_or((Class::Sized, ordered(length)), |rank| (Class::Ranked, !ordered(rank)));
        let key = Key(Reverse(cluster.task(task).priority()), class, place, cluster.serial(task), task);
        if self.keys.is_empty() {
            self.ageing.clear();
            self.backlog = [0.0; 2];
        }
        let cores = cluster.task(task).total_cores().get();
        let work = length * cores;
        self.backlog[key.part()] += work;
        self.keys.insert(key, (work, cluster.task(task).demand().cores().milli()));
        if class == Class::Sized {
            self.seen = [self.seen[0] + work, self.seen[1] + work * length, self.seen[2] + work * cores];
            self.ageing.push_back((cluster.since(task), key));
        }
    }

    /// Whether more than so many tasks wait, none of a lower priority than this one, and keep all machines busy for a time.
    pub(super) fn outlasts(&self, cluster: &Cluster, task: TaskId, many: usize, time: Seconds) -> bool {
        self.keys.len() > many
            && self.keys.last_key_value().is_some_and(|(last, _)| last.0.0 == cluster.task(task).priority())
            && self.backlog[0] + self.backlog[1] > time.0 * supply(cluster).1
    }

    /// How long a job may be passed. The typical run time is the mean over core-seconds, so it is that of the jobs in the way.
    fn patience(&self, cluster: &Cluster) -> Seconds {
        let (cores, speed) = supply(cluster);
        let (typical, backlog) = (self.seen[1] / self.seen[0] * cores / speed, self.backlog[0] / speed);
        let side_by_side = cores / (self.seen[2] / self.seen[0]);
        let typical = typical * (CROWD / side_by_side).min(1.0);
        Seconds((PATIENCE[0] * typical + PATIENCE[1] * backlog).min(self.most_patience.0))
    }

    /// Moves the jobs that have waited too long to the front of their priority, oldest first.
    pub(super) fn promote(&mut self, cluster: &Cluster) {
        if self.ageing.front().is_none_or(|oldest| oldest.0 == cluster.now()) {
            return;
        }
        let patience = self.patience(cluster);
        while let Some((since, key)) = self.ageing.pop_front_if(|oldest| oldest.0 + patience < cluster.now()) {
            if let Some(size) = self.keys.remove(&key) {
                self.keys.insert(Key(key.0, Class::Overdue, ordered(since.0), key.3, key.4), size);
            }
        }
    }

    /// The task behind a place, or the first of all.
    pub(super) fn after(&self, key: Option<Key>) -> Option<(Key, TaskId)> {
        let behind = |key| self.keys.range((Bound::Excluded(key), Bound::Unbounded)).next();
        key.map_or(self.keys.first_key_value(), behind).map(|(&key, _)| (key, key.4))
    }

    /// The last of the tasks right behind a place that need more cores than a gap, and how many they are, up to `most`.
    pub(super) fn too_wide(&self, key: Key, gap: u64, most: usize) -> (Key, usize) {
        let behind = self.keys.range((Bound::Excluded(key), Bound::Unbounded)).take(most);
        let (last, count) =
            behind.take_while(|(_, size)| size.1 > gap).fold((&key, 0), |(_, count), (key, _)| (key, count + 1));
        (*last, count)
    }

    pub(super) fn purge(&mut self, cluster: &Cluster) {
        self.keys.retain(|key, _| !cluster.state(key.4).is_over());
        self.backlog = [0.0; 2];
        self.keys.iter().for_each(|(key, size)| self.backlog[key.part()] += size.0);
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.backlog[key.part()] -= self.keys.remove(&key).map_or(0.0, |size| size.0);
    }
}
