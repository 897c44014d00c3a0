//! The files in `deploy/` name only what the server has.

use crate::support::{Server, TOKEN, fresh_database};

fn words_in(file: &str, prefix: &str) -> Vec<String> {
    let path = format!("{}/deploy/{file}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = Vec::from_iter(
        words
            .filter(|word| word.starts_with(prefix))
            .map(String::from),
    );
    assert!(!words.is_empty(), "{file}");
    words
}

#[tokio::test(flavor = "multi_thread")]
async fn the_deployment_files_name_metrics_and_settings_that_exist() {
    let server = Server::on(&fresh_database());
    let shell = &server.shell;
    let definitions = "[subscriptions.s]\nevents = '*'\naction = { enqueue = 'mail' }\n\
        [channels.c]\nwebhook = 'http://127.0.0.1:1/'\n[alerts.a]\nfaults = {}\nnotify = ['c']";
    shell.write("definitions.toml", definitions);
    shell.json("apply definitions.toml");
    shell.json("enqueue mail 1");
    let _worker = shell.spawn("work mail -- true");
    shell.until("queues show mail", |queue| {
        queue["counts"]["completed"] == 1
    });

    let (_, metrics) = crate::doctor::metrics::scrape(&server, TOKEN).await;
    for file in ["grafana-dashboard.json", "prometheus-rules.yaml"] {
        for name in words_in(file, "weirgate_") {
            assert!(metrics.contains(&format!("\n{name}{{")), "{file}: {name}");
        }
    }
    let settings = shell.json("config running")["items"].take();
    let keys = settings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| crate::support::text(&it["key"]));
    let variables = Vec::from_iter(
        keys.map(|key| format!("WEIRGATE_{}", key.to_uppercase().replace('.', "_"))),
    );
    for file in ["Dockerfile", "compose.yaml"] {
        for name in words_in(file, "WEIRGATE_") {
            assert!(variables.contains(&name), "{file}: {name}");
        }
    }
}
