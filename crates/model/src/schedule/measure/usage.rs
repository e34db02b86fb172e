//! How each machine is used over time, integrated exactly over the starts and finishes on it.

use crate::base::{MachineId, Money, Seconds};
use crate::problem::{Machine, Problem, Sharing, Site};
use crate::schedule::{Part, Schedule};

/// The totals of one machine.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Use {
    /// Seconds at full load that its tasks amount to.
    pub(super) load: f64,
    /// Seconds in which it runs anything.
    pub(super) busy: f64,
    /// Where its price changes: that price times the seconds in which it runs anything.
    pub(super) paid: f64,
    /// Joules above its idle draw, or the grams of CO₂ that they emit.
    pub(super) dynamic: f64,
}

/// Which totals are wanted beyond the load. They cost a sort where tasks run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Load,
    /// Also the busy time of fixed machines that have a price.
    Cost,
    /// Also the dynamic energy.
    Energy,
    /// Also the carbon of that energy.
    Carbon,
    /// Also the busy time of every machine that has a price.
    Bill,
}

#[derive(Clone, Copy, Debug)]
struct Change {
    machine: MachineId,
    time: f64,
    tasks: i32,
    load: f64,
}

/// Room for working out every machine's [`Use`], kept between schedules.
#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    uses: Vec<Use>,
    changes: Vec<Change>,
}

impl Usage {
    /// The use of each machine, by index.
    pub(super) fn of(&mut self, problem: &Problem, schedule: &Schedule, detail: Detail) -> &[Use] {
        self.uses.clear();
        self.uses.resize(schedule.machines().len(), Use::default());
        self.changes.clear();
        let host = |machine| {
            let kind = schedule.kind_of(problem, machine);
            (problem.spec(kind), (detail == Detail::Carbon).then(|| problem.site(problem.site_of(kind))))
        };
        let mut count = |machine, (spec, site): (&Machine, _), load, start: f64, finish: f64| {
            if finish > start && needs_sweep(spec, schedule.lease(machine).is_none(), detail) {
                self.changes.push(Change { machine, time: start, tasks: 1, load });
                self.changes.push(Change { machine, time: finish, tasks: -1, load: -load });
            } else {
                self.uses[machine.index()].add(spec, site, load, [start, finish], detail);
            }
        };
        schedule.pieces().for_each(|(task, Part { slot, .. })| {
            let host = host(slot.machine);
            let load = host.0.capacity().load(problem.task(task).demand());
            count(slot.machine, host, load, slot.start.0, slot.finish.0);
        });
        for kind in problem.kinds().take(problem.platform().machines().len()) {
            let Some(tenure) = problem.spec(kind).tenure() else { continue };
            for (machine, &(load, until)) in
                problem.machines_of(kind).flat_map(|at| std::iter::repeat(at).zip(&tenure.work))
            {
                count(machine, host(machine), load, tenure.now.0, until.0);
            }
        }
        self.changes.sort_unstable_by(|a, b| {
            a.machine.cmp(&b.machine).then_with(|| a.time.total_cmp(&b.time)).then_with(|| a.load.total_cmp(&b.load))
        });
        for changes in self.changes.chunk_by(|a, b| a.machine == b.machine) {
            let machine = changes[0].machine;
            let (spec, site) = host(machine);
            let (mut tasks, mut load) = (0, 0.0);
            for pair in changes.windows(2) {
                tasks += pair[0].tasks;
                load = if tasks == 0 { 0.0 } else { load + pair[0].load };
                if tasks > 0 {
                    self.uses[machine.index()].add(spec, site, load.min(1.0), [pair[0].time, pair[1].time], detail);
                }
            }
        }
        &self.uses
    }
}

impl Use {
    #[inline]
    fn add(&mut self, spec: &Machine, site: Option<&Site>, load: f64, [from, to]: [f64; 2], detail: Detail) {
        let seconds = to - from;
        self.load += load * seconds;
        self.busy += seconds;
        if let Some(prices) = spec.prices() {
            self.paid += prices.integral(Seconds(from), Seconds(to));
        }
        if let (Detail::Energy | Detail::Carbon, Some(curve)) = (detail, spec.power()) {
            let per_watt = site.map_or(seconds, |site| site.grams_per_watt(Seconds(from), Seconds(to)));
            self.dynamic += (curve.at(load) - curve.at(0.0)).0 * per_watt;
        }
    }

    /// What the time costs in which the machine runs anything.
    #[inline]
    pub(super) fn cost(&self, spec: &Machine) -> Money {
        Money(if spec.prices().is_some() { self.paid } else { spec.price_per_hour().0 * self.busy } / 3600.0)
    }
}

/// Whether a machine ever costs anything.
#[inline]
pub(super) fn has_price(spec: &Machine) -> bool {
    spec.price_per_hour().0 > 0.0 || spec.prices().is_some()
}

/// Whether the totals wanted differ from the sums over single tasks.
#[inline]
fn needs_sweep(spec: &Machine, is_fixed: bool, detail: Detail) -> bool {
    spec.sharing() == Sharing::Time
        || spec.capacity().cores().is_some()
            && match detail {
                Detail::Load => false,
                Detail::Cost => is_fixed && has_price(spec),
                Detail::Energy | Detail::Carbon => spec.power().is_some_and(|curve| curve.points().len() > 2),
                Detail::Bill => has_price(spec),
            }
}
