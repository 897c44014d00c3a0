//! What applications put into the namespace's inbox table, in transactions of their own.
//!
//! The engine never reads that table. The server brings it the rows, and it deletes them in the batch that holds their
//! work. So whatever is in the table is still to be done, whenever it was committed.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use serde::Deserialize;
use weirgate_api::{CloudEvent, Json, NewJob, RecordWrite};

use crate::command::check_job;
use crate::data::{Column, Key, Row, TableSpec, Text};
use crate::hospital::recovery::Mended;
use crate::hospital::{self, Closure, Failure, Kind};
use crate::records::{self, Name, Record};
use crate::rejection::{Code, Handled, Rejection, Stop};
use crate::tx::Tx;
use crate::{limits, log, queue};

/// Only its key is ever written by the engine. The SQL functions write `at`, and JSON as the body.
#[derive(Encode, Decode)]
pub struct Slot(#[n(0)] i64);

impl Row for Slot {
    const TABLE: &TableSpec = &TableSpec::by_id("inbox")
        .large()
        .columns(&[Column::Int("at")]);

    fn key(&self) -> Key {
        self.0.into()
    }
}

/// The content of a row that became a fault, for as long as that is open.
#[derive(Debug, Encode, Decode)]
pub struct BadRow {
    #[n(0)]
    fault: i64,
    #[n(1)]
    pub content: Text,
}

impl Row for BadRow {
    const TABLE: &TableSpec = &TableSpec::by_id("bad_rows").large();

    fn key(&self) -> Key {
        self.fault.into()
    }

    fn heap(&self) -> usize {
        self.content.len()
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Order {
    Enqueue {
        queue: String,
        job: NewJob,
    },
    Publish(CloudEvent),
    Write(RecordWrite),
    /// What the trigger of a watched table could not pass on.
    Trouble {
        code: String,
        message: String,
    },
}

/// One row, parsed and checked on the caller's thread.
#[derive(Debug)]
pub struct Arrival {
    key: i64,
    content: Text,
    order: Result<Order, Rejection>,
}

/// The first rows of the inbox, by key, as one snapshot showed them.
#[derive(Debug, Clone)]
pub struct Arrivals {
    /// The namespace's epoch in that snapshot.
    pub epoch: i64,
    pub rows: Arc<[Arrival]>,
}

impl Arrival {
    pub fn new(key: i64, content: &str) -> Self {
        let order = serde_json::from_str::<Order>(content)
            .map_err(|error| Code::InvalidArgument.because(error.to_string()))
            .and_then(|order| match order.check() {
                Ok(()) => Ok(order),
                Err(rejection) => Err(rejection.within(order.place())),
            });
        Self {
            key,
            content: content.into(),
            order,
        }
    }

    /// For a row whose work the database refuses to store.
    pub fn refused(key: i64, content: &str, cause: Rejection) -> Self {
        Self {
            key,
            content: content.into(),
            order: Err(cause),
        }
    }

    fn accept(&self, tx: &mut Tx, after: Option<Mended>) -> Handled {
        let rejection = match &self.order {
            Ok(order) => match tx.attempt(|tx| order.perform(tx)) {
                Err(Stop::Rejected(rejection)) => rejection.within(order.place()),
                Err(Stop::Failed(failure)) => return self.raise(tx, failure, after),
                done => return done,
            },
            Err(rejection) => rejection.clone(),
        };
        let message = format!("a row of the inbox was refused: {rejection}");
        let failure = Failure::new(Kind::System, rejection.code.as_str(), &message);
        self.raise(tx, failure, after)
    }

    fn raise(&self, tx: &mut Tx, failure: Failure, after: Option<Mended>) -> Handled {
        let fault = hospital::admit_row(tx, failure, after)?;
        let content = self.content.clone();
        tx.put(BadRow { fault, content });
        Ok(())
    }
}

impl Order {
    fn place(&self) -> String {
        match self {
            Self::Enqueue { queue, .. } => format!("a job for queue {:?}", limits::cut(queue, 100)),
            Self::Publish(_) => "an event".into(),
            Self::Write(RecordWrite { class, id, .. }) => {
                format!("record {:?}", limits::cut(&format!("{class}/{id}"), 200))
            }
            Self::Trouble { .. } => "a watched table".into(),
        }
    }

    fn check(&self) -> limits::Checked {
        match self {
            Self::Enqueue { queue, job } => {
                limits::name("the queue's name", queue).and_then(|()| check_job(job))
            }
            Self::Publish(event) => log::check(event),
            Self::Write(write) => records::check(write),
            Self::Trouble { .. } => Ok(()),
        }
    }

    fn perform(&self, tx: &mut Tx) -> Handled {
        match self {
            Self::Enqueue { queue, job } => queue::enqueue_or_defer(tx, queue, job),
            Self::Publish(event) => log::publish(tx, event).map(drop),
            // A row from before the table was watched has no record.
            Self::Write(write)
                if write.delete
                    && Record::find(tx, &Name::new(&write.class, &write.id))?.is_none() =>
            {
                Ok(())
            }
            Self::Write(write) => records::write(tx, write, &"postgres".into()).map(drop),
            Self::Trouble { code, message } => {
                Err(Stop::Failed(Failure::new(Kind::System, code, message)))
            }
        }
    }
}

/// Within an epoch, the one who brings rows waits for this to be committed before it reads again.
pub(crate) fn consume(tx: &mut Tx, arrivals: &Arrivals) -> Handled {
    if arrivals.epoch != tx.epoch {
        let detail = "the rows were read in another epoch, and may have been consumed since";
        return Err(Code::WrongState.because(detail).into());
    }
    tx.each(arrivals.rows.iter(), |tx, row| {
        tx.delete::<Slot>(row.key);
        row.accept(tx, None)
    })
}

/// Takes the fault's row again, or `edited` in its place, out of turn.
pub(crate) fn retry(
    tx: &mut Tx,
    fault: i64,
    edited: Option<&Json>,
    by: &Text,
    mended: Option<Mended>,
) -> Handled {
    let kept = tx.require::<BadRow>(fault)?;
    hospital::close(tx, fault, by, Closure::Retried)?;
    Arrival::new(0, edited.map_or(&kept.content, Json::text)).accept(tx, mended)
}
