//! The flags that pick instances and jobs.

use weirgate_api::{Id, InstanceFilter, InstanceState, JobFilter, JobState, Moment, VariableValue};

use crate::listing::one_of;
use crate::when;

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
struct Shared {
    /// Those of this saved search
    #[arg(long, value_name = "NAME")]
    search: Option<String>,
    /// Those of this process
    #[arg(long)]
    process: Option<String>,
    /// Those with this business key; for a plain job, its key
    #[arg(long, value_name = "KEY")]
    business_key: Option<String>,
    /// Those with this value in a variable that the process indexes
    #[arg(long, value_name = "NAME=VALUE")]
    variable: Option<VariableValue>,
    /// Those made since then: 2h for two hours ago, 02:00, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
    since: Option<Moment>,
    /// Those made before then
    #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
    before: Option<Moment>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
pub struct OfInstances {
    /// Those in this state
    #[arg(long, value_parser = one_of::<InstanceState>(&["active", "faulted", "suspended", "completed", "cancelled"]))]
    state: Option<InstanceState>,
    /// Those of this version of their process
    #[arg(long)]
    version: Option<u32>,
    /// Those with a step on this element; with --state faulted, those with an open fault on it
    #[arg(long, value_name = "ID")]
    element: Option<String>,
    #[command(flatten)]
    shared: Shared,
}

impl OfInstances {
    pub fn get(self) -> InstanceFilter {
        InstanceFilter {
            state: self.state,
            version: self.version,
            element: self.element,
            search: self.shared.search,
            process: self.shared.process,
            business_key: self.shared.business_key,
            variable: self.shared.variable,
            since: self.shared.since,
            before: self.shared.before,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
pub struct OfJobs {
    /// Those of this queue
    #[arg(long)]
    queue: Option<String>,
    /// Those in this state
    #[arg(long, value_parser = one_of::<JobState>(&["waiting", "leased", "faulted", "completed", "aborted"]))]
    state: Option<JobState>,
    /// The tasks of this instance
    #[arg(long, value_name = "ID")]
    instance: Option<Id>,
    #[command(flatten)]
    shared: Shared,
}

impl OfJobs {
    pub fn get(self) -> JobFilter {
        JobFilter {
            queue: self.queue,
            state: self.state,
            instance: self.instance,
            search: self.shared.search,
            process: self.shared.process,
            business_key: self.shared.business_key,
            variable: self.shared.variable,
            since: self.shared.since,
            before: self.shared.before,
        }
    }
}
