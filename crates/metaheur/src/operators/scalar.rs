//! Scores as single numbers, for formulas that need more than their order.

use crate::prelude::*;

/// How many times its own size a value grows for each unit of violation.
const PENALTY: f64 = 10.0;

/// How much worse `new` is than `old`, in the unit of their values; 0 if it is no worse.
#[inline]
pub(crate) fn worsening(old: Score, new: Score) -> f64 {
    if new <= old {
        0.0
    } else if new.violation == old.violation {
        new.value - old.value
    } else {
        let size = old.value.abs().max(new.value.abs());
        (new.value - old.value).max(0.0)
            + PENALTY * (new.violation - old.violation) * if size > 0.0 { size } else { 1.0 }
    }
}

/// Fills `costs` with a number for each score, in the same order: its value, or more than any value if it is outside
/// the limits.
pub(crate) fn flatten(scores: impl Iterator<Item = Score> + Clone, costs: &mut Vec<f64>) {
    let values = scores.clone().map(|score| score.value).filter(|value| value.is_finite());
    let least = scores.clone().map(|score| score.violation).fold(f64::INFINITY, f64::min);
    let ceiling = Score::new(least, values.reduce(f64::max).unwrap_or(0.0));
    let cost = |score: Score| match score.violation > least {
        true => ceiling.value + worsening(ceiling, Score::new(score.violation, ceiling.value)),
        false => score.value,
    };
    costs.clear();
    costs.extend(scores.map(|score| cost(score).clamp(-1e300, 1e300)));
}

/// Metropolis's rule: true with the chance `exp(-worsening / temperature)`.
#[inline]
pub(crate) fn accepts(worsening: f64, temperature: f64, rng: &mut Rng) -> bool {
    // No exponential that the generator can draw is above 37.
    worsening <= 0.0
        || temperature == f64::INFINITY
        || worsening < 37.0 * temperature && worsening < temperature * rng.exponential()
}

/// The temperature at which the mean of some worsenings is accepted with a given chance.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Thermometer {
    sum: f64,
    count: f64,
}

impl Thermometer {
    pub(crate) fn add(&mut self, worsening: f64) {
        if worsening > 0.0 && worsening.is_finite() {
            self.sum += worsening;
            self.count += 1.0;
        }
    }

    pub(crate) fn temperature(&self, acceptance: f64) -> f64 {
        if acceptance >= 1.0 { f64::INFINITY } else { self.sum / self.count.max(1.0) / -libm::log(acceptance) }
    }
}

/// A temperature after one cooling. It drops to 0 ahead of the subnormal numbers, which are slow.
pub(crate) fn cooled_once(temperature: f64, cooling: f64) -> f64 {
    if temperature > 1e-300 && cooling > 0.0 { temperature * cooling } else { 0.0 }
}
