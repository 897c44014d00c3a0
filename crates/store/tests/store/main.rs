//! The real engine over the real stores.

mod faulty;
mod node;
mod simulation;
mod suite;
mod support;
