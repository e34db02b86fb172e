//! Published files, from the folder that `STRATIFORM_DATA` names.
#![allow(clippy::unwrap_used, clippy::expect_used)]

use std::fs;
use std::path::PathBuf;

use stratiform_formats::{Error, Input, Reader, Source};

use crate::support::says;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("STRATIFORM_DATA").expect("STRATIFORM_DATA names the data")).join(name)
}

fn read(name: &str) -> Result<Input, Error> {
    Reader::new().read(Source::path(path(name)))
}

#[test]
#[ignore = "needs the public data"]
fn workflows_have_their_known_sizes() {
    let expected = fs::read_to_string(path("workflows/expected.csv")).unwrap();
    let rows: Vec<Vec<_>> = expected.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let input = read(&format!("workflows/{}", row[0])).unwrap();
        let (tasks, edges) = (input.workload().unwrap().tasks(), input.workload().unwrap().edges());
        let bytes: u64 = edges.iter().map(|edge| edge.data.0).sum();
        assert_eq!(
            format!("{} {} {bytes}", tasks.len(), edges.len()),
            [row[2], row[3], row[5]].join(" "),
            "{}",
            row[0]
        );
        let work: f64 = tasks.iter().filter_map(|task| task.work()).sum();
        assert!((work - row[4].parse::<f64>().unwrap()).abs() < 1e-5, "{}", row[0]);
    }
    says(read("workflows/odd/cyclic-wf13-rnaseq-nextflow-chameleon-001.json").unwrap_err(), "cycle");
}

#[test]
#[ignore = "needs the public data"]
fn price_lists_keep_ordinary_types_and_no_trap() {
    let lists = [
        ("aws_us-east-1_derived.csv", "m5.large", &["t3.", "t4g.", "a1.", "c7g"][..]),
        ("gcp_vms.csv", "n2-standard-2", &["e2-micro", "a2-", "g2-", "t2a-"]),
        ("azure_vms.csv", "Standard_D2s_v5", &["Standard_B", "Standard_D2p", "Standard_HB120-"]),
    ];
    for (name, ordinary, traps) in lists {
        let input = read(&format!("prices/{name}")).unwrap();
        let offers = input.platform().unwrap().offers();
        let capacity = offers.iter().find(|offer| offer.instance_type() == ordinary).unwrap().machine().capacity();
        assert_eq!((capacity.cores().unwrap().get(), capacity.memory().unwrap().0), (2.0, 8 << 30));
        assert!(offers.iter().all(|offer| offer.machine().price_per_hour().0 > 0.0));
        assert!(!offers.iter().any(|offer| traps.iter().any(|trap| offer.instance_type().starts_with(trap))), "{name}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn matrix_layouts_agree() {
    let first = |input: Input| input.workload().unwrap().matrix().map(|matrix| (matrix.tasks(), matrix.get(0, 1)));
    let bare = Source::path(path("matrices/layouts/u_c_hihi.0.noheader_crlf"));
    let shaped = first(Reader::new().with_shape(Some("512x16".parse().unwrap())).read(bare).unwrap());
    assert_eq!(shaped, first(read("matrices/512x16/u_c_hihi.0").unwrap()));
    assert_eq!(first(read("matrices/layouts/u_c_hihi.0.with_priorities").unwrap()).unwrap().0, 512);
}
