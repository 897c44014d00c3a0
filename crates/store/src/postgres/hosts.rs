//! The hosts of the URL: finding the primary among them, and knowing which connections still lead to it.

use std::error::Error as _;
use std::io::ErrorKind;
use std::sync::{Arc, Mutex, MutexGuard};

use deadpool::managed::{Manager, Metrics, RecycleError, RecycleResult};
use futures_util::future::join_all;
use tokio::sync::Notify;
use tokio::task::AbortHandle;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{Client, Error, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::connections::{CATALOG_TIMEOUT, describe};
use super::url::{self, Host};
use crate::error::StoreError;

type Connection =
    tokio_postgres::Connection<Socket, <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream>;

/// Each promotion begins a higher timeline, whose number starts the name of each file of the log.
const TIMELINE: &str =
    "SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int8";

pub(super) struct Hosts {
    hosts: Vec<Host>,
    tls: MakeRustlsConnect,
    state: Mutex<State>,
    moved: Notify,
}

#[derive(Clone, Copy, Default)]
struct State {
    primary: Option<usize>,
    timeline: i64,
    /// A connection of an earlier generation is not used again.
    generation: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot connect to PostgreSQL: {cause}")]
pub(super) struct NoConnection {
    cause: String,
    /// A host answered, and will not let this server in as things are set.
    is_denied: bool,
}

impl From<NoConnection> for StoreError {
    fn from(failure: NoConnection) -> Self {
        match failure.is_denied {
            true => Self::Unusable(format!("{failure}; check the URL given as --store")),
            false => Self::Failed(failure.to_string()),
        }
    }
}

struct Reached {
    index: usize,
    timeline: i64,
    client: Client,
    connection: Connection,
}

impl Hosts {
    pub fn new(url: &str) -> Result<Self, String> {
        let (hosts, tls) = url::parse(url)?;
        Ok(Self {
            hosts,
            tls: tls.connector()?,
            state: Mutex::default(),
            moved: Notify::new(),
        })
    }

    pub fn are_several(&self) -> bool {
        self.hosts.len() > 1
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    /// Returns when another host becomes the primary.
    pub async fn moved(&self) {
        self.moved.notified().await;
    }

    /// After a call that got no answer. The other connections may be as dead, and its session may still wait.
    pub fn give_up_on(&self, client: &Client) {
        self.state().generation += 1;
        let (token, tls) = (client.cancel_token(), self.tls.clone());
        let cancel = async move { token.cancel_query(tls).await };
        tokio::spawn(tokio::time::timeout(CATALOG_TIMEOUT, cancel));
    }

    /// Tries the last primary, and then all others at once, so that a silent host hides none.
    pub async fn connect(&self) -> Result<(Client, Connection), NoConnection> {
        let last = self.state().primary;
        let others = (0..self.hosts.len()).filter(|index| Some(*index) != last);
        let mut failures = Vec::new();
        for round in [Vec::from_iter(last), others.collect()] {
            let mut reached = Vec::new();
            for outcome in join_all(round.into_iter().map(|index| self.reach(index))).await {
                match outcome {
                    Ok(host) => reached.push(host),
                    Err(failure) => failures.push(failure),
                }
            }
            if let Some(newest) = reached.into_iter().min_by_key(|host| -host.timeline) {
                match self.adopt(&newest) {
                    Ok(()) => return Ok((newest.client, newest.connection)),
                    Err(failure) => failures.push(failure),
                }
            }
        }
        let causes: Vec<_> = failures.iter().map(|failure| &*failure.cause).collect();
        Err(NoConnection {
            cause: causes.join("; "),
            is_denied: failures.iter().any(|failure| failure.is_denied),
        })
    }

    fn adopt(&self, reached: &Reached) -> Result<(), NoConnection> {
        let (mut state, name) = (self.state(), &self.hosts[reached.index].name);
        if reached.timeline < state.timeline {
            return Err(NoConnection {
                cause: format!(
                    "{name}: it is a former primary, on timeline {} where this server has written to {}",
                    reached.timeline, state.timeline
                ),
                is_denied: false,
            });
        }
        state.timeline = reached.timeline;
        let former = state.primary.replace(reached.index);
        if former.is_some_and(|former| former != reached.index) {
            tracing::warn!("PostgreSQL's primary is now {name}");
            state.generation += 1;
            self.moved.notify_waiters();
        }
        Ok(())
    }

    async fn reach(&self, index: usize) -> Result<Reached, NoConnection> {
        let host = &self.hosts[index];
        let reach = async {
            let (client, mut connection) = host.config.connect(self.tls.clone()).await?;
            let timeline = match self.are_several() {
                true => tokio::select! {
                    rows = client.query_typed(TIMELINE, &[]) => rows?[0].try_get(0)?,
                    Err(error) = &mut connection => return Err(error),
                },
                false => 0,
            };
            Ok(Reached {
                index,
                timeline,
                client,
                connection,
            })
        };
        let (cause, is_denied) = match tokio::time::timeout(host.timeout, reach).await {
            Ok(Ok(reached)) => return Ok(reached),
            Ok(Err(error)) => match error.as_db_error() {
                Some(refusal) => (refusal.message().into(), is_denial(&error)),
                None => (describe(&error), is_denial(&error)),
            },
            Err(_) => (format!("no answer within {:?}", host.timeout), false),
        };
        Err(NoConnection {
            cause: format!("{}: {cause}", host.name),
            is_denied,
        })
    }
}

fn is_denial(error: &Error) -> bool {
    if let Some(refusal) = error.as_db_error() {
        let says = |words| refusal.message().contains(words);
        return match refusal.code().code() {
            // PgBouncer has one code for everything.
            "08P01" => says("authentication failed") || says("no such "),
            // Authorization, a missing database, or no right to connect to it.
            code => code.starts_with("28") || matches!(code, "3D000" | "42501"),
        };
    }
    match error.source().and_then(|source| source.downcast_ref()) {
        // That is how rustls rejects a certificate.
        Some(io @ std::io::Error { .. }) => io.kind() == ErrorKind::InvalidData,
        // A missing password, or a host without the TLS that the URL demands.
        None => !error.is_closed(),
    }
}

/// What a pool makes its connections with.
pub(super) struct Pooled(pub Arc<Hosts>);

pub(super) struct Link {
    pub client: Client,
    /// Its last caller left before the answer came.
    pub is_abandoned: bool,
    generation: u64,
    task: AbortHandle,
}

impl Drop for Link {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Manager for Pooled {
    type Type = Link;
    type Error = NoConnection;

    async fn create(&self) -> Result<Link, NoConnection> {
        // Read first: if the primary moves meanwhile, this connection may lead to either.
        let generation = self.0.state().generation;
        let (client, connection) = self.0.connect().await?;
        Ok(Link {
            client,
            is_abandoned: false,
            generation,
            task: tokio::spawn(connection).abort_handle(),
        })
    }

    async fn recycle(&self, link: &mut Link, _: &Metrics) -> RecycleResult<NoConnection> {
        match link.client.is_closed() || link.generation != self.0.state().generation {
            true => Err(RecycleError::message("closed or stale")),
            false => Ok(()),
        }
    }
}
