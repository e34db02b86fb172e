//! From the id of a task to its place.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::{quoted, suggestion};
use crate::log::Flaw;
use crate::model::{Task, TaskId};

/// Finds tasks by id. Of two with one id it finds the first, and the model reports the second.
pub(crate) struct Ids<'a> {
    tasks: &'a [Task],
    /// It holds no keys, so that it stays in the cache.
    index: HashTable<TaskId>,
    hasher: RandomState,
}

impl<'a> Ids<'a> {
    pub(crate) fn new(tasks: &'a [Task]) -> Self {
        let (mut index, hasher) = (HashTable::with_capacity(tasks.len()), RandomState::default());
        let id = |task: &TaskId| tasks[task.index()].id();
        let hash = |task: &TaskId| hasher.hash_one(id(task));
        for task in (0..tasks.len()).map(TaskId::new) {
            index.entry(hash(&task), |other| id(other) == id(&task), hash).or_insert(task);
        }
        Self { tasks, index, hasher }
    }

    #[inline]
    pub(crate) fn get(&self, id: &str) -> Option<TaskId> {
        self.index.find(self.hasher.hash_one(id), |task| self.tasks[task.index()].id() == id).copied()
    }

    #[inline]
    pub(crate) fn find(&self, id: &str, at: usize) -> Result<TaskId, Flaw> {
        self.get(id).ok_or_else(|| {
            Flaw::new(at, format!("there is no task {}{}", quoted(id), suggestion(id, self.tasks.iter().map(Task::id))))
        })
    }
}

/// The same for the ends of listed edges. Those mostly name the next task or one that was named lately, and a guess at
/// these spares a large workload a miss of the cache for each task.
pub(super) struct Ends<'a> {
    ids: &'a Ids<'a>,
    /// By a part of the hash: the task that was last found.
    recent: Vec<TaskId>,
    next: TaskId,
}

impl<'a> Ends<'a> {
    const RECENT: usize = 1 << 14;

    pub(super) fn new(ids: &'a Ids<'a>) -> Self {
        Self { ids, recent: vec![TaskId::new(0); Self::RECENT], next: TaskId::new(0) }
    }

    #[inline]
    pub(super) fn get(&mut self, id: &str) -> Option<TaskId> {
        let is_it = |task: TaskId| self.ids.tasks.get(task.index()).is_some_and(|task| task.id() == id);
        let recent = &mut self.recent[self.ids.hasher.hash_one(id) as usize % Self::RECENT];
        if !is_it(*recent) {
            *recent = if is_it(self.next) { self.next } else { self.ids.get(id)? };
            self.next = self.next.max(TaskId::new(recent.index() + 1));
        }
        Some(*recent)
    }
}
