//! Selection, crossover and mutation on whole-number genes.

use crate::prelude::*;

/// Genes redrawn in each child, on average.
pub(crate) const MUTATIONS: Parameter =
    Parameter::real("mutations", 1.0, 0.0, 1e6, "Genes redrawn in each child on average; 1 is a rate of 1/n");

pub(crate) const fn crossover(default: f64) -> Parameter {
    share("crossover", default, "Chance that two parents are crossed")
}

/// The one of `entrants` random members that has the least key.
pub(crate) fn tournament<K: Ord>(size: usize, entrants: usize, key: impl Fn(usize) -> K, rng: &mut Rng) -> usize {
    (0..entrants).map(|_| rng.below(size)).min_by_key(|&member| key(member)).unwrap_or(0)
}

/// A place to cut that leaves a gene on each side, if there are two.
pub(crate) fn cut(length: usize, rng: &mut Rng) -> usize {
    (1 + rng.below(length.saturating_sub(1))).min(length)
}

/// The genes of `first` before `cut`, then those of `second`.
#[inline]
pub(crate) fn splice(child: &mut [u32], first: &[u32], second: &[u32], cut: usize) {
    child[..cut].copy_from_slice(&first[..cut]);
    child[cut..].copy_from_slice(&second[cut..]);
}

/// The genes of `first`, but for those of `second` between two random cuts.
pub(crate) fn two_point(child: &mut [u32], first: &[u32], second: &[u32], rng: &mut Rng) {
    let (a, b) = (cut(child.len(), rng), rng.below(child.len() + 1));
    splice(child, first, second, a.min(b));
    child[a.max(b)..].copy_from_slice(&first[a.max(b)..]);
}

/// A random number below `count` that is none of `taken`, which must leave one.
pub(crate) fn other(count: usize, taken: &[usize], rng: &mut Rng) -> usize {
    std::iter::repeat_with(|| rng.below(count)).find(|pick| !taken.contains(pick)).unwrap_or(0)
}

/// Picks each gene with one chance, at a cost in proportion to the genes picked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sieve {
    /// The mean of an exponential whose floor is the number of genes passed over.
    gap: f64,
}

impl Sieve {
    pub(crate) fn new(chance: f64) -> Self {
        Self { gap: if chance > 0.0 { -1.0 / libm::log1p(-chance.min(1.0)) } else { f64::INFINITY } }
    }

    #[inline]
    pub(crate) fn each(self, length: usize, rng: &mut Rng, mut visit: impl FnMut(usize, &mut Rng)) {
        let mut next = 0;
        loop {
            let skip = rng.exponential() * self.gap;
            if skip.is_nan() || skip >= (length - next) as f64 {
                return;
            }
            next += skip as usize + 1;
            visit(next - 1, rng);
        }
    }

    /// Redraws the genes that it picks.
    #[inline]
    pub(crate) fn mutate(self, genes: &mut [u32], choices: &[u32], rng: &mut Rng) {
        self.each(genes.len(), rng, |gene, rng| genes[gene] = rng.below(choices[gene] as usize) as u32);
    }
}

/// One-point crossover, then mutation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Breeder {
    crossover: f64,
    mutation: Sieve,
}

impl Breeder {
    pub(crate) fn new(crossover: f64, mutations: f64, driver: &Driver<'_>) -> Self {
        Self { crossover, mutation: Sieve::new(mutations / driver.choices().len() as f64) }
    }

    #[inline]
    pub(crate) fn breed(&self, child: &mut [u32], parents: [&[u32]; 2], choices: &[u32], rng: &mut Rng) {
        let cut = if rng.chance(self.crossover) { cut(child.len(), rng) } else { child.len() };
        splice(child, parents[0], parents[1], cut);
        self.mutation.mutate(child, choices, rng);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sieve_picks_every_gene_at_its_rate() {
        let mut rng = Rng::new(1);
        for chance in [0.0, 0.1, 0.7, 1.0] {
            let mut counts = [0.0; 5];
            (0..20_000).for_each(|_| Sieve::new(chance).each(5, &mut rng, |gene, _| counts[gene] += 1.0 / 20_000.0));
            assert!(counts.iter().all(|count| f64::abs(count - chance) < 0.015), "{counts:?} for {chance}");
        }
    }
}
