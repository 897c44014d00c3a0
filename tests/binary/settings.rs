use serde_json::{Value, json};

use crate::support::Shell;

const MAIL: &str = "[mail]\nhost = 'smtp.example.org'\nfrom = 'Zoë <weirgate@example.org>'\nallowed_domains = ['example.org']\n";

/// The value and the source.
fn of(shown: &Value, key: &str) -> Value {
    let item = shown["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["key"] == key)
        .unwrap();
    json!([item["value"], item["source"]])
}

#[test]
fn each_layer_overrides_only_the_keys_that_it_names() {
    let mut shell = Shell::new();
    shell.write(
        "base.toml",
        format!("cache = '1MiB'\nstart_paused = true\nlisten = '127.0.0.1:1'\n{MAIL}port = 25"),
    );
    shell.write("site.toml", "cache = '2MiB'\n\n[mail]\nport = 2525");
    shell.env = vec![
        ("WEIRGATE_LISTEN", "127.0.0.1:2".into()),
        (
            "WEIRGATE_MAIL_ALLOWED_DOMAINS",
            "a.example,b.example\n".into(),
        ),
        ("WEIRGATE_CACHE", String::new()),
    ];
    let shown = shell.json("config show --config base.toml --config site.toml --listen 127.0.0.1:3 --start-paused=false");
    for (key, expected) in [
        ("store", json!(["./weirgate-data", "default"])),
        ("mail.host", json!(["smtp.example.org", "base.toml:5"])),
        ("mail.tls", json!(["starttls", "default"])),
        ("mail.port", json!([2525, "site.toml:4"])),
        ("cache", json!(["2.0 MiB", "site.toml:1"])),
        (
            "mail.allowed_domains",
            json!([
                ["a.example", "b.example"],
                "variable WEIRGATE_MAIL_ALLOWED_DOMAINS"
            ]),
        ),
        ("listen", json!(["127.0.0.1:3", "flag --listen"])),
        ("start_paused", json!([false, "flag --start-paused"])),
    ] {
        assert_eq!(of(&shown, key), expected);
    }
}

#[test]
fn a_server_runs_with_its_file() {
    let shell = Shell::new();
    shell.write(
        "server.toml",
        "store = 'données'\nlisten = '127.0.0.1:0'\nno_auth = true\nstart_paused = true",
    );
    let mut server = shell.spawn("serve --config server.toml");
    let url = server.listening();
    shell.json(&format!("enqueue q 1 --url {url}"));
    shell
        .run(&format!("queues show q --url {url}"))
        .exits(0, "paused");
    assert!(shell.path("données").is_dir());
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let shell = Shell::new();
    let show = |bytes: &[u8]| {
        shell.write("server.toml", bytes);
        shell.json("config show --config server.toml")
    };
    let windows = format!("\u{feff}{}\r\n\r\n", MAIL.replace('\n', " \t# é\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(show(windows.as_bytes()), show(MAIL.as_bytes()));
    assert_eq!(show(&utf16), show(MAIL.as_bytes()));
}

#[test]
fn secrets_are_hidden_in_values_and_in_errors() {
    let shell = Shell::new();
    for (file, status) in [
        ("store = 'postgres://ann:s3cret@localhost/work'".into(), 0),
        (
            "store = 'postgres://localhost/work?password=s3cret'".into(),
            0,
        ),
        ("admin_token = 's3cret-and-long-enough'".into(), 0),
        (
            format!("signing.secret = 'whsec_s3cret{}'", "A".repeat(26)),
            0,
        ),
        (format!("{MAIL}username = 'ann'\npassword = 's3cret'"), 0),
        (format!("{MAIL}pasword = 's3cret'"), 1),
        (format!("{MAIL}password = 's3cret'"), 1),
        ("store = 'mysql://ann:s3cret@localhost/work'".into(), 1),
        ("stor = 'postgres://ann:s3cret@localhost/work'".into(), 1),
        ("admin_token = 's3cret'".into(), 1),
    ] {
        shell.write("server.toml", file);
        for form in ["", "--json"] {
            let ran = shell
                .run(&format!("config show --config server.toml {form}"))
                .exits(status, "(hidden)");
            assert!(!format!("{ran:?}").contains("s3cret"), "{ran:?}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_the_value_its_line_and_the_way_out() {
    let shell = Shell::new();
    let login = "username = 'ann'\npassword = 'x'";
    for (file, cause, way_out) in [
        (
            "\nlissen = '127.0.0.1:0'".into(),
            r#"lissen = "127.0.0.1:0" (s.toml:2)"#,
            "did you mean listen?",
        ),
        (
            "[mail]\ncache = '1MiB'".into(),
            "mail.cache = \"1MiB\" (s.toml:2)",
            "did you mean cache?",
        ),
        (
            "[mial]\nhost = 'a'".into(),
            "[mial] (s.toml:1)",
            "did you mean [mail]?",
        ),
        (
            "[queues.mail]\ncapacity = 1".into(),
            "[queues] (s.toml:1)",
            "weirgate apply",
        ),
        (
            "cache = 64".into(),
            "cache = \"64\" (s.toml:1)",
            "a number and a unit",
        ),
        (
            "listen = ['a']".into(),
            "listen (s.toml:1) cannot be this array",
            "form of each",
        ),
        (
            "postgres.connections = 2".into(),
            "\"2\" (s.toml:1)",
            "from 3 to 1000",
        ),
        (
            "cache = '1MiB'\ncache = '2MiB'".into(),
            "s.toml:2: duplicate key",
            "each key once",
        ),
        ("cache\u{a0}= '1MiB'".into(), "s.toml:1", "no-break space"),
        (
            "#".repeat(65_537),
            "s.toml is over 64 KiB",
            "a file of settings",
        ),
        (
            "no_auth = true\nlisten = '0.0.0.0:0'".into(),
            "no_auth = true (s.toml:1) contradicts listen = \"0.0.0.0:0\" (s.toml:2)",
            "use tokens",
        ),
        (
            "no_auth = true\nadmin_token = 'sixteen-or-more-of-them'".into(),
            "contradicts admin_token",
            "remove one",
        ),
        (
            "mail.port = 25".into(),
            "mail.port = 25 (s.toml:1) needs mail.host",
            "set mail.host",
        ),
        (
            "mail.host = 'localhost'".into(),
            "needs mail.from",
            "set mail.allowed_domains",
        ),
        (
            format!("{MAIL}{login}\ntls = 'none'"),
            "contradicts mail.tls",
            "unencrypted",
        ),
        (
            format!("{MAIL}port = 465\ntls = 'starttls'"),
            "mail.port = 465 (s.toml:5)",
            "implicit",
        ),
    ] {
        shell.write("s.toml", file);
        shell
            .run("config show --config s.toml")
            .exits(1, cause)
            .exits(1, way_out);
    }
    shell.run("serve --config s.toml").exits(1, "contradicts");
    shell
        .run("serve --config gone.toml")
        .exits(1, "cannot read gone.toml");
    assert!(!shell.path("weirgate-data").exists());
}

#[test]
fn an_unknown_variable_stops_the_start_unless_it_is_meant_for_others() {
    let mut shell = Shell::new();
    shell.env = vec![
        ("WEIRGATE_TOKEN", "a client's".into()),
        ("WEIRGATE_SERVICE_HOST", "127.0.0.1".into()),
        ("WEIRGATE_MAIL_PORT", "tcp://127.0.0.1:25".into()),
        ("WEIRGATE_PORT_8080_TCP_PROTO", "tcp".into()),
    ];
    shell.json("config show");
    shell.env.push(("WEIRGATE_START_PAUSE", "true".into()));
    shell
        .run("serve --listen 127.0.0.1:0")
        .exits(1, "WEIRGATE_START_PAUSE = \"true\" (environment)")
        .exits(1, "did you mean WEIRGATE_START_PAUSED?");
}
