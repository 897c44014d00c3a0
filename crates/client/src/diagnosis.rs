//! Why work is not moving.

use weirgate_api::{Checkup, Why};

use crate::{Client, Error};

impl Client {
    /// `what` is an id, a business key or a name.
    pub async fn why(&self, what: &str) -> Result<Why, Error> {
        self.transport.get(&["why", what])?.json().await
    }

    /// Checks the server, its store and every namespace.
    pub async fn doctor(&self) -> Result<Checkup, Error> {
        self.transport.get(&["doctor"])?.json().await
    }
}
