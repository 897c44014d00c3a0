//! Work that the engine does by itself when its time comes, a slice for each batch.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use weirgate_api::UpcomingKind;

use crate::data::{Cell, Column, Key, Packed, Row, TableSpec, Text};
use crate::holds;
use crate::hospital::{Failure, Kind, policy, recovery};
use crate::log::Log;
use crate::process::{self, Path, Work};
use crate::purge;
use crate::queue::{self, Bundle, Line};
use crate::receipt::Receipt;
use crate::rejection::{Code, Handled, Stop};
use crate::schedules::{self, Owner};
use crate::tx::Tx;
use crate::{records, subscriptions};

/// Items of each kind in a slice.
const SLICE: usize = 1024;

#[derive(Debug, Encode, Decode)]
pub struct Due {
    #[n(0)]
    pub(crate) at: i64,
    #[n(1)]
    sequence: i64,
    #[n(2)]
    pub(crate) errand: Errand,
}

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) enum Errand {
    #[n(0)]
    Timer {
        #[n(0)]
        step: Path,
        #[n(1)]
        element: Text,
    },
    /// What did not fit into one slice of an instance's work.
    #[n(1)]
    Continue {
        #[n(0)]
        instance: i64,
        #[n(1)]
        work: Vec<Work>,
    },
    #[n(2)]
    ExpireMessage {
        #[n(0)]
        name: Text,
        #[n(1)]
        key: Text,
        #[n(2)]
        id: i64,
    },
    /// A start lock is free again, so a buffered message may start the next instance.
    #[n(3)]
    StartNext {
        #[n(0)]
        process: Text,
        #[n(1)]
        key: Text,
    },
    #[n(4)]
    ForgetReceipt {
        #[n(0)]
        by: Text,
        #[n(1)]
        key: Text,
    },
    /// The hold on a task's process has ended.
    #[n(5)]
    ReadyJob {
        #[n(0)]
        job: i64,
    },
    /// A queue has room for deferred jobs.
    #[n(6)]
    Admit {
        #[n(0)]
        queue: Text,
    },
    #[n(7)]
    ForgetStray {
        #[n(0)]
        id: i64,
    },
    #[n(8)]
    Schedule(#[n(0)] Owner),
    #[n(20)]
    ReadOn {
        #[n(0)]
        subscription: Text,
    },
    /// A deleted record still has links that were made before this position.
    #[n(21)]
    Sever {
        #[n(0)]
        record: records::Name,
        #[n(1)]
        before: i64,
        #[n(2)]
        source: Text,
    },
    /// Linked changes are waiting.
    #[n(25)]
    Propagate,
    #[n(9)]
    Recover {
        #[n(0)]
        recovery: i64,
    },
    #[n(10)]
    ApplyPolicy {
        #[n(0)]
        fault: i64,
        #[n(1)]
        action: policy::Action,
    },
    /// More of what a suspended instance had put aside.
    #[n(11)]
    CatchUp {
        #[n(0)]
        instance: i64,
    },
}

impl Due {
    /// How it shows in the list of what is coming due.
    pub(crate) fn kind(&self) -> Option<UpcomingKind> {
        match self.errand {
            Errand::Timer { .. } => Some(UpcomingKind::Timer),
            Errand::Schedule(Owner::Schedule(_)) => Some(UpcomingKind::Schedule),
            Errand::Schedule(Owner::Start { .. }) => Some(UpcomingKind::TimerStart),
            _ => None,
        }
    }

    /// The column and value that find the errands of a kind, or of any. `None` if no errand is of that kind.
    pub fn column_for(kind: Option<UpcomingKind>) -> Option<(&'static str, Cell<'static>)> {
        match kind {
            None => Some(("listed", Cell::Int(1))),
            Some(UpcomingKind::Job | UpcomingKind::BlackoutStart | UpcomingKind::BlackoutEnd) => {
                None
            }
            Some(kind) => Some(("kind", Cell::Int(kind as i64))),
        }
    }

    pub(crate) fn key_of(at: i64, sequence: i64) -> Key {
        Packed::new().int(at).int(sequence).into()
    }

    /// Returns the sequence number, which with `at` names the row.
    pub(crate) fn schedule(tx: &mut Tx, at: i64, errand: Errand) -> i64 {
        let sequence = tx.new_sequence();
        tx.put(Self {
            at,
            sequence,
            errand,
        });
        sequence
    }
}

impl Row for Due {
    const TABLE: &TableSpec =
        &TableSpec::packed("due").columns(&[Column::Int("listed"), Column::Int("kind")]);

    fn cell(&self, column: usize) -> Cell<'_> {
        let cells = |kind| Cell::Int([1, kind as i64][column]);
        self.kind().map_or(Cell::Null, cells)
    }

    fn key(&self) -> Key {
        Self::key_of(self.at, self.sequence)
    }

    fn heap(&self) -> usize {
        match &self.errand {
            Errand::Continue { work, .. } => work.len() * 128,
            _ => 96,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Item {
    Review,
    Dispatch,
    DelayedJob(i64),
    Lease(i64),
    Errand(Key),
    /// These two have a share of each batch of their own, and are in no [`Slice`].
    Survey,
    Purge(purge::Owner),
}

impl Item {
    pub fn describe(&self, tx: &mut Tx) -> Handled<String> {
        Ok(match self {
            Self::Review => "the review of pauses and blackouts".into(),
            Self::Survey => "the search for what is to be purged".into(),
            Self::Purge(owner) => format!("the purge of {owner}"),
            Self::Dispatch => "the dispatch of events to subscriptions".into(),
            Self::DelayedJob(job) => format!("the end of the delay of job {job}"),
            Self::Lease(job) => format!("the lapse of the lease of job {job}"),
            Self::Errand(key) => {
                match tx.get::<Due>(key.clone())?.as_ref().map(|due| &due.errand) {
                    Some(Errand::Timer { step, element }) => {
                        format!("timer {element} of instance {}", step.instance())
                    }
                    Some(Errand::Continue { instance, .. }) => {
                        format!("the next steps of instance {instance}")
                    }
                    Some(Errand::Recover { recovery }) => format!("recovery {recovery}"),
                    Some(Errand::ApplyPolicy { fault, .. }) => {
                        format!("the policy of fault {fault}")
                    }
                    Some(errand) => format!("{errand:?}"),
                    None => "work that was cancelled since".into(),
                }
            }
        })
    }

    /// In place of running what the database has refused: a timer becomes a fault, and anything else fails.
    pub fn give_up(&self, tx: &mut Tx, cause: &str) -> Handled {
        if let Self::Errand(key) = self
            && let Some(due) = tx.get::<Due>(key.clone())?
            && let Errand::Timer { step, element } = &due.errand
        {
            tx.delete::<Due>(key.clone());
            let failure = Failure::new(Kind::System, Code::Internal.as_str(), cause);
            return process::fault_timer(tx, step, element, failure);
        }
        Err(Code::Internal.because(cause).into())
    }

    pub fn run(&self, tx: &mut Tx) -> Handled {
        match self {
            Self::Review => holds::review(tx),
            Self::Survey => purge::survey(tx),
            Self::Purge(owner) => purge::sweep(tx, owner),
            Self::Dispatch => subscriptions::dispatch(tx),
            Self::DelayedJob(job) => queue::end_delay(tx, *job),
            Self::Lease(job) => queue::lapse(tx, *job),
            Self::Errand(key) => {
                // An earlier item of the slice may have cancelled this one.
                let Some(due) = tx.get::<Due>(key.clone())? else {
                    return Ok(());
                };
                tx.delete::<Due>(key.clone());
                match &due.errand {
                    Errand::Timer { step, element } => process::fire_timer(tx, step, element),
                    Errand::Continue { instance, work } => process::go_on(tx, *instance, work),
                    Errand::ExpireMessage { name, key, id } => {
                        process::expire_message(tx, name, key, *id)
                    }
                    Errand::StartNext { process, key } => process::start_next(tx, process, key),
                    Errand::ForgetStray { id } => process::forget_stray(tx, *id),
                    Errand::ReadyJob { job } => queue::end_hold(tx, *job),
                    Errand::Schedule(owner) => schedules::wake(tx, owner),
                    Errand::Recover { recovery } => recovery::advance(tx, *recovery),
                    Errand::ApplyPolicy { fault, action } => policy::carry_out(tx, *fault, action),
                    Errand::CatchUp { instance } => process::catch_up(tx, *instance),
                    Errand::ReadOn { subscription } => subscriptions::catch_up(tx, subscription),
                    Errand::Sever {
                        record,
                        before,
                        source,
                    } => records::sever(tx, record, *before, source),
                    Errand::Propagate => records::propagate(tx),
                    Errand::Admit { queue } => queue::admit(tx, queue),
                    Errand::ForgetReceipt { by, key } => {
                        tx.delete::<Receipt>(Receipt::key_of(by, key));
                        Ok(())
                    }
                }
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Slice {
    pub items: Vec<Item>,
    /// When the first item that is not due yet will be.
    pub next: Option<i64>,
    /// When the oldest of the items came due.
    pub oldest: Option<i64>,
    pub missed: bool,
}

impl Slice {
    pub fn collect(tx: &mut Tx) -> Self {
        let set_aside = std::mem::take(&mut tx.set_aside);
        let (now, downtime, batch_sequence) = (tx.now(), tx.head.downtime, tx.batch_sequence);
        let mut slice = Self::default();
        let mut source = Source {
            slice: &mut slice,
            set_aside: &set_aside,
            now,
            taken: 0,
        };
        if tx.review_at.is_some_and(|at| at <= now) {
            source.offer(now, [Item::Review]);
        }
        let log = Log::of(tx).map(|log| {
            if log.dispatched < log.head {
                source.offer(now, [Item::Dispatch]);
            }
        });
        source.end(log);
        let scanned = tx.scan::<Bundle>(Line::Delayed.span(), |bundle| {
            source.offer(
                bundle.rank,
                bundle.jobs.iter().copied().map(Item::DelayedJob),
            )
        });
        source.end(scanned);
        let scanned = tx.scan::<Bundle>(Line::Leased.span(), |bundle| {
            source.offer(
                bundle.rank + downtime,
                bundle.jobs.iter().copied().map(Item::Lease),
            )
        });
        source.end(scanned);
        let scanned = tx.scan::<Due>(Due::TABLE.everything(), |due| {
            // A recovery has one slice in each batch, which keeps commits short.
            let has_had_turn =
                matches!(due.errand, Errand::Recover { .. }) && due.sequence >= batch_sequence;
            source.offer(due.at, (!has_had_turn).then(|| Item::Errand(due.key())))
        });
        source.end(scanned);
        tx.set_aside = set_aside;
        slice
    }
}

struct Source<'a> {
    slice: &'a mut Slice,
    set_aside: &'a BTreeMap<Item, String>,
    now: i64,
    taken: usize,
}

impl Source<'_> {
    /// Says whether to look further.
    fn offer(&mut self, at: i64, items: impl IntoIterator<Item = Item>) -> bool {
        if at > self.now {
            self.slice.next = Some(self.slice.next.map_or(at, |next| next.min(at)));
            return false;
        }
        let before = self.slice.items.len();
        self.slice.items.extend(
            items
                .into_iter()
                .filter(|item| !self.set_aside.contains_key(item)),
        );
        if self.slice.items.len() > before {
            self.slice.oldest = Some(self.slice.oldest.map_or(at, |oldest| oldest.min(at)));
        }
        self.slice.items.len() - self.taken < SLICE
    }

    fn end(&mut self, scanned: Handled) {
        self.taken = self.slice.items.len();
        match scanned.map_err(Stop::rejection) {
            Ok(()) => {}
            Err(None) => self.slice.missed = true,
            Err(Some(rejection)) => tracing::error!("due work is held up: {rejection}"),
        }
    }
}
