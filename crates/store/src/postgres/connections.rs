//! A pool of connections whose calls end in time, and whose failures say whether the call may have run.

use std::error::Error;
use std::time::Duration;

use deadpool_postgres::{Manager, Object, Pool, Runtime};
use tokio_postgres::error::Severity;
use tokio_postgres::{Client, Config, NoTls};

use crate::error::{CommitError, StoreError};

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(super) struct Connections(Pool);

impl Connections {
    pub fn new(config: &Config, size: usize) -> Self {
        let pool = Pool::builder(Manager::new(config.clone(), NoTls))
            .max_size(size)
            .runtime(Runtime::Tokio1)
            .create_timeout(Some(CONNECT_TIMEOUT))
            .wait_timeout(Some(CALL_TIMEOUT));
        Self(pool.build().expect("the pool has a runtime"))
    }

    /// How many are open now.
    pub fn open(&self) -> usize {
        self.0.status().size
    }

    pub fn close_idle(&self) {
        self.0.retain(|_, _| false);
    }

    pub async fn call<T>(
        &self,
        call: impl AsyncFnOnce(&Client) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T, CommitError> {
        let client = self.0.get().await.map_err(|error| {
            let cause = error.source().map_or_else(|| error.to_string(), describe);
            CommitError::NotApplied(format!("cannot reach PostgreSQL: {cause}"))
        })?;
        let cause = match tokio::time::timeout(CALL_TIMEOUT, call(&client)).await {
            Ok(Ok(result)) => return Ok(result),
            Ok(Err(error)) => match error
                .as_db_error()
                .filter(|error| error.parsed_severity() == Some(Severity::Error))
            {
                // Bad data, a constraint, a size limit, or a trigger's objection.
                Some(refusal)
                    if matches!(&refusal.code().code()[..2], "22" | "23" | "54" | "P0") =>
                {
                    return Err(CommitError::Refused(refusal.message().into()));
                }
                // A pooler reports a broken connection to the server in class 08.
                Some(failure) if !failure.code().code().starts_with("08") => {
                    return Err(CommitError::NotApplied(failure.message().into()));
                }
                _ => describe(&error),
            },
            Err(_) => format!("PostgreSQL did not answer within {CALL_TIMEOUT:?}"),
        };
        drop(Object::take(client));
        Err(CommitError::Doubtful(cause))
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
