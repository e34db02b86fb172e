//! Plans hold when they are run: on shared links, under noise, on spot machines and in the good hours.

use serde_json::Value;

use crate::{Desk, near};

const PRICES: &str = "InstanceType,vCPUs,MemoryGiB,Price,SpotPrice,Region\nc6i.large,2,4,0.1,0.03,north\n";

fn on_time(result: &Value) -> f64 {
    result["risk"]["on_time"].as_f64().unwrap()
}

/// `a` sends 100 bytes each to `b` and `c` through one uplink of 10 bytes a second.
fn fan_out() -> Desk {
    let desk = Desk::new();
    desk.write("fan.csv", "id,runtime,machine,after,output\na,1,m-0,,100\nb,1,m-1,a,\nc,1,m-2,a,\n");
    desk.write("lan.toml", "network = { bandwidth = 10 }\nmachines = [{ name = 'm', count = 3 }]");
    desk
}

#[test]
fn transfers_share_a_link_whoever_plans() {
    let desk = fan_out();
    for name in ["auto", "heft", "ga", "fcfs"] {
        let line = format!("plan fan.csv -p lan.toml -a {name} --evaluations 50");
        let plan = desk.json(&line, 0);
        near(&plan["metrics"]["makespan_s"], 22.0);
        near(&plan["ideal"]["makespan_s"], 12.0);
        near(&desk.json(&format!("{line} --network ideal"), 0)["metrics"]["makespan_s"], 12.0);
    }
}

#[test]
fn a_replay_that_misses_the_deadline_of_its_plan_ends_with_1() {
    let desk = fan_out();
    desk.json("plan fan.csv -p lan.toml --deadline 15", 1);
    desk.json("plan fan.csv -p lan.toml --deadline 15 --network ideal --out plan.json", 0);
    desk.json("check fan.csv -p lan.toml -s plan.json", 0);
    assert_eq!(desk.json("simulate fan.csv -p lan.toml -s plan.json", 1)["status"], "not-found");
}

#[test]
fn the_checker_holds_transfers_against_the_bandwidth() {
    let desk = fan_out();
    let mut plan = desk.json("plan fan.csv -p lan.toml --out plan.json", 0);
    desk.json("check fan.csv -p lan.toml -s plan.json", 0);
    for transfer in plan["transfers"].as_array_mut().unwrap() {
        transfer["finish_s"] = 15.into();
    }
    desk.write("plan.json", &plan.to_string());
    assert_eq!(desk.json("check fan.csv -p lan.toml -s plan.json", 1)["status"], "invalid");
}

#[test]
fn auto_keeps_work_together_where_the_links_would_choke() {
    let desk = fan_out();
    let leaves: String = (0..12).map(|leaf| format!("t{leaf},10,a,\n")).collect();
    desk.write("wide.csv", &format!("id,runtime,after,output\na,1,,300\n{leaves}"));
    let makespan = |name| {
        let plan = desk.json(&format!("plan wide.csv -p lan.toml -a {name} --evaluations 3000"), 0);
        plan["metrics"]["makespan_s"].as_f64().unwrap()
    };
    let lower = |network| {
        desk.json(&format!("plan wide.csv -p lan.toml -a heft --network {network}"), 0)["bound"]["lower"].as_f64()
    };
    assert!(lower("shared") >= Some(91.0) && lower("ideal") < Some(80.0));
    assert!(makespan("heft") > 150.0 && makespan("auto") <= 101.0);
}

#[test]
fn a_fleet_from_a_price_list_holds_under_noise_and_says_how_often() {
    let desk = Desk::new();
    desk.write("prices.csv", PRICES);
    desk.write("bag.csv", &format!("id,runtime\n{}", (0..12).map(|id| format!("t{id},600\n")).collect::<String>()));
    let replayed = |options: &str| {
        let line = format!("plan bag.csv -p prices.csv --minimize cost --deadline 1900 --evaluations 3000 {options}");
        let plan = desk.json(&format!("{line} --out plan.json"), 0);
        (plan, on_time(&desk.json("simulate bag.csv -p prices.csv -s plan.json --noise 0.1 --runs 300 --seed 9", 0)))
    };
    let (plan, chance) = replayed("");
    assert!(chance >= 0.92 && (on_time(&plan) - chance).abs() < 0.05, "{chance} {plan}");
    assert!(replayed("--noise 0").1 < 0.5);
    assert!(replayed("--margin 20%").1 >= 0.92);

    let tight = "plan bag.csv -p prices.csv --minimize cost --deadline 640 --evaluations 3000";
    assert!(on_time(&desk.json(tight, 0)) < 0.5);
    assert_eq!(desk.json(&format!("{tight} --noise 0.1"), 1)["status"], "not-found");
}

#[test]
fn long_tasks_stay_on_demand_and_short_ones_go_to_spot() {
    let desk = Desk::new();
    desk.write("prices.csv", PRICES);
    for (rows, is_spot) in [("a,10h\n", false), ("a,60\nb,60\nc,60\n", true)] {
        desk.write("work.csv", &format!("id,runtime\n{rows}"));
        let line =
            "plan work.csv -p prices.csv --include spot --interruption-rate 0.5/h --minimize cost --deadline 14h";
        let plan = desk.json(&format!("{line} --evaluations 2000"), 0);
        let leases = plan["machines"].as_array().unwrap();
        assert!(leases.iter().all(|lease| lease["offer"].to_string().contains("spot") == is_spot), "{plan}");
        assert!(plan["notes"].to_string().contains("On demand alone"));
    }
    assert!(desk.run("plan work.csv -p prices.csv --interruption-rate 0.5").err.contains("0.02/h"));
}

#[test]
fn a_plan_waits_for_the_good_hours_of_a_table_and_its_replay_too() {
    let desk = Desk::new();
    desk.write("work.csv", "id,runtime\na,2h\nb,2h\nc,2h\nd,2h\n");
    desk.write("two.toml", "machines = [{ name = 'n', count = 2, power = [0, 400] }]");
    desk.write("day.csv", "Time;gCO2/kWh\n25.03.2031 00:00;400\n25.03.2031 10:00;100\n25.03.2031 16:00;400\n");
    for (flag, goal, key, least) in [("--carbon", "carbon", "carbon_g", 320.0), ("--tariff", "cost", "cost", 800.0)] {
        let line = format!("plan work.csv -p two.toml {flag} day.csv --minimize {goal} --deadline 22h --out plan.json");
        near(&desk.json(&format!("{line} --evaluations 5000"), 0)["metrics"][key], least);
        near(&desk.json("simulate work.csv -p two.toml -s plan.json", 0)["metrics"][key], least);
    }
    assert!(desk.run("plan work.csv -p two.toml --tariff m=day.csv").err.contains("no machine, offer or site `m`"));
    desk.write("day.csv", "time,value\n0,1\n0,2\n");
    assert!(desk.run("plan work.csv -p two.toml --carbon day.csv").err.contains("day.csv:3:1"));
}

#[test]
fn on_shared_links_no_search_ends_worse_than_its_start() {
    let desk = Desk::new();
    for seed in 0..6 {
        desk.run(&format!("generate layered --tasks 30 --set ccr=1 --seed {seed} --out w{seed}.json"));
        desk.run(&format!("generate cluster --set machines=4 --set heterogeneity=1 --seed {seed} --out p{seed}.json"));
        let makespan = |options: &str| {
            desk.json(&format!("plan w{seed}.json -p p{seed}.json {options}"), 0)["metrics"]["makespan_s"]
                .as_f64()
                .unwrap()
        };
        let heft = makespan("-a heft");
        for search in ["", "-a sa --warm-start heft"] {
            assert!(makespan(&format!("{search} --evaluations 2000")) <= heft * (1.0 + 1e-9), "{seed} {search}");
        }
    }
}
