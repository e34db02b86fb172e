//! A batch cluster's log and configuration, and the questions that people ask of them.

use serde_json::{Value, json};

use crate::{Desk, near};

const CONF: &str = "ClusterName=lab
NodeName=c[01-02] CPUs=8 RealMemory=16000
NodeName=g[1-2] CPUs=8 Gres=gpu:2
PartitionName=main Nodes=c[01-02] Default=YES
PartitionName=gpu Nodes=g[1-2]
";
const LOG: &str = "JobID|User|Partition|Submit|Start|Elapsed|Timelimit|AllocTRES|State
1|ann|main|2031-01-01T08:00:00|2031-01-01T08:00:00|01:00:00|02:00:00|cpu=16,node=2|COMPLETED
2|bob|main|2031-01-01T08:10:00|2031-01-01T09:10:00|00:30:00|01:00:00|cpu=12,node=2|COMPLETED
3|bob|gpu|2031-01-01T08:20:00|2031-01-01T08:20:00|01:00:00|01:00:00|cpu=4,gres/gpu=2,node=2|COMPLETED
4|ann|gpu|2031-01-01T08:20:00|2031-01-01T08:20:00|01:00:00|01:00:00|cpu=4,gres/gpu=2,node=2|COMPLETED
";
const ON_THE_CLUSTER: &str = "log.psv --platform slurm.conf";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("slurm.conf", CONF);
    desk.write("log.psv", LOG);
    desk.write("cloud.toml", "offers = [{ name = 'vm', cores = 8, price_per_hour = 1, boot = 180 }]");
    desk
}

fn waits(entries: &Value) -> Value {
    entries.as_array().unwrap().iter().map(|entry| json!([entry["name"], entry["metrics"]["mean_wait_s"]])).collect()
}

#[test]
fn each_what_if_stands_beside_the_log_by_partition() {
    let line =
        format!("simulate {ON_THE_CLUSTER} --by partition --what-if main+2 --what-if main-1 --what-if cloud.toml");
    let (desk, line) = (desk(), &line);
    let result = desk.json(line, 0);
    assert_eq!((&result["algorithm"], &result["recorded"]["mean_wait_s"]), (&json!("slurm"), &json!(900.0)));
    assert_eq!(waits(&result["groups"]), json!([["gpu", 0.0], ["main", 1500.0]]));
    assert_eq!(waits(&result["what_if"]), json!([["main+2", 0.0], ["main-1", 0.0], ["cloud.toml", 195.0]]));
    assert_eq!(result["what_if"][1]["metrics"]["rejected"], 2);
    // Two leases, each for three minutes of booting and thirty of work.
    near(&result["what_if"][2]["metrics"]["cost"], 1.1);

    let summary = desk.run(&format!("{line} --figures figures")).out;
    for words in ["mean wait is 16.7% shorter", "With main-1 other tasks finish", "Unfinished", "Cost"] {
        assert!(summary.contains(words), "{words}: {summary}");
    }
    assert_eq!(desk.read("figures/waits.svg").matches(">cloud.toml<").count(), 3);
}

#[test]
fn a_report_doubts_a_simulation_that_is_far_from_its_log() {
    let desk = desk();
    let doubts = || {
        desk.run(&format!("simulate {ON_THE_CLUSTER} --what-if main+2 --report run.html"));
        desk.read("run.html").contains("so the simulation is far from it")
    };
    assert!(!doubts());
    desk.write("log.psv", &LOG.replace("T09:10:00", "T19:10:00"));
    assert!(doubts());
}

#[test]
fn a_further_platform_serves_a_partition_that_is_a_machine_entry() {
    let desk = desk();
    desk.write(
        "own.toml",
        "machines = [{ name = 'main', count = 2, cores = 8 }, { name = 'gpu', cores = 8, gpus = 4 }]",
    );
    desk.write("more.toml", "machines = [{ name = 'new', count = 2, cores = 8 }]");
    let result = desk.json("simulate log.psv --platform own.toml --what-if more.toml", 0);
    assert_eq!(
        (&result["metrics"]["mean_wait_s"], waits(&result["what_if"])),
        (&json!(750.0), json!([["more.toml", 0.0]]))
    );
}

#[test]
fn a_stored_run_with_gangs_is_checked_and_replayed() {
    let desk = desk();
    for file in ["run.json", "run.csv"] {
        assert_eq!(desk.run(&format!("simulate {ON_THE_CLUSTER} --out {file}")).code, 0);
        assert_eq!(desk.json(&format!("check {ON_THE_CLUSTER} --schedule {file}"), 0)["violations"], json!([]));
        let replay = desk.json(&format!("simulate {ON_THE_CLUSTER} --schedule {file}"), 0);
        assert_eq!(replay["tasks"], desk.json(&format!("simulate {ON_THE_CLUSTER}"), 0)["tasks"], "{file}");
    }
    assert_eq!(desk.run(&format!("simulate {ON_THE_CLUSTER} --schedule run.json --what-if main+1")).code, 2);

    let run: Value = serde_json::from_str(&desk.read("run.json")).unwrap();
    let code_with = |task: usize, key: &str, value: Value| {
        let mut changed = run.clone();
        changed["tasks"][task][key] = value;
        desk.write("changed.json", &changed.to_string());
        desk.run(&format!("check {ON_THE_CLUSTER} --schedule changed.json")).code
    };
    let on = |machines: &[&str]| code_with(0, "parts", machines.iter().map(|name| json!({"machine": name})).collect());
    assert_eq!([on(&["c02", "c01"]), on(&["c01"]), on(&["c01", "c01"]), on(&["c01", "g1"])], [0, 1, 1, 1]);
    assert_eq!(code_with(3, "devices", json!([1, 0])), 1);
}

#[test]
fn converted_files_give_the_same_run() {
    let desk = desk();
    assert_eq!(
        [desk.run("convert slurm.conf --out c.toml").code, desk.run("convert log.psv --out l.csv").code],
        [0, 0]
    );
    let [given, converted] =
        [ON_THE_CLUSTER, "l.csv -p c.toml"].map(|inputs| desk.json(&format!("simulate {inputs}"), 0));
    for key in ["algorithm", "tasks", "recorded"] {
        assert_eq!(given[key], converted[key]);
    }
}

#[test]
fn an_exported_gang_asks_for_its_nodes() {
    let desk = desk();
    desk.write("mpi.csv", "id,runtime,nodes,cores,partition,command\nsolve,60,2,8,main,srun solve\n");
    assert_eq!(desk.run("plan mpi.csv -p slurm.conf --algorithm fcfs --out plan.json").code, 0);
    let script = desk.run("export plan.json --to slurm").out;
    assert!(script.contains("--nodes=2 --ntasks-per-node=1 '--partition=main' --cpus-per-task=4"), "{script}");
}
