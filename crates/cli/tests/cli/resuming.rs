//! Planning again from an event log.

use crate::{Desk, near};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "all.toml",
        "tasks = [{ id = 'a', runtime = 10, output = '100 MB' }, { id = 'b', runtime = 200, after = 'a' }]
         machines = [{ name = 'fast', speed = 2 }, { name = 'slow' }]
         network = { bandwidth = '1 MB/s' }",
    );
    desk.write(
        "log.csv",
        "time,event,task,machine\n0,started,a,fast\n5,finished,a,fast\n5,started,b,fast\n10,down,,fast\n",
    );
    desk
}

#[test]
fn data_moves_from_where_it_lies_and_the_old_plan_is_a_warm_start() {
    let desk = desk();
    near(&desk.json("plan all.toml --out old.json", 0)["metrics"]["makespan_s"], 105.0);
    near(&desk.json("plan all.toml --from log.csv --at 7", 0)["metrics"]["makespan_s"], 105.0);
    let plan = desk.json("plan all.toml --from log.csv --warm-start old.json --out new.json", 0);
    near(&plan["metrics"]["makespan_s"], 310.0);
    assert_eq!([&plan["tasks"][0]["id"], &plan["tasks"][1]["machine"]], ["a", "slow"]);
    for command in ["check", "simulate"] {
        near(&desk.json(&format!("{command} all.toml --schedule new.json"), 0)["metrics"]["makespan_s"], 310.0);
    }
    assert_eq!(desk.json("plan all.toml --from log.csv --deadline 300", 1)["status"], "infeasible");
}

#[test]
fn the_log_of_a_simulation_can_be_resumed_at_any_time_with_its_leases() {
    let (desk, inputs) = (Desk::new(), "builtin:montage -p builtin:hybrid");
    desk.json(&format!("plan {inputs} --evaluations 200 --out plan.json"), 0);
    for how in ["--schedule plan.json", "-a auto", "-a fed-central"] {
        let run = desk.json(&format!("simulate {inputs} {how} --noise 0.3 --events log.jsonl"), 0);
        for share in [0.1, 0.5, 0.9] {
            let now = run["metrics"]["makespan_s"].as_f64().unwrap() * share;
            let plan = desk.json(&format!("plan {inputs} --from log.jsonl --at {now} --evaluations 200"), 0);
            let starts = plan["tasks"].as_array().unwrap().iter().map(|row| &row["start_s"]);
            let requests = plan["machines"].as_array().unwrap().iter().map(|row| &row["lease_start_s"]);
            assert!(
                starts.chain(requests).filter_map(|time| time.as_f64()).all(|time| time >= now - 1e-6),
                "{how} {share}"
            );
        }
    }
}

#[test]
fn a_log_that_cannot_be_true_is_refused() {
    let desk = desk();
    for (rows, words) in [
        ("0,started,c,fast", "at 0 s: there is no task `c`"),
        ("0,started,a,fats", "did you mean `fast`"),
        ("3,finished,b,fast", "before its parents finished"),
        ("0,begun,a,fast", "bad.csv:2:3"),
        ("0,started,a,", "machine"),
    ] {
        desk.write("bad.csv", &format!("time,event,task,machine\n{rows}\n"));
        let outcome = desk.run("plan all.toml --from bad.csv");
        assert!(outcome.code == 2 && outcome.err.contains(words) && outcome.err.contains("bad.csv"), "{outcome:?}");
    }
    assert!(desk.run("plan all.toml --at 5").err.contains("--from"));
}

#[test]
fn the_cost_is_what_is_still_to_pay_for_running_work_and_held_leases() {
    let desk = Desk::new();
    let tasks = "tasks = [{ id = 'a', runtime = 100 }, { id = 'b', runtime = 1000, after = 'a' },
                          { id = 'c', runtime = 50, after = 'b', release = 1300 }]";
    let rest = |platform: &str, more: &str, exit| {
        desk.write("all.toml", &format!("{tasks}\n{platform}"));
        desk.write("log.csv", "time,event,task,machine\n0,started,a,vm-0\n100,finished,a,vm-0\n100,started,b,vm-0\n");
        desk.json(&format!("plan all.toml --from log.csv --at 200 --minimize cost {more}"), exit)
    };
    // 900 s of `b`, and `c` on a new lease, since waiting for it would cost more.
    let by_the_second = "offers = [{ name = 'vm', price_per_hour = 3.6 }]";
    let plan = rest(by_the_second, "", 0);
    near(&plan["metrics"]["cost"], 0.95);
    near(&plan["held"][0]["lease_end_s"], 1100.0);
    assert_eq!(plan["status"], "optimal");
    assert_eq!(rest(by_the_second, "--budget 0.9", 1)["status"], "infeasible");

    // The hour that has begun has room for all.
    let plan = rest("offers = [{ name = 'vm', price_per_hour = 3.6, billing = '1 h' }]", "", 0);
    near(&plan["metrics"]["cost"], 0.0);
    near(&plan["held"][0]["lease_end_s"], 1350.0);

    // The first period is paid, and the third is needed for `c`.
    let plan = rest("offers = [{ name = 'vm', price_per_hour = 3.6, billing = 600, boot = 600 }]", "--out new.json", 0);
    near(&plan["metrics"]["cost"], 1.2);
    let bill = ["work", "idle", "rounding"].map(|item| plan["bill"][item].as_f64().unwrap());
    assert!(bill.iter().zip([0.55, 0.2, 0.45]).all(|(item, right)| (item - right).abs() < 1e-9), "{bill:?}");
    near(&desk.json("check all.toml --schedule new.json", 0)["metrics"]["cost"], 1.2);

    let plan = rest("machines = [{ name = 'vm-0', price_per_hour = 3.6, power = [10, 20] }]", "", 0);
    near(&plan["metrics"]["cost"], 0.95);
    near(&plan["metrics"]["energy_j"], 1150.0 * 10.0 + 950.0 * 10.0);
}

#[test]
fn a_held_lease_is_paid_until_its_data_has_left() {
    let desk = Desk::new();
    desk.write(
        "all.toml",
        "tasks = [{ id = 'a', runtime = 10, output = '100 MB' }, { id = 'b', runtime = 5, after = 'a', machine = 'own' }]
         machines = [{ name = 'own' }]
         offers = [{ name = 'vm', price_per_hour = 3.6 }]
         network = { bandwidth = '1 MB/s' }",
    );
    desk.write("log.csv", "time,event,task,machine\n0,started,a,vm-0\n10,finished,a,vm-0\n");
    for network in ["ideal", "shared"] {
        near(&desk.json(&format!("plan all.toml --from log.csv --network {network}"), 0)["metrics"]["cost"], 0.1);
    }
}
