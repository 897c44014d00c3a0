//! Nodes that share namespaces, forward requests and take over from each other.

use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use weirgate_api::NewJob;
use weirgate_client::{Client, Settings};

use crate::doctor::{finding, follow, healthy};
use crate::nodes::Cluster;
use crate::raw::{call, request, send, succeed};
use crate::session::Session;
use crate::support::{Server, Shell, TOKEN, fresh_database, text};

fn post(runtime: &Runtime, node: &Server, route: &str, body: Value) -> Value {
    runtime.block_on(succeed(node, &format!("POST {route}"), body))
}

fn enqueue(runtime: &Runtime, node: &Server, queue: &str, job: Value) {
    let route = format!("/queues/{queue}/jobs");
    post(runtime, node, &route, json!({ "jobs": [job] }));
}

fn poll(runtime: &Runtime, node: &Server, queue: &str) -> tokio::task::JoinHandle<(u16, Value)> {
    let route = format!("POST /queues/{queue}/leases");
    runtime.spawn(call(node, &route, json!({ "max": 9, "wait": "50s" })))
}

fn until_polls(shell: &Shell, queue: &str, count: u64) {
    shell.until(&format!("queues show {queue}"), |queue| {
        queue["status"]["polls"] == count
    });
}

fn result(job: &Value) -> Value {
    json!({ "results": [{ "id": job["id"], "token": job["token"] }] })
}

fn roles(node: &Value) -> Vec<&str> {
    let namespaces = node["namespaces"].as_array().unwrap().iter();
    namespaces.map(|it| text(&it["role"])).collect()
}

fn last_failover(shell: &Shell, namespace: &str) -> String {
    let list = shell.json("nodes failovers");
    let mut items = list["items"].as_array().unwrap().iter();
    let last = items.find(|it| it["namespace"] == namespace).unwrap();
    let words = ["from", "to", "cause"].map(|field| text(&last[field]));
    words.join(" ")
}

#[test]
fn any_node_takes_any_request() {
    let (cluster, runtime) = (Cluster::start(2), Runtime::new().unwrap());
    let [owner, other] = &cluster.nodes[..] else {
        unreachable!()
    };
    let shell = &other.shell;
    shell.copy_example("order.bpmn");
    shell.copy_example("queues.toml");
    shell.json("apply order.bpmn queues.toml");
    shell.json(r#"start order --vars '{"orderId": "A-1"}'"#);
    shell.run("pause queue shipping").exits(0, "");
    shell.run("why shipping").exits(0, "[paused]");
    shell.json("upcoming");

    // A long poll waits at the owner, and ends there when its caller leaves.
    let leaving = poll(&runtime, other, "shipping");
    until_polls(shell, "shipping", 1);
    leaving.abort();
    until_polls(shell, "shipping", 0);

    let payload = r#"{"n": 1.10000000000000000000001, "s": "\u0000é"}"#;
    let body = format!(r#"{{"jobs": [{{"payload": {payload}}}]}}"#);
    runtime.block_on(succeed(other, "POST /queues/mail/jobs", body));
    shell.run("why mail").exits(0, "[no_worker]");
    let lease = request(&other.url, "POST /queues/mail/leases", r#"{"max": 1}"#);
    let answer = runtime.block_on(lease.bearer_auth(TOKEN).send()).unwrap();
    let hint = answer.headers()["weirgate-owner"].to_str().unwrap();
    assert!(hint.ends_with(&owner.url), "{hint}");
    assert!(runtime.block_on(answer.text()).unwrap().contains(payload));

    // Jobs on their way to callers who leave go back with no attempt spent.
    let jobs = vec![json!({ "payload": 1 }); 20];
    post(&runtime, other, "/queues/q/jobs", json!({ "jobs": jobs }));
    let session = Session::on(&owner.store);
    session.run("BEGIN; LOCK weirgate_ns1.head IN SHARE MODE");
    let leaving = poll(&runtime, other, "q");
    while session.run("SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'weirgate_ns1.head'::regclass") == "0" {}
    leaving.abort();
    let _ = runtime.block_on(leaving);
    // It follows the caller's leaving through the same node.
    shell.json("nodes list");
    session.run("COMMIT");
    shell.until("queues show q", |queue| queue["counts"]["waiting"] == 20);
    let leased = post(&runtime, other, "/queues/q/leases", json!({ "max": 1 }));
    assert_eq!(leased["jobs"][0]["attempt"], 1);

    let asking = |node: &Server| {
        let client = crate::raw::trusting(Vec::new());
        let client = client.redirect(reqwest::redirect::Policy::none());
        let url = format!("{}/api/v1/queues/q/jobs?namespace=default", node.url);
        let post = client.build().unwrap().post(url).bearer_auth(TOKEN);
        let post = post.header("Prefer", "redirect").body(r#"{"jobs": []}"#);
        runtime.block_on(post.send()).unwrap()
    };
    let (redirect, path) = (asking(other), "/api/v1/queues/q/jobs?namespace=default");
    assert_eq!(redirect.status(), 307);
    assert_eq!(redirect.headers()["location"], owner.url.clone() + path);
    assert_eq!(asking(owner).status(), 200);

    let client = crate::raw::client();
    let link = client.get(format!("{}/link", owner.url)).bearer_auth(TOKEN);
    assert_eq!(runtime.block_on(send(link)).0, 401);
    let ready = client.get(format!("{}/readyz", other.url));
    assert_eq!(runtime.block_on(send(ready)).0, 200);

    let heartbeats = (0..1000).map(|_| {
        let url = format!("{}/api/v1/jobs/heartbeats", other.url);
        send(client.post(url).bearer_auth(TOKEN).body(r#"{"jobs": []}"#))
    });
    heartbeats.for_each(|sent| assert_eq!(runtime.block_on(sent).0, 200));
    assert_eq!(finding(shell, "much_forwarding")["namespace"], "default");
    shell.until("nodes list", |list| {
        let count = |node: usize, way| list["items"][node]["forwarded"][way].as_u64().unwrap();
        count(0, "received") > 1000 && count(1, "sent") > 1000 && count(0, "sent") == 0
    });
}

#[test]
fn namespaces_spread_and_follow_what_operators_say() {
    let cluster = Cluster::start(2);
    let shell = &cluster.nodes[0].shell;
    shell.json("namespaces create billing");
    assert_eq!(cluster.owner(0, "billing"), 1);
    let preferring = shell.json("namespaces prefer billing node-0");
    assert_eq!(preferring["preferred_node"], "node-0");
    cluster.owner_once(0, "billing", |owner| owner == 0);
    cluster.owner_once(0, "default", |owner| owner == 1);
    assert_eq!(last_failover(shell, "billing"), "node-1 node-0 preferred");
    assert_eq!(last_failover(shell, "default"), "node-0 node-1 spread");
    let refused = shell.run("namespaces prefer billing node-7");
    refused.exits(1, "there is no node \"node-7\"");

    let drained = shell.json("nodes drain node-0 --reason 'kernel update'");
    assert_eq!(drained["state"], "drained");
    shell.until("nodes show node-0", |it| roles(it) == ["drained"; 2]);
    assert_eq!(last_failover(shell, "billing"), "node-0 node-1 drained");
    shell.run("audit list").exits(0, "kernel update");
    let refused = shell.run("nodes drain node-1");
    refused.exits(1, "no other node stands by for namespace billing");

    shell.json("nodes enable node-0");
    shell.json("nodes disable node-1 --namespace default");
    shell.until("nodes show node-1", |it| roles(it)[1] == "disabled");
    shell.run("nodes list").exits(0, "node-1 (disabled)");
    let found = finding(shell, "no_standby");
    assert_eq!(found["evidence"], json!(["namespace default"]));
    follow(shell, &found);
    healthy(shell);

    let alone = Server::start();
    let nodes = alone.shell.json("nodes list");
    assert_eq!(roles(&nodes["items"][0]), ["active"]);
    let name = text(&nodes["items"][0]["name"]);
    assert_eq!(alone.shell.json("namespaces show default")["owner"], name);
    let refused = alone.shell.run(&format!("nodes disable {name}"));
    refused.exits(1, "no other node");
    alone.shell.run("nodes failovers").exits(0, "No failovers");
}

#[test]
fn failover_keeps_leases_order_pauses_delays_watermarks_and_waiting_callers() {
    let (mut cluster, runtime) = (Cluster::start(3), Runtime::new().unwrap());
    let (via, shell) = (&cluster.nodes[2], &cluster.nodes[2].shell);
    let definitions = "[queues.q]\norder = 'key'\nlease = '1h'\n\
                       [subscriptions.s]\nevents = 'e'\naction = { enqueue = 'later' }";
    shell.write("q.toml", definitions);
    shell.json("apply q.toml");
    shell.json("nodes drain node-2");
    shell.run("pause queue held").exits(0, "");
    for payload in 0..3 {
        enqueue(
            &runtime,
            via,
            "q",
            json!({ "payload": payload, "key": "k" }),
        );
    }
    let mut leased = post(&runtime, via, "/queues/q/leases", json!({ "max": 9 }));

    for (index, signal, cause) in [(0, Signal::TERM, "stopped"), (1, Signal::KILL, "lost")] {
        let waiting = poll(&runtime, &cluster.nodes[2], "q");
        until_polls(&cluster.nodes[2].shell, "q", 1);
        let shell = &cluster.nodes[2].shell;
        shell.json("publish e {}");
        shell.json("enqueue later {} --delay 2s");
        cluster.nodes[index].process.stop(signal);
        let (via, heir) = (&cluster.nodes[2], index + 1);
        cluster.owner_once(2, "default", |owner| owner == heir);
        let expected = format!("node-{index} node-{heir} {cause}");
        assert_eq!(last_failover(&via.shell, "default"), expected);

        let verdicts = post(&runtime, via, "/jobs/results", result(&leased["jobs"][0]));
        assert_eq!(verdicts["results"][0]["accepted"], true);
        let status;
        (status, leased) = runtime.block_on(waiting).unwrap();
        assert_eq!(status, 200, "{leased}");
        assert_eq!(leased["jobs"].as_array().unwrap().len(), 1);
        assert_eq!(leased["jobs"][0]["payload"], heir);
        via.shell.run("pauses").exits(0, "held");
    }
    let shell = &cluster.nodes[2].shell;
    // Each event was acted on once, and each delay has run out.
    shell.json("publish e {}");
    let mut later = 0;
    while later < 5 {
        let (_, leased) = runtime
            .block_on(poll(&runtime, &cluster.nodes[2], "later"))
            .unwrap();
        let jobs = leased["jobs"].as_array().unwrap();
        assert!(!jobs.is_empty());
        later += jobs.len();
    }
    let counts = &shell.json("queues show later")["counts"];
    assert_eq!((later, &counts["waiting"]), (5, &json!(0)));
    assert_eq!(shell.json("nodes show node-1")["state"], "down");
    assert_eq!(finding(shell, "no_standby")["severity"], "warning");
}

/// It is given a node that has stopped and one that forwards, and has found the owner. It never times out.
fn client_of(runtime: &Runtime, owner: &Server, other: &Server) -> Client {
    let mut stopped = Server::on(&owner.store);
    stopped.terminate();
    let client = Client::new(Settings {
        url: format!("{}, {}", stopped.url, other.url),
        timeout: std::time::Duration::from_secs(3600),
        ..other.settings()
    });
    let client = client.unwrap();
    let forwarded = || other.shell.json("nodes show node-1")["forwarded"]["sent"].clone();
    let is_forwarded = || {
        let (before, job) = (forwarded(), NewJob::default());
        runtime.block_on(client.enqueue("r", &job)).unwrap();
        forwarded() != before
    };
    assert!(is_forwarded());
    assert!((0..1000).any(|_| !is_forwarded()));
    client
}

#[test]
fn an_owner_that_comes_back_after_its_lease_writes_nothing_and_hands_out_no_job() {
    let (cluster, runtime) = (Cluster::start(2), Runtime::new().unwrap());
    let [former, heir] = &cluster.nodes[..] else {
        unreachable!()
    };
    // It has a job in its cache that comes due, and a worker who waits for it.
    enqueue(
        &runtime,
        former,
        "q",
        json!({ "payload": 1, "delay": "1h" }),
    );
    let waiting = poll(&runtime, former, "q");
    until_polls(&former.shell, "q", 1);
    let id = former.shell.json("jobs list")["items"][0]["id"].clone();
    let client = client_of(&runtime, former, heir);
    former.process.signal(Signal::STOP);
    let riding = runtime.spawn(async move { client.enqueue("r", &NewJob::default()).await });

    // What it may or may not have read gets no false answer.
    let unkeyed = json!({ "jobs": [{ "payload": 2 }] });
    let (_, answer) = runtime.block_on(call(heir, "POST /queues/other/jobs", unkeyed));
    let was_late = answer["ids"].is_array();
    assert!(answer["code"] == "OUTCOME_UNKNOWN" || was_late, "{answer}");
    cluster.owner_once(1, "default", |owner| owner == 1);
    runtime.block_on(riding).unwrap().unwrap();
    let run_now = format!("/jobs/{}/run-now", text(&id));
    let stale = runtime.spawn(call(former, &format!("POST {run_now}"), "{}"));
    post(&runtime, heir, &run_now, json!({}));
    let leased = post(&runtime, heir, "/queues/q/leases", json!({ "max": 1 }));
    let session = Session::on(&heir.store);
    let head = || session.run("SELECT epoch || ' ' || stamp FROM weirgate_ns1.head");
    let before = head();

    former.process.signal(Signal::CONT);
    let (status, answer) = runtime.block_on(waiting).unwrap();
    assert_eq!((status, &answer["retryable"]), (503, &json!(true)));
    assert_ne!(runtime.block_on(stale).unwrap().0 / 100, 2);
    cluster.owner_once(0, "default", |owner| owner == 1);
    assert_eq!(head(), before);
    let verdicts = post(
        &runtime,
        former,
        "/jobs/results",
        result(&leased["jobs"][0]),
    );
    assert_eq!(verdicts["results"][0]["accepted"], true);
}

#[test]
fn a_node_that_cannot_start_a_namespace_steps_back_says_why_and_tries_again() {
    let url = fresh_database();
    let (admin, role) = (Session::on(&url), url.rsplit_once('/').unwrap().1);
    let limited = format!(
        "postgres://{role}:secret@{}",
        url.rsplit_once('@').unwrap().1
    );
    admin.run(&format!(
        "CREATE ROLE {role} LOGIN PASSWORD 'secret' IN ROLE pg_read_all_data;
         ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO {role};
         ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO {role}"
    ));
    let cluster = Cluster::on(&[url.clone(), limited]);
    admin.run(&format!("REVOKE UPDATE ON weirgate_ns1.head FROM {role}"));
    let shell = &cluster.nodes[1].shell;
    shell.json("namespaces prefer default node-1");
    let node = shell.until("nodes show node-1", |it| roles(it) == ["stepped_back"]);
    let cause = text(&node["last_start_error"]["cause"]);
    assert!(cause.contains("permission denied"), "{cause}");
    assert!((finding(shell, "start_failed")["evidence"].to_string()).contains(cause));
    shell.run("enqueue q 1 --retry-for 60s").exits(0, "");

    admin.run(&format!("GRANT UPDATE ON weirgate_ns1.head TO {role}"));
    cluster.owner_once(1, "default", |owner| owner == 1);
    let node = shell.until("nodes show node-1", |it| roles(it) == ["active"]);
    assert_eq!(node["last_start_error"]["namespace"], "default");
}
