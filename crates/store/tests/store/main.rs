//! The real engine over the real stores.

mod activity;
mod deliveries;
mod faults;
mod faulty;
mod node;
mod simulation;
mod suite;
mod support;
