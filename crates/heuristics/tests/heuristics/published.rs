//! Makespans on the public instances of Braun et al., which `STRATIFORM_DATA` points to.

use std::fs::read_to_string;
use std::path::PathBuf;

use stratiform_heuristics::model::*;

use crate::planned;

fn matrix(text: &str) -> Problem {
    let (header, times) = text.split_once('\n').unwrap();
    let machines = header.split_whitespace().nth(1).unwrap().parse().unwrap();
    let matrix =
        TimeMatrix::new(machines, times.split_whitespace().map(|time| time.parse().unwrap()).collect()).unwrap();
    let platform = matrix.machines().map(Machine::new).collect();
    Problem::new(Workload::from_matrix(matrix), platform).unwrap()
}

#[test]
#[ignore = "needs the public data"]
fn the_classic_rules_reproduce_the_braun_makespans() {
    let folder =
        PathBuf::from(std::env::var_os("STRATIFORM_DATA").expect("STRATIFORM_DATA is not set")).join("matrices");
    let expected = read_to_string(folder.join("expected.csv")).unwrap();
    let rows: Vec<Vec<&str>> = expected.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 13);
    for row in &rows[1..] {
        let problem = matrix(&read_to_string(folder.join(row[0])).unwrap());
        for (&column, wanted) in rows[0].iter().zip(row).skip(1).take(7) {
            let schedule = match column {
                "sufferage_by_pass" => planned("sufferage", &[("variant", "pass")], &problem),
                name => planned(name, &[], &problem),
            };
            let error = schedule.makespan().0 / wanted.parse::<f64>().unwrap() - 1.0;
            assert!(error.abs() < 1e-8, "{column} on {}: {error}", row[0]);
        }
    }
}
