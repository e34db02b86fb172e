//! Streams of arrivals have the rate, rhythm, deadlines and tenants that they are asked for.

use stratiform_env::Generator;
use stratiform_env::model::*;

fn drawn(name: &str, settings: &[(&str, &str)]) -> Workload {
    Generator::named(name).unwrap().generate(&[settings, &[("tasks", "60000"), ("interval", "2")]].concat(), 1).unwrap()
}

/// The mean time between arrivals, and its coefficient of variation.
fn rhythm(workload: &Workload) -> (f64, f64) {
    let gaps: Vec<_> = workload.tasks().windows(2).map(|pair| (pair[1].release() - pair[0].release()).0).collect();
    let [mean, square] = [|gap| gap, |gap| gap * gap]
        .map(|f: fn(f64) -> f64| gaps.iter().copied().map(f).sum::<f64>() / gaps.len() as f64);
    (mean, (square / (mean * mean) - 1.0).sqrt())
}

#[test]
fn bursts_keep_the_mean_rate_and_vary_far_more() {
    let (steady, bursty) = (rhythm(&drawn("poisson", &[])), rhythm(&drawn("bursty", &[])));
    assert!((steady.0 - 2.0).abs() < 0.03 && (steady.1 - 1.0).abs() < 0.02, "{steady:?}");
    // One gap in 30 has a mean of 54.2 s, and the others of 0.2 s.
    assert!((bursty.0 - 2.0).abs() < 0.15 && (bursty.1 - 6.93).abs() < 0.5, "{bursty:?}");
}

#[test]
fn deadlines_and_tenants_are_added_to_the_same_tasks() {
    let (plain, full) = (drawn("poisson", &[]), drawn("poisson", &[("slack", "3"), ("tenants", "2")]));
    for (plain, full) in plain.tasks().iter().zip(full.tasks()) {
        assert_eq!(
            (plain.work(), plain.release(), plain.deadline(), plain.tenant()),
            (full.work(), full.release(), None, None)
        );
        let allowed = (full.deadline().unwrap() - full.release()).0 / full.work().unwrap();
        assert!((0.999..4.001).contains(&allowed), "{allowed}");
    }
    let sent =
        ["tenant-0", "tenant-1"].map(|name| full.tasks().iter().filter(|task| task.tenant() == Some(name)).count());
    assert!(sent[0] + sent[1] == 60_000 && sent[0].abs_diff(40_000) < 400, "{sent:?}");
}
