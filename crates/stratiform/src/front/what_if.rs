//! `--what-if`: the same work on a platform with more machines, fewer, or a further file.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Error;
use crate::formats::{Input, Joined};
use crate::model::Machine;
use crate::model::base::did_you_mean;

/// The most names that a message offers.
const MOST_NAMED: usize = 8;

/// The entry or partition and the change of its count, unless the text is no such change and so names a file.
pub(super) fn resizing(text: &str) -> Option<(&str, isize)> {
    let at = text.rfind(['+', '-']).filter(|&at| at > 0 && !Path::new(text).is_file())?;
    Some((&text[..at], text[at..].parse().ok()?))
}

/// More machines are like the first of the entry or partition, and fewer are taken from the last.
pub(super) fn resized(joined: &Joined, name: &str, change: isize) -> Result<Joined, Error> {
    let platform = joined.problem().platform();
    let mut counts: Vec<_> = platform.machines().iter().filter(|entry| entry.is_in(name)).map(Machine::count).collect();
    let (all, mut fewer) = (counts.iter().sum::<usize>(), change.min(0).unsigned_abs());
    if counts.is_empty() {
        let known = platform.machines().iter().flat_map(|entry| entry.partitions().chain([entry.name()]));
        let (known, near) = (BTreeSet::from_iter(known.clone()), did_you_mean(name, known));
        let some: Vec<_> = known.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
        let hint =
            if near.is_empty() && !some.is_empty() { format!("; try one such as {}", some.join(", ")) } else { near };
        return Err(Error::new(format!("there is no machine entry or partition `{name}`{hint}")));
    } else if fewer > all {
        return Err(Error::new(format!("`{name}` has only {all} machines")));
    }
    counts[0] = counts[0].saturating_add(change.max(0).unsigned_abs());
    for count in counts.iter_mut().rev() {
        (*count, fewer) = (count.saturating_sub(fewer), fewer.saturating_sub(*count));
    }
    let mut counts = counts.into_iter();
    let is_fixed = |machine: &Machine| platform.machines().iter().any(|entry| entry.name() == machine.name());
    joined.clone().with_platform(platform.clone().map_machines(|machine| {
        match (machine.is_in(name) && is_fixed(&machine)).then(|| counts.next()).flatten() {
            Some(count) => machine.with_count(count),
            None => machine,
        }
    }))
}

/// The same work with a further platform, whose machines serve every partition unless they name their own.
pub(super) fn extended(joined: &Joined, further: Vec<Input>) -> Result<Joined, Error> {
    let (workload, platform) = (joined.problem().workload(), joined.problem().platform());
    let names: BTreeSet<_> = workload.tasks().iter().filter_map(|task| platform.partition_of(task)).collect();
    let open = |machine: Machine| match machine.partitions().count() {
        0 => names.iter().copied().fold(machine, Machine::with_partition),
        _ => machine,
    };
    let further = further.into_iter().map(|input| input.map_platform(|platform| platform.map_machines(open)));
    // A log's jobs keep the nodes and partitions that they have on the platform as it is.
    let platforms = [Input::from_platform("the platform", platform.clone())].into_iter().chain(further);
    Joined::new(Input::from_workload("the workload", workload.clone()), platforms)
}
