//! The Standard Task Graph format: a count, then for each task its number, its time and its counted parents.

use super::{Assembly, Word, runtime};
use crate::input::Contents;
use crate::log::{Flaw, Log};
use crate::model::Task;

pub(crate) fn read(log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let text = log.text;
    let mut lines = text.lines();
    let header = lines.next().unwrap_or_default();
    let (at, rows) = (text.offset(header), lines.clone().count());
    let count: usize = header.parse().map_err(|_| Flaw::new(at, "an STG file starts with its count of tasks alone"))?;
    // The count may leave out the dummy entry and exit.
    if !matches!(rows.checked_sub(count), Some(0 | 2)) {
        return Err(Flaw::new(at, format!("the count promises {count} tasks, but {rows} rows follow")));
    }
    let mut assembly = Assembly::default();
    for line in lines {
        let words: Vec<Word<'_>> = line.split_whitespace().map(|word| (word.into(), text.offset(word))).collect();
        match &words[..] {
            [id, time, count, parents @ ..] if count.0.parse() == Ok(parents.len()) => {
                assembly.add(Task::new(id.0.clone()).with_work(runtime(time, log)?), id.1, log)?;
                assembly.links.extend(parents.iter().map(|parent| [parent.clone(), id.clone()]));
            }
            _ => {
                let message = "expected a task's number, its time, a count of parents, and that many parents";
                return Err(Flaw::new(text.offset(line), message));
            }
        }
    }
    assembly.finish(log)
}
