//! A streaming standby takes the primary's place.

use serde_json::json;

use super::postgres::{Postgres, url_of};
use super::proxy::{Line, Proxy};
use super::{Api, Outage, eventually, held, store_is_well};
use crate::doctor::finding;
use crate::support::Server;

#[test]
fn a_synchronous_standby_takes_over_from_a_silent_primary_with_nothing_lost() {
    let mut primary = Postgres::started();
    let (mut standby, proxy) = (primary.standby(), Proxy::to(primary.port));
    let server = Server::on(&(url_of(&[proxy.port, standby.port]) + "?connect_timeout=2"));
    let (api, shell) = (Api::at(&server.url), &server.shell);
    assert_eq!(
        finding(shell, "no_synchronous_standby")["severity"],
        "notice"
    );

    standby.stop();
    primary.set("synchronous_standby_names", "copy");
    finding(shell, "standby_missing");
    eventually("it not to be ready", || api.probe("readyz") == 503);
    api.succeed("GET /jobs", "");
    standby.start();
    store_is_well(shell);

    let outage = Outage::expect(&api, "mail");
    proxy.set(Line::Cut);
    primary.crash();
    standby.promote();

    outage.has_passed();
    assert!(!shell.run("doctor").stdout.contains("commits_lost"));
}

#[test]
fn commits_that_a_promotion_lost_are_reported_and_their_ids_never_used_again() {
    let mut primary = Postgres::started();
    let mut standby = primary.standby();
    let mut server = Server::on(&url_of(&[primary.port, standby.port]));
    let api = Api::at(&server.url);
    api.succeed("PUT /namespaces/quiet", "");
    let kept = api.enqueue("mail");
    api.insist(
        "POST /queues/mail/jobs?namespace=quiet",
        json!({"jobs": [{"payload": 1}]}),
    );
    let job = held(
        &api.insist(
            "POST /queues/mail/leases?namespace=quiet",
            json!({"max": 1, "lease": "1h"}),
        )["jobs"][0],
    );
    let (written, copy) = (
        primary.session().run("SELECT pg_current_wal_lsn()"),
        standby.session(),
    );
    eventually("the standby to catch up", || {
        copy.run(&format!("SELECT pg_last_wal_replay_lsn() >= '{written}'")) == "t"
    });

    standby.stop();
    let lost = api.enqueue("mail");
    // This commit uses no id.
    api.succeed(
        "POST /jobs/results?namespace=quiet",
        json!({"results": [job]}),
    );
    primary.crash();
    standby.start();
    eventually("a refusal that names both hosts", || {
        let refusal = api.call("GET /jobs", "").1["detail"].to_string();
        refusal.contains("does not allow writes") && refusal.contains("refused")
    });
    standby.promote();

    eventually("both losses to be reported", || {
        server
            .shell
            .run("doctor")
            .stdout
            .matches("WARNING [commits_lost]")
            .count()
            == 2
    });
    let new = api.enqueue("mail");
    assert!(new != lost && new != kept);
    assert_eq!(api.call(&format!("GET /jobs/{lost}"), "").0, 404);
    assert_eq!(api.succeed("GET /queues/mail", "")["counts"]["waiting"], 2);
    assert_eq!(
        api.succeed("GET /queues/mail?namespace=quiet", "")["counts"]["leased"],
        1
    );

    // The former primary comes back, and takes writes as if nothing had happened.
    standby.stop();
    primary.start();
    eventually("its refusal", || {
        api.call("GET /jobs", "")
            .1
            .to_string()
            .contains("former primary")
    });
    server.kill();
    standby.start();
    server.restart();
    api.insist(&format!("GET /jobs/{new}"), "");
    finding(&server.shell, "commits_lost");

    // A server that knows nothing of what was lost still uses none of its ids.
    server.kill();
    let ignorant = Server::on(&primary.url());
    let id = |text: &str| text.parse::<i64>().unwrap();
    assert!(id(&Api::at(&ignorant.url).enqueue("mail")) > id(&lost) + 1_000_000);
}
