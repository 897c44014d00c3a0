//! Push delivery and channels, against receivers on loopback.

mod alerts;
mod breaker;
mod channels;
mod push;
mod recipients;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc;

use serde_json::Value;

use crate::support::{PATIENCE, Process, Ran, Server, Shell, text};

/// An HTTP server whose answers the test gives, one by one.
struct Target {
    url: String,
    connections: mpsc::Receiver<TcpStream>,
}

struct Call {
    line: String,
    headers: HashMap<String, String>,
    body: String,
    stream: BufReader<TcpStream>,
}

impl Target {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hook?from=test", listener.local_addr().unwrap());
        let (sender, connections) = mpsc::channel();
        std::thread::spawn(move || {
            listener
                .incoming()
                .flatten()
                .try_for_each(|stream| sender.send(stream))
        });
        Self { url, connections }
    }

    #[track_caller]
    fn next(&self) -> Call {
        let stream = self.connections.recv_timeout(PATIENCE).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut stream = BufReader::new(stream);
        let mut head = (&mut stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty());
        let line = head.next().unwrap();
        let pair = |line: String| {
            line.split_once(": ")
                .map(|(name, value)| (name.into(), value.into()))
        };
        let headers: HashMap<String, String> = head.filter_map(pair).collect();
        let mut body = vec![0; headers["content-length"].parse().unwrap()];
        stream.read_exact(&mut body).unwrap();
        Call {
            line,
            headers,
            body: String::from_utf8(body).unwrap(),
            stream,
        }
    }

    fn has_no_call(&self) -> bool {
        self.connections.try_recv().is_err()
    }
}

impl Call {
    /// Headers may follow the status.
    fn answer(mut self, status: &str, body: impl AsRef<[u8]>) {
        let length = body.as_ref().len();
        let head =
            format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n");
        // The server hangs up on an answer that is too long.
        let _ = self
            .stream
            .get_mut()
            .write_all(&[head.as_bytes(), body.as_ref()].concat());
    }

    fn await_hangup(mut self) {
        assert_eq!(self.stream.read(&mut [0]).unwrap(), 0);
    }
}

/// Starts `receivers.py` with a new `certificate.pem` in the shell's home, and gives its port.
fn receiver(shell: &Shell, arguments: [&str; 2]) -> (Process, String) {
    let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem \
                   -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    Ran::of(
        Command::new("openssl")
            .args(certify.split_whitespace())
            .current_dir(&shell.home),
    )
    .exits(0, "");
    let root = env!("CARGO_MANIFEST_DIR");
    let python = format!("{root}/target/tools/python/bin/python3");
    assert!(
        std::fs::exists(&python).unwrap(),
        "scripts/test installs the receivers' Python packages"
    );
    let script = format!("{root}/tests/binary/delivery/receivers.py");
    let mut process = Process::spawn(
        Command::new(python)
            .arg(script)
            .args(arguments)
            .current_dir(&shell.home),
    );
    let port = process.line();
    (process, port)
}

fn received(receiver: &mut Process) -> Value {
    serde_json::from_str(&receiver.line()).unwrap()
}

/// Restarts the server with these variables too.
fn reconfigure(server: &mut Server, variables: &[(&'static str, &str)]) {
    assert!(server.terminate().success());
    server.shell.env.extend(
        variables
            .iter()
            .map(|(name, value)| (*name, value.to_string())),
    );
    server.restart();
}

#[track_caller]
fn apply(server: &Server, definitions: &str) {
    server.shell.write("definitions.toml", definitions);
    server.shell.json("apply definitions.toml");
}

#[track_caller]
fn enqueue(server: &Server, arguments: &str) -> String {
    text(&server.shell.json(&format!("enqueue {arguments}"))["ids"][0]).into()
}

#[track_caller]
fn job_once(server: &Server, id: &str, state: &str) -> Value {
    server
        .shell
        .until(&format!("jobs show {id}"), |job| job["state"] == state)
}

/// The job is faulted, and its last error has this code and part of a message.
#[track_caller]
fn assert_faulted(server: &Server, id: &str, code: &str, part: &str) {
    let job = job_once(server, id, "faulted");
    let error = job["errors"].as_array().unwrap().last().unwrap();
    assert!(
        error["code"] == code && text(&error["message"]).contains(part),
        "{error}"
    );
}

/// The codes of what holds the queue up.
fn reasons(server: &Server, queue: &str) -> Vec<String> {
    let queue = server.shell.json(&format!("queues show {queue}"));
    let reasons = queue["status"]["reasons"].as_array().unwrap();
    reasons
        .iter()
        .map(|reason| text(&reason["code"]).into())
        .collect()
}
