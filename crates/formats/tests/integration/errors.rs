use stratiform_formats::model::{Bytes, Machine, Platform};
use stratiform_formats::{Format, Input, Joined, Limits, Reader, Source};

use crate::support::*;

fn join(tasks: &str, machines: &str) -> Result<Joined, stratiform_formats::Error> {
    let reader = Reader::new();
    Joined::new(reader.workload(Source::bytes("w", tasks))?, [reader.platform(Source::bytes("p", machines))?])
}

#[test]
fn several_errors_come_at_once_with_their_places() {
    let text = "[[tasks]]\nid = \"é\"\nruntme = 1\n[[tasks]]\nid = \"align\"\nruntime = \"5 kg\"\n[[edges]]\nfrom = \"é\"\nto = \"algin\"\n";
    let error = Reader::new().workload(file(text)).unwrap_err();
    let [key, unit, task] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(key.to_string(), "file:3:1: unknown key `runtme`; did you mean `runtime`?");
    assert_eq!(task.to_string(), "file:9:6: there is no task `algin`; did you mean `align`?");
    let place = unit.place().unwrap();
    assert_eq!((place.line(), place.column(), &place.excerpt()[place.span()]), (6, 11, "\"5 kg\""));
}

#[test]
fn long_lines_are_cut_and_control_characters_escaped() {
    let tasks: String = (0..500).map(|task| format!(r#"{{"id": "{task}", "runtime": "\u001b[2J"}}, "#)).collect();
    let error = Reader::new().workload(file(format!(r#"{{"tasks": [{tasks}{{}}]}}"#))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 20);
    assert!(error.diagnostics().iter().all(|one| one.place().unwrap().excerpt().len() < 160));
    assert!(!error.to_string().contains('\x1b'));
}

#[test]
fn the_faults_of_the_model_get_the_line_of_their_subject() {
    let one = "name,cores\nbox,2\n";
    says(join("id,runtime\na,1\na,2\n", one).unwrap_err(), "w:3:1: two tasks have the id `a`");
    says(join("id,runtime,after\na,1,b\nb,1,a\n", one).unwrap_err(), "w:2:5: the tasks form a cycle");
    says(join("id,runtime\na,1\n", "name,count\nx,1\ny,1e12\n").unwrap_err(), "p:3:1: machine `y`: count");
    let joined = join("id,runtime,cores,runtimes.bix\na,1,1,\nb,1,8,2\n", one).unwrap();
    says(joined.locate(&joined.problem().ensure_runnable().unwrap_err()), "w:3:1: task `b` fits no machine");
    says(
        &joined.warnings()[0],
        "w:3:1: runtimes: no machine, offer or instance type is called `bix`; did you mean `box`?",
    );
    let built_in = Input::from_platform("made", Platform::new().with_machine(Machine::new("x").with_speed(0.0)));
    says(Joined::new(read(TASKS), [built_in]).unwrap_err(), "made: machine `x`: speed");
}

#[test]
fn malformed_files_name_the_cause() {
    let cases = [
        (" \n", "empty"),
        ("Dear reader\n", "no known format"),
        ("{\"tasks\": [1,]}", "file:1:14: this is not valid JSON: remove the comma"),
        ("{\"tasks\": [{\"id\": \"a\", \"id\": \"b\"}]}", "given twice"),
        ("{\"task\": []}", "did you mean `tasks`"),
        ("format = 2\n", "only `format = 1`"),
        ("[[tasks]]\nid = \n", "file:2:"),
        ("[[machines]]\nname = \"a\"\nboot = 1\n", "unknown key `boot`"),
        ("<!DOCTYPE adag [<!ENTITY e SYSTEM \"other\">]><adag/>", "DTD"),
        (&DAX[..DAX.len() - 10], "cut short"),
        (&format!("{{\"tasks\": {}", "[".repeat(200_000)), "cut short"),
        (&format!("a = {}", "[".repeat(200_000)), "not valid TOML"),
        (&format!("<adag>{}", "<a>".repeat(200_000)), "nests more than 100"),
        (&format!("digraph {}", "{".repeat(200_000)), "nests more than 100"),
    ];
    cases.into_iter().for_each(|(text, cause)| says(refusal(text), cause));
    says(join("name,speed,count\nbox,1,2\n", TASKS).unwrap_err(), "holds a platform");
    says(Reader::new().read(file(TASKS).with_format(Format::Toml)).unwrap_err(), "not valid TOML");
    says("tmol".parse::<Format>().unwrap_err(), "did you mean `toml`?");
}

#[test]
fn limits_refuse_and_can_be_raised() {
    let limited = |limits: &str, source| Reader::new().with_limits(limits.parse().unwrap()).read(source);
    says(limited("file-size=1kB", Source::reader("endless", std::io::repeat(b'1'))).unwrap_err(), "file-size");
    says(limited("unpacked-size=1kB", file(gzip(&[b' '; 100_000]))).unwrap_err(), "unpacked-size");
    says(limited("unpacked-size=1kB", file(xlsx(&[TASKS]))).unwrap_err(), "unpacked-size");
    for sample in [TASKS, DAX, DOT, STG] {
        says(limited("tasks=2", file(sample)).unwrap_err(), "more than 2 tasks");
        says(limited("edges=1", file(sample)).unwrap_err(), "more than 1 edges");
    }
    limited("tasks=3,edges=3", file(TASKS)).unwrap();
    assert_eq!("file-size=4GiB,nesting=7".parse(), Ok(Limits::default().with_file_size(Bytes::gib(4)).with_nesting(7)));
}
