//! The flags that pick faults.

pub use weirgate_api::plain::flags;
use weirgate_api::{FaultCategory, FaultFilter, FaultType, Id, Moment};

use crate::listing::one_of;
use crate::when;

const CATEGORIES: &[&str] = &[
    "needs_recovery",
    "not_recoverable",
    "recovered",
    "retried_automatically",
    "any",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
pub struct Filter {
    /// Those of this saved search
    #[arg(long, value_name = "NAME")]
    search: Option<String>,
    /// The default is needs_recovery: the open ones
    #[arg(long, value_parser = one_of::<FaultCategory>(CATEGORIES))]
    category: Option<FaultCategory>,
    /// Those of this type
    #[arg(long, value_parser = one_of::<FaultType>(&["system", "business", "expression", "lapsed_lease"]))]
    r#type: Option<FaultType>,
    /// Those with this error code
    #[arg(long)]
    code: Option<String>,
    /// Those with this message, as `faults groups` shows it
    #[arg(long, value_name = "TEXT")]
    signature: Option<String>,
    /// Those of this process
    #[arg(long)]
    process: Option<String>,
    /// Those of this version of a process
    #[arg(long)]
    version: Option<u32>,
    /// Those at this element of a process
    #[arg(long, value_name = "ID")]
    element: Option<String>,
    /// Those of this queue
    #[arg(long)]
    queue: Option<String>,
    /// Those whose last attempt ran on this worker
    #[arg(long)]
    worker: Option<String>,
    /// Those whose last attempt was calling this host
    #[arg(long, value_name = "HOST")]
    target: Option<String>,
    /// Those to which this policy applied
    #[arg(long)]
    policy: Option<String>,
    /// Those of this subscription
    #[arg(long)]
    subscription: Option<String>,
    /// Those of this instance
    #[arg(long, value_name = "ID")]
    instance: Option<Id>,
    /// Those with this business key, or of jobs with this key
    #[arg(long, value_name = "KEY")]
    business_key: Option<String>,
    /// Those of instances with this value in a variable that the process indexes
    #[arg(long, value_name = "NAME=VALUE")]
    variable: Option<weirgate_api::VariableValue>,
    /// Those raised since then: 2h for two hours ago, 02:00, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
    since: Option<Moment>,
    /// Those raised before then
    #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
    before: Option<Moment>,
}

impl Filter {
    pub fn get(self) -> FaultFilter {
        FaultFilter {
            search: self.search,
            category: self.category,
            r#type: self.r#type,
            code: self.code,
            signature: self.signature,
            process: self.process,
            version: self.version,
            element: self.element,
            queue: self.queue,
            worker: self.worker,
            target: self.target,
            policy: self.policy,
            subscription: self.subscription,
            instance: self.instance,
            business_key: self.business_key,
            variable: self.variable,
            since: self.since,
            before: self.before,
        }
    }
}

/// For "No …".
pub fn plural(filter: &FaultFilter) -> &'static str {
    match *filter == FaultFilter::default() {
        true => "open faults",
        false => "such faults",
    }
}
