//! The one writer of a namespace: claiming it, fenced commits, and finding out what became of a doubtful one.

use std::sync::Arc;
use std::time::Duration;

use weirgate_api::Time;
use weirgate_engine::Fate;
use weirgate_engine::data::Cell::{Bytes, Int};
use weirgate_engine::data::{Batch, Head, Loss, decode};

use crate::catalog::{BLOCK_IDS, Store, in_block};
use crate::database::{Commit, Fence, body_of};
use crate::error::{CommitError, Result, StoreError};
use crate::namespace::Namespace;

/// How long a doubtful commit is asked about, before its callers are told that the outcome is unknown.
const INQUIRY: Duration = Duration::from_secs(5);
const INQUIRY_PAUSE: Duration = Duration::from_millis(100);
/// Hours of work at full speed, and a 64th of a block.
const IDS_AT_RISK: i64 = 1 << 30;

pub struct Writer {
    store: Store,
    namespace: Namespace,
    fence: Fence,
    /// As of the last commit that this writer knows of.
    known: Head,
}

#[derive(Debug)]
pub enum Claimed {
    Yes {
        head: Head,
        epoch: i64,
    },
    /// A living node, of this name, owns the namespace.
    No(String),
}

/// After this the writer must claim the namespace again.
#[derive(Debug)]
pub struct Failed {
    pub fate: Fate,
    pub cause: String,
}

impl Writer {
    /// With fewer ids than this left, claim again to get a new block.
    pub const SPARE_IDS: i64 = 1 << 30;

    pub fn new(store: Store, namespace: Namespace) -> Self {
        Self {
            store,
            namespace,
            fence: Fence {
                epoch: -1,
                stamp: 0,
            },
            known: Head::default(),
        }
    }

    /// Begins a new epoch, which fences out every commit of an earlier one.
    pub async fn claim(&mut self) -> Result<Claimed> {
        let database = &self.namespace.database;
        let headless = || {
            StoreError::Unusable(
                "the store is damaged: a namespace has no head; restore it from a backup".into(),
            )
        };
        if let Some(owner) = self.store.take(&self.namespace).await? {
            return Ok(Claimed::No(owner));
        }
        loop {
            let seen = database
                .query("SELECT epoch FROM @head", &[])
                .await?
                .pop()
                .ok_or_else(headless)?;
            let epoch = seen[0].int();
            let new_epoch = epoch.max(self.fence.epoch) + 1;
            let sql = "UPDATE @head SET epoch = $1, owner = $2 WHERE epoch = $3 RETURNING stamp, body, STARTED_MS, NOW_MS";
            let Some(row) = database
                .query(sql, &[Int(new_epoch), Int(self.store.node), Int(epoch)])
                .await?
                .pop()
            else {
                continue;
            };
            self.fence = Fence {
                epoch: new_epoch,
                stamp: row[0].int(),
            };
            let stored: Head = decode(row[1].bytes())?;
            let head = self.go_on_from(stored, row[2].int(), row[3].int()).await?;
            let sql = "UPDATE @head SET body = $1 WHERE epoch = $2 RETURNING key";
            if head != stored
                && (database.query(sql, &[Bytes(&body_of(&head)), Int(new_epoch)]))
                    .await?
                    .is_empty()
            {
                continue;
            }
            self.known = stored;
            return Ok(Claimed::Yes {
                head,
                epoch: new_epoch,
            });
        }
    }

    /// Notes commits that the database has lost, and moves past every id that they may have used.
    async fn go_on_from(&self, stored: Head, database_started: i64, now: i64) -> Result<Head> {
        let mut head = Head {
            database_started,
            ..stored
        };
        // A node that did not make the last commits cannot tell whether a restart or a promotion lost some.
        if stored.database_started != database_started && stored.time != 0 {
            head.next_id += IDS_AT_RISK;
        }
        let went_back = stored.next_id < self.known.next_id || stored.time < self.known.time;
        if went_back {
            let lost = Loss {
                after: stored.time,
                until: self.known.time,
                noticed: now,
            };
            tracing::error!(
                "the database has lost confirmed commits, those after {} up to {}; work goes on from what it holds, with new ids",
                Time::from_millis(lost.after).0,
                Time::from_millis(lost.until).0,
            );
            head.lost = Some(lost);
        }
        if went_back || head.id_end - head.next_id < Self::SPARE_IDS {
            let above = self.known.next_id.max(stored.next_id) / BLOCK_IDS + 1;
            let block = self.store.new_id_block(Some(self.namespace.number), above);
            head = in_block(head, block.await?);
        }
        Ok(head)
    }

    pub async fn commit(&mut self, batch: Batch) -> Result<(), Failed> {
        let new_stamp = fastrand::i64(..);
        let commit = Commit {
            fence: self.fence,
            new_stamp,
            head: body_of(&batch.head),
            tables: batch.tables,
        };
        let Err(error) = self.namespace.database.commit(Arc::new(commit)).await else {
            (self.fence.stamp, self.known) = (new_stamp, batch.head);
            return Ok(());
        };
        let fate = match error {
            CommitError::Fenced | CommitError::NotApplied(_) => Fate::NotApplied,
            CommitError::Refused(_) => Fate::Refused,
            CommitError::Doubtful(_) => {
                match tokio::time::timeout(INQUIRY, self.fence_out_and_read_stamp()).await {
                    Ok(stamp) if stamp == new_stamp => Fate::Applied,
                    Ok(stamp) if stamp == self.fence.stamp => Fate::NotApplied,
                    _ => Fate::Unknown,
                }
            }
        };
        if fate == Fate::Applied {
            self.known = batch.head;
        }
        Err(Failed {
            fate,
            cause: error.to_string(),
        })
    }

    /// Ending the epoch waits for a commit that is under way, and stops one that has not begun.
    async fn fence_out_and_read_stamp(&self) -> i64 {
        let sql = "UPDATE @head SET epoch = CASE WHEN epoch = $1 THEN epoch + 1 ELSE epoch END RETURNING stamp";
        loop {
            if let Ok([row]) = self
                .namespace
                .database
                .query(sql, &[Int(self.fence.epoch)])
                .await
                .as_deref()
            {
                return row[0].int();
            }
            tokio::time::sleep(INQUIRY_PAUSE).await;
        }
    }
}
