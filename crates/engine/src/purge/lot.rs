//! The lists of what has ended.

use std::collections::BTreeMap;
use std::fmt;

use minicbor::{Decode, Encode};

use crate::data::{Content, Key, Packed, Row, Span, TableSpec, Text};
use crate::queue::Job;
use crate::tx::Tx;

const LOT_RELICS: usize = 512;

/// Whose retention applies.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Owner {
    #[n(0)]
    Queue(#[n(0)] Text),
    #[n(1)]
    Process(#[n(0)] Text),
    #[n(2)]
    Audit,
    /// It has no retention of its own: its lots leave when it does.
    #[n(3)]
    Instance(#[n(0)] i64),
    /// It has no lots, since its events are in the order of time already.
    #[n(4)]
    Log,
}

impl Owner {
    const INSTANCES: u8 = 3;

    pub(super) fn prefix(&self) -> Packed {
        match self {
            Self::Queue(name) => Packed::new().tag(0).text(name),
            Self::Process(id) => Packed::new().tag(1).text(id),
            Self::Audit => Packed::new().tag(2),
            Self::Instance(id) => Packed::new().tag(Self::INSTANCES).int(*id),
            Self::Log => Packed::new().tag(4),
        }
    }

    /// The lots of all owners that have a retention.
    pub(super) fn with_retention() -> Span {
        Span::new(Packed::new(), Packed::new().tag(Self::INSTANCES))
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Queue(name) => write!(f, "queue {name}"),
            Self::Process(id) => write!(f, "process {id}"),
            Self::Audit => f.write_str("the audit trail"),
            Self::Log => f.write_str("the log"),
            Self::Instance(id) => write!(f, "instance {id}"),
        }
    }
}

/// The key of a row that has ended.
#[derive(Debug, Clone, Copy, Encode, Decode)]
pub enum Relic {
    #[n(0)]
    Job(#[n(0)] i64),
    #[n(1)]
    Blob(#[n(0)] i64),
    #[n(2)]
    Fault(#[n(0)] i64),
    /// With its variables, its trace and the jobs that this names.
    #[n(3)]
    Instance(#[n(0)] i64),
    #[n(4)]
    Happening(#[n(0)] i64),
}

/// What of one owner ended in one batch.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Lot {
    #[n(0)]
    pub owner: Owner,
    #[n(1)]
    pub(super) at: i64,
    #[n(2)]
    sequence: i64,
    #[n(3)]
    pub relics: Vec<Relic>,
}

impl Lot {
    pub(super) fn file(tx: &mut Tx, owner: Owner, relics: Vec<Relic>) {
        let (at, sequence) = (tx.now(), tx.new_sequence());
        tx.put(Self {
            owner,
            at,
            sequence,
            relics,
        });
    }

    pub(super) fn with(&self, relics: Vec<Relic>) -> Self {
        Self {
            owner: self.owner.clone(),
            relics,
            ..*self
        }
    }
}

impl Row for Lot {
    const TABLE: &TableSpec = &TableSpec::packed("lots");

    fn key(&self) -> Key {
        self.owner.prefix().int(self.at).int(self.sequence).into()
    }

    fn heap(&self) -> usize {
        self.relics.len() * size_of::<Relic>()
    }
}

/// The job of a task is not listed, because its instance's trace names it.
pub(crate) fn job_ended(tx: &mut Tx, job: &Job) {
    let owner = || match &job.task {
        Some(task) => Owner::Instance(task.step().instance()),
        None => Owner::Queue(job.queue.clone()),
    };
    if job.task.is_none() {
        tx.ended.push((owner(), Relic::Job(job.id)));
    }
    for content in job.payload.iter().chain(job.output()) {
        if let Content::Apart { blob, .. } = content {
            tx.ended.push((owner(), Relic::Blob(*blob)));
        }
    }
}

/// Comes last in each batch.
pub(crate) fn file_lots(tx: &mut Tx) {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    for (owner, relic) in tx.ended.drain(..) {
        by_owner.entry(owner).or_default().push(relic);
    }
    let (now, mut all) = (tx.now(), 0);
    for (owner, relics) in by_owner {
        all += relics.iter().map(Relic::usual_rows).sum::<usize>();
        for relics in relics.chunks(LOT_RELICS) {
            Lot::file(tx, owner.clone(), relics.into());
        }
        tx.purge.expect(owner, now);
    }
    if tx.written > 0 {
        tx.purge.expect(Owner::Log, now);
    }
    tx.purge.begin_batch(all);
    tx.settle();
}

impl Relic {
    fn usual_rows(&self) -> usize {
        match self {
            Self::Instance(_) => 16,
            _ => 1,
        }
    }
}
