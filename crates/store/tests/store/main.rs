//! The real engine over the real stores.

mod activity;
mod backup;
mod deliveries;
mod faults;
mod faulty;
mod node;
mod simulation;
mod suite;
mod support;
