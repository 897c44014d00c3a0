//! Tests of the real `weirgate` executable.

mod cli;
mod client;
mod serve;
mod support;
