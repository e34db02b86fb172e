use crate::Desk;

#[test]
fn the_summary_gives_the_figures_the_gap_and_what_limits() {
    let outcome = Desk::new().run("plan tasks.csv --platform box.toml");
    let wanted = "\n\n\
        Makespan    75 s\n\
        Cost        0.75\n\
        Energy      3.681 Wh\n\
        Gap         none: no schedule has a lower makespan\n\
        Limited by  the chain of 3 tasks from `split` to `join` on the fastest machines\n\
        Status      optimal: the checker found no fault\n";
    assert!(
        outcome.out.starts_with("4 tasks on 1 machine, planned by auto") && outcome.out.ends_with(wanted),
        "{outcome:?}"
    );
    assert_eq!((outcome.code, outcome.err.as_str()), (0, ""));
}

#[test]
fn only_the_timing_differs_between_runs_and_thread_counts() {
    let desk = Desk::new();
    let [one, seven] = [1, 7].map(|threads| {
        let mut result =
            desk.json(&format!("plan builtin:montage -p builtin:single --evaluations 2000 --threads {threads}"), 0);
        result.as_object_mut().unwrap().remove("timing").unwrap();
        result
    });
    assert_eq!(one, seven);
    assert_eq!((&one["algorithm"], one["tasks"].as_array().unwrap().len()), (&"auto".into(), 100));
}

#[test]
fn a_missed_limit_ends_with_1_and_is_still_written() {
    let desk = Desk::new();
    let result = desk.json("plan tasks.csv -p box.toml --deadline 1min --out late.json", 1);
    assert_eq!(result["status"], "infeasible");
    assert!(
        result["reason"].as_str().unwrap().contains("75 s is the least")
            && desk.read("late.json").contains("infeasible")
    );
}

#[test]
fn leases_come_with_a_shopping_list() {
    let desk = Desk::new();
    desk.write("vm.toml", "[[offers]]\nname = \"vm\"\ncores = 2\nprice_per_hour = 3.6\nboot = 25\nbilling = 60\n");
    let out = desk.run("plan tasks.csv -p vm.toml --minimize cost --deadline 2min").out;
    assert!(out.contains("0.12 = work 0.0750 + boot 0.0250 + rounding 0.0200"), "{out}");
    assert!(out.contains("1 ×   vm (2 cores)  -     0:00:00  0:01:40  0.12"), "{out}");
}

#[test]
fn a_warm_start_is_a_name_or_a_file_and_a_margin_pads() {
    let desk = Desk::new();
    let makespan = |options: &str| {
        let result = desk.json(&format!("plan builtin:layered -p builtin:single {options}"), 0);
        result["metrics"]["makespan_s"].as_f64().unwrap()
    };
    let heft = makespan("-a heft --out heft.csv");
    assert!(makespan("-a random-search --evaluations 5") > heft);
    for start in ["heft", "heft.csv"] {
        assert!(makespan(&format!("-a random-search --evaluations 5 --warm-start {start}")) <= heft);
    }
    assert_eq!(desk.json("plan tasks.csv -p box.toml --margin 20%", 0)["metrics"]["makespan_s"], 90.0);
}
