//! Pods from manifests and dumps to an answer, and from there to what acts on it.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Desk, near};

const ZONE: &str = "topology.kubernetes.io/zone";

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// Nodes of 4 cores, whose names begin with their zone.
fn nodes(names: &str) -> Vec<Value> {
    let node = |name: &str| {
        let metadata = json!({"name": name, "labels": {ZONE: name[..1]}});
        json!({"kind": "Node", "metadata": metadata, "status": {"allocatable": {"cpu": 4, "memory": "16Gi"}}})
    };
    names.split(' ').map(node).collect()
}

/// The template of a pod with one core, which has its application's name as a label.
fn template(app: &str, mut spec: Value) -> Value {
    spec["containers"] = json!([{"name": "main", "resources": {"requests": {"cpu": 1, "memory": "1Gi"}}}]);
    json!({"metadata": {"labels": {"app": app}}, "spec": spec})
}

fn controller(kind: &str, name: &str, replicas: u32, spec: Value) -> Value {
    object(kind, name, json!({"replicas": replicas, "template": template(name, spec)}))
}

/// A running pod of the Deployment `web`.
fn running(name: &str, node: &str) -> Value {
    let mut pod = object("Pod", name, template("web", json!({"nodeName": node}))["spec"].take());
    pod["metadata"]["labels"] = json!({"app": "web"});
    pod["metadata"]["ownerReferences"] = json!([{"kind": "ReplicaSet", "name": "web-5d9f"}]);
    pod["status"] = json!({"phase": "Running"});
    pod
}

fn mounting(claim: &str) -> Value {
    json!([{"name": "data", "persistentVolumeClaim": {"claimName": claim}}])
}

/// A desk with each object in a file of its own, in the folder `all`.
fn desk(objects: &[Value], on: &str) -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.0.path().join("all")).unwrap();
    for (index, object) in objects.iter().enumerate() {
        desk.write(&format!("all/{index:02}.json"), &object.to_string());
    }
    desk.write("nodes.json", &json!({"apiVersion": "v1", "kind": "List", "items": nodes(on)}).to_string());
    desk
}

fn place(objects: &[Value], on: &str, options: &str) -> Value {
    desk(objects, on).json(&format!("place all --nodes nodes.json --evaluations 500 {options}"), 0)
}

/// The node of each item, or `-`.
fn homes(result: &Value) -> Vec<&str> {
    result["items"].as_array().unwrap().iter().map(|item| item["node"].as_str().unwrap_or("-")).collect()
}

fn zones(result: &Value) -> String {
    let mut zones: Vec<_> = homes(result).iter().map(|node| &node[..1]).collect();
    zones.sort_unstable();
    zones.concat()
}

#[track_caller]
fn warns(result: &Value, words: &str) {
    assert!(result["warnings"].to_string().contains(words), "{}", result["warnings"]);
}

fn spread(rule: Value) -> Value {
    let mut own = json!({"maxSkew": 1, "topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "web"}}});
    own.as_object_mut().unwrap().extend(rule.as_object().unwrap().clone());
    json!({"topologySpreadConstraints": [own]})
}

#[test]
fn a_spread_counts_the_zones_that_its_policies_leave() {
    let on_two = |rule| {
        let mut spec = spread(rule);
        let term = json!({"matchExpressions": [{"key": ZONE, "operator": "NotIn", "values": ["c"]}]});
        spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] =
            json!({"nodeSelectorTerms": [term]});
        zones(&place(&[controller("Deployment", "web", 4, spec)], "a1 b1 c1", ""))
    };
    assert_eq!(on_two(json!({})), "aabb");
    assert_eq!(on_two(json!({"nodeAffinityPolicy": "Ignore"})), "--ab");
    assert_eq!(on_two(json!({"minDomains": 3})), "--ab");
    assert_eq!(on_two(json!({"whenUnsatisfiable": "ScheduleAnyway"})), "aaaa");
}

#[test]
fn running_pods_that_are_spread_still_free_their_nodes() {
    let on = "a1 b1 c1 a2 b2 c2 a3 b3 c3";
    let pod = |(index, node)| {
        let mut pod = running(&format!("web-{index}"), node);
        pod["spec"]["topologySpreadConstraints"] = spread(json!({}))["topologySpreadConstraints"].take();
        pod
    };
    let pods: Vec<_> = on.split(' ').cycle().take(12).enumerate().map(pod).collect();
    let result = desk(&pods, on).json("place all --nodes nodes.json", 0);
    assert_eq!((&result["metrics"]["nodes_used"], &*zones(&result)), (&json!(3), "aaaabbbbcccc"));
}

#[test]
fn a_large_cluster_loses_most_of_its_spare_nodes_without_a_search() {
    let desk = Desk::new();
    let nodes = (0..600).map(|at| format!("n{at},{},z{}\n", 4 << (at % 2), at % 3));
    desk.write("nodes.csv", &format!("name,cores,labels.zone\n{}", String::from_iter(nodes)));
    let items = (0..1200).map(|at| format!("p{at},1,n{},a{app},app=a{app}\n", at % 600, app = at / 6));
    desk.write("items.csv", &format!("id,cores,node,labels.app,spread.zone\n{}", String::from_iter(items)));
    let result = desk.json("place items.csv --nodes nodes.csv --evaluations 1", 0);
    assert!(result["metrics"]["nodes_used"].as_u64().unwrap() <= 165, "{}", result["metrics"]);
    let safe = desk.json("place items.csv --nodes nodes.csv --evaluations 1 --survive node --lose-node", 0);
    assert_eq!(safe["survives_node_loss"]["answer"], "yes");
    assert!((151..=168).contains(&safe["metrics"]["nodes_used"].as_u64().unwrap()), "{}", safe["metrics"]);
}

#[test]
fn anti_affinity_reaches_the_namespaces_that_it_selects() {
    let nodes_used = |team: Option<&str>| {
        let term =
            json!({"topologyKey": ZONE, "labelSelector": {}, "namespaceSelector": {"matchLabels": {"team": "x"}}});
        let rule = json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}});
        let mut objects = vec![controller("Deployment", "web", 1, rule), controller("Deployment", "db", 1, json!({}))];
        objects[1]["metadata"]["namespace"] = "data".into();
        let namespace = |team| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "data", "labels": {"team": team}}});
        objects.extend(team.map(namespace));
        place(&objects, "a1 b1", "")["metrics"]["nodes_used"].clone()
    };
    assert_eq!([Some("x"), Some("y"), None].map(nodes_used), [2, 1, 2]);
}

#[test]
fn a_controller_adds_only_the_pods_that_are_not_listed() {
    let objects = [running("web-1", "a1"), controller("Deployment", "web", 3, json!({})), running("web-2", "a1")];
    let result = place(&objects, "a1", "");
    let ids: Vec<_> = result["items"].as_array().unwrap().iter().map(|item| &item["id"]).collect();
    assert_eq!(ids, ["default/web-1", "default/deployment/web-0", "default/web-2"]);

    let target = json!({"kind": "Deployment", "name": "web"});
    let scaler = object("HorizontalPodAutoscaler", "any", json!({"scaleTargetRef": target, "minReplicas": 4}));
    assert_eq!(place(&[&objects[..], &[scaler]].concat(), "a1", "")["metrics"]["placed"], 4);
}

#[test]
fn each_pod_of_a_stateful_set_goes_where_its_disk_is_or_can_be_made() {
    let mut set = controller("StatefulSet", "db", 2, json!({}));
    set["spec"]["volumeClaimTemplates"] = json!([{"metadata": {"name": "data"}, "spec": {"storageClassName": "fast"}}]);
    let mut class = object("StorageClass", "fast", Value::Null);
    class["allowedTopologies"] = json!([{"matchLabelExpressions": [{"key": ZONE, "values": ["b"]}]}]);
    let mut volume = object("PersistentVolume", "disk", json!({}));
    volume["metadata"]["labels"] = json!({"failure-domain.beta.kubernetes.io/zone": "c__d"});
    let claim = object("PersistentVolumeClaim", "data-db-1", json!({"volumeName": "disk"}));
    assert_eq!(homes(&place(&[set, class, volume, claim], "a1 b1 c1", "")), ["b1", "c1"]);
}

#[test]
fn pods_share_a_claim_as_its_access_mode_allows() {
    let placed = |mode: &str| {
        let claim = object("PersistentVolumeClaim", "data", json!({"accessModes": [mode]}));
        let pods = controller("Deployment", "web", 6, json!({"volumes": mounting("data")}));
        place(&[pods, claim], "a1 b1", "")["metrics"]["placed"].clone()
    };
    assert_eq!(["ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"].map(placed), [6, 4, 1]);
}

#[test]
fn a_running_pod_whose_disk_is_unknown_keeps_its_zone() {
    let mut pod = running("db", "b1");
    pod["spec"]["volumes"] = mounting("absent");
    let result = place(&[pod, running("web", "a1")], "a1 b1 b2", "--drain b1");
    assert_eq!(homes(&result), ["b2", "a1"]);
    warns(&result, "a claim or its volume is in no file");
}

#[test]
fn a_drain_leaves_what_cannot_be_evicted_and_says_so() {
    let drain = |budget: Value| {
        let mut budget = object("PodDisruptionBudget", "web", budget);
        budget["spec"]["selector"] = json!({"matchLabels": {"app": "web"}});
        place(&[running("web-1", "a1"), running("web-2", "b1"), budget], "a1 b1", "--drain a1")
    };
    assert_eq!(homes(&drain(json!({"minAvailable": 1}))), ["b1", "b1"]);
    for budget in [json!({"minAvailable": "51%"}), json!({"maxUnavailable": 0})] {
        let result = drain(budget);
        assert_eq!(homes(&result), ["a1", "b1"]);
        warns(&result, "allows no eviction");
        warns(&result, "cannot be emptied, since these items cannot move: `default/web-1` on `a1`");
    }
    let mut bare = running("bare", "a1");
    bare["metadata"]["ownerReferences"] = Value::Null;
    warns(&place(&[bare], "a1 b1", "--drain a1"), "no controller would bring it back");
}

#[test]
fn the_nodes_may_be_a_folder_with_other_objects() {
    let objects = [nodes("a1 b1"), vec![controller("Deployment", "web", 5, json!({}))]].concat();
    let desk = desk(&objects, "c1");
    assert_eq!(desk.json("place all --nodes all", 0)["metrics"]["nodes_used"], 2);
    assert_eq!(zones(&desk.json("place all/02.json --nodes all --algorithm first-fit", 0)), "aaaab");
}

const PRICES: &str = "InstanceType,vCPUs,MemoryGiB,Price,Region,AvailabilityZone
m5.large,2,8,0.1,us-east-1,use1-az1
m5.large,2,8,0.2,us-east-1,use1-az2
";

fn rent(spec: Value, options: &str) -> (Desk, Value) {
    let desk = desk(&[controller("Deployment", "web", 2, spec)], "a1");
    desk.write("prices.csv", PRICES);
    let result =
        desk.json(&format!("place all --nodes prices.csv --minimize cost --evaluations 500 --out r.json {options}"), 0);
    (desk, result)
}

#[test]
fn the_nodes_of_a_dump_cost_what_the_price_list_asks() {
    let run = |labels: Value| {
        let mut objects = nodes("a1 a2 a3");
        objects.iter_mut().for_each(|node| node["metadata"]["labels"] = labels.clone());
        objects.extend(["a1", "a2", "a3"].map(|node| running(&format!("on-{node}"), node)));
        let desk = desk(&objects, "a1");
        desk.write("prices.csv", &format!("{PRICES}m5.xlarge,4,16,0.15,us-east-1,use1-az1\n"));
        desk
    };
    let rented = |kind, region, market| {
        run(json!({
            "node.kubernetes.io/instance-type": kind,
            "topology.kubernetes.io/region": region,
            "karpenter.sh/capacity-type": market,
        }))
    };
    let command = "place all --nodes prices.csv --minimize cost --evaluations 500";
    let metrics = rented("m5.xlarge", "us-east-1", "on-demand").json(command, 0)["metrics"].take();
    near(&metrics["cost"], 0.15);
    assert_eq!(metrics["nodes_used"], 1);
    for (desk, missing) in [
        (rented("c5.xlarge", "us-east-1", "on-demand"), "us-east-1/c5.xlarge"),
        (rented("m5.xlarge", "eu-west-1", "on-demand"), "eu-west-1/m5.xlarge"),
        (rented("m5.xlarge", "us-east-1", "spot"), "us-east-1/spot/m5.xlarge"),
    ] {
        let outcome = desk.run(command);
        assert!(outcome.code == 2 && outcome.err.contains(missing), "{}", outcome.err);
    }
    let own = run(json!({"node.kubernetes.io/instance-type": "k3s"})).json(command, 0);
    assert_eq!(own["metrics"]["cost"].as_f64().unwrap_or(0.0), 0.0);
}

#[test]
fn rented_nodes_have_a_reserve_and_zones_where_those_matter() {
    let offers = |spec, options| {
        let result = rent(spec, options).1;
        let mut offers: Vec<_> =
            result["machines"].as_array().unwrap().iter().map(|row| row["offer"].as_str().unwrap()).collect();
        offers.sort_unstable();
        offers.join(" ").replace("us-east-1/", "")
    };
    assert_eq!(offers(json!({}), ""), "m5.large m5.large");
    assert_eq!(offers(json!({}), "--reserve cores=0"), "m5.large");
    assert_eq!(offers(spread(json!({})), ""), "use1-az1/m5.large use1-az2/m5.large");
    assert_eq!(offers(json!({}), "--reserve cores=0 --survive zone"), "use1-az1/m5.large use1-az2/m5.large");
    assert_eq!(offers(json!({"nodeSelector": {ZONE: "us-east-1f"}}), "--reserve cores=0"), "us-east-1f/m5.large");
    near(&rent(spread(json!({})), "").1["metrics"]["cost"], 0.3);
}

#[test]
fn a_node_pool_has_the_chosen_types_and_zones() {
    let pool = rent(spread(json!({})), "").0.run("export r.json --to karpenter").out;
    for line in [
        r#"{key: node.kubernetes.io/instance-type, operator: In, values: ["m5.large"]}"#,
        r#"{key: topology.k8s.aws/zone-id, operator: In, values: ["use1-az1","use1-az2"]}"#,
        "kind: EC2NodeClass",
    ] {
        assert!(pool.contains(line), "{pool}");
    }
}

#[test]
fn our_own_keys_give_the_same_rules() {
    let desk = Desk::new();
    desk.write("nodes.csv", "name,count,cores,labels.topology.kubernetes.io/zone\na,2,4,a\nb,2,4,b\n");
    let place = |items: &str| {
        desk.write("items.csv", items);
        desk.json("place items.csv --nodes nodes.csv --evaluations 500", 0)
    };
    let thrice = |key: &str| place(&format!("id,cores,labels.app,{key}\nx,1,w,app=w\ny,1,w,app=w\nz,1,w,app\n"));
    assert_eq!(zones(&thrice("apart.zone")), "-ab");
    assert!(["aab", "abb"].contains(&&*zones(&thrice("spread.zone"))));
    warns(&thrice("apart.rakc"), "the label `rakc`, which no node has");
    assert_eq!(homes(&place("id,cores,labels.app,machine,near.zone\nx,4,db,b-1,\ny,1,,,app=db\n")), ["b-1", "b-0"]);
    assert_eq!(homes(&place("id,cores,node,pinned\nx,1,b-1,yes\ny,1,a-0,\n")), ["b-1", "b-1"]);

    desk.write("one.csv", "name,cores\nn,2\n");
    desk.write("items.csv", "id,cores,priority\nx,1,0\ny,1,0\nz,2,5\n");
    assert_eq!(homes(&desk.json("place items.csv --nodes one.csv", 0)), ["-", "-", "n"]);
    for (items, cause) in
        [("id,cores,pinned\nx,1,yes\n", "no `node`"), ("id,cores,near.node\nx,1,app: db\n", "KEY=VALUE")]
    {
        desk.write("items.csv", items);
        let outcome = desk.run("place items.csv --nodes one.csv");
        assert!(outcome.code == 2 && outcome.err.contains(cause), "{outcome:?}");
    }
}

fn script(moves: Value) -> crate::Outcome {
    let desk = Desk::new();
    desk.write("r.json", &json!({"format": 1, "status": "feasible", "drained": ["a1"], "moves": moves}).to_string());
    desk.run("export r.json --to kubernetes")
}

#[test]
fn the_script_waits_after_each_move_but_not_for_a_pod_that_makes_room() {
    let moves = json!([
        {"id": "shop/x", "from": "a1", "to": "b1"},
        {"id": "shop/y", "from": "b1"},
        {"id": "shop/z", "from": "a1", "to": "b1\nreboot"},
        {"id": "shop/y", "to": "c1"},
    ]);
    let text = script(moves).out;
    let steps = text.rsplit("\n}\n").next().unwrap().lines().map(|line| line.split(" #").next().unwrap());
    let steps: Vec<_> = steps.filter(|line| !line.is_empty() && !line.starts_with("echo")).collect();
    let wait = "await_replacements";
    assert_eq!(steps, ["\"$KUBECTL\" cordon a1", "evict shop x a1", wait, "evict shop y b1", "evict shop z a1", wait]);
}

#[test]
fn no_script_is_written_for_what_is_no_pod_or_has_nowhere_to_go() {
    for (moves, cause) in [
        (json!([{"id": "shop/$(date)", "from": "a1", "to": "b1"}]), "not the name of a Kubernetes pod"),
        (json!([{"id": "shop/x", "from": "--all", "to": "b1"}]), "not the name of a Kubernetes node"),
        (json!([{"id": "shop/x", "from": "a1"}]), "no node to go to: `shop/x`"),
        (Value::Null, "no `moves`"),
    ] {
        let outcome = script(moves);
        assert!(outcome.code == 2 && outcome.out.is_empty() && outcome.err.contains(cause), "{outcome:?}");
    }
}

#[test]
#[ignore = "needs Python and, in the folder KUBE_BIN, etcd and the programs of Kubernetes"]
fn the_real_scheduler_agrees() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../xtask/peers/scheduler.py");
    assert!(
        Command::new("python3").args([script, "check", env!("CARGO_BIN_EXE_stratiform")]).status().unwrap().success()
    );
}
