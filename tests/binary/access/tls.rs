use serde_json::json;

use super::{finding, openssl};
use crate::raw::trusting;
use crate::support::{Server, Shell, TOKEN, eventually, fresh_database};

const NEW_KEY: &str = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

/// Makes NAME.pem and NAME.key as most guides do.
fn self_signed(files: &Shell, name: &str, options: &str) {
    openssl(
        files,
        &format!("{NEW_KEY} -subj /CN={name} -keyout {name}.key -out {name}.pem {options}"),
    );
}

/// Makes server.pem and server.key, signed by ca.pem.
fn issue(files: &Shell, names: &str) {
    let options = format!(
        "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName={names}"
    );
    self_signed(files, "server", &options);
}

fn path(files: &Shell, name: &str) -> String {
    files.path(name).display().to_string()
}

fn serve(files: &Shell, store: &str) -> Server {
    let (cert, key) = (path(files, "server.pem"), path(files, "server.key"));
    let mut server = Server::with(store, &format!("--tls-cert {cert} --tls-key {key}"));
    server
        .shell
        .env
        .push(("WEIRGATE_CA", path(files, "ca.pem")));
    server
}

#[tokio::test]
async fn a_client_trusts_the_given_authority_and_a_renewal_needs_no_restart() {
    let files = Shell::new();
    self_signed(&files, "ca", "");
    self_signed(&files, "next", "-addext subjectAltName=IP:127.0.0.1");
    issue(&files, "IP:127.0.0.1");
    let mut server = serve(&files, "data");
    let address = server.url.strip_prefix("https://").unwrap().to_owned();
    assert!(server.process.line().starts_with("Console: https://"));
    let shell = &server.shell;

    // A connection that says nothing holds up no other.
    let _silent = std::net::TcpStream::connect(&address).unwrap();
    shell.json("enqueue mail 1");
    let trusting_next = format!(
        "queues list --retry-for 0s --ca {}",
        path(&files, "next.pem")
    );
    shell.run(&trusting_next).exits(1, "is not trusted");
    let by_name = format!(
        "queues list --retry-for 0s --url {}",
        server.url.replace("127.0.0.1", "localhost")
    );
    shell.run(&by_name).exits(1, "not valid for name");
    shell
        .run(&format!("queues list --url http://{address}"))
        .exits(1, "begin its URL with https://");
    shell
        .run("queues list --ca absent.pem")
        .exits(2, "cannot read absent.pem");
    let browser = trusting(weirgate_tls::certificates(&files.path("ca.pem")).unwrap());
    let sign_in = browser
        .build()
        .unwrap()
        .post(format!("{}/api/v1/session", server.url));
    let signed_in = sign_in
        .body(json!({"token": TOKEN}).to_string())
        .send()
        .await
        .unwrap();
    assert!(
        signed_in.headers()["set-cookie"]
            .to_str()
            .unwrap()
            .ends_with("; Secure")
    );

    // Half a renewal changes nothing. The new files come as Windows saves them.
    let renew = |ending| {
        let pem = std::fs::read_to_string(files.path(&format!("next.{ending}"))).unwrap();
        files.write(
            &format!("server.{ending}"),
            format!("\u{feff}{}", pem.replace('\n', "\r\n")),
        );
    };
    renew("pem");
    let mismatch = "is not that of the first certificate";
    eventually("the finding", || {
        finding(&server, "certificate").is_some_and(|it| it.contains(mismatch))
    });
    let start = "config show --tls-cert server.pem --tls-key server.key";
    files.run(start).exits(1, mismatch);
    renew("key");
    eventually("the renewal", || {
        shell.run(&trusting_next).status == Some(0)
    });
    shell
        .run("queues list --retry-for 0s")
        .exits(1, "is not trusted");
    files
        .run("config show --tls-cert server.pem")
        .exits(1, "needs tls.key");
}

#[test]
fn nodes_forward_over_tls_with_a_certificate_for_their_public_name() {
    let files = Shell::new();
    self_signed(&files, "ca", "");
    issue(&files, "DNS:localhost");
    let store = fresh_database();
    // Whichever owns the namespace, the other forwards.
    let nodes = [(); 2].map(|()| serve(&files, &store));
    let run = |node: &Server, line: &str| {
        let url = node.url.replace("127.0.0.1", "localhost");
        node.shell
            .run(&format!("{line} --url {url} --retry-for 60s"))
    };
    let secret = run(&nodes[0], "tokens create ann --role operator --queue mail")
        .exits(0, "")
        .stdout;
    for node in &nodes {
        run(node, "enqueue mail 1").exits(0, "Enqueued job");
        let id = run(node, "enqueue pay 1 --delay 1h --json")
            .exits(0, "")
            .json()["ids"][0]
            .clone();
        // The limit to queues travels with a forwarded request.
        run(node, &format!("jobs run-now {id} --token {secret}")).exits(1, "FORBIDDEN");
    }

    // Links that are made after a renewal expect the new certificate.
    issue(&files, "DNS:localhost");
    let third = serve(&files, &store);
    run(&third, "enqueue mail 1").exits(0, "Enqueued job");
    eventually("the links", || {
        !run(&third, "doctor --json")
            .stdout
            .contains("node_unreachable")
    });
}

#[test]
fn an_expired_certificate_is_refused_even_by_a_client_that_was_given_it() {
    let files = Shell::new();
    self_signed(&files, "server", "-addext subjectAltName=IP:127.0.0.1");
    openssl(
        &files,
        "x509 -in server.pem -signkey server.key -days 0 -out ca.pem",
    );
    std::fs::copy(files.path("ca.pem"), files.path("server.pem")).unwrap();
    let server = serve(&files, "data");
    eventually("its end", || {
        finding(&server, "unreachable").is_some_and(|it| it.contains("certificate expired"))
    });
}
