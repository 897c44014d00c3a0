//! Queues and jobs.

mod bundle;
mod enqueue;
mod job;
mod lease;
mod results;
mod settings;
mod transition;

pub(crate) use bundle::{Bundle, Line};
pub(crate) use enqueue::{add_task, end_delay, enqueue};
pub use job::{Attempt, Job, Lease, Standing, Task};
pub(crate) use lease::{heartbeat, lapse, lease};
pub(crate) use results::{abort, finish, revive};
pub use settings::Queue;
pub(crate) use settings::define;
