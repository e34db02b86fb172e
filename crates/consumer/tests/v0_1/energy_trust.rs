//! `energy-trust`: consolidators, trust-driven planners and the bound on energy.

use std::fmt::Debug;

use stratiform_energy_trust::model::*;
use stratiform_energy_trust::{
    Auto, Dvfs, EnergyBound, EnergyTrust, MinimumMigration, Npa, TdMaxMin, TdMinMin, consolidators, planners,
};
use stratiform_sim::CentreSimulation;

/// Two VMs that each fill a host at their full size, and are a fifth as busy for 1,000 s.
fn run(consolidator: &mut dyn Consolidator) -> (DataCentre, CentreRecord) {
    let host = Machine::new("host").with_count(3).with_power(PowerCurve::linear(Watts(100.0), Watts(200.0)));
    let platform = Platform::new().with_machine(host).with_hosting(Hosting::default().with_vm(Machine::new("vm")));
    let loads = Loads::new(Seconds(100.0), ["a", "b"].map(|name| LoadTrace::new(name, vec![0.2; 10])).into()).unwrap();
    let centre = DataCentre::for_loads(platform, &loads, Regime::Physical).unwrap();
    let record = CentreSimulation::new(&centre).run_traces(&loads, consolidator).unwrap();
    (centre, record)
}

fn usual<T: Catalogued + Default + Clone + Debug + Send + Sync>(name: &str) -> T {
    assert_eq!(T::CARD.name, name);
    T::default()
}

fn kilojoules(mut consolidator: impl Consolidator) -> f64 {
    (run(&mut consolidator).1.metrics.energy.0 / 1000.0).round()
}

#[test]
fn consolidation_saves_what_the_baselines_do_not() -> Result<(), Error> {
    assert_eq!([kilojoules(usual::<Npa>("npa")), kilojoules(usual::<Dvfs>("dvfs"))], [600.0, 240.0]);
    assert!(kilojoules(usual::<Auto>("auto")) < 240.0 && kilojoules(usual::<MinimumMigration>("mm")) < 240.0);
    assert_eq!(kilojoules(MinimumMigration::with(&[("low", "0.1"), ("high", "0.9")])?), 240.0);
    Ok(())
}

#[test]
fn no_listed_consolidator_beats_the_bound() -> Result<(), Error> {
    let all: Vec<Algorithm<dyn Consolidator>> = consolidators();
    for name in ["auto", "npa", "dvfs", "mm", "thr-mmt", "mad-mu", "iqr-mc", "lr-mmt", "lrr-rs", "energy-trust"] {
        let algorithm = all.iter().find(|known| known.card().name == name).unwrap();
        let (centre, record) = run(&mut *algorithm.build(&[])?);
        let bound: EnergyBound = EnergyBound::new(&centre, &record);
        let (floor, lower, cause): (Joules, Joules, &str) = (bound.floor(), bound.lower(), bound.cause());
        let gap: Option<f64> = bound.gap(record.metrics.energy);
        assert!(floor <= lower && lower.0 <= record.metrics.energy.0 * (1.0 + 1e-9), "{name}: {bound:?}");
        assert!(gap >= Some(0.0) && !cause.is_empty() && bound.clone() == bound);
    }
    Ok(())
}

#[test]
fn a_task_that_demands_security_gets_the_safe_vm() -> Result<(), Error> {
    let demand = TrustDemand::default().with_security(3.0).with_relation(Relation::Strong);
    let task = Task::new("payroll").with_work(9.0).with_trust(demand);
    let vms = [Machine::new("fast").with_speed(9.0).with_security(1.0), Machine::new("safe").with_security(3.0)];
    let problem = Problem::new(Workload::from_iter([task]), Platform::from_iter(vms))?;

    let listed: Vec<Algorithm<dyn Planner>> = planners();
    let chosen: [Box<dyn Planner>; 5] = [
        Box::new(usual::<EnergyTrust>("energy-trust")),
        Box::new(EnergyTrust::with(&[("order", "strong-first")])?),
        Box::new(usual::<TdMinMin>("td-min-min")),
        Box::new(usual::<TdMaxMin>("td-max-min")),
        listed.iter().find(|known| known.card().name == "td-min-min").unwrap().build(&[])?,
    ];
    for planner in chosen {
        let schedule = planner.plan(&problem, &Goal::default(), &mut Run::new(0))?.into_best();
        assert!(check(&problem, &schedule).is_empty());
        assert_eq!(Metrics::new(&problem, &schedule).trust, Some(1.0));
    }
    Ok(())
}
