//! Jobs, leases and requests on a virtual clock.

mod alerts;
mod blackouts;
mod breaker;
mod definitions;
mod grooming;
mod inbox;
mod lag;
mod leases;
mod limits;
mod linked_changes;
mod order;
mod policies;
mod queues;
mod recoveries;
mod reminders;
mod requests;
mod schedules;
mod script;
mod stalls;
mod subscriptions;
