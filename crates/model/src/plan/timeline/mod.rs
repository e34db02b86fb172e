//! When one machine has room for a task.

mod extras;
mod gaps;
mod profile;
mod steps;

use extras::Extras;
use gaps::Gaps;
use profile::{Amount, Levels, Profile};

use crate::base::{Cores, Demand, Resource};
use crate::problem::{Machine, Problem};

/// What timelines know about a problem's tasks, to search less.
#[derive(Debug)]
pub(super) struct Hints {
    shortest: f64,
    levels: Levels,
    any_exotic: bool,
}

fn amount(demand: &Demand) -> Amount {
    [demand.cores().milli(), demand.memory().0]
}

impl Hints {
    /// The most levels for each resource.
    const LEVELS: usize = 6;

    pub(super) fn new(problem: &Problem) -> Self {
        let tasks = problem.workload().tasks();
        let fastest = problem.kinds().map(|kind| problem.spec(kind).speed()).fold(0.0, f64::max);
        let shortest = if problem.has_uniform_speeds() {
            tasks.iter().filter_map(|task| task.work()).fold(f64::INFINITY, f64::min) / fastest
        } else {
            0.0
        };
        let mut levels = Levels::default();
        if problem.usable_kinds().any(|kind| problem.spec(kind).capacity().cores().is_some()) {
            let mut demands: Vec<Amount> = tasks.iter().map(|task| amount(task.demand())).collect();
            levels.shortest = shortest.max(1e-6);
            levels.least = [0, 1].map(|resource| demands.iter().map(|demand| demand[resource]).min().unwrap_or(0));
            levels.by_resource = [0, 1].map(|resource| Self::levels(&mut demands, resource));
        }
        Self { shortest, levels, any_exotic: tasks.iter().any(|task| task.demand().is_exotic()) }
    }

    /// Quantiles of one resource, each with the least that tasks from there up ask of the other.
    fn levels(demands: &mut [Amount], resource: usize) -> Vec<Amount> {
        demands.sort_unstable_by_key(|demand| (demand[resource], demand[1 - resource]));
        let quantiles =
            (0..Self::LEVELS).map(|level| level * demands.len() / Self::LEVELS).chain(demands.len().checked_sub(1));
        let level_at = |at: usize| {
            let mut level = *demands.get(at)?;
            let first = demands.partition_point(|demand| demand[resource] < level[resource]);
            level[1 - resource] = demands[first..].iter().map(|demand| demand[1 - resource]).min()?;
            (level[resource] > 0).then_some(level)
        };
        let mut levels: Vec<_> = quantiles.filter_map(level_at).collect();
        levels.dedup();
        levels
    }
}

/// The occupation of one machine.
#[derive(Clone, Debug)]
pub(super) struct Timeline(Form);

#[derive(Clone, Debug)]
enum Form {
    /// No two tasks fit side by side.
    Exclusive(Gaps),
    Shared {
        profile: Profile,
        counts_memory: bool,
        extras: Option<Box<Extras>>,
        last_start: f64,
    },
}

impl Timeline {
    /// The timeline of a machine on which nothing can start before `from`.
    pub(super) fn new(machine: &Machine, from: f64, hints: &Hints) -> Self {
        let capacity = machine.capacity();
        let size = [Resource::Cores, Resource::Memory].map(|resource| capacity.amount(resource));
        let holds_two = profile::fits(hints.levels.least.map(|least| least.saturating_mul(2)), size);
        let mut timeline = Self(if capacity.cores().is_some() && (holds_two || machine.running().next().is_some()) {
            let extras = if hints.any_exotic { Extras::new(capacity) } else { None };
            Form::Shared {
                profile: Profile::new(size, from),
                counts_memory: capacity.memory().is_some(),
                extras,
                last_start: 0.0,
            }
        } else {
            Form::Exclusive(Gaps::new(from, hints.shortest))
        });
        timeline.reset(machine, from, hints);
        timeline
    }

    /// The timeline of cores that are on no one machine, as those of a tenant's limit.
    pub(super) fn of_cores(cores: Cores) -> Self {
        let profile = Profile::new([cores.milli(), u64::MAX], 0.0);
        Self(Form::Shared { profile, counts_memory: false, extras: None, last_start: 0.0 })
    }

    /// Forgets the planned tasks.
    #[inline]
    pub(super) fn reset(&mut self, machine: &Machine, from: f64, hints: &Hints) {
        match &mut self.0 {
            Form::Exclusive(gaps) => gaps.reset(machine.running().fold(from, |from, (_, until)| from.max(until.0))),
            Form::Shared { profile, counts_memory, extras, last_start } => {
                profile.reset(from);
                for (demand, until) in machine.running() {
                    profile.hold(until.0, counted(demand, *counts_memory), &hints.levels);
                }
                extras.iter_mut().for_each(|extras| extras.reset(machine));
                *last_start = 0.0;
            }
        }
    }

    /// The first start, from `ready` on, at which a task that fits the empty machine has room.
    #[inline]
    pub(super) fn earliest(&self, ready: f64, length: f64, demand: &Demand) -> f64 {
        match &self.0 {
            Form::Exclusive(gaps) => gaps.earliest(ready, length),
            Form::Shared { profile, counts_memory, extras, .. } => {
                let amount = counted(demand, *counts_memory);
                let mut start = profile.earliest(ready, length, amount);
                while let Some(extras) = extras.as_ref().filter(|_| demand.is_exotic()) {
                    let later = extras.advance(start, length, demand);
                    if later == start {
                        break;
                    }
                    start = profile.earliest(later, length, amount);
                }
                start
            }
        }
    }

    /// The time before which a task would start ahead of one that is already here.
    #[inline]
    pub(super) fn queue_end(&self) -> f64 {
        match &self.0 {
            Form::Exclusive(gaps) => gaps.tail(),
            Form::Shared { last_start, .. } => *last_start,
        }
    }

    /// The time from which nothing runs.
    pub(super) fn end(&self) -> f64 {
        match &self.0 {
            Form::Exclusive(gaps) => gaps.tail(),
            Form::Shared { profile, .. } => profile.end(),
        }
    }

    /// The time from which there is always room for the smallest task.
    pub(super) fn open_from(&self) -> f64 {
        match &self.0 {
            Form::Exclusive(gaps) => gaps.tail(),
            Form::Shared { profile, .. } => profile.full_until(),
        }
    }

    /// The GPU devices that a task would use at a start that has room.
    pub(super) fn choose_devices(&self, start: f64, length: f64, demand: &Demand) -> Vec<u32> {
        match &self.0 {
            Form::Shared { extras: Some(extras), .. } => extras.choose_devices(start, length, demand),
            _ => (0..demand.devices().0 as u32).collect(),
        }
    }

    #[inline]
    pub(super) fn occupy(&mut self, start: f64, finish: f64, demand: &Demand, devices: &[u32], hints: &Hints) {
        match &mut self.0 {
            Form::Exclusive(gaps) => gaps.occupy(start, finish),
            Form::Shared { profile, counts_memory, extras, last_start } => {
                profile.occupy(start, finish, counted(demand, *counts_memory), &hints.levels);
                if let Some(extras) = extras.as_mut().filter(|_| demand.is_exotic()) {
                    extras.occupy(start, finish, demand, devices);
                }
                *last_start = last_start.max(start);
            }
        }
    }

    /// How much longer the machine would be busy with one more task in an interval that has room.
    pub(super) fn added_busy(&self, start: f64, finish: f64) -> f64 {
        match &self.0 {
            Form::Exclusive(_) => finish - start,
            Form::Shared { profile, .. } => profile.idle_within(start, finish),
        }
    }
}

#[inline]
fn counted(demand: &Demand, counts_memory: bool) -> Amount {
    [demand.cores().milli(), if counts_memory { demand.memory().0 } else { 0 }]
}
