//! A loopback proxy in front of a PostgreSQL, which can go silent as a cut cable does, also in the middle of a commit.

use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;
use tokio::task::JoinSet;

/// The last message of a call. PostgreSQL commits when it reads it.
const SYNC: &[u8] = b"S\0\0\0\x04";
const COMMIT: &[u8] = b"commit_batch";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Line {
    Open,
    /// Nothing passes, not even the end of a connection. It all arrives once the line is open again.
    Cut,
    /// It is cut once the database has all of the next commit but its last message, and so holds its locks.
    CutInsideCommit,
    /// It is cut once the database has the next commit, so that only the answer is lost.
    CutAfterCommit,
}

pub struct Proxy {
    pub port: u16,
    line: watch::Sender<Line>,
    connections: Arc<Mutex<JoinSet<std::io::Result<()>>>>,
    runtime: Runtime,
}

impl Proxy {
    pub fn to(target: u16) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (port, line) = (
            listener.local_addr().unwrap().port(),
            watch::Sender::new(Line::Open),
        );
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_io()
            .build()
            .unwrap();
        let connections = Arc::new(Mutex::new(JoinSet::new()));
        let (shared, all) = (line.clone(), connections.clone());
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            loop {
                let (client, _) = listener.accept().await.unwrap();
                all.lock()
                    .unwrap()
                    .spawn(join(client, target, shared.clone()));
            }
        });
        Self {
            port,
            line,
            connections,
            runtime,
        }
    }

    pub fn set(&self, line: Line) {
        self.line.send_replace(line);
    }

    /// Returns once a commit has come, and the line is cut in this way.
    pub fn cut_at_commit(&self, way: Line) {
        self.set(way);
        super::eventually("a commit to cut", || *self.line.borrow() == Line::Cut);
    }

    /// Ends every connection, with what it held back, and opens the line.
    pub fn drop_connections(&self) {
        let mut connections = std::mem::take(&mut *self.connections.lock().unwrap());
        self.runtime.block_on(connections.shutdown());
        self.set(Line::Open);
    }
}

async fn until_open(line: &watch::Sender<Line>) {
    drop(line.subscribe().wait_for(|line| *line != Line::Cut).await);
}

async fn join(client: TcpStream, target: u16, line: watch::Sender<Line>) -> std::io::Result<()> {
    until_open(&line).await;
    let database = TcpStream::connect(("127.0.0.1", target)).await?;
    client.set_nodelay(true)?;
    database.set_nodelay(true)?;
    let ((calls, to_client), (answers, to_database)) = (client.into_split(), database.into_split());
    let (up, down) = tokio::join!(
        carry(calls, to_database, &line),
        carry(answers, to_client, &line)
    );
    up.and(down)
}

async fn carry(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    line: &watch::Sender<Line>,
) -> std::io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = from.read(&mut buffer).await.unwrap_or(0);
        let mut bytes = &buffer[..length];
        let is_commit = bytes.ends_with(SYNC)
            && bytes
                .windows(COMMIT.len())
                .take(64)
                .any(|part| part == COMMIT);
        let mode = *line.borrow();
        if is_commit && matches!(mode, Line::CutInsideCommit | Line::CutAfterCommit) {
            line.send_replace(Line::Cut);
            let withheld = if mode == Line::CutInsideCommit {
                SYNC.len()
            } else {
                0
            };
            let sent;
            (sent, bytes) = bytes.split_at(length - withheld);
            to.write_all(sent).await?;
        }
        until_open(line).await;
        if length == 0 {
            return Ok(());
        }
        to.write_all(bytes).await?;
    }
}
