//! The list of every table of a namespace.

use super::{AnyTable, Blob, Claim, Finished, Row, Table, TableSpec};
use crate::alerts::Alert;
use crate::definitions::{Defined, Happening};
use crate::due::Due;
use crate::holds::{Holds, Parked};
use crate::hospital::policy::Rule;
use crate::hospital::recovery::{Portion, Recovery, Round};
use crate::hospital::{Cohort, Fault, Tally};
use crate::process::{
    Definition, Instance, Message, MessageStart, Postponed, Process, Step, Stray, Subscription,
    Token, Trace, Variable, Version,
};
use crate::purge::Lot;
use crate::queue::{Bundle, Job, Lane, Queue};
use crate::receipt::Receipt;
use crate::schedules::{Schedule, Summons};
use crate::{log, records, subscriptions};

pub(crate) trait Cached: Row + Sized {
    fn table(tables: &mut Tables) -> &mut Table<Self>;
}

macro_rules! tables {
    ($($field:ident: $row:ty,)*) => {
        pub const TABLES: &[&TableSpec] = &[$(<$row>::TABLE),*];

        #[derive(Default)]
        pub(crate) struct Tables {
            $($field: Table<$row>,)*
        }

        impl Tables {
            pub fn all(&mut self) -> [&mut dyn AnyTable; TABLES.len()] {
                [$(&mut self.$field),*]
            }
        }

        $(impl Cached for $row {
            fn table(tables: &mut Tables) -> &mut Table<Self> {
                &mut tables.$field
            }
        })*
    };
}

tables! {
    blobs: Blob,
    claims: Claim,
    due: Due,
    receipts: Receipt,
    defined: Defined,
    happenings: Happening,
    holds: Holds,
    parked: Parked,
    schedules: Schedule,
    summonses: Summons,
    alerts: Alert,
    queues: Queue,
    jobs: Job,
    finished_jobs: Finished<Job>,
    bundles: Bundle,
    lanes: Lane,
    processes: Process,
    versions: Version,
    definitions: Definition,
    instances: Instance,
    finished_instances: Finished<Instance>,
    steps: Step,
    tokens: Token,
    variables: Variable,
    traces: Trace,
    postponed: Postponed,
    message_starts: MessageStart,
    subscriptions: Subscription,
    messages: Message,
    strays: Stray,
    policies: Rule,
    faults: Fault,
    closed_faults: Finished<Fault>,
    cohorts: Cohort,
    tallies: Tally,
    recoveries: Recovery,
    portions: Portion,
    rounds: Round,
    lots: Lot,
    process_settings: crate::process::Settings,
    indexed: crate::process::Indexed,
    log: log::Log,
    events: log::Event,
    records: records::Record,
    links: records::Link,
    link_types: records::LinkType,
    ripples: records::Ripple,
    rules: subscriptions::Rule,
    cursors: subscriptions::Cursor,
    topics: subscriptions::Topic,
    listeners: subscriptions::Listener,
    undelivered: subscriptions::Undelivered,
    inbox: crate::inbox::Slot,
    bad_rows: crate::inbox::BadRow,
    occupancies: crate::process::Occupancy,
    samples: crate::activity::Sample,
}
