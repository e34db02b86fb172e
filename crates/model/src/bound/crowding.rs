//! How much must run at once because tasks are not split.
//!
//! Lay some instants evenly inside a span of time. A task that spends more than m of their spacings in that span runs at m
//! of them, wherever it is put. So the load at some instant is at least the sum over tasks, divided by the instants.

/// The most spans that are tried, each some task's window, and the most instants in one.
const SPANS: usize = 48;
const INSTANTS: usize = 6;

/// A task that runs within a window for at least a time, and is a load while it does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stay {
    pub(super) window: [f64; 2],
    pub(super) time: f64,
    pub(super) load: f64,
}

/// A load that the tasks together reach at some instant.
pub(super) fn peak(stays: &[Stay]) -> f64 {
    // Spans are drawn in proportion to the tasks' work.
    let step = stays.iter().map(|stay| stay.load * stay.time).sum::<f64>() / SPANS as f64;
    let (mut sum, mut best) = (0.5f64, 0.0f64);
    for stay in stays.iter().filter(|_| step.is_normal()) {
        let before = sum;
        sum += stay.load * stay.time / step;
        if sum.floor() > before.floor() {
            best = (1..=INSTANTS).map(|instants| mean_load(stays, stay.window, instants as f64)).fold(best, f64::max);
        }
    }
    best
}

fn mean_load(stays: &[Stay], [from, to]: [f64; 2], instants: f64) -> f64 {
    let spacing = (to - from) / (instants + 1.0);
    let load = |stay: &Stay| {
        let inside = stay.time - (from - stay.window[0]).max(stay.window[1] - to).max(0.0) - super::ROUNDING * to;
        stay.load * ((inside / spacing).ceil() - 1.0).clamp(0.0, instants)
    };
    if spacing > 0.0 { stays.iter().map(load).sum::<f64>() / instants } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn tasks_that_fit_a_window_only_once_or_twice_need_cores_of_their_own() {
        let of = |time| peak(&[Stay { window: [30.0, 60.0], time, load: 1.0 }; 12]);
        assert_eq!([of(16.0), of(15.0), of(11.0)], [12.0, 6.0, 6.0]);
    }

    #[test]
    fn no_choice_of_starts_stays_below_it() {
        let mut rng = Rng::new(1);
        for _ in 0..300 {
            let stays = [(); 4].map(|()| {
                let [from, time, slack, load] = [4, 5, 4, 3].map(|most| rng.below(most) as f64);
                Stay { window: [from, from + time + 1.0 + slack], time: time + 1.0, load: load + 1.0 }
            });
            let highest = |choice: usize| {
                let start = |at: usize, stay: &Stay| {
                    (stay.window[0] + (choice >> (2 * at) & 3) as f64).min(stay.window[1] - stay.time)
                };
                let load = |now: f64| {
                    let runs = |&(at, stay): &(usize, &Stay)| (0.0..stay.time).contains(&(now - start(at, stay)));
                    stays.iter().enumerate().filter(runs).map(|(_, stay)| stay.load).sum::<f64>()
                };
                (0..12).map(|now| load(f64::from(now))).fold(0.0, f64::max)
            };
            assert!(peak(&stays) <= (0..256).map(highest).fold(f64::INFINITY, f64::min), "{stays:?}");
        }
    }
}
