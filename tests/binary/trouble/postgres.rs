//! A PostgreSQL of one test's own, which it may stop, copy and promote, and a PgBouncer to put in front.

use std::fs::{File, Permissions};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use super::eventually;
use crate::session::Session;
use crate::support::{Process, Ran};

const NOBODY: u32 = 65534;

/// Below the ports that the system hands out, so it stays free while its server is down.
pub fn spare_port() -> u16 {
    let ports = std::iter::repeat_with(|| fastrand::u16(10_000..20_000));
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    ports.take(100).find(is_free).unwrap()
}

pub fn url_of(ports: &[u16]) -> String {
    let hosts: Vec<_> = ports
        .iter()
        .map(|port| format!("127.0.0.1:{port}"))
        .collect();
    format!("postgres://postgres:secret@{}/postgres", hosts.join(","))
}

pub struct Postgres {
    pub port: u16,
    folder: TempDir,
    server: Option<Child>,
}

impl Postgres {
    fn without_data() -> Self {
        let folder = TempDir::new().unwrap();
        if geteuid().is_root() {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        Self {
            port: spare_port(),
            folder,
            server: None,
        }
    }

    /// Not yet started.
    pub fn new() -> Self {
        let postgres = Self::without_data();
        postgres.write("password", "secret");
        postgres.run(
            "initdb -D data -U postgres -A password --pwfile password -E UTF8 --locale C --no-sync",
        );
        postgres
    }

    pub fn started() -> Self {
        let mut postgres = Self::new();
        postgres.start();
        postgres
    }

    /// A streaming standby of this one, started, whose name there is `copy`.
    pub fn standby(&self) -> Self {
        let mut standby = Self::without_data();
        let url = self.url();
        standby.run(&format!(
            "pg_basebackup -d {url}?application_name=copy -D data --write-recovery-conf --checkpoint fast --no-sync"
        ));
        standby.start();
        let session = self.session();
        eventually("the standby to stream", || {
            session.run("SELECT state FROM pg_stat_replication") == "streaming"
        });
        standby
    }

    pub fn url(&self) -> String {
        url_of(&[self.port])
    }

    pub fn session(&self) -> Session {
        Session::on(&self.url())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        std::fs::write(self.path(name), content).unwrap();
        std::fs::set_permissions(self.path(name), Permissions::from_mode(0o644)).unwrap();
    }

    /// For the next start.
    pub fn configure(&self, lines: &str) {
        let file = File::options()
            .append(true)
            .open(self.path("data/postgresql.conf"));
        writeln!(file.unwrap(), "{lines}").unwrap();
    }

    /// While it runs.
    pub fn set(&self, setting: &str, value: &str) {
        let session = self.session();
        session.run(&format!("ALTER SYSTEM SET {setting} = '{value}'"));
        session.run("SELECT pg_reload_conf()");
    }

    /// As the owner of the folder: PostgreSQL and PgBouncer refuse to run as root. Debian keeps them off PATH.
    fn command(&self, line: &str) -> Command {
        let versions = std::fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten();
        let newest = versions
            .map(|entry| entry.unwrap().path().join("bin"))
            .max();
        let path = std::env::var("PATH").unwrap();
        let path = format!(
            "{}:{path}:/usr/sbin",
            newest.unwrap_or("/usr/bin".into()).display()
        );
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("PATH", path)
            .env("HOME", self.folder.path());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line)).exits(0, "")
    }

    pub fn start(&mut self) {
        self.start_under("");
    }

    /// `wrapper` is a command that ends by becoming the one that follows it.
    pub fn start_under(&mut self, wrapper: &str) {
        let port = self.port;
        let line = format!(
            "{wrapper} postgres -D data -h 127.0.0.1 -p {port} -k '' -c shared_buffers=32MB"
        );
        let log = File::create(self.path("log")).unwrap();
        self.server = Some(self.command(&line).stderr(log).spawn().unwrap());
        eventually("PostgreSQL to start", || {
            let ended = self.server.as_mut().unwrap().try_wait().unwrap();
            assert!(
                ended.is_none(),
                "{:?}",
                std::fs::read_to_string(self.path("log"))
            );
            self.is_ready(port)
        });
    }

    fn is_ready(&self, port: u16) -> bool {
        let line = format!("pg_isready -q -U postgres -h 127.0.0.1 -p {port}");
        self.command(&line).status().unwrap().success()
    }

    /// A fast shutdown.
    pub fn stop(&mut self) {
        self.end(Signal::INT);
    }

    /// Every process ends at once, and the next start recovers from the log.
    pub fn crash(&mut self) {
        self.end(Signal::QUIT);
    }

    fn end(&mut self, signal: Signal) {
        if let Some(mut server) = self.server.take()
            && let Ok(None) = server.try_wait()
        {
            kill_process(Pid::from_child(&server), signal).unwrap();
            server.wait().unwrap();
        }
    }

    pub fn promote(&self) {
        assert_eq!(self.session().run("SELECT pg_promote()"), "t");
    }

    /// In transaction mode, with far fewer connections to the database than a server opens. Gives its port too.
    pub fn bouncer(&self) -> (Process, u16) {
        let (own, port) = (self.port, spare_port());
        self.write("users.txt", "\"postgres\" \"secret\"\n");
        self.write(
            "pgbouncer.ini",
            &format!(
                "[databases]\npostgres = host=127.0.0.1 port={own}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
                 listen_port = {port}\nunix_socket_dir =\nauth_type = md5\nauth_file = users.txt\n\
                 pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\nserver_login_retry = 1\n\
                 server_reset_query_always = 1\nlogfile = pgbouncer.log\n"
            ),
        );
        let bouncer = Process::spawn(&mut self.command("pgbouncer --quiet pgbouncer.ini"));
        eventually("PgBouncer to start", || self.is_ready(port));
        (bouncer, port)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
