use serde_json::json;
use weirgate_api::ChannelDefinition;

use super::*;

const NOTIFICATION: &str = r#"{"subject": "Disk", "text": "It is full"}"#;

/// A server whose relay is a real SMTP server in this mode, and whose channel `ops` mails two people.
pub(super) fn mailing(mode: &str, more: &[(&'static str, &str)]) -> (Server, Process) {
    let mut server = Server::start();
    let (relay, port) = receiver(&server.shell, ["smtp", mode]);
    let settings = [
        ("WEIRGATE_MAIL_HOST", "127.0.0.1"),
        ("WEIRGATE_MAIL_PORT", &port),
        ("WEIRGATE_MAIL_FROM", "Weirgate <weirgate@example.org>"),
        ("WEIRGATE_MAIL_ALLOWED_DOMAINS", "example.org, Example.net"),
    ];
    reconfigure(&mut server, &[&settings[..], more].concat());
    apply(
        &server,
        "channels.ops.email = ['ann@example.org', 'bob@EXAMPLE.net']",
    );
    (server, relay)
}

#[test]
fn a_webhook_is_retried_and_faulted_like_any_work_even_while_everything_is_paused() {
    let (server, target) = (Server::start(), Target::new());
    apply(
        &server,
        &format!(
            "channels.ops.webhook = {:?}\n[queues.'channel:ops']\nattempts = 2\nbackoff = '1ms'",
            target.url
        ),
    );
    server.shell.json("pause everything");
    let id = enqueue(&server, &format!("channel:ops '{NOTIFICATION}'"));
    (0..2).for_each(|_| target.next().answer("500 Oops", "down"));
    assert_faulted(&server, &id, "HTTP_500", "down");
    server.shell.json(&format!("jobs retry {id}"));
    let call = target.next();
    assert_eq!(call.body, NOTIFICATION);
    assert!(call.headers["webhook-signature"].starts_with("v1,"));
    call.answer("200 OK", [0xff]);
    job_once(&server, &id, "completed");
    assert_eq!(
        server.shell.json("channels list")["items"][0]["counts"]["completed"],
        1
    );
}

#[test]
fn a_schedule_notifies_a_channel() {
    let (server, target) = (Server::start(), Target::new());
    let schedule = "[schedules.reminder]\nevery = '1d'\naction = { notify = 'ops' }";
    apply(
        &server,
        &format!("channels.ops.webhook = {:?}\n{schedule}", target.url),
    );
    server.shell.json("schedules run reminder");
    assert!(target.next().body.contains("reminder"));
}

#[test]
fn a_test_says_what_happened_and_leaves_no_job() {
    let (server, target) = (Server::start(), Target::new());
    apply(&server, &format!("channels.ops.webhook = {:?}", target.url));
    for (status, exit, said) in [("200 OK", 0, "Delivered"), ("404 Gone", 1, "HTTP_404")] {
        let shell = &server.shell;
        std::thread::scope(|scope| {
            scope.spawn(|| shell.run("channels test ops").exits(exit, said));
            let call = target.next();
            assert!(call.body.contains("Test of the channel ops"));
            call.answer(status, "");
        });
    }
    assert_eq!(server.shell.json("jobs list")["items"], json!([]));
    server
        .shell
        .run("channels test other")
        .exits(1, "\"other\"");
}

#[tokio::test]
async fn notifications_wait_while_their_channel_is_not_defined() {
    let (server, target) = (Server::start(), Target::new());
    let (client, shell) = (server.client(), &server.shell);
    let definition = ChannelDefinition {
        webhook: Some(target.url.clone()),
        email: None,
    };
    for name in ["ops", "sales"] {
        client.define_channel(name, &definition).await.unwrap();
    }
    assert_eq!(shell.json("channels list --limit 1")["next"], "sales");
    shell.run("channels show ops").exits(0, "channel:ops");
    shell.run("export").exits(0, "[channels.ops]");
    for name in ["ops", "sales"] {
        shell.json(&format!("channels delete {name} --yes"));
    }
    assert_eq!(shell.json("queues list")["items"], json!([]));

    let id = enqueue(&server, &format!("channel:ops '{NOTIFICATION}'"));
    shell.until("queues show channel:ops", |queue| {
        queue.to_string().contains("no channel ops")
    });
    client.define_channel("ops", &definition).await.unwrap();
    assert_eq!(target.next().headers["weirgate-job-id"], id);
}

#[test]
fn in_a_mail_the_users_text_stays_text() {
    let (server, mut relay) = mailing("plain", &[]);
    let body = "Grüße\r\n.\r\nQUIT\r\nlone\r.\r=41 <b>";
    let long = "é".repeat(300);
    for (subject, shown) in [
        ("Zoë\r\nBcc: eve@example.com", "Zoë  Bcc: eve@example.com"),
        (
            "Order =?utf-8?q?other?= failed",
            "Order =?utf-8?q?other?= failed",
        ),
        (&long, &long[..400]),
    ] {
        let notification = json!({"subject": subject, "text": body, "data": {"count": 3}});
        server.shell.write("mail.json", notification.to_string());
        job_once(
            &server,
            &enqueue(&server, "channel:ops @mail.json"),
            "completed",
        );
        let mail = received(&mut relay);
        assert_eq!(mail["to"], json!(["ann@example.org", "bob@EXAMPLE.net"]));
        assert_eq!(
            (text(&mail["headers"]["subject"]), &mail["headers"]["bcc"]),
            (shown, &json!(null))
        );
        assert_eq!(
            text(&mail["body"]).trim_end(),
            format!("{body}\r\n\r\n{{\"count\":3}}")
        );
    }
    assert_faulted(
        &server,
        &enqueue(&server, "channel:ops 42"),
        "BAD_NOTIFICATION",
        "subject",
    );
}

#[test]
fn mail_goes_only_to_allowed_domains() {
    let (server, mut relay) = mailing("plain", &[]);
    apply(
        &server,
        "channels.out.email = ['ann@example.org', 'eve@sub.example.org']\nchannels.gone.email = ['nobody@example.org']",
    );
    server
        .shell
        .run("channels show out")
        .exits(0, "sub.example.org is not in");
    server
        .shell
        .run("channels test out")
        .exits(1, "MAIL_DOMAIN_NOT_ALLOWED");
    let id = enqueue(&server, &format!("channel:out '{NOTIFICATION}'"));
    assert_faulted(
        &server,
        &id,
        "MAIL_DOMAIN_NOT_ALLOWED",
        "mail.allowed_domains",
    );
    server
        .shell
        .run("channels test gone")
        .exits(1, "SMTP_550")
        .exits(1, "no such mailbox");
    server.shell.run("channels test ops").exits(0, "Delivered");
    assert_eq!(
        received(&mut relay)["headers"]["subject"],
        "Test of the channel ops"
    );
}

#[test]
fn without_a_relay_no_mail_goes() {
    let server = Server::start();
    apply(&server, "channels.ops.email = ['ann@example.org']");
    server
        .shell
        .run("channels test ops")
        .exits(1, "MAIL_NOT_SET_UP")
        .exits(1, "mail.host");
}

#[test]
fn starttls_checks_the_certificate_and_then_signs_in() {
    let settings = [
        ("WEIRGATE_MAIL_TLS", "starttls"),
        ("WEIRGATE_MAIL_USERNAME", "ann"),
        ("WEIRGATE_MAIL_PASSWORD", "wrong"),
    ];
    let (mut server, _relay) = mailing("starttls", &settings);
    server
        .shell
        .run("channels test ops")
        .exits(1, "certificate");
    reconfigure(&mut server, &[("SSL_CERT_FILE", "certificate.pem")]);
    server.shell.run("channels test ops").exits(1, "SMTP_535");
    reconfigure(&mut server, &[("WEIRGATE_MAIL_PASSWORD", "open sesame")]);
    server.shell.run("channels test ops").exits(0, "Delivered");
}

#[test]
fn tls_may_begin_at_once_and_never_falls_back_to_plain_text() {
    let settings = [
        ("WEIRGATE_MAIL_TLS", "implicit"),
        ("SSL_CERT_FILE", "certificate.pem"),
    ];
    let (server, _relay) = mailing("implicit", &settings);
    server.shell.run("channels test ops").exits(0, "Delivered");
    let (server, _relay) = mailing("plain", &[("WEIRGATE_MAIL_TLS", "starttls")]);
    server.shell.run("channels test ops").exits(1, "STARTTLS");
}
