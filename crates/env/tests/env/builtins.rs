//! The built-in inputs are valid and go together.

use stratiform_env::builtin;
use stratiform_env::model::*;

/// Whether it is meant for no command in particular.
fn is_general<T>(known: &&builtin::Builtin<T>) -> bool {
    !["edge-tasks", "edge-nodes", "planetlab", "trust-centre", "trust-vms"].contains(&known.name())
}

fn greedy(problem: &Problem) -> Schedule {
    let mut builder = ScheduleBuilder::new(problem).unwrap();
    builder.complete().unwrap();
    builder.finish().unwrap()
}

#[test]
fn every_workload_plans_on_every_platform_with_every_figure() {
    for workload in builtin::workloads().filter(is_general) {
        for platform in builtin::platforms().filter(is_general) {
            let problem = Problem::new(workload.build().unwrap(), platform.build().unwrap()).unwrap();
            if problem.rules().contains(Rule::Background) {
                assert_eq!(ScheduleBuilder::new(&problem).unwrap_err().kind(), ErrorKind::Unsupported);
                continue;
            }
            let (schedule, case) = (greedy(&problem), (workload.name(), platform.name()));
            assert_eq!(check(&problem, &schedule), [], "{case:?}");
            let metrics = Metrics::new(&problem, &schedule);
            assert!(metrics.cost > Money::ZERO && metrics.energy > Some(Joules::ZERO), "{case:?}");
            assert!(metrics.carbon > Some(0.0) && metrics.reliability.is_some_and(|chance| chance < 1.0), "{case:?}");
        }
    }
}

#[test]
fn montage_keeps_every_machine_of_single_busy() {
    let problem = Problem::new(builtin::workload("montage").unwrap(), builtin::platform("single").unwrap()).unwrap();
    let schedule = greedy(&problem);
    for machine in problem.machines() {
        assert!(schedule.slots().filter(|(_, slot)| slot.machine == machine).count() >= 10);
    }
}

#[test]
fn the_workloads_never_change() {
    let totals = ["montage", "layered"].map(|name| {
        let workload = builtin::workload(name).unwrap();
        let milliseconds = workload.tasks().iter().map(|task| (task.work().unwrap() * 1e3).round() as u64);
        (milliseconds.sum::<u64>(), workload.edges().iter().map(|edge| edge.data.0).sum::<u64>())
    });
    assert_eq!(totals, [(1_076_574, 1_497_798_718), (5_727_287, 644_319_787_504)]);
}

#[test]
fn prices_are_dated_and_a_misspelt_name_gets_a_hint() {
    assert!(builtin::platforms().filter(is_general).all(|platform| platform.description().contains("prices of 20")));
    assert!(builtin::platform("hybird").unwrap_err().to_string().contains("did you mean `hybrid`?"));
    assert!(builtin::workload("single").unwrap_err().to_string().contains("montage"));
}

#[test]
#[ignore = "needs the public data"]
fn prices_are_those_of_the_price_lists() {
    let folder = std::path::PathBuf::from(std::env::var_os("STRATIFORM_DATA").expect("STRATIFORM_DATA is not set"));
    let lists = ["aws_us-east-1_derived.csv", "gcp_vms.csv", "azure_vms.csv"];
    let text = lists.map(|name| std::fs::read_to_string(folder.join("prices").join(name)).unwrap()).join("\n");
    let (single, clouds) = (builtin::platform("single").unwrap(), builtin::platform("multi-cloud").unwrap());
    for machine in single.machines().iter().chain(clouds.offers().iter().map(Offer::machine)) {
        let (kind, price) = (machine.name().rsplit('/').next().unwrap(), machine.price_per_hour().0.to_string());
        let wanted = [kind, &price, machine.site().unwrap()];
        let lists_it = |line: &str| wanted.iter().all(|field| line.split(',').any(|found| found == *field));
        assert!(text.lines().any(lists_it), "{wanted:?}");
    }
}
