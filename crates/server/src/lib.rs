//! A Weirgate node: one loop for each namespace, and the protocols that reach them.

mod access;
mod admin_token;
mod asking;
mod cluster;
mod console;
mod delivery;
mod doctor;
mod driver;
mod files;
mod hospital;
mod hosted;
mod http;
mod inbox;
mod indexed;
mod metrics;
mod node;
mod parsing;
mod presence;
mod rehearsal;
mod server;
mod settings;
mod subscriptions;
mod v1;
mod v2;
mod views;
mod vitals;
mod waiting;
mod watcher;

pub use files::{calendars_of, check};
pub use rehearsal::{Rehearsal, RehearsalState, rehearse};
pub use server::{Server, StartError};
pub use settings::{Layers, SettingProblem, Settings};
pub use weirgate_engine::log::check as check_event;
pub use weirgate_engine::records::check as check_write;
