use stratiform_formats::Reader;

use crate::support::*;

#[test]
fn dax_keeps_declared_edges_at_the_first_size_of_the_writer() {
    assert_eq!(outline(&read(DAX)), "a&=0 b=2.5 c=0 a&>b:7 a&>c:0");
}

#[test]
fn a_repair_is_one_warning_and_an_error_when_strict() {
    let warnings: Vec<_> = read(DAX).warnings().iter().map(ToString::to_string).collect();
    assert_eq!(warnings, ["file:3:3: a run time is negative (2 in all, the first here): it counts as 0"]);
    says(Reader::new().with_strict(true).workload(file(DAX)).unwrap_err(), "file:3:3: a run time is negative");
}

#[test]
fn dot_orders_tasks_by_first_mention_and_keeps_the_first_of_repeated_edges() {
    assert_eq!(outline(&read(DOT)), "2=0.5 1=3 cd=0 e=0 f=0 2>1:10 1>cd:0 1>e:0 cd>f:0 e>f:0");
    let bare = read("digraph { a[label=\"x\"]; a->b }");
    assert_eq!(outline(&bare), "a=1 b=1 a>b:0");
    says(&bare.warnings()[0], "every task takes 1 s");
    says(refusal("graph { a -- b }"), "digraph");
}

#[test]
fn stg_may_count_its_dummies_or_not() {
    assert_eq!(outline(&read(STG)), "0=0 1=4 2=5 3=0 0>1:0 0>2:0 1>3:0 2>3:0");
    assert_eq!(read(STG.replacen('2', "4", 1)).workload(), read(STG).workload());
    says(refusal(STG.replacen('2', "3", 1)), "promises 3 tasks");
    says(refusal(STG.replace("1 4 1 0", "1 4 2 0")), "file:3:1");
}

#[test]
fn wfformat_infers_edges_only_when_none_is_declared() {
    let flat = read(WF_FLAT);
    assert_eq!(outline(&flat), "2=2 1=1 1>2:5000000000");
    let demand = flat.workload().unwrap().tasks()[0].demand();
    assert_eq!((demand.cores().milli(), demand.memory().0), (1500, 3000));
    assert_eq!(outline(&read(WF_FLAT.replace("\"parents\": []", "\"children\": [\"1\"]"))), "2=2 1=1 2>1:0");
}

#[test]
fn wfformat_joins_structure_sizes_and_runs() {
    assert_eq!(outline(&read(WF_SPLIT)), "a=7 b=0 a>b:11");
    says(refusal(WF_SPLIT.replace("\"b\", \"runtime", "\"c\", \"runtime")), "task `b` has no runtime");
}
