//! The trace that new work belongs to.

use weirgate_api::TraceParent;

/// As OpenTelemetry names it, and as `work` sets it for its program.
pub const VARIABLE: &str = "TRACEPARENT";

#[derive(clap::Args)]
pub struct Trace {
    /// The span that the work belongs to, in the form of W3C Trace Context [default: $TRACEPARENT]
    #[arg(long)]
    traceparent: Option<TraceParent>,
}

impl Trace {
    /// A variable that is malformed is ignored: it may be meant for another program.
    pub fn parent(&self) -> Option<String> {
        let inherited = || std::env::var(VARIABLE).ok()?.trim().parse().ok();
        self.traceparent.or_else(inherited).map(|it| it.to_string())
    }
}
