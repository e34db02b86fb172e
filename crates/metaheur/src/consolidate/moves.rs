//! The space that the ants search: for each VM that should move, one of some hosts, or none.

use crate::model::{HostTurn, MachineId, Score, VmId};
use crate::space::{Evaluation, Evaluator, Guide, Space};

/// The least cost of a choice for an ant, which divides by it.
const LEAST_COST: f64 = 1e-6;

/// A gene for each VM. Its choices are the hosts, and then staying.
pub(super) struct Moves<'a> {
    pub(super) turn: &'a HostTurn<'a>,
    pub(super) vms: &'a [VmId],
    pub(super) hosts: &'a [MachineId],
    /// The share of a host's CPU that today's loads may fill.
    pub(super) fill: f64,
}

/// The load and the free memory of each host, as a point is built.
struct Filling<'a> {
    moves: &'a Moves<'a>,
    hosts: Vec<(f64, u64)>,
}

impl Moves<'_> {
    fn filling(&self) -> Filling<'_> {
        let mut filling = Filling { moves: self, hosts: Vec::new() };
        filling.restart();
        filling
    }

    /// The moves of a point that fit.
    pub(super) fn decode(&self, genes: &[u32]) -> Vec<(VmId, MachineId)> {
        let mut filling = self.filling();
        let taken = genes.iter().enumerate().filter(|&(gene, &choice)| filling.take(gene, choice).is_some());
        taken.map(|(gene, &choice)| (self.vms[gene], self.hosts[choice as usize])).collect()
    }
}

impl Filling<'_> {
    /// The power that a choice adds, if it is a host with room. The hosts are to be on, so waking is not counted.
    fn rise(&self, gene: usize, choice: usize) -> Option<f64> {
        let Moves { turn, vms, hosts, fill } = *self.moves;
        let (centre, vm, host, (load, memory)) = (turn.centre(), vms[gene], *hosts.get(choice)?, self.hosts[choice]);
        let (demand, capacity) = (turn.demand(vm), centre.capacity(host));
        let has_cpu = (load + demand <= fill * capacity || load == 0.0) && demand <= centre.ceiling(vm, host);
        (has_cpu && centre.vm_memory(vm).0 <= memory)
            .then(|| (centre.power(host, (load + demand) / capacity) - centre.power(host, load / capacity)).0)
    }

    fn take(&mut self, gene: usize, choice: u32) -> Option<f64> {
        let (rise, turn, vm) = (self.rise(gene, choice as usize)?, self.moves.turn, self.moves.vms[gene]);
        let (load, memory) = &mut self.hosts[choice as usize];
        (*load, *memory) = (*load + turn.demand(vm), *memory - turn.centre().vm_memory(vm).0);
        Some(rise)
    }
}

impl Space for Moves<'_> {
    fn genes(&self) -> usize {
        self.vms.len()
    }

    fn choices(&self, _: usize) -> u32 {
        self.hosts.len() as u32 + 1
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        Box::new(self.filling())
    }

    fn guide(&self) -> Option<Box<dyn Guide + '_>> {
        Some(Box::new(self.filling()))
    }
}

impl Evaluator for Filling<'_> {
    /// The VMs that stay are the violation, and the power that the others add is the value.
    fn evaluate(&mut self, genes: &[u32], _: &mut [f64]) -> Evaluation {
        self.restart();
        let rises = genes.iter().enumerate().filter_map(|(gene, &choice)| self.take(gene, choice));
        let (moved, power) = rises.fold((0, 0.0), |(moved, power), rise| (moved + 1, power + rise));
        Evaluation::new(Score::new((genes.len() - moved) as f64, power))
    }
}

impl Guide for Filling<'_> {
    fn restart(&mut self) {
        let Moves { turn, hosts, .. } = *self.moves;
        self.hosts.clear();
        self.hosts.extend(hosts.iter().map(|&host| (turn.load(host), turn.free_memory(host).0)));
    }

    /// An ant leaves a VM where it is only if no host has room.
    fn costs(&mut self, gene: usize, costs: &mut [f64]) {
        for (choice, cost) in costs.iter_mut().enumerate() {
            *cost = self.rise(gene, choice).map_or(f64::MAX, |rise| rise.max(LEAST_COST));
        }
    }

    fn choose(&mut self, gene: usize, choice: u32) {
        self.take(gene, choice);
    }
}
