//! Downloading a backup.

use std::time::Duration;

use bytes::Bytes;
use tokio::time::timeout;

use crate::transport::root_cause;
use crate::{Client, Error};

/// The server is silent while it counts the rows of a namespace.
const SILENCE: Duration = Duration::from_secs(600);

pub struct Download<'a>(&'a Client, reqwest::Response);

impl Client {
    /// The bytes of a backup of the whole store.
    pub async fn backup(&self) -> Result<Download<'_>, Error> {
        let response = timeout(SILENCE, self.transport.get(&["backup"])?.stream()).await;
        Ok(Download(self, response.map_err(|_| self.silent())??))
    }

    fn silent(&self) -> Error {
        self.transport
            .unexpected(format!("nothing came for {SILENCE:?}"))
    }
}

impl Download<'_> {
    /// `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Error> {
        let bytes = timeout(SILENCE, self.1.chunk()).await;
        let bytes = bytes.map_err(|_| self.0.silent())?;
        bytes.map_err(|error| Error::Unreachable {
            server: self.1.url().origin().ascii_serialization(),
            cause: root_cause(&error),
        })
    }
}
