//! BPMN processes: definitions, and the instances that run them.

mod definition;
mod delivery;
mod events;
mod expressions;
mod flow;
mod handlers;
mod indexed;
mod instance;
mod messages;
mod occupancy;
mod retrying;
mod rewinding;
mod run;
mod settings;
mod skipping;
mod step;
mod strays;
mod suspension;
mod tasks;
mod termination;
mod trace;
mod variables;

pub use definition::{Definition, Process, Version};
pub(crate) use definition::{MessageStart, deploy, lacks_element, newest_model};
pub(crate) use delivery::fault_timer;
pub(crate) use events::{fire_early, fire_timer};
pub(crate) use flow::Token;
pub use indexed::Indexed;
pub use instance::{Ending, Instance};
pub(crate) use instance::{cancel, count_faults, result, set_variables, start, start_by_timer};
pub(crate) use messages::{Message, Subscription, expire_message, publish, start_next};
pub use occupancy::Occupancy;
pub(crate) use retrying::retry;
pub(crate) use rewinding::go_back;
pub(crate) use run::{Work, go_on};
pub use settings::{Recording, Settings};
pub(crate) use skipping::skip;
pub use step::{Awaited, Path, Phase, Place, Repeat, Step, Then, Wait};
pub(crate) use strays::{Stray, forget as forget_stray};
pub use suspension::Suspension;
pub(crate) use suspension::{Postponed, catch_up, is_suspended, postpone, resume, suspend};
pub(crate) use tasks::{
    complete_task, is_caught, load_step, mark_faulted, output_of, rethrow, set_locals, task_input,
    throw_from_task,
};
pub use trace::{Change, Entry, Event, Trace};
pub use variables::Variable;
