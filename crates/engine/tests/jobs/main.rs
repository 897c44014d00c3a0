//! Jobs, leases and requests on a virtual clock.

mod leases;
mod limits;
mod queues;
mod requests;
mod script;
