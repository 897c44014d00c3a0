//! Starts, stops and calls the real executable.

use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;
use weirgate_client::{Client, Settings};

pub const TOKEN: &str = "the-admin-token-of-the-tests";
/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The executable, run in `home` and blind to the settings and token files of whoever runs the tests.
pub fn weirgate(home: &Path) -> Command {
    let other_build = std::env::var("WEIRGATE_BIN");
    let mut command = Command::new(
        other_build
            .as_deref()
            .unwrap_or(env!("CARGO_BIN_EXE_weirgate")),
    );
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("WEIRGATE_") {
            command.env_remove(name);
        }
    }
    command
        .current_dir(home)
        .env("XDG_STATE_HOME", home)
        .stdin(Stdio::null());
    command
}

pub fn example(name: &str) -> String {
    format!("{}/examples/order/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A running executable. Dropping it kills it.
pub struct Process {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self { child, stdout }
    }

    /// Waits for the next line of standard output.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        let read = self.stdout.read_line(&mut line).unwrap();
        assert!(read > 0, "it ended with {}", self.wait());
        line.trim_end().to_owned()
    }

    /// Waits until a server is ready, and gives its URL.
    pub fn listening(&mut self) -> String {
        let line = self.line();
        line.strip_prefix("Listening on ").expect(&line).to_owned()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A folder in which a user types commands.
pub struct Shell {
    pub home: TempDir,
    pub env: Vec<(&'static str, String)>,
}

impl Shell {
    pub fn new() -> Self {
        Self {
            home: TempDir::new().unwrap(),
            env: Vec::new(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn copy_example(&self, name: &str) {
        std::fs::copy(example(name), self.path(name)).unwrap();
    }

    /// `line` is what follows `weirgate`, quoted as for a shell.
    pub fn command(&self, line: &str) -> Command {
        let mut command = weirgate(self.home.path());
        command
            .args(shlex::split(line).unwrap())
            .envs(self.env.clone());
        command
    }

    pub fn spawn(&self, line: &str) -> Process {
        Process::spawn(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        Ran::of(self.command(line).stdin(stdin))
    }

    /// Runs with `--json`, and must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("--json {line}")).exits(0, "").json()
    }

    /// Repeats `json` until its answer passes.
    #[track_caller]
    pub fn until(&self, line: &str, passes: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let answer = self.json(line);
            if passes(&answer) {
                return answer;
            }
            assert!(began.elapsed() < PATIENCE, "{line} still gives {answer}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// It exited with `status`, and one of its outputs holds `part`.
    #[track_caller]
    pub fn exits(self, status: i32, part: &str) -> Self {
        let said = self.stdout.contains(part) || self.stderr.contains(part);
        assert!(
            self.status == Some(status) && said,
            "expected {status} and {part:?}: {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stdout)
    }
}

/// `weirgate serve` on a free port, which it keeps over restarts.
pub struct Server {
    pub url: String,
    pub process: Process,
    /// Its commands reach this server.
    pub shell: Shell,
    /// As given to `--store`.
    pub store: String,
    pub options: String,
}

impl Server {
    /// On a data folder of its own.
    pub fn start() -> Self {
        Self::on("data")
    }

    /// `store` is a PostgreSQL URL or a folder; a relative one is made in the shell's home.
    pub fn on(store: &str) -> Self {
        Self::with(store, "")
    }

    /// `options` are further arguments of `serve`, such as `--cache 1MiB`.
    pub fn with(store: &str, options: &str) -> Self {
        let mut shell = Shell::new();
        let (process, url) = serve(&shell, store, options, "127.0.0.1:0");
        shell.env = vec![
            ("WEIRGATE_URL", url.clone()),
            ("WEIRGATE_TOKEN", TOKEN.into()),
        ];
        Self {
            url,
            process,
            shell,
            store: store.into(),
            options: options.into(),
        }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            url: self.url.clone(),
            token: Some(TOKEN.into()),
            retry_for: PATIENCE,
            ..Settings::default()
        }
    }

    pub fn client(&self) -> Client {
        Client::new(self.settings()).unwrap()
    }

    /// SIGKILL.
    pub fn kill(&mut self) {
        self.process.stop(Signal::KILL);
    }

    /// SIGTERM.
    pub fn terminate(&mut self) -> ExitStatus {
        self.process.stop(Signal::TERM)
    }

    /// After `kill` or `terminate`. Returns once the server is ready.
    pub fn restart(&mut self) {
        (self.process, _) = serve(
            &self.shell,
            &self.store,
            &self.options,
            self.url.trim_start_matches("http://"),
        );
    }
}

fn serve(shell: &Shell, store: &str, options: &str, address: &str) -> (Process, String) {
    let mut command = shell.command(&format!("serve {options}"));
    command
        .args(["--store", store, "--listen", address])
        .env("WEIRGATE_ADMIN_TOKEN", TOKEN);
    let mut process = Process::spawn(&mut command);
    let url = process.listening();
    (process, url)
}

/// The URL of an empty database in the PostgreSQL that `scripts/with-postgres` provides and later removes.
pub fn fresh_database() -> String {
    let postgres = std::env::var("WEIRGATE_TEST_POSTGRES")
        .expect("WEIRGATE_TEST_POSTGRES is not set; run the tests under scripts/with-postgres");
    let name = format!("binary_{:016x}", fastrand::u64(..));
    let create = async {
        let (client, connection) = tokio_postgres::connect(&postgres, tokio_postgres::NoTls)
            .await
            .unwrap();
        tokio::spawn(connection);
        let statement = format!("CREATE DATABASE {name}");
        client.batch_execute(&statement).await.unwrap();
    };
    // On a thread of its own, so that both plain and async tests can call this.
    std::thread::scope(|scope| {
        scope.spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(create));
    });
    format!("{}/{name}", postgres.rsplit_once('/').unwrap().0)
}

/// The text of a JSON string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
