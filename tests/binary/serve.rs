use crate::support::{Server, Shell, fresh_database, text};

fn a_job_outlives_both_kinds_of_stop(mut server: Server) {
    let enqueued = server.shell.json("enqueue mail 12345678901234567890.10");
    let show = format!("jobs show {}", text(&enqueued["ids"][0]));
    assert!(server.terminate().success());
    server.restart();
    server.shell.run(&show).exits(0, "12345678901234567890.10");
    server.kill();
    server.restart();
    server.shell.run(&show).exits(0, "12345678901234567890.10");
}

#[test]
fn a_server_restarts_on_its_folder() {
    a_job_outlives_both_kinds_of_stop(Server::start());
}

#[test]
fn a_server_restarts_on_its_database() {
    a_job_outlives_both_kinds_of_stop(Server::on(&fresh_database()));
}

#[test]
fn no_auth_needs_no_token() {
    let shell = Shell::new();
    let mut server = shell.spawn("serve --listen 127.0.0.1:0 --no-auth --cache 8MiB");
    let url = server.listening();
    shell.run(&format!("queues list --url {url}")).exits(0, "");
    assert!(shell.path("weirgate-data").is_dir());
}
