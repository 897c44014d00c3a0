//! The way to PostgreSQL: credentials, TLS and a pooler.

use serde_json::json;

use super::postgres::{Postgres, url_of};
use super::{Api, Outage, eventually, store_is_well};
use crate::session::Session;
use crate::support::{Server, Shell, fresh_database};

#[track_caller]
fn is_refused(url: &str, cause: &str) {
    let ran = Shell::new().run(&format!("serve --listen 127.0.0.1:0 --store {url}"));
    assert!(!ran.exits(1, cause).stderr.contains("secret"));
}

#[test]
fn a_start_that_waiting_cannot_help_ends_with_its_cause() {
    let url = fresh_database();
    let (session, place) = (Session::on(&url), url.rsplit_once('@').unwrap().1);
    let name = place.split_once('/').unwrap().1;
    session.run(&format!("CREATE ROLE {name} LOGIN PASSWORD 'secret'"));
    let own = format!("postgres://{name}:secret@{place}");
    is_refused(&own, "grant CREATE on the database");
    is_refused(
        &own.replace("secret", "secret2"),
        "password authentication failed",
    );
    is_refused(&own.replace(":secret", ""), "password missing");
    is_refused(&format!("{own}_too"), "_too\" does not exist");
    is_refused(&format!("{own}?sslmode=require"), "does not support TLS");
    is_refused(&format!("{own}?sslmode=sure"), "sslmode is disable, prefer");
    is_refused(
        &format!("{own}?sslrootcert=gone.pem"),
        "sslrootcert: cannot read gone.pem",
    );
    is_refused("postgres:///work", "names no host");
    drop(Server::on(&url));
    session.run("UPDATE weirgate.format SET key = 99");
    is_refused(&url, "from a newer Weirgate");
}

#[test]
fn tls_checks_as_much_as_the_url_asks() {
    let mut postgres = Postgres::new();
    let certify = |name: &str, options: &str| {
        postgres.run(&format!(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.crt {options}"
        ))
    };
    let issued = "-CA issuer.crt -CAkey issuer.key -addext basicConstraints=CA:FALSE";
    certify("issuer", "");
    certify("stranger", "");
    certify(
        "server",
        &format!("{issued} -addext subjectAltName=DNS:localhost"),
    );
    certify("app", issued);
    postgres.configure("ssl = on\nssl_cert_file = '../server.crt'\nssl_key_file = '../server.key'\nssl_ca_file = '../issuer.crt'");
    postgres.write(
        "data/pg_hba.conf",
        "hostssl all app 127.0.0.1/32 cert\nhostssl all all 127.0.0.1/32 scram-sha-256\n",
    );
    postgres.start();
    let folder = postgres.path("").display().to_string();
    let (by_number, by_name) = (
        postgres.url(),
        postgres.url().replace("127.0.0.1", "localhost"),
    );
    let roots = |name: &str| format!("sslrootcert={folder}{name}.crt");
    let works = |url: &str| {
        let mut server = Server::on(url);
        Api::at(&server.url).churn("mail", 1, &json!({}));
        server.terminate();
    };
    postgres.run(&format!(
        "psql {by_number} -c 'CREATE ROLE app LOGIN SUPERUSER'"
    ));

    works(&by_number);
    works(&format!(
        "{by_number}?sslmode=verify-ca&{}",
        roots("issuer")
    ));
    works(&format!(
        "{by_name}?sslmode=verify-full&channel_binding=require&{}",
        roots("server")
    ));
    let as_app = by_name.replace("postgres:secret", "app");
    works(&format!(
        "{as_app}?{}&sslcert={folder}app.crt&sslkey={folder}app.key",
        roots("issuer")
    ));
    is_refused(&format!("{by_number}?sslmode=disable"), "no encryption");
    is_refused(
        &format!("{by_number}?sslmode=verify-full&{}", roots("issuer")),
        "not valid for name",
    );
    is_refused(
        &format!("{by_name}?sslmode=require&{}", roots("stranger")),
        "UnknownIssuer",
    );
    is_refused(&format!("{by_name}?sslmode=verify-full"), "UnknownIssuer");
    is_refused(&format!("{by_name}?sslmode=verify-ca"), "sslrootcert=FILE");
}

/// The pooler also resets each session after each transaction, so no notification ever arrives.
#[test]
fn all_works_behind_pgbouncer_in_transaction_mode() {
    let mut postgres = Postgres::started();
    let (_bouncer, port) = postgres.bouncer();
    is_refused(
        &url_of(&[port]).replace("secret", "wrong"),
        "authentication failed",
    );
    let server = Server::with(&url_of(&[port]), "--cache 256KiB");
    let api = Api::at(&server.url);
    std::thread::scope(|scope| {
        for queue in ["a", "b", "c", "d"] {
            let api = &api;
            scope
                .spawn(move || (0..3).for_each(|_| api.churn(queue, 200, &json!("x".repeat(500)))));
        }
    });
    assert_eq!(api.succeed("GET /queues/d", "")["counts"]["completed"], 600);

    let session = postgres.session();
    for count in 1..=2 {
        session.run("SELECT weirgate.enqueue('mail', '{}')");
        eventually("the inbox to be read", || {
            api.call("GET /queues/mail", "").1["counts"]["waiting"] == count
        });
    }
    let outage = Outage::expect(&api, "restart");
    postgres.stop();
    postgres.start();
    outage.has_passed();
    store_is_well(&server.shell);
}
