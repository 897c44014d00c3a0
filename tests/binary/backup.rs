//! Backups under load, restored on the other kind of store.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::time::{Duration, sleep, timeout};

use crate::raw::{call, database, request, send, succeed};
use crate::search::fail_payments;
use crate::support::{PATIENCE, Server, Shell, eventually, fresh_database, text};

const DEFINITIONS: &str = "[queues.slow]\nlease = '1h'\n\
    [subscriptions.changes]\nrecords = 'item'\naction = { enqueue = 'changes' }";

#[derive(Clone, Default)]
struct Confirmed {
    jobs: BTreeMap<String, Value>,
    completed: BTreeSet<String>,
    instances: BTreeSet<String>,
    records: BTreeSet<String>,
}

async fn lease(server: &Server, queue: &str) -> Value {
    let route = format!("POST /queues/{queue}/leases");
    succeed(server, &route, json!({"max": 1})).await["jobs"][0].clone()
}

async fn complete(server: &Server, job: &Value) {
    let results = json!({"results": [{"id": job["id"], "token": job["token"]}]});
    let answer = succeed(server, "POST /jobs/results", results).await;
    assert_eq!(answer["results"][0]["accepted"], true);
}

async fn load(server: &Server, confirmed: &Mutex<Confirmed>, is_over: &AtomicBool) {
    for round in (0..).take_while(|_| !is_over.load(Relaxed)) {
        let payloads = [json!(round), json!("\u{0}é".repeat(round % 3 * 1000))];
        let jobs = json!({"jobs": payloads.clone().map(|payload| json!({"payload": payload}))});
        let start = json!({"variables": {"total": 1}});
        let record = format!("PUT /records/item/{round}");
        let (jobs, instance, _) = tokio::join!(
            succeed(server, "POST /queues/mail/jobs", jobs),
            succeed(server, "POST /processes/order/instances", start),
            succeed(server, &record, json!({"fields": {"n": round}})),
        );
        let job = lease(server, "mail").await;
        complete(server, &job).await;
        let mut confirmed = confirmed.lock().unwrap();
        let ids = [0, 1].map(|nth| text(&jobs["ids"][nth]).to_owned());
        confirmed.jobs.extend(ids.into_iter().zip(payloads));
        confirmed.completed.insert(text(&job["id"]).into());
        confirmed.instances.insert(text(&instance["id"]).into());
        confirmed.records.insert(round.to_string());
    }
}

fn by_id(shell: &Shell, list: &str) -> BTreeMap<String, Value> {
    let page = shell.json(&format!("{list} --all"));
    let items = page["items"].as_array().unwrap().iter();
    items
        .map(|item| (text(&item["id"]).into(), item.clone()))
        .collect()
}

/// Gives both servers, stopped.
async fn move_under_load(old: Server, to: &str) -> [Server; 2] {
    let shell = &old.shell;
    shell.copy_example("order.bpmn");
    shell.write("definitions.toml", DEFINITIONS);
    shell.json("apply definitions.toml order.bpmn");
    shell.json("namespaces create other");
    shell.json("enqueue mail 7 --namespace other");
    shell.json(r#"start order --vars '{"total": 1}'"#);
    fail_payments(&old).await;
    shell.json("enqueue slow 1");
    let held = lease(&old, "slow").await;
    let token = succeed(&old, "POST /tokens", json!({"name": "app"})).await;

    let (confirmed, is_over) = (Mutex::<Confirmed>::default(), AtomicBool::default());
    let back_up = async {
        while confirmed.lock().unwrap().records.len() < 20 {
            sleep(Duration::from_millis(5)).await;
        }
        let before = confirmed.lock().unwrap().clone();
        let mut command = tokio::process::Command::from(shell.command("backup the.backup"));
        assert!(command.status().await.unwrap().success());
        is_over.store(true, Relaxed);
        before
    };
    let both = async { tokio::join!(back_up, load(&old, &confirmed, &is_over)) };
    let (before, ()) = timeout(PATIENCE, both).await.unwrap();
    let mode = shell
        .path("the.backup")
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
    shell
        .run(&format!("restore the.backup --store {to}"))
        .exits(0, "paused");

    let new = Server::on(to);
    let restored = &new.shell;
    restored
        .run("why mail")
        .exits(0, "restored from the backup of");
    assert_eq!(lease(&new, "mail").await, Value::Null);
    let jobs = by_id(restored, "jobs list --queue mail");
    for (id, payload) in &before.jobs {
        let job = succeed(&new, &format!("GET /jobs/{id}"), "").await;
        assert_eq!(job["payload"], *payload);
        assert!(job["state"] == "completed" || !before.completed.contains(id));
    }
    let counts = &restored.json("queues show mail")["counts"];
    let counted = ["waiting", "leased", "completed"].map(|it| counts[it].as_u64().unwrap());
    assert_eq!(counted.iter().sum::<u64>(), jobs.len() as u64);
    let (instances, records) = (
        by_id(restored, "instances list"),
        by_id(restored, "records list item"),
    );
    assert!(before.instances.iter().all(|id| instances.contains_key(id)));
    assert!(before.records.iter().all(|id| records.contains_key(id)));
    for same in [
        "faults list",
        "jobs list --namespace other",
        "export",
        "config signing-secret",
    ] {
        assert_eq!(restored.json(same), shell.json(same), "{same}");
    }
    let as_app = request(&new.url, "GET /queues", "").bearer_auth(text(&token["secret"]));
    assert_eq!(send(as_app).await.0, 200);
    let actions = crate::search::column(restored, "audit list --kind backup", "action");
    assert_eq!(actions, "restored began");

    restored.json("resume everything");
    complete(&new, &held).await;
    restored.json("recover --process order --yes");
    restored.until("faults list", |faults| faults["items"] == json!([]));
    let task = lease(&new, "payment").await;
    complete(&new, &task).await;
    succeed(&new, "PUT /records/item/new", json!({"fields": {}})).await;
    restored.until("queues show changes", |queue| {
        queue["counts"]["waiting"] == records.len() + 1
    });
    let fresh = succeed(
        &new,
        "POST /queues/mail/jobs",
        json!({"jobs": [{"payload": 1}]}),
    )
    .await;
    let fresh = text(&fresh["ids"][0]);
    assert_eq!(call(&old, &format!("GET /jobs/{fresh}"), "").await.0, 404);
    let number = |id: &str| id.parse::<u64>().unwrap();
    assert!(
        confirmed
            .lock()
            .unwrap()
            .jobs
            .keys()
            .all(|id| number(id) < number(fresh))
    );

    let again = format!("restore the.backup --store {to}");
    shell
        .run(&format!("{again} --replace --yes"))
        .exits(1, "stop ");
    let mut servers = [old, new];
    assert!(servers.iter_mut().all(|it| it.terminate().success()));
    let shell = &servers[0].shell;
    shell
        .run(&again)
        .exits(1, "[default, other]; choose an empty one");
    shell
        .run(&format!("{again} --replace"))
        .exits(2, "add --yes");
    shell
        .run(&format!("{again} --replace --dry-run"))
        .exits(0, "Nothing was changed");
    servers
}

#[tokio::test]
async fn a_backup_under_load_moves_from_sqlite_to_postgres() {
    let [old, mut new] = move_under_load(Server::start(), &fresh_database()).await;
    let (shell, application) = (&old.shell, database(&new).await);
    let enqueue = "SELECT weirgate.enqueue('late', '1')";
    application.batch_execute(enqueue).await.unwrap();

    // The inbox comes back too, and takes further rows.
    shell.json(&format!(
        "backup the.backup --overwrite --store {}",
        new.store
    ));
    shell.json(&format!(
        "restore the.backup --replace --yes --store {}",
        new.store
    ));
    application.batch_execute(enqueue).await.unwrap();
    new.restart();
    new.shell.until("jobs list --queue late", |jobs| {
        jobs["items"][1].is_object()
    });
    let schemas = "SELECT FROM pg_namespace WHERE nspname LIKE 'weirgate_ns%'";
    assert_eq!(application.query(schemas, &[]).await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_backup_under_load_moves_from_postgres_to_sqlite() {
    let folder = tempfile::tempdir().unwrap();
    let to = folder.path().join("data").display().to_string();
    let [old, mut new] = move_under_load(Server::on(&fresh_database()), &to).await;
    let (shell, application) = (&old.shell, database(&old).await);
    let enqueue = "SELECT weirgate.enqueue('late', '1')";
    application.batch_execute(enqueue).await.unwrap();

    let back_up = format!("backup the.backup --store {}", old.store);
    shell.run(&back_up).exits(1, "add --overwrite");
    shell
        .run(&format!("{back_up} --overwrite"))
        .exits(0, "whole and verified");
    shell.run("backup other.backup").exits(1, "127.0.0.1");
    shell
        .run("backup other.backup --store nowhere")
        .exits(1, "no Weirgate store");
    let file = std::fs::read(shell.path("the.backup")).unwrap();
    shell.write("short.backup", &file[..file.len() - 1]);
    shell
        .run("backup --verify short.backup")
        .exits(1, "short.backup: the backup is cut short");
    shell
        .run("restore short.backup --store nowhere")
        .exits(1, "cut short");
    let names = std::fs::read_dir(shell.home.path()).unwrap();
    let names = Vec::from_iter(names.map(|it| it.unwrap().file_name().into_string().unwrap()));
    let is_left = |name: &String| {
        ["partial", "other", "nowhere"]
            .iter()
            .any(|it| name.contains(it))
    };
    assert!(!names.iter().any(is_left), "{names:?}");

    // A damaged store can be replaced, and what waited in the inbox is taken in.
    std::fs::write(format!("{to}/catalog.db"), "damaged".repeat(1000)).unwrap();
    shell.json(&format!("restore the.backup --replace --yes --store {to}"));
    new.restart();
    new.shell.until("jobs list --queue late", |jobs| {
        jobs["items"][0].is_object()
    });
}

#[test]
fn a_server_that_was_frozen_through_a_restore_goes_on_by_itself() {
    let server = Server::on(&fresh_database());
    let shell = &server.shell;
    shell.feed("enqueue mail", "1").exits(0, "");
    shell.json("backup the.backup");
    shell.feed("enqueue mail", "2").exits(0, "");
    let succeeds = |line: &str| shell.command(line).output().unwrap().status.success();

    server.process.signal(Signal::STOP);
    let restore = format!(
        "restore the.backup --replace --yes --store {}",
        server.store
    );
    eventually("the server counts as gone", || succeeds(&restore));
    server.process.signal(Signal::CONT);
    eventually("it takes commands", || succeeds("pause queue mail"));
    assert_eq!(shell.json("queues show mail")["counts"]["waiting"], 1);
}

#[test]
fn a_store_with_any_page_of_its_catalog_damaged_is_replaced() {
    let mut server = Server::start();
    server.shell.json("backup the.backup");
    server.terminate();
    let catalog = server.shell.path("data/catalog.db");
    for page in 1..std::fs::metadata(&catalog).unwrap().len() as usize / 4096 {
        let mut bytes = std::fs::read(&catalog).unwrap();
        let Some(damaged) = bytes.chunks_mut(4096).nth(page) else {
            break;
        };
        damaged.fill(7);
        std::fs::write(&catalog, bytes).unwrap();
        let restore = "restore the.backup --replace --yes --store data";
        server.shell.json(restore);
    }
    server.restart();
    server.shell.run("doctor").exits(1, "restored from");
}
