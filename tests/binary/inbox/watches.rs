//! Watched tables.

use serde_json::{Value, json};

use super::{apply, drained, faults, role, start, take};
use crate::session::Session;
use crate::support::{Server, fresh_database, text};

fn follow(server: &Server, class: &str) {
    let on = "on = ['create', 'update', 'delete']";
    let action = "action = { enqueue = 'mail' }";
    apply(
        server,
        &format!("[subscriptions.all]\nrecords = \"{class}\"\n{on}\n{action}"),
    );
}

/// Each as its kind, its id and the fields after it.
fn changes(server: &Server, session: &Session) -> Value {
    let change = |event: &String| {
        let event: Value = serde_json::from_str(event).unwrap();
        json!([
            event["data"]["change"],
            event["data"]["id"],
            event["data"]["after"]
        ])
    };
    take(server, session).iter().map(change).collect()
}

#[test]
fn row_changes_become_record_changes_in_commit_order() {
    let (server, session) = start();
    follow(&server, "incident");
    session.run(
        "CREATE TABLE incidents (id int8 PRIMARY KEY, title text, secret text);
         INSERT INTO incidents VALUES (1, 'old'), (2, 'older')",
    );
    let watch = "records watch incidents --class incident --columns title";
    server.shell.run(watch).exits(0, "public.incidents");
    let slow = Session::on(&server.store);
    slow.run("BEGIN; INSERT INTO incidents VALUES (4, 'late', 'x')");
    session.run(
        "INSERT INTO incidents VALUES (3, 'a', 'x'); UPDATE incidents SET secret = 'y'; DELETE FROM incidents WHERE id = 2;
         UPDATE incidents SET title = 'b' WHERE id = 3; UPDATE incidents SET title = 'seen' WHERE id = 1",
    );
    drained(&session);
    slow.run(
        "UPDATE incidents SET id = 5 WHERE id = 3; COMMIT; BEGIN; DELETE FROM incidents; ROLLBACK",
    );
    session.run("DELETE FROM incidents WHERE id = 4");
    let title = |title: &str| json!({"title": title});
    let expected = json!([
        ["create", "3", title("a")],
        ["update", "3", title("b")],
        ["create", "1", title("seen")],
        ["create", "4", title("late")],
        ["delete", "3", null],
        ["create", "5", title("b")],
        ["delete", "4", null],
    ]);
    assert_eq!(changes(&server, &session), expected);

    session.run("ALTER TABLE incidents RENAME title TO subject; INSERT INTO incidents VALUES (6); TRUNCATE incidents");
    drained(&session);
    let codes: Vec<_> = faults(&server)
        .iter()
        .map(|fault| fault["code"].clone())
        .collect();
    assert_eq!(codes, ["ROW_UNREADABLE", "TABLE_TRUNCATED"]);
    server.shell.run("records unwatch incidents").exits(0, "");
    assert_eq!(server.shell.json("records watches")["items"], json!([]));
    assert_eq!(session.run("SELECT count(*) FROM pg_trigger"), "0");
    server
        .shell
        .run("audit list --kind table")
        .exits(0, "unwatched");
}

#[test]
fn odd_names_a_composite_key_partitions_and_existing_rows() {
    let (server, session) = start();
    follow(&server, "it's; $1 %s é");
    let table = r#""My Shop"."it's; $1 %s é""#;
    session.run(&format!(
        r#"CREATE SCHEMA "My Shop";
           CREATE TABLE {table} (n numeric, "a""b" text, at timestamptz, PRIMARY KEY ("a""b", n)) PARTITION BY HASH (n);
           CREATE TABLE part PARTITION OF {table} FOR VALUES WITH (MODULUS 1, REMAINDER 0);
           INSERT INTO {table} VALUES (12345678901234567890.10, 'x')"#
    ));
    let quoted = shlex::try_quote(table).unwrap();
    let watch = server
        .shell
        .json(&format!("records watch {quoted} --existing"));
    assert_eq!(
        (text(&watch["table"]), &watch["key"]),
        (table, &json!(["a\"b", "n"]))
    );
    assert_eq!(
        server.shell.json("records watches")["items"],
        json!([watch])
    );
    session.run(&format!(
        "SET timezone = 'Asia/Tokyo'; UPDATE {table} SET at = '2030-01-01 09:00'"
    ));
    let events = take(&server, &session);
    assert_eq!(events.len(), 2);
    let id = r#""[\"x\", 12345678901234567890.10]""#;
    for part in [
        id,
        "\"n\": 12345678901234567890.10",
        "2030-01-01T00:00:00+00:00",
        "update",
    ] {
        assert!(events[1].contains(part), "no {part} in {}", events[1]);
    }
}

#[test]
fn what_cannot_be_watched_is_refused_with_the_cause() {
    let (server, session) = start();
    session.run(
        "CREATE TABLE keyless (n int); CREATE TABLE a (n int PRIMARY KEY); CREATE TABLE b (n int PRIMARY KEY);
         CREATE VIEW seen AS SELECT * FROM a",
    );
    server.shell.run("records watch a").exits(0, "");
    for (line, cause) in [
        ("watch weirgate_ns1.jobs", "belongs to Weirgate"),
        ("watch weirgate.tokens", "belongs to Weirgate"),
        ("watch pg_catalog.pg_authid", "or to PostgreSQL"),
        ("watch keyless", "needs a primary key"),
        ("watch seen", "is not a table"),
        ("watch gone", "no table public.gone"),
        ("watch 'a; b'", "not a valid identifier"),
        ("watch b --columns n,m", "has no column m"),
        ("watch b --class a", "has the class a already"),
        ("unwatch b", "is not watched"),
    ] {
        server.shell.run(&format!("records {line}")).exits(1, cause);
    }
    session.run("BEGIN; INSERT INTO b VALUES (1)");
    server
        .shell
        .run("records watch b")
        .exits(1, "an open transaction");
    Server::start()
        .shell
        .run("records watch a")
        .exits(1, "only on PostgreSQL");
}

#[test]
fn a_table_of_another_role_gives_the_sql_that_its_owner_must_run() {
    let url = fresh_database();
    let (admin, database) = (Session::on(&url), url.rsplit_once('/').unwrap().1);
    let ((own, own_url), (app, app_url)) = (role(&url, "own"), role(&url, "app"));
    admin.run(&format!(
        "GRANT CREATE ON DATABASE {database} TO {own}, {app}"
    ));
    let (server, app) = (Server::on(&own_url), Session::on(&app_url));
    follow(&server, "orders");
    app.run("CREATE SCHEMA shop; CREATE TABLE shop.orders (id int PRIMARY KEY)");
    let obey = |line| {
        let said = server
            .shell
            .run(line)
            .exits(1, "have its owner run: ")
            .stderr;
        app.run(
            said.split_once("run: ")
                .unwrap()
                .1
                .split(" [")
                .next()
                .unwrap(),
        );
    };
    obey("records watch shop.orders");
    server.shell.run("records watch shop.orders").exits(0, "");
    app.run("INSERT INTO shop.orders VALUES (1)");
    assert_eq!(
        changes(&server, &admin),
        json!([["create", "1", {"id": 1}]])
    );
    obey("records unwatch shop.orders");
    assert_eq!(server.shell.json("records watches")["items"], json!([]));
}
