//! Long runs against queueing theory.

use stratiform_sim::model::*;

use crate::common::*;

fn poisson(rate: f64) -> Workload {
    let (mut rng, mut now) = (Rng::new(3), 0.0);
    let mut arrive = |_| {
        now += rng.exponential() / rate;
        (1, rng.exponential(), now)
    };
    bag(&(0..150_000).map(&mut arrive).collect::<Vec<_>>())
}

#[test]
fn waits_agree_with_erlangs_formula() {
    for (servers, rate) in [(1, 0.5), (4, 2.8), (10, 7.5)] {
        let blocking = (1..=servers).fold(1.0, |loss, k| rate * loss / (f64::from(k) + rate * loss));
        let waiting = blocking / (1.0 - rate / f64::from(servers) * (1.0 - blocking));
        let wait =
            in_order(&on(poisson(rate), Machine::new("server").with_count(servers as usize))).metrics().mean_wait;
        assert!((wait.0 * (f64::from(servers) - rate) / waiting - 1.0).abs() < 0.08, "{servers} servers: {wait}");
    }
}

#[test]
fn time_sharing_agrees_with_the_processor_sharing_queue() {
    let flow_time = in_order(&on(poisson(0.6), host(1).with_sharing(Sharing::Time))).metrics().flow_time;
    assert!((flow_time.0 * (1.0 - 0.6) - 1.0).abs() < 0.04, "{flow_time}");
}
