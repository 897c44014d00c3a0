//! Processes, seen through commands and stored rows. Every scenario runs on three engines that must agree.

mod errors;
mod faults;
mod feed;
mod flow;
mod handlers;
mod holds;
mod instances;
mod messages;
mod policies;
mod purge;
mod random;
mod recoveries;
mod repairs;
mod scale;
mod support;
mod suspension;
mod timers;
mod variables;
