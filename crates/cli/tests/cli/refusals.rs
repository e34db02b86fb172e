use crate::Desk;

#[test]
fn bad_input_names_the_place_and_the_cause_and_overwrites_nothing() {
    let cases = [
        ("id,runtime,after\na,1,b\nb,1,a\n", "bad.csv:", "form a cycle"),
        ("id,runtime,after\na,1,\nb,1,ghost\n", "bad.csv:3:", "ghost"),
        ("id,runtime,cores\na,1,1\nb,1,8\n", "bad.csv:3:", "it needs 8 cores, and the most on `box` is 2 cores"),
        ("id,runtime\na,soon\n", "bad.csv:2:3", "runtime"),
    ];
    let desk = Desk::new();
    desk.write("kept.json", "earlier");
    for (text, place, cause) in cases {
        desk.write("bad.csv", text);
        let outcome = desk.run("plan bad.csv -p box.toml --out kept.json");
        assert!(outcome.code == 2 && outcome.out.is_empty(), "{outcome:?}");
        assert!(outcome.err.contains(place) && outcome.err.contains(cause), "{outcome:?}");
        assert_eq!(desk.read("kept.json"), "earlier");
    }
}

#[test]
fn bad_arguments_name_the_cure() {
    let cases = [
        ("-a minmn", "did you mean `min-min`?"),
        ("-a ga --set populaton=9", "did you mean `population`?"),
        ("--minimize utilization", "goes with --maximize"),
        ("--minimize carbon", "has no carbon intensity"),
        ("--pareto cost", "a front at least two"),
        ("--deadline 5kg", "kg"),
        ("--out tasks.csv", "tasks.csv"),
        ("--out missing/plan.json", "missing/plan.json"),
        ("--out plan.xml", ".json or .csv"),
    ];
    let desk = Desk::new();
    for (options, cure) in cases {
        let outcome = desk.run(&format!("plan tasks.csv -p box.toml {options}"));
        assert!(outcome.code == 2 && outcome.err.contains(cure), "{options}: {outcome:?}");
    }
}
