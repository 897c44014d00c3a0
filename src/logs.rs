//! The lines that go to standard error while a command runs.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use weirgate_server::LogFormat;

/// Once in a process.
pub fn start(format: LogFormat) {
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        // It would panic when standard error is a closed pipe.
        .log_internal_errors(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // The libraries' warnings repeat ours, once for each connection and without the cause.
    let levels = Targets::new()
        .with_target("weirgate", Level::INFO)
        .with_default(Level::ERROR);
    tracing_subscriber::registry()
        .with(lines)
        .with(levels)
        .init();
}
