//! What both stores must do alike.

use weirgate_api::{JobState, NewJob};
use weirgate_engine::data::Cell::{Bytes, Int};
use weirgate_engine::data::{Row, Span};
use weirgate_engine::queue::Job;
use weirgate_engine::{Code, Command, Rejection, Request, Target};
use weirgate_store::{BLOCK_IDS, Claimed, Namespace, Search, Store, Writer};

use crate::faulty::{Faulty, Mishap, POISON};
use crate::node::Node;
use crate::support::{Place, namespace};

macro_rules! on_both_stores {
    ($($test:ident,)*) => {
        mod sqlite {
            $(#[tokio::test] async fn $test() { super::$test(super::Place::sqlite()).await })*
        }
        mod postgres {
            $(#[tokio::test] async fn $test() { super::$test(super::Place::postgres().await).await })*
        }
    };
}

on_both_stores! {
    data_comes_back_as_it_went_in,
    searches_cover_live_and_finished_rows_newest_first,
    namespaces_share_no_row_and_no_id,
    a_doubtful_commit_is_looked_up,
    a_refused_row_fails_only_its_own_request,
    a_damaged_row_fails_only_what_needs_it,
    a_database_that_went_back_in_time_stops_the_writer_and_reuses_no_id,
    a_newer_format_is_refused_by_name,
    tokens_are_kept_by_name,
}

pub async fn owner(store: &Store, namespace: &Namespace) -> Node {
    let mut node = Node::new(store, namespace, 1 << 20);
    node.open(1, 0).await;
    node
}

fn job(queue: &str, payload: &str) -> Command {
    Command::Enqueue {
        queue: queue.into(),
        jobs: vec![NewJob {
            payload: payload.parse().unwrap(),
            ..NewJob::default()
        }],
    }
}

pub async fn enqueue(node: &mut Node, queue: &str, payload: &str) -> Result<i64, Rejection> {
    Ok(node.call(job(queue, payload)).await?.ids()[0].0)
}

pub fn abort(job: i64) -> Command {
    Command::Abort {
        target: Target::Job(job),
        reason: None,
    }
}

async fn ids(namespace: &Namespace, search: &Search<'_>) -> Vec<i64> {
    namespace
        .search::<Job>(None, search)
        .await
        .unwrap()
        .iter()
        .map(|job| job.id)
        .collect()
}

async fn all_ids(namespace: &Namespace) -> Vec<i64> {
    ids(namespace, &Search::first(100, Job::TABLE.everything())).await
}

async fn data_comes_back_as_it_went_in(place: Place) {
    let (queue, payload) = (
        "'; DROP TABLE jobs -- @$1 é😀",
        r#"{"b": 1.10, "a": [123456789012345678901234567890, "\u0000😀"]}"#,
    );
    let (store, namespace) = place.open().await;
    let id = enqueue(&mut owner(&store, &namespace).await, queue, payload)
        .await
        .unwrap();
    drop((store, namespace));

    let job = place.open().await.1.find::<Job>(id).await.unwrap().unwrap();
    assert_eq!(
        (&*job.queue, job.payload.unwrap().inline().unwrap().text()),
        (queue, payload)
    );
}

async fn searches_cover_live_and_finished_rows_newest_first(place: Place) {
    let (store, namespace) = place.open().await;
    let (mut node, mut made) = (owner(&store, &namespace).await, Vec::new());
    for queue in ["mail", "mail", "Mail", "mail", "mail"] {
        made.push(enqueue(&mut node, queue, "1").await.unwrap());
    }
    node.call(abort(made[3])).await.unwrap();

    let newest = |equal| Search {
        span: Span::new(0, i64::MAX),
        equal,
        newest_first: true,
        limit: 3,
    };
    assert_eq!(
        ids(&namespace, &newest(vec![("queue", Bytes(b"mail"))])).await,
        [made[4], made[3], made[1]]
    );
    assert_eq!(
        ids(
            &namespace,
            &newest(vec![("state", Job::state_cell(JobState::Aborted))])
        )
        .await,
        [made[3]]
    );
}

async fn namespaces_share_no_row_and_no_id(place: Place) {
    let (store, first) = place.open().await;
    let second = namespace(&store, "second").await;
    let in_first = enqueue(&mut owner(&store, &first).await, "mail", "1")
        .await
        .unwrap();
    let in_second = enqueue(&mut owner(&store, &second).await, "mail", "2")
        .await
        .unwrap();

    assert_eq!(
        (all_ids(&first).await, all_ids(&second).await),
        (vec![in_first], vec![in_second])
    );
    assert_eq!(
        store.namespace_of(in_first).await.unwrap().unwrap(),
        "default"
    );
    assert_eq!(
        store.namespace_of(in_second).await.unwrap().unwrap(),
        "second"
    );
}

async fn a_doubtful_commit_is_looked_up(place: Place) {
    let (store, mut namespace) = place.open().await;
    let database = Faulty::wrap(&mut namespace);
    database.plan(Some(Mishap::LostAnswer));
    let stored = enqueue(&mut owner(&store, &namespace).await, "mail", "1")
        .await
        .unwrap();

    database.plan(Some(Mishap::Straggler));
    let refusal = enqueue(&mut owner(&store, &namespace).await, "mail", "2")
        .await
        .unwrap_err();
    assert_eq!(refusal.code, Code::Unavailable);
    assert_eq!(database.land_stragglers().await, 0);
    assert_eq!(all_ids(&namespace).await, [stored]);
}

#[tokio::test(start_paused = true)]
async fn a_doubtful_commit_that_cannot_be_looked_up_is_answered_as_unknown() {
    let place = Place::sqlite();
    let (store, mut namespace) = place.open().await;
    let database = Faulty::wrap(&mut namespace);
    let mut node = owner(&store, &namespace).await;
    database.plan(Some(Mishap::Outage));
    assert_eq!(
        enqueue(&mut node, "mail", "1").await.unwrap_err().code,
        Code::OutcomeUnknown
    );
}

async fn a_refused_row_fails_only_its_own_request(place: Place) {
    let (store, mut namespace) = place.open().await;
    Faulty::wrap(&mut namespace);
    let mut node = owner(&store, &namespace).await;
    for (ticket, payload) in (0..).zip(["1", &format!("{POISON:?}"), "3"]) {
        node.engine.submit(
            ticket,
            Request::one("test".into(), job("mail", payload)).unwrap(),
        );
    }
    let mut answers = node.settle().await;
    while !node.is_open {
        node.open(1, 0).await;
        answers.extend(node.settle().await);
    }
    let codes: Vec<_> = answers
        .into_iter()
        .map(|(ticket, answer)| (ticket, answer.err().map(|refusal| refusal.code)))
        .collect();
    assert_eq!(codes, [(0, None), (1, Some(Code::Internal)), (2, None)]);
    assert_eq!(all_ids(&namespace).await.len(), 2);
}

async fn a_damaged_row_fails_only_what_needs_it(place: Place) {
    let (store, namespace) = place.open().await;
    let mut node = owner(&store, &namespace).await;
    let (damaged, sound) = (
        enqueue(&mut node, "mail", "1").await.unwrap(),
        enqueue(&mut node, "mail", "2").await.unwrap(),
    );
    namespace
        .database
        .query(
            "UPDATE @jobs SET body = $1 WHERE key = $2",
            &[Bytes(b"\x01junk"), Int(damaged)],
        )
        .await
        .unwrap();

    let mut node = owner(&store, &namespace).await;
    assert!(
        node.call(abort(damaged))
            .await
            .unwrap_err()
            .detail
            .contains("a row of the table jobs is damaged")
    );
    node.call(abort(sound)).await.unwrap();
}

async fn a_database_that_went_back_in_time_stops_the_writer_and_reuses_no_id(place: Place) {
    let (store, namespace) = place.open().await;
    let mut node = owner(&store, &namespace).await;
    let database = &namespace.database;
    let backup = database
        .query("SELECT stamp, body FROM @head", &[])
        .await
        .unwrap()
        .remove(0);
    let lost = enqueue(&mut node, "mail", "1").await.unwrap();
    let [
        weirgate_store::Value::Int(stamp),
        weirgate_store::Value::Bytes(body),
    ] = &backup[..]
    else {
        panic!()
    };
    database
        .query(
            "UPDATE @head SET stamp = $1, body = $2",
            &[Int(*stamp), Bytes(body)],
        )
        .await
        .unwrap();
    for table in ["jobs", "bundles", "queues"] {
        database
            .query(&format!("DELETE FROM @{table}"), &[])
            .await
            .unwrap();
    }

    assert_eq!(
        enqueue(&mut node, "mail", "2").await.unwrap_err().code,
        Code::Unavailable
    );
    node.open(1, 0).await;
    assert!(enqueue(&mut node, "mail", "3").await.unwrap() / BLOCK_IDS > lost / BLOCK_IDS);
}

async fn a_newer_format_is_refused_by_name(place: Place) {
    let (store, namespace) = place.open().await;
    namespace
        .database
        .query("UPDATE @format SET key = 99", &[])
        .await
        .unwrap();
    let refusal = store
        .namespace(&store.namespaces().await.unwrap()[0])
        .await
        .err()
        .unwrap();
    assert!(
        refusal
            .to_string()
            .contains("format 99, from a newer Weirgate"),
        "{refusal}"
    );
}

async fn tokens_are_kept_by_name(place: Place) {
    let (store, _) = place.open().await;
    assert!(
        store
            .add_token("ci", b"first", b"{}")
            .await
            .unwrap()
            .is_some()
    );
    assert!(
        store
            .add_token("ci", b"second", b"{}")
            .await
            .unwrap()
            .is_none()
    );
    assert_eq!(store.tokens().await.unwrap()[0].hash, b"first");
    assert!(store.delete_token("ci").await.unwrap());
    assert!(store.tokens().await.unwrap().is_empty());

    let (now, _) = store.heartbeat().await.unwrap();
    store.add_pass(b"old", "ci", now - 1, b"x").await.unwrap();
    assert_eq!(store.pass(b"old").await.unwrap(), None);
    assert_eq!(store.take_pass(b"old").await.unwrap(), None);
    store.add_pass(b"new", "ci", i64::MAX, b"x").await.unwrap();
    assert_eq!(store.take_pass(b"new").await.unwrap().unwrap(), b"x");
    assert_eq!(store.take_pass(b"new").await.unwrap(), None);
}

#[tokio::test]
async fn a_data_folder_has_one_server() {
    let place = Place::sqlite();
    let _first = place.open().await;
    let refusal = Store::open(&place.location, "there").await.err().unwrap();
    assert!(
        refusal
            .to_string()
            .contains("another Weirgate server is using the data folder"),
        "{refusal}"
    );
}

#[tokio::test]
async fn a_second_node_gets_a_namespace_only_when_its_owner_has_gone() {
    let place = Place::postgres().await;
    let (first, of_first) = place.open().await;
    let second = Store::open(&place.location, "there").await.unwrap();
    let mut standby = Writer::new(second.clone(), namespace(&second, "default").await);
    let mut node = owner(&first, &of_first).await;
    first.heartbeat().await.unwrap();
    assert!(matches!(standby.claim().await.unwrap(), Claimed::No(address) if address == "here"));

    first.leave().await.unwrap();
    assert!(matches!(
        standby.claim().await.unwrap(),
        Claimed::Yes { .. }
    ));
    assert_eq!(
        enqueue(&mut node, "mail", "1").await.unwrap_err().code,
        Code::Unavailable
    );
}

#[tokio::test]
async fn a_damaged_data_folder_is_refused_and_never_replaced() {
    for (file, content) in [
        ("catalog.db", None),
        ("namespace-1.db", None),
        ("namespace-1.db", Some("")),
        ("catalog.db", Some("junk")),
    ] {
        let place = Place::sqlite();
        drop(place.open().await);
        let path = std::path::Path::new(&place.location).join(file);
        content
            .map_or_else(
                || std::fs::remove_file(&path),
                |content| std::fs::write(&path, content.repeat(500)),
            )
            .unwrap();

        let opened = async {
            let store = Store::open(&place.location, "here").await?;
            store.namespace(&store.namespaces().await?[0]).await
        };
        let refusal = opened.await.err().unwrap();
        assert!(
            refusal.to_string().contains("the store is damaged"),
            "{file}: {refusal}"
        );
        assert_eq!(path.exists(), content.is_some());
    }
}

#[tokio::test]
async fn a_sqlite_file_stops_growing_once_the_purge_keeps_pace() {
    const DAY: i64 = 86_400_000;
    let place = Place::sqlite();
    let (store, namespace) = place.open().await;
    let (mut node, mut pages) = (owner(&store, &namespace).await, Vec::new());
    for day in 0..30 {
        node.engine.advance(day * DAY);
        for length in [100, 3000].repeat(10) {
            let payload = format!("{:?}", "x".repeat(length));
            let id = enqueue(&mut node, "mail", &payload).await.unwrap();
            node.call(abort(id)).await.unwrap();
        }
        let sql = "SELECT page_count FROM pragma_page_count";
        let weirgate_store::Value::Int(count) =
            namespace.database.query(sql, &[]).await.unwrap()[0][0]
        else {
            panic!("a count is a number")
        };
        pages.push(count);
    }
    // What growth is left is that of the audit trail, which is kept for longer.
    let (filling, later) = (pages[7] - pages[0], pages[29] - pages[22]);
    assert!(4 * later < filling, "{pages:?}");
}
