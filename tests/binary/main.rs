//! Tests of the real `weirgate` executable.

mod cli;
mod client;
mod corpus;
mod demo;
mod run;
mod serve;
mod support;
