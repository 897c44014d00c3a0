//! Tests of the real `weirgate` executable.

mod calendars;
mod cli;
mod client;
mod controls;
mod corpus;
mod crash;
mod delivery;
mod demo;
mod doctor;
mod events;
mod fsync;
mod http;
mod import;
mod links;
mod outage;
mod policies;
mod raw;
mod records;
mod recovery;
mod repair;
mod run;
mod search;
mod serve;
mod settings;
mod support;
