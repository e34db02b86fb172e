//! Flags and result keys are promised for ever. The lists in `tests/promised` are only ever added to.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::Desk;

/// Fails unless what was found is what a list holds: nothing may go, and what is new must be added to it.
fn assert_promised(found: &BTreeSet<String>, list: &str) {
    let promised: BTreeSet<_> = list.lines().map(str::to_owned).collect();
    let lines = |a: &BTreeSet<String>, b| a.difference(b).map(|line| format!("{line}\n")).collect::<String>();
    let (gone, new) = (lines(&promised, found), lines(found, &promised));
    assert!(gone.is_empty(), "these were promised, and are gone or changed:\n{gone}");
    assert!(new.is_empty(), "add these to the list, once their names are final:\n{new}");
}

#[test]
fn flags() {
    let (desk, mut found) = (Desk::new(), BTreeSet::new());
    let commands = "plan check simulate place consolidate compare list generate convert schema completions";
    for command in commands.split(' ') {
        let help = desk.run(&format!("{command} --help"));
        assert_eq!(help.code, 0, "{command}");
        // The lines of flags are less indented than the text about them.
        for line in help.out.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --")) {
            let words: Vec<_> = line.trim().split("  ").next().unwrap().split([' ', ',']).collect();
            let value = if words.iter().any(|word| word.starts_with('<')) { " VALUE" } else { "" };
            let flags = words.iter().filter(|word| word.starts_with('-'));
            found.extend(flags.map(|flag| format!("{command} {flag}{value}")));
        }
    }
    assert_promised(&found, include_str!("../promised/flags.txt"));
}

#[test]
fn other_spellings_of_flags() {
    let desk = Desk::new();
    desk.json("plan tasks.csv -p box.toml -a heft --minimise cost --maximise utilisation", 0);
    desk.json("place tasks.csv --platform box.toml -a first-fit --minimise cost", 0);
    desk.json("place tasks.csv -p box.toml -a first-fit", 0);
}

/// Commands on the stored inputs that together give every key of each kind of result.
const RUNS: &[&str] = &[
    "plan workload.toml -p platform.toml --minimize cost --deadline 3h --budget 10 --reliability 0.5 --evaluations 200",
    "plan tasks.csv -p offers.csv --pareto makespan,cost --evaluations 200",
    "plan tasks.csv -p offers.csv -a heft --margin 0.1 --deadline 1",
    "plan tasks.csv -p prices.csv -a heft --out plan.json",
    "check tasks.csv -p prices.csv -s plan.json --deadline 1d",
    "check tasks.csv -p prices.csv -s plan.json --margin 0.5",
    "simulate divisible.csv -p offers.csv -a dss",
    "simulate tasks.csv -p offers.csv --max-events 3 --deadline 1",
    "simulate tasks.csv -p prices.csv -s plan.json --runs 3 --noise 0.1 --budget 1",
    "place packing.toml --evaluations 200 --lose-node",
    "place items.csv -n offers.csv -a first-fit --budget 0.01",
    "place packing.toml -a sa-vne --evaluations 50",
    "place items.csv -n nodes.csv --minimize imbalance -a iac --set answers=2 --evaluations 100",
    "consolidate loads.csv -p centre.toml",
    "consolidate trusted.csv -p centre.toml -p offers.csv",
    "compare study.toml --out study",
    "list",
];

/// Adds the path and the type of every value. Null stands for any type, so it counts only as absent.
fn add_keys(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(keys) => keys.iter().for_each(|(key, value)| add_keys(value, &format!("{path}.{key}"), found)),
        Value::Array(items) => items.iter().for_each(|item| add_keys(item, &format!("{path}[]"), found)),
        Value::Number(number) => _ = found.insert(format!("{path} {}", if number.is_f64() { "real" } else { "whole" })),
        Value::String(_) => _ = found.insert(format!("{path} text")),
        Value::Bool(_) => _ = found.insert(format!("{path} flag")),
        Value::Null => {}
    }
}

#[test]
fn result_keys() {
    let (desk, mut found) = (Desk::new(), BTreeSet::new());
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../consumer/stored/1/inputs")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), desk.0.path().join(file.file_name())).unwrap();
    }
    desk.write("prices.csv", "InstanceType,vCPUs,MemoryGiB,Price,Region\nbig,4,16,0.2,north\n");
    desk.write("trusted.csv", "id,runtime,security\na,10 min,1\nb,5 min,\n");
    desk.write("study.toml", crate::comparing::STUDY);
    for line in RUNS {
        let outcome = desk.run(&format!("{line} --json"));
        assert!(outcome.code < 2, "{line}: {}", outcome.err);
        add_keys(&serde_json::from_str(&outcome.out).unwrap(), line.split(' ').next().unwrap(), &mut found);
    }
    assert_promised(&found, include_str!("../promised/keys.txt"));
}
