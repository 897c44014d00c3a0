//! `/metrics`.

use super::{apply, counted, enqueue};
use crate::support::{Server, TOKEN, fresh_database};

pub async fn scrape(server: &Server, token: &str) -> (u16, String) {
    let client = crate::raw::client();
    let request = client.get(format!("{}/metrics", server.url));
    let response = request.bearer_auth(token).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[track_caller]
pub(super) fn value(metrics: &str, name: &str, labels: &str) -> f64 {
    let series = format!("weirgate_{name}{{namespace=\"default\"{labels}}} ");
    let line = metrics.lines().find_map(|line| line.strip_prefix(&series));
    line.unwrap_or_else(|| panic!("no {series} in {metrics}"))
        .parse()
        .unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn metrics_need_a_token_and_come_from_the_server_that_runs_the_namespace() {
    let server = Server::on(&fresh_database());
    let (shell, standby) = (&server.shell, Server::on(&server.store));
    enqueue(shell, "mail", 3);
    enqueue(shell, "mail --delay 1h", 1);
    enqueue(shell, r#"'a"} 1\é'"#, 2);
    let _worker = shell.spawn("work mail -- sleep 0.1");
    counted(shell, "mail", "completed", 3);
    assert_eq!(scrape(&server, "wrong").await.0, 401);

    let (_, metrics) = scrape(&server, TOKEN).await;
    let of_mail = |name, labels| value(&metrics, name, &format!(",queue=\"mail\"{labels}"));
    assert_eq!(of_mail("queue_jobs", ",state=\"delayed\""), 1.0);
    assert_eq!(of_mail("queue_enqueued_total", ""), 4.0);
    assert_eq!(of_mail("queue_completed_total", ""), 3.0);
    assert_eq!(of_mail("queue_workers", ""), 1.0);
    assert!(of_mail("queue_run_seconds", ",percentile=\"50\"") >= 0.1);
    assert!(of_mail("queue_wait_seconds", ",percentile=\"99\"") > 0.0);
    let odd = r#",queue="a\"} 1\\é""#;
    assert_eq!(
        value(&metrics, "queue_jobs", &format!("{odd},state=\"ready\"")),
        2.0
    );
    assert!(value(&metrics, "queue_oldest_ready_seconds", odd) >= 0.1);
    assert!(value(&metrics, "commit_seconds_count", "") >= 3.0);
    assert_eq!(value(&metrics, "timer_lateness_seconds", ""), 0.0);
    assert_eq!(value(&metrics, "namespace_running", ""), 1.0);
    assert!(metrics.ends_with("# EOF\n"));

    let (_, metrics) = scrape(&standby, TOKEN).await;
    assert_eq!(value(&metrics, "namespace_running", ""), 0.0);
    assert!(!metrics.contains("queue=\""), "{metrics}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_namespace_reports_at_most_a_thousand_queues() {
    let server = Server::start();
    for (numbers, is_incomplete) in [(0..1000, 0.0), (1000..1001, 1.0)] {
        let queues: String = numbers
            .map(|number| format!("[queues.q{number}]\n"))
            .collect();
        apply(&server.shell, &queues);
        let (_, metrics) = scrape(&server, TOKEN).await;
        assert_eq!(metrics.matches("weirgate_queue_workers{").count(), 1000);
        assert_eq!(value(&metrics, "queues_incomplete", ""), is_incomplete);
    }
}
