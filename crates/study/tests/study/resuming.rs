use stratiform::model::Cancel;

use crate::{DIAMOND, Lab};

fn study(rest: &str) -> String {
    format!("{DIAMOND}evaluations = 30\n{rest}")
}

#[test]
fn only_what_is_new_or_changed_is_run() {
    let lab = Lab::new();
    let steps = [
        ("seeds = 2\nalgorithms = ['heft', 'ga']", 4),
        ("seeds = 2\nalgorithms = ['heft', 'ga']\ncontrol = 'ga'\nrank_by = 'cost'", 0),
        ("seeds = 2\nalgorithms = ['sa', { name = 'renamed', use = 'ga' }]", 2),
        ("seeds = 3\nalgorithms = ['heft', 'ga']", 2),
        ("seeds = 3\nalgorithms = ['heft', { use = 'ga', evaluations = 31 }]", 3),
        ("seeds = 3\nalgorithms = ['heft', { use = 'ga', version = 2 }]", 3),
        ("algorithms = ['heft']\ndeadline = 99", 1),
    ];
    for (rest, runs) in steps {
        assert_eq!(lab.run(&study(rest)).0, runs, "{rest}");
    }
    lab.write("tasks.csv", "id,runtime\nonly,8\n");
    assert_eq!(lab.run(&study("algorithms = ['heft']")).0, 1);
    assert_eq!(lab.column("makespan_s"), ["4"]);
    // This is what `sha256sum` prints.
    assert!(lab.read("out/study.json").contains("3ab2abd529e9593857f4b16d69bc1638d711cd4ecba91cfa72502eabe6f076a2"));
}

#[test]
fn a_cancelled_study_with_a_torn_line_goes_on_to_the_same_rows() {
    let (text, whole, broken) = (study("seeds = 4\nalgorithms = ['random', 'ga']"), Lab::new(), Lab::new());
    whole.run(&text);
    let (study, cancel) = (broken.open(&text).unwrap(), Cancel::new());
    let session = study.session(broken.path("out")).unwrap().with_cancel(cancel.clone());
    let mut session = session.with_progress(|done| _ = (done == 3).then(|| cancel.cancel()));
    session.run().unwrap();
    assert!(study.session(broken.path("out")).unwrap_err().to_string().contains("another `compare`"));
    let partial = session.finish().unwrap();
    assert_eq!((partial.runs(), partial.missing(), partial.ranking().len()), (3, 5, 0));

    let journal = broken.read("out/runs/local.jsonl");
    broken.write("out/runs/local.jsonl", &journal[..journal.len() - 20]);
    assert_eq!(broken.run(&text).0, 6);
    assert_eq!(broken.rows(), whole.rows());
}

#[test]
fn a_folder_of_the_first_version_opens() {
    let lab = Lab::new();
    lab.write("out/study.json", r#"{"format": 1, "version": "0.0.9"}"#);
    let line = r#"{"key": "3995a2345e0038f87338fc186f0afd56", "version": "0.0.9", "workload": "tasks.csv",
        "platform": "two.toml", "algorithm": "heft", "seed": 0, "status": "feasible", "metrics": {"makespan_s": 41.0},
        "added_later": true}"#;
    lab.write("out/runs/local.jsonl", &line.replace('\n', ""));
    let (runs, comparison) = lab.run(&study("algorithms = ['heft']"));
    assert_eq!((runs, lab.column("makespan_s")), (0, vec!["41".to_owned()]), "{}", lab.read("out/runs/local.jsonl"));
    assert!(comparison.warnings()[0].contains("the stored runs are from 0.0.9"));
}

#[test]
fn runs_on_a_draw_that_has_since_changed_are_kept_whole_but_never_mixed_with_new_ones() {
    let lab = Lab::new();
    let text = |seeds: usize| {
        let workloads = "['tasks.csv', { generator = 'bag', set = { tasks = 3 } }]";
        format!("workloads = {workloads}\nplatforms = ['two.toml']\nalgorithms = ['heft']\nseeds = {seeds}")
    };
    lab.run(&text(2));
    let journal = lab.read("out/runs/local.jsonl");
    let older = journal.replace("\"edition\":\"", "\"edition\":\"older").replace("\"finished\":3", "\"finished\":7");
    lab.write("out/runs/local.jsonl", &older);
    assert_eq!((lab.run(&text(2)).0, lab.column("finished").concat()), (0, "4477".into()));

    let warnings = lab.open(&text(3)).unwrap().session(lab.path("out")).unwrap().warnings().to_vec();
    assert!(warnings[0].to_string().contains("bag on two.toml: a built-in or a generator has changed"), "{warnings:?}");
    assert_eq!((lab.run(&text(3)).0, lab.column("finished").concat()), (1 + 3, "444333".into()));
    assert_eq!((lab.run(&text(2)).0, lab.column("finished").concat()), (0, "4433".into()));
}

#[test]
fn what_is_not_ours_or_is_from_a_later_format_is_left_alone() {
    let (lab, text) = (Lab::new(), study("algorithms = ['heft']"));
    lab.write("out/runs.csv", "mine");
    assert!(lab.refusal(&text).contains("a runs.csv that one would overwrite"));
    lab.write("out/study.json", r#"{"format": 2}"#);
    assert!(lab.refusal(&text).contains("needs a later version"));
    assert_eq!([lab.read("out/runs.csv"), lab.read("out/study.json")], ["mine", r#"{"format": 2}"#]);
    assert_eq!(std::fs::read_dir(lab.path("out")).unwrap().count(), 2);
}
