//! Queues and jobs.

mod breaker;
mod bundle;
mod depth;
mod enqueue;
mod failure;
mod gate;
mod job;
mod lane;
mod lease;
mod results;
mod settings;
pub mod targets;
mod transition;

pub(crate) use breaker::close_by_hand as close_breaker;
pub(crate) use bundle::{Bundle, Line, leased, oldest_ready};
pub(crate) use depth::admit;
pub(crate) use enqueue::{
    add_own, add_task, end_delay, end_hold, enqueue, enqueue_or_defer, run_now,
};
pub(crate) use gate::{Bar, Gate};
pub use job::{Attempt, Job, Lease, Ruling, Standing, Task};
pub use lane::Berth;
pub(crate) use lane::{Lane, current};
pub(crate) use lease::{heartbeat, lapse, lease};
pub(crate) use results::{abort, finish, mark_completed, revive, take_back};
pub use settings::Queue;
pub(crate) use settings::{check, define, undefine};
pub(crate) use transition::transfer;
