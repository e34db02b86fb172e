use stratiform::env::{Generator, builtin};
use stratiform::model::*;
use stratiform::{Consolidated, Consolidation, Load, Registry};

fn run(choices: &Consolidation, load: Load<'_>, platform: &Platform) -> Consolidated {
    let done = choices.run(&Registry::standard(), load, platform, &mut Run::new(1).with_evaluations(50)).unwrap();
    assert_eq!(done.violations(), [], "{choices:?}");
    let (bound, energy) = (done.bound(), done.metrics().energy);
    assert!(
        bound.floor() <= bound.lower() && bound.lower().0 <= energy.0 * (1.0 + 1e-9),
        "{choices:?}: {bound:?} {energy}"
    );
    done
}

/// Unlike hosts, VMs that may be too fast for them, and moves that take no time or several intervals.
fn random_platform(rng: &mut Rng) -> Platform {
    let mut platform = Platform::new();
    for kind in 0..1 + rng.below(3) {
        let mut watts: Vec<_> = (0..1 + rng.below(4)).map(|_| Watts(rng.between(0.0, 200.0))).collect();
        watts.sort_by(Watts::total_cmp);
        let host = Machine::new(format!("host{kind}")).with_count(3 + rng.below(3)).with_power(PowerCurve::new(watts));
        let host = host.with_speed(rng.between(0.5, 2.0)).with_cores(Cores::new(1 + rng.below(4) as u64));
        platform = platform.with_machine(host.with_memory(Bytes::gib(12)));
    }
    let mut hosting = Hosting::default();
    if rng.chance(0.5) {
        hosting = hosting.with_sleep_power(Watts(9.0)).with_wake_time(Seconds(45.0)).with_wake_energy(Joules(500.0));
    }
    for size in 0..3 {
        let vm = Machine::new(format!("vm{size}")).with_count(3).with_speed(rng.between(0.3, 1.5));
        hosting = hosting.with_vm(vm.with_cores(Cores::new(1 + size)).with_memory(Bytes::gib(1 + rng.below(3) as u64)));
    }
    let network = [Network::default(), Network::new(Bandwidth(1e9)), Network::new(Bandwidth(2e7))][rng.below(3)];
    platform.with_network(network).with_hosting(hosting)
}

fn random_loads(rng: &mut Rng, samples: usize) -> Vec<LoadTrace> {
    let share = |rng: &mut Rng| [0.0, 1.0, rng.unit(), 0.2 * rng.unit()][rng.below(4)];
    (0..9).map(|at| LoadTrace::new(format!("t{at}"), (0..samples).map(|_| share(rng)).collect())).collect()
}

fn every_choice() -> Vec<Consolidation> {
    let registry = Registry::standard();
    let names = registry.consolidators().iter().map(|known| known.card().name);
    names
        .flat_map(|name| {
            [Regime::Physical, Regime::CloudSim].map(|regime| Consolidation::new(name).with_regime(regime))
        })
        .collect()
}

#[test]
fn every_run_on_traces_is_valid_above_its_bound_and_repeats() {
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (platform, mut traces) =
            (random_platform(&mut rng), random_loads(&mut rng, if seed == 1 { 1 } else { 18 }));
        traces.truncate(if seed == 0 { 0 } else { 9 });
        let loads = Loads::new(Seconds(100.0), traces).unwrap();
        for choices in every_choice() {
            let [first, again] = [(); 2].map(|()| run(&choices, Load::Traces(&loads), &platform));
            assert_eq!(first.record(), again.record());
        }
    }
}

#[test]
fn every_run_on_tasks_is_valid_and_finishes_them() {
    for seed in 0..6 {
        let (platform, shape) =
            (random_platform(&mut Rng::new(seed)), ["layered", "poisson", "montage"][seed as usize % 3]);
        let workload = Generator::named(shape).unwrap().generate(&[("tasks", "24")], seed).unwrap();
        let workload = if seed == 0 { Workload::new() } else { workload.scaled_by(|task| (task.index() % 3) as f64) };
        for choices in every_choice() {
            let done = run(&choices, Load::Tasks(&workload), &platform);
            assert_eq!(done.record().schedule.as_ref().unwrap().slots().count(), workload.tasks().len());
        }
    }
}

#[test]
fn no_consolidator_sees_the_future() {
    let mut rng = Rng::new(5);
    let (platform, past) = (random_platform(&mut rng), random_loads(&mut rng, 15));
    let futures = [0.0, 1.0].map(|share| {
        let longer = |trace: &LoadTrace| LoadTrace::new(trace.name(), [trace.shares(), &[share; 3]].concat());
        Loads::new(Seconds(100.0), past.iter().map(longer).collect()).unwrap()
    });
    for algorithm in Registry::standard().consolidators() {
        let [calm, busy] = futures.each_ref().map(|loads| {
            let mut moves = run(&Consolidation::new(algorithm.card().name), Load::Traces(loads), &platform)
                .record()
                .migrations
                .clone();
            moves.retain(|one| one.start < Seconds(1500.0));
            moves
        });
        assert_eq!(calm, busy, "{algorithm:?}");
    }
}

#[test]
fn the_whole_scheduler_saves_energy_that_a_baseline_saves_too_once_consolidated() {
    let (workload, platform) = (builtin::workload("trust").unwrap(), builtin::trust_centre(0));
    let metrics = |choices| run(&choices, Load::Tasks(&workload), &platform).metrics().clone();
    let (ours, bare) = (metrics(Consolidation::new("energy-trust")), metrics(Consolidation::new("td-min-min")));
    let helped = metrics(Consolidation::new("mm").with_planner("td-min-min"));
    assert!(ours.migrations > 0 && bare.migrations == 0);
    assert!(ours.energy.max(helped.energy) < bare.energy * 0.6);
    assert!(ours.trust.unwrap().total > bare.trust.unwrap().total);
}

#[test]
fn settings_reach_the_planner_and_strays_are_refused() {
    let (workload, platform) = (builtin::workload("trust").unwrap(), builtin::trust_centre(0));
    let thesis = || Consolidation::new("energy-trust");
    let schedule = |choices| run(&choices, Load::Tasks(&workload), &platform).record().schedule.clone();
    assert_ne!(schedule(thesis()), schedule(thesis().with_setting("order", "strong-first").with_setting("low", "0.4")));
    for choices in [thesis().with_setting("lo", "1"), thesis().with_interval(Seconds(1e-9)), thesis().with_planner("x")]
    {
        let refusal = choices.run(&Registry::standard(), Load::Tasks(&workload), &platform, &mut Run::new(0));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Setting);
    }
}

#[test]
#[ignore = "needs the public data"]
#[cfg(feature = "formats")]
fn cloudsim_is_matched_on_planetlab() {
    use stratiform::formats::{Reader, Source};
    let folder = std::path::PathBuf::from(std::env::var_os("STRATIFORM_DATA").unwrap()).join("planetlab");
    for row in std::fs::read_to_string(folder.join("expected.csv")).unwrap().lines().skip(1) {
        let cells: Vec<_> = row.split(',').collect();
        let input = Reader::new().load(Source::path(folder.join(cells[0]))).unwrap();
        let choices = Consolidation::new(cells[1]).with_regime(Regime::CloudSim);
        let done = run(&choices, Load::Traces(input.loads().unwrap()), &builtin::planetlab(800));
        let [energy, migrations] = [2, 3].map(|at| cells[at].parse::<f64>().unwrap());
        assert!((done.metrics().energy.0 / 3.6e6 - energy).abs() <= 0.015 * energy, "{row}");
        assert!((done.metrics().migrations as f64 - migrations).abs() <= 0.05 * migrations, "{row}");
    }
}
