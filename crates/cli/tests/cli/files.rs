use std::fs::File;

use crate::Desk;

#[test]
fn a_generated_matrix_needs_no_platform_and_follows_its_seed() {
    let desk = Desk::new();
    for (file, seed) in [("a.txt", 1), ("b.txt", 1), ("c.txt", 2)] {
        assert_eq!(
            desk.run(&format!("generate matrix --tasks 30 --set machines=4 --seed {seed} --out {file}")).code,
            0
        );
    }
    assert!(desk.read("a.txt") == desk.read("b.txt") && desk.read("a.txt") != desk.read("c.txt"));
    assert_eq!(desk.json("plan a.txt -a min-min", 0)["tasks"].as_array().unwrap().len(), 30);
}

#[test]
fn a_converted_built_in_plans_as_the_built_in_does() {
    let desk = Desk::new();
    assert_eq!(desk.run("convert builtin:montage --out montage.json").code, 0);
    desk.write("hybrid.toml", &desk.run("convert builtin:hybrid").out);
    let tasks = |inputs: &str| desk.json(&format!("plan {inputs} -a heft"), 0)["tasks"].clone();
    assert_eq!(tasks("montage.json -p hybrid.toml"), tasks("builtin:montage -p builtin:hybrid"));
}

#[test]
fn options_for_price_lists_warn_if_there_is_none() {
    let desk = Desk::new();
    desk.write("list.csv", "InstanceType,vCPUs,MemoryGiB,Price,Region\nbig,2,4,1,north\n");
    let warnings = |platform: &str| desk.run(&format!("plan tasks.csv -p {platform} -a heft --boot 2min")).err;
    assert!(warnings("box.toml").contains("options for price lists") && warnings("list.csv").is_empty());
}

#[test]
fn a_dash_is_standard_input() {
    let desk = Desk::new();
    let tasks = File::open(desk.0.path().join("tasks.csv")).unwrap();
    let done = desk.command("plan - -p box.toml").stdin(tasks).output().unwrap();
    assert!(String::from_utf8(done.stdout).unwrap().starts_with("4 tasks"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (desk, (reader, writer)) = (Desk::new(), std::io::pipe().unwrap());
    drop(reader);
    let done = desk.command("generate bag --tasks 20000").stdout(writer).output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let desk = Desk::new();
    desk.write("odd.json", r#"{"tasks": [{"id": "\u001b[2J", "runtime": 1}]}"#);
    let outcome = desk.run("plan odd.json -p box.toml");
    assert!(outcome.out.contains("[2J") && !outcome.out.contains('\u{1b}'), "{outcome:?}");
}
