//! `auto`: the best method that we have for each goal of placement.

mod balance;
mod eject;
mod overload;
mod rebuild;
mod refit;
mod regroup;

use balance::Balance;
use overload::Overload;
use rebuild::Rebuild;
use regroup::{Manner, Regroup};

use crate::driver::rounds::{Rounds, Stream};
use crate::model::place::{Finder, Packer};
use crate::model::{Aim, Card, Catalogued, Error, Fidelity, Packing, Placement, Placer, Pool, Rng, Run, Settings};
use crate::seeds::Seeds;

/// The most effort by default where the order of placing matters, and the share of it that may wander from the best.
const ORDERED_EFFORT: u64 = 100_000_000;
const WANDERING: f64 = 0.7;
/// The most of a time limit that goes to emptying the nodes of a cluster one by one.
const SWEEPING: f64 = 0.7;

/// Improves the best of first-fit decreasing and its seeds, by a search that suits the goal.
#[derive(Clone, Debug, Default)]
pub struct Auto {
    seeds: Seeds<dyn Placer>,
}

impl Auto {
    /// Adds placers whose answers it may start from.
    #[must_use]
    pub fn with_seeds(mut self, seeds: impl IntoIterator<Item = Box<dyn Placer>>) -> Self {
        self.seeds.add(seeds);
        self
    }

    fn start<'a>(&self, packing: &'a Packing, aim: &Aim, rounds: &mut Rounds<'_>) -> Packer<'a> {
        let mut best = Packer::new(packing);
        let order = best.largest_first(aim);
        Finder::fill(&mut best, &order, aim);
        rounds.count(1);
        let mut consider = |placement: &Placement| {
            let mut other = Packer::resume(packing, placement);
            Finder::fill(&mut other, &order, aim);
            if other.score(aim) < best.score(aim) {
                best = other;
            }
        };
        packing.warm_start().into_iter().for_each(&mut consider);
        for seed in self.seeds.iter() {
            if !rounds.is_interrupted() {
                // A seed that refuses the packing is simply no seed.
                seed.place(packing, aim, &mut rounds.run.aside()).iter().for_each(&mut consider);
                rounds.count(1);
            }
        }
        best
    }

    /// The search for packings in which items run now, or mind each other beyond a node.
    fn regroup(&self, packing: &Packing, aim: &Aim, rounds: &mut Rounds<'_>, effort: [u64; 2]) -> Placement {
        let mut search = Regroup::new(packing, aim);
        rounds.count(1);
        packing.warm_start().into_iter().for_each(|start| _ = search.consider(Packer::resume(packing, start)));
        // The rules know nothing of where items run, so their answers would move nearly all.
        for seed in self.seeds.iter().filter(|_| !packing.has_origins()) {
            if !rounds.is_interrupted() && !search.is_done() {
                seed.place(packing, aim, &mut rounds.run.aside())
                    .iter()
                    .for_each(|start| _ = search.consider(Packer::resume(packing, start)));
                rounds.count(1);
            }
        }
        search.sweep(&rounds.part(SWEEPING));
        rounds.floor = if packing.has_origins() { -1.0 } else { search.floor };
        for (share, manner) in [(WANDERING, Manner::Wanders), (1.0, Manner::Settles)] {
            if !search.is_done() && !rounds.is_interrupted() {
                search = phase(rounds, effort, share, |rng| search.with(rng, manner));
            }
        }
        search.finish()
    }
}

/// Runs streams of one search, which meet so many times, on a share of what is left. Returns the leader.
fn phase<S: Stream>(rounds: &mut Rounds<'_>, [default, turns]: [u64; 2], share: f64, make: impl Fn(Rng) -> S) -> S {
    let first = rounds.run.evaluations();
    let mut streams: Vec<_> =
        (0..rounds.streams(default)).map(|at| make(rounds.run.rng(first.wrapping_add(at)))).collect();
    let leader = rounds.drive(&mut streams, share, turns as u32);
    streams.swap_remove(leader)
}

impl Placer for Auto {
    fn place(&self, packing: &Packing, aim: &Aim, run: &mut Run) -> Result<Placement, Error> {
        packing.admit(aim)?;
        let (count, most) =
            (packing.items().len() as u64, if *aim == Aim::Imbalance { 10_000_000 } else { 60_000_000 });
        let default = count.saturating_mul(count).saturating_mul(5000).min(most);
        // Streams learn that one has met the bound only when they meet, and a meeting copies the packer.
        let turns = if count <= 2000 { 48 } else { 12 };
        let default = if packing.is_ordered() { default.min(ORDERED_EFFORT) } else { default };
        let mut rounds = Rounds::new(run, default);
        if packing.is_ordered() {
            return Ok(self.regroup(packing, aim, &mut rounds, [default, turns]));
        }
        let mut best = self.start(packing, aim, &mut rounds);
        let hopeless = packing.unplaceable();
        // With all placed on nodes that exist anyway, nothing could be less idle.
        let is_settled =
            aim.resource().is_some() && best.unplaced() == hopeless && packing.pools().iter().all(Pool::is_fixed);
        if best.items().len() == hopeless || is_settled || rounds.is_over(best.score(aim)) {
            return Ok(best.finish());
        }
        let floor = packing.lower_bound(aim) * (1.0 + 1e-9);
        rounds.floor = if matches!(aim, Aim::Idle(_)) || *aim == Aim::Imbalance { 1e-7 } else { floor };
        let can_overload = |packer: &Packer<'_>| packer.unplaced() == hopeless && Overload::applies(packer);
        let share = match aim {
            Aim::Nodes if can_overload(&best) && packing.pools().len() == 1 => 0.0,
            Aim::Imbalance if best.unplaced() == hopeless => 0.0,
            Aim::Nodes | Aim::Imbalance if Overload::applies(&best) => 0.4,
            Aim::Imbalance => 0.4,
            Aim::Cost if Overload::applies(&best) => 0.5,
            _ => 1.0,
        };
        let rebuild = |rounds: &mut Rounds<'_>, best, share| {
            let start = Rebuild::new(best, aim, hopeless, floor);
            phase(rounds, [default, turns], share, |rng| start.with_rng(rng)).finish()
        };
        if share > 0.0 {
            best = rebuild(&mut rounds, best, share);
        }
        match aim {
            Aim::Imbalance => best = phase(&mut rounds, [default, 12], 1.0, |rng| Balance::new(&best, rng)).best,
            Aim::Nodes | Aim::Cost if can_overload(&best) => {
                best = phase(&mut rounds, [default, turns], 1.0, |rng| Overload::new(&best, aim, floor, rng)).best;
            }
            Aim::Nodes | Aim::Cost if share < 1.0 => best = rebuild(&mut rounds, best, 1.0),
            _ => {}
        }
        if matches!(aim, Aim::Nodes | Aim::Cost) {
            let by_price = best.pools_by_price();
            (0..best.nodes()).for_each(|node| _ = best.trade_down(node, &by_price));
        }
        if best.unplaced() > hopeless {
            // The finder passes over added nodes that are empty, so there must be none.
            best = Packer::resume(packing, &best.finish());
            let order: Vec<_> = best.largest_first(aim).into_iter().rev().collect();
            Finder::fill(&mut best, &order, aim);
        }
        Ok(best.finish())
    }
}

impl Catalogued for Auto {
    const CARD: Card = super::card(
        "auto",
        "auto",
        "Starts from the best rules. It then empties nodes or tries cheaper sets of them, by weighted overload and \
         ejection, rebuilds a few nodes at a \
         time for cost, idle resources and items left out, and anneals for balance. Where items run now or mind each \
         other, it empties the nodes that are least worth keeping, and regroups the items in an order that can be \
         carried out. Stops at the lower bound.",
    )
    .with_source(Fidelity::Ours, "Stratiform")
    .with_complexity("the budget");

    fn from_settings(_: &Settings) -> Self {
        Self::default()
    }
}
