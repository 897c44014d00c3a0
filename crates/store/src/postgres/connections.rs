//! A pool of connections whose calls end in time, and whose failures say whether the call may have run.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use deadpool::managed::{Object, Pool, PoolError};
use tokio_postgres::Client;
use tokio_postgres::error::{DbError, Severity, SqlState};

use super::hosts::{Hosts, Pooled};
use crate::error::{CommitError, StoreError};

const CALL_TIMEOUT: Duration = Duration::from_secs(30);
/// Its calls are small and frequent, so they are the first to notice a host that has gone silent.
pub(super) const CATALOG_TIMEOUT: Duration = Duration::from_secs(5);
/// A session that began in a read-only spell may stay read-only after it, so it is replaced, but at most this often.
const READ_ONLY_LIFE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct Connections {
    pool: Pool<Pooled>,
    timeout: Duration,
}

impl Connections {
    pub fn new(hosts: &Arc<Hosts>, size: usize) -> Self {
        let pool = Pool::builder(Pooled(hosts.clone()))
            .max_size(size)
            .runtime(deadpool::Runtime::Tokio1)
            .wait_timeout(Some(CALL_TIMEOUT));
        Self {
            pool: pool.build().expect("the pool has a runtime"),
            timeout: CALL_TIMEOUT,
        }
    }

    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How many are open now.
    pub fn open(&self) -> usize {
        self.pool.status().size
    }

    pub fn close_idle(&self) {
        self.pool.retain(|_, _| false);
    }

    pub async fn call<T>(
        &self,
        call: impl AsyncFnOnce(&Client) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T, CommitError> {
        let mut link = self.pool.get().await.map_err(|error| {
            CommitError::NotApplied(match error {
                PoolError::Backend(failure) => failure.to_string(),
                _ => format!("no connection to PostgreSQL was free within {CALL_TIMEOUT:?}"),
            })
        })?;
        let hosts = &self.pool.manager().0;
        let in_turn = async {
            // A pooler may change sessions when that answer comes, which must not be in the middle of this call.
            if std::mem::replace(&mut link.is_abandoned, true) {
                link.client.batch_execute("").await?;
            }
            let outcome = call(&link.client).await;
            link.is_abandoned = false;
            outcome
        };
        let cause = tokio::select! {
            biased;
            outcome = in_turn => match outcome {
                Ok(result) => return Ok(result),
                Err(error) => match error.as_db_error().filter(|error| was_undone(error)) {
                    Some(refusal) => {
                        if *refusal.code() == SqlState::READ_ONLY_SQL_TRANSACTION
                            && Object::metrics(&link).age() > READ_ONLY_LIFE
                        {
                            drop(Object::take(link));
                        }
                        return Err(not_applied(refusal));
                    }
                    None => describe(&error),
                },
            },
            () = tokio::time::sleep(self.timeout) => {
                hosts.give_up_on(&link.client);
                format!("PostgreSQL did not answer within {:?}", self.timeout)
            }
            () = hosts.moved() => "another host of the URL is the primary now".into(),
        };
        drop(Object::take(link));
        Err(CommitError::Doubtful(cause))
    }
}

/// A pooler reports a broken connection to the server in class 08.
fn was_undone(error: &DbError) -> bool {
    error.parsed_severity() == Some(Severity::Error) && !error.code().code().starts_with("08")
}

fn not_applied(error: &DbError) -> CommitError {
    match error.code().code() {
        "25006" => CommitError::NotApplied("PostgreSQL is read-only".into()),
        // Bad data, a constraint, a size limit, or a trigger's objection.
        code if matches!(&code[..2], "22" | "23" | "54" | "P0") => {
            CommitError::Refused(error.message().into())
        }
        _ => CommitError::NotApplied(error.message().into()),
    }
}

/// The driver's errors name only their kind; the cause is in their source.
pub(super) fn describe(error: &(dyn Error + 'static)) -> String {
    let causes: Vec<_> = std::iter::successors(Some(error), |error| (*error).source())
        .map(ToString::to_string)
        .collect();
    causes.join(": ")
}

impl From<CommitError> for StoreError {
    fn from(error: CommitError) -> Self {
        match error {
            CommitError::Refused(cause)
            | CommitError::NotApplied(cause)
            | CommitError::Doubtful(cause) => Self::Failed(cause),
            CommitError::Fenced => Self::Failed(error.to_string()),
        }
    }
}
