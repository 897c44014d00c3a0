//! The rules of Weirgate. Time, randomness and stored rows are inputs; writes and answers are outputs.

pub mod alerts;
mod audit;
mod command;
pub mod data;
pub mod definitions;
mod diagnosis;
mod due;
mod engine;
pub mod holds;
pub mod hospital;
pub mod limits;
mod monitor;
pub mod process;
pub mod purge;
pub mod queue;
mod receipt;
mod rejection;
mod reply;
mod request;
mod sandbox;
mod schedules;
mod trend;
mod tx;
mod waiters;

pub use audit::Deed;
pub use command::*;
pub use diagnosis::{Health, Outlook, Question, Route, Told, wording};
pub use due::Due;
pub use engine::{Engine, Fate};
pub use rejection::{Code, Rejection};
pub use reply::{Delivery, Reply, Started};
pub use request::{Answer, Idempotency, Mode, Request, Ticket};
pub use sandbox::Sandbox;
pub use schedules::{Selection, Summons};
