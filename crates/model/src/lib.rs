//! Reads BPMN files into checked, compiled processes.

mod bpmn;
pub mod calendar;
pub mod holidays;
mod problem;
mod process;
mod route;
mod slots;
mod timer;
mod xml;

pub use problem::Problem;
pub use process::*;
pub use route::Obstacle;
pub use slots::Slots;
pub use timer::Timer;
pub use xml::decode;

pub const MAX_MODEL_BYTES: usize = 16 << 20;
/// Bounds ids, literal job types, message names, error codes and the names in a mapping target.
pub const MAX_NAME_BYTES: usize = 255;

/// The processes to deploy (at least one), or the file's problems in the order of their lines.
pub fn read(file: &[u8]) -> Result<Vec<Process>, Vec<Problem>> {
    let text = decode(file).map_err(|problem| vec![problem])?;
    let document = xml::parse(&text).map_err(|problem| vec![problem])?;
    bpmn::read(&document)
}
