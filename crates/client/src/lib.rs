//! The Rust client and worker for Weirgate.
//!
//! ```no_run
//! use weirgate_client::api::{Json, NewJob};
//! use weirgate_client::{Client, Settings, Work, Worker};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let client = Client::new(Settings {
//!     token: std::env::var("WEIRGATE_TOKEN").ok(),
//!     ..Settings::default()
//! })?;
//!
//! let payload = Json::of(&"ann@example.org")?;
//! client.enqueue("mail", &NewJob { payload, ..NewJob::default() }).await?;
//!
//! let send = async |work: Work| {
//!     let address: String = work.job.payload.parse()?;
//!     println!("mail for {address}");
//!     Ok(None)
//! };
//! Worker::new(&client, "mail").concurrency(8).run(send, tokio::signal::ctrl_c()).await?;
//! # Ok(())
//! # }
//! ```

mod access;
mod activity;
mod alerts;
mod backup;
mod calendars;
mod channels;
mod client;
mod coalescer;
mod controls;
mod credentials;
mod diagnosis;
mod error;
mod leases;
mod links;
mod nodes;
mod outcome;
mod policies;
mod records;
mod recoveries;
mod repairs;
mod routes;
mod subscriptions;
mod transport;
mod watches;
mod ways;
mod worker;

pub use backup::Download;
pub use client::{Client, Enqueued, Settings};
pub use error::Error;
pub use outcome::{Failure, Outcome};
pub use repairs::Faulted;
pub use weirgate_api as api;
pub use worker::{Work, Worker};

/// The most items that the server takes in one request.
pub const MAX_BATCH_ITEMS: usize = 10_000;
