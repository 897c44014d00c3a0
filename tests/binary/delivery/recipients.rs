//! Mail to those whom a record names.

use serde_json::json;

use super::channels::mailing;
use super::*;
use crate::raw::succeed;

const ASSIGNED: &str = r#"
[subscriptions.assigned]
records = "incident"
on = ["CHANGE"]
action = { notify = "ops", to = "{{linked.assignee.email}}", subject = "Yours: {{after.title}}", body = "Dear {{linked.assignee.name}}" }
"#;

async fn put(server: &Server, record: &str, fields: Value, assignee: Option<&str>) {
    let assignees = Vec::from_iter(assignee.map(|id| json!({"class": "user", "id": id})));
    let body = json!({"fields": fields, "links": {"assignee": assignees}});
    succeed(server, &format!("PUT /records/{record}"), body).await;
}

fn only_fault(server: &Server, code: &str) -> String {
    let is_there = |faults: &Value| faults["items"][0]["code"] == code;
    text(&server.shell.until("faults list", is_there)["items"][0]["id"]).into()
}

#[tokio::test]
async fn a_new_incident_mails_its_assigned_analyst() {
    let (server, mut relay) = mailing("plain", &[]);
    let zoe = json!({"name": "Zoë {{1 + 1}}", "email": "zoe@example.net"});
    put(&server, "user/zoe", zoe, None).await;
    let mut assert_mailed = |subject: &str| {
        let mail = received(&mut relay);
        assert_eq!(mail["to"], json!(["zoe@example.net"]));
        assert_eq!(mail["headers"]["subject"], subject);
        assert_eq!(text(&mail["body"]).trim_end(), "Dear Zoë {{1 + 1}}");
    };

    apply(&server, &ASSIGNED.replace("CHANGE", "create"));
    let title = json!({"title": "Disk\r\nBcc: eve@example.com"});
    put(&server, "incident/1", title, Some("zoe")).await;
    assert_mailed("Yours: Disk  Bcc: eve@example.com");

    put(&server, "incident/2", json!({"title": "Late"}), None).await;
    let fault = only_fault(&server, "BAD_RECIPIENT");
    put(&server, "incident/2", json!({"title": "Late"}), Some("zoe")).await;
    server.shell.json(&format!("faults retry {fault}"));
    assert_mailed("Yours: Late");

    apply(&server, &ASSIGNED.replace("CHANGE", "link"));
    for assignee in [None, Some("zoe")] {
        put(&server, "incident/3", json!({"title": "Fan"}), assignee).await;
    }
    assert_mailed("Yours: Fan");
}

#[tokio::test]
async fn neither_a_record_nor_a_payload_gets_mail_past_the_allowed_domains() {
    let (mut server, mut relay) = mailing("plain", &[]);
    apply(&server, &ASSIGNED.replace("CHANGE", "create"));
    let eve = json!({"name": "Eve", "email": "eve@example.com"});
    put(&server, "user/eve", eve, None).await;
    put(&server, "incident/1", json!({"title": "Disk"}), Some("eve")).await;
    let fault = only_fault(&server, "MAIL_DOMAIN_NOT_ALLOWED");
    for (to, code) in [
        (
            json!(["ann@example.org", "eve@example.com"]),
            "MAIL_DOMAIN_NOT_ALLOWED",
        ),
        (json!(["eve%example.com@example.org"]), "BAD_RECIPIENT"),
        (json!(["\"eve@example.com\"@example.org"]), "BAD_RECIPIENT"),
        (json!([]), "BAD_RECIPIENT"),
    ] {
        let payload = json!({"subject": "s", "text": "t", "to": to});
        server.shell.write("mail.json", payload.to_string());
        assert_faulted(
            &server,
            &enqueue(&server, "channel:ops @mail.json"),
            code,
            "",
        );
    }
    reconfigure(
        &mut server,
        &[("WEIRGATE_MAIL_ALLOWED_DOMAINS", "example.com")],
    );
    server.shell.json(&format!("faults retry {fault}"));
    assert_eq!(received(&mut relay)["headers"]["subject"], "Yours: Disk");
}
