#![allow(clippy::unwrap_used)]

use serde_json::Value;
use stratiform_formats::Schema;
use stratiform_formats::model::testing::{Scope, problem};
use stratiform_formats::model::{Bytes, Platform, Relation, Rng, Task, Workload};
use stratiform_formats::{Document, Format};

use crate::support::*;

#[test]
fn every_key_is_read_and_survives_toml_and_json() {
    let input = read(NATIVE);
    let (task, machine) = (&input.workload().unwrap().tasks()[0], &input.platform().unwrap().machines()[0]);
    assert_eq!((task.work(), task.estimate().unwrap().0, task.demand().memory().0), (Some(600.0), 900.0, 500_000));
    assert_eq!(task.inputs().collect::<Vec<_>>(), [("sky", Bytes::mb(1000)), ("sky", Bytes(7))]);
    assert_eq!((task.expectations()[0].weight(), task.trust().unwrap().relation()), (2.0, Relation::Weak));
    assert_eq!((machine.power().unwrap().at(1.0).0, machine.running().count()), (200.0, 1));
    assert!((machine.failure_rate() - 1e-4).abs() < 1e-18);
    for format in [Format::Toml, Format::Json] {
        let again = read(written(Document::from(&input), format).unwrap());
        assert_eq!((again.workload(), again.platform()), (input.workload(), input.platform()));
    }
    let toml = String::from_utf8(written(Document::from(&input), Format::Toml).unwrap()).unwrap();
    let keys = NATIVE.lines().filter_map(|line| line.split_once(" = ")).map(|pair| pair.0);
    keys.filter(|&key| key != "work").for_each(|key| says(&toml, key));
}

/// A table lists edges by child, which changes nothing but their order.
fn parts(workload: &Workload) -> (&[Task], Vec<impl PartialEq + std::fmt::Debug>) {
    let mut edges: Vec<_> = workload.edges().iter().map(|edge| (edge.child, edge.parent, edge.data)).collect();
    edges.sort();
    (workload.tasks(), edges)
}

#[test]
fn random_problems_read_back_the_same_or_are_refused() {
    let mut kept = [0; 3];
    for (scope, seed) in Scope::ALL.into_iter().flat_map(|scope| (0..60).map(move |seed| (scope, seed))) {
        let problem = problem(scope, 1 + seed as usize % 12, seed);
        let (tasks, machines) = (Document::new().with_workload(problem.workload()), problem.platform());
        for format in [Format::Toml, Format::Json] {
            let again = read(written(tasks.clone().with_platform(machines), format).unwrap());
            assert_eq!((again.workload(), again.platform()), (Some(problem.workload()), Some(machines)));
        }
        for (index, format) in [Format::Table, Format::Dot].into_iter().enumerate() {
            let Ok(bytes) = written(tasks.clone(), format) else { continue };
            assert_eq!(parts(read(bytes).workload().unwrap()), parts(problem.workload()), "{scope:?} {seed} {format}");
            kept[index] += 1;
        }
        if let Ok(bytes) = written(Document::new().with_platform(machines), Format::Table) {
            assert_eq!(read(bytes).platform(), Some(machines));
            kept[2] += 1;
        }
    }
    assert!(kept.iter().all(|&count| count >= 50), "{kept:?}");
}

#[test]
fn figures_that_change_and_divisible_tasks_read_back_the_same() {
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let mut series = |key: &str, step: &str| {
            let values: Vec<_> = (0..=rng.below(3)).map(|_| rng.below(4) as f64 * 0.125 * rng.unit().round()).collect();
            format!("{key} = {values:?}\n{step} = {}\n", [0.125, 1.125, 3600.0][rng.below(3)])
        };
        let machine = [
            "[[machines]]\nname = \"a\"\n".into(),
            series("price_per_hour", "price_step"),
            series("background", "background_step"),
        ];
        let offer = ["[[offers]]\nname = \"b\"\n".into(), series("price_per_hour", "price_step")];
        let site = [
            "[[sites]]\nname = \"s\"\n".into(),
            series("carbon_intensity", "carbon_step"),
            series("revenue", "revenue_step"),
        ];
        let task = format!("[[tasks]]\nid = \"t\"\nruntime = 1\nhome = \"s\"\ndivisible = {}\n", seed % 2 == 0);
        let cases = [
            (machine.concat() + &offer.concat(), Format::Table),
            (site.concat(), Format::Json),
            (task.clone(), Format::Table),
            (task, Format::Dot),
        ];
        for (text, own) in cases {
            let input = read(&*text);
            for format in [Format::Toml, Format::Json, own] {
                let again = read(written(Document::from(&input), format).unwrap());
                assert_eq!(
                    (again.workload(), again.platform()),
                    (input.workload(), input.platform()),
                    "{format} {text}"
                );
            }
        }
    }
}

#[test]
fn odd_ids_stay_as_they_are() {
    let mut workload = Workload::new();
    for id in ["=1+1", "'quoted", "-", "a,\"b\"", "# c", "two\nlines", "n/a", "node", "007", "ü\u{7f}", "id"] {
        let task = workload.add(Task::new(id).with_work(1.0).with_tenant(id));
        if let Some(parent) = task.index().checked_sub(1) {
            workload.link(stratiform_formats::model::TaskId::new(parent), task, Bytes(u64::MAX));
        }
    }
    for format in [Format::Toml, Format::Json, Format::Table, Format::Dot] {
        let bytes = written(Document::new().with_workload(&workload), format).unwrap();
        assert_eq!(read(bytes).workload(), Some(&workload), "{format}");
    }
}

#[test]
fn a_matrix_is_written_as_one_or_with_its_machines() {
    let input = read("2 2\n5\n0\n0.1\n2\n3\n4e15\n");
    assert_eq!(read(written(Document::from(&input), Format::Matrix).unwrap()).workload(), input.workload());
    let native = read(written(Document::from(&input), Format::Toml).unwrap());
    assert_eq!(native.platform(), input.platform());
    assert_eq!(
        native.workload().unwrap().tasks()[1].runtimes().map(|(_, time)| time.0).collect::<Vec<_>>(),
        [3.0, 4e15]
    );
}

#[test]
fn a_loss_is_refused_by_name() {
    let (both, dax) = (read(NATIVE), read(DAX));
    let platform: &Platform = both.platform().unwrap();
    says(written(Document::from(&both), Format::Dot).unwrap_err(), "tenants");
    says(written(Document::from(&dax).with_platform(platform), Format::Table).unwrap_err(), "together");
    says(written(Document::new().with_platform(platform), Format::Table).unwrap_err(), "a network");
    says(written(Document::from(&dax), Format::Table).unwrap_err(), "different amounts of data that task `a&`");
    says(written(Document::from(&dax), Format::Matrix).unwrap_err(), "did not come as a matrix");
    says(written(Document::from(&dax), Format::Dax).unwrap_err(), "only read");
}

/// Fails on a key that the schema lacks, or a required one that the value lacks.
fn conforms(value: &Value, schema: &Value) {
    if let (Some(items), Some(each)) = (value.as_array(), schema.get("items")) {
        items.iter().for_each(|item| conforms(item, each));
    } else if let Some(properties) = schema.get("properties") {
        assert!(schema["required"].as_array().unwrap().iter().all(|key| value.get(key.as_str().unwrap()).is_some()));
        value.as_object().unwrap().iter().for_each(|(key, value)| conforms(value, properties.get(key).unwrap()));
    }
}

#[test]
fn the_schemas_have_the_keys_that_are_written() {
    let document = serde_json::from_slice(&written(Document::from(&read(NATIVE)), Format::Json).unwrap()).unwrap();
    let schema = |name: &str| serde_json::from_str::<Value>(&name.parse::<Schema>().unwrap().to_json()).unwrap();
    conforms(&document, &schema("problem"));
    assert!(schema("workload")["properties"].get("machines").is_none());
    assert_eq!(schema("platform")["properties"]["offers"]["items"]["additionalProperties"], false);
}

#[test]
fn an_edge_is_the_same_however_its_keys_are_written() {
    let edges = |list: &str| {
        let tasks =
            r#"[{"id": "a", "work": 1}, {"id": "b", "work": 1}, {"id": "\\u0061", "work": 1}, {"id": 7, "work": 1}]"#;
        read(format!(r#"{{"tasks": {tasks}, "edges": [{list}]}}"#)).workload().unwrap().edges().to_vec()
    };
    let plain = edges(r#"{"from": "a", "to": "7", "data": 2000}, {"from": "b", "to": "a"}"#);
    let ends: Vec<_> = plain.iter().map(|edge| (edge.parent.index(), edge.child.index(), edge.data.0)).collect();
    assert_eq!(ends, [(0, 3, 2000), (1, 0, 0)]);
    assert_eq!(edges(r#"{"from": "\u0061", "to": "7", "data": 2000}, {"to": "a", "from": "b"}"#), plain);
    assert_eq!(edges(r#"{"from": "a", "to": 7, "data": 2000}, {"from": "b", "to": "a", "data": null}"#), plain);
    assert_eq!(edges(r#"{"from": "a", "to": "7", "data": "2 kB"}, {"from": "b", "to": "a", "data": 0.0}"#), plain);
}
