//! Restoring a backup, whole or not at all.
//!
//! Each namespace is loaded under a new number, which also gives it an unused block of ids. No catalog knows that
//! number until one last transaction replaces the catalog's rows. Only then is what was there before removed.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use tokio::sync::mpsc;
use weirgate_api::Time;
use weirgate_engine::data::Cell::{Bytes, Int};
use weirgate_engine::data::{Cell, Head, Row, TableSpec, decode};
use weirgate_engine::definitions::Happening;
use weirgate_engine::holds::{Pause, Reach};

use super::reader::{Contents, Item, Part, Reader};
use super::{Load, PIECES_UNDER_WAY, Piece};
use crate::catalog::{
    BLOCK_IDS, DEFAULT_CONNECTIONS, NODE_TIMEOUT_MS, connect, highest_id_block, in_block,
    namespaces,
};
use crate::database::{Backend, Database, Value, body_of};
use crate::error::{Result, StoreError};
use crate::schema;

/// The store that was backed up may have taken more blocks since, and the same file may be restored elsewhere too.
const SKIPPED_BLOCKS: Range<i64> = 16..256;
const ACTOR: &str = "restore";

/// Where a backup is restored to. No server runs on it.
pub struct Target {
    backend: Arc<dyn Backend>,
    /// `None` if there is none that can be read.
    catalog: Option<Arc<dyn Database>>,
    numbers: Vec<i64>,
    pub occupant: Occupant,
    _reserved: Box<dyn Send + Sync>,
}

/// What a restore would destroy.
pub enum Occupant {
    Nothing,
    /// With these namespaces.
    Store(Vec<String>),
    /// Why no server could use it.
    Remains(String),
}

impl Target {
    pub async fn open(location: &str) -> Result<Self> {
        let backend = connect(location, DEFAULT_CONNECTIONS).await?;
        let reserved = backend.reserve().await?;
        let numbers = backend.numbers().await?;
        let look = async {
            if numbers.is_empty() && backend.open(None).await?.is_none() {
                return Ok((None, Occupant::Nothing));
            }
            let catalog = schema::open(&*backend, None, false).await?;
            // Damage in any page of the file would stop the switch at the end.
            let damage = "SELECT 1 FROM pragma_integrity_check WHERE integrity_check != 'ok'";
            if !backend.is_shared() && !catalog.query(damage, &[]).await?.is_empty() {
                return Err(StoreError::Unusable("its catalog is damaged".into()));
            }
            let names = namespaces(&*catalog).await?.into_iter().map(|it| it.name);
            Ok((Some(catalog), Occupant::Store(names.collect())))
        };
        let (catalog, occupant) = match look.await {
            Err(StoreError::Unusable(cause)) => (None, Occupant::Remains(cause)),
            found => found?,
        };
        let target = Self {
            backend,
            catalog,
            numbers,
            occupant,
            _reserved: reserved,
        };
        target.refuse_living_nodes().await?;
        Ok(target)
    }

    /// Replaces the occupant. `contents` is what a check of the same file gave. Everything is paused afterwards.
    pub async fn restore(
        self,
        file: impl Read,
        contents: &Contents,
        now: i64,
        progress: impl Fn(&Part),
    ) -> Result<()> {
        let blocks = self.take_blocks(contents).await?;
        let mut restore = Restore {
            target: &self,
            feed: Feed {
                file,
                reader: Reader::default(),
                progress,
            },
            contents,
            now,
        };
        if let Err(error) = restore.namespaces(blocks.clone()).await {
            // What is left if this fails too, the next restore removes.
            let _ = self.remove(blocks.map(|block| block + 1)).await;
            return Err(error);
        }
        // Its commit may have happened even if it fails, so nothing is removed then.
        restore.catalog(blocks).await?;
        if let Err(error) = self.remove(self.numbers.iter().copied()).await {
            tracing::warn!("the restore is whole, but former namespaces still take room: {error}");
        }
        Ok(())
    }

    /// One for each namespace. The present catalog must never give them out, since a restore may leave remains there.
    async fn take_blocks(&self, contents: &Contents) -> Result<Range<i64>> {
        let mut highest = (self.numbers.iter().copied()).fold(contents.highest_id_block, i64::max);
        if let Some(catalog) = &self.catalog {
            highest = highest.max(highest_id_block(&**catalog).await?);
        }
        let first = highest + fastrand::i64(SKIPPED_BLOCKS);
        let end = first + contents.namespaces().count() as i64;
        if end >= (1 << 53) / BLOCK_IDS {
            return Err(StoreError::Unusable("no block of ids is left".into()));
        }
        if let Some(catalog) = &self.catalog {
            let sql = "INSERT INTO @id_blocks (key, namespace) VALUES ($1, 0)";
            catalog.query(sql, &[Int(end)]).await?;
        }
        Ok(first..end)
    }

    /// The lock on a data folder does this by itself.
    async fn refuse_living_nodes(&self) -> Result<()> {
        let Some(catalog) = self.backend.open(None).await.ok().flatten() else {
            return Ok(());
        };
        let sql = "SELECT body FROM @nodes WHERE seen > NOW_MS - $1 AND $2 = 1";
        let parameters = [Int(NODE_TIMEOUT_MS), Int(self.backend.is_shared().into())];
        match catalog.query(sql, &parameters).await.as_deref() {
            Ok([node, ..]) => Err(StoreError::Unusable(format!(
                "the server {} runs on this store; stop every server first",
                node[0].text()
            ))),
            Err(error) if self.catalog.is_some() => Err(error.clone()),
            _ => Ok(()),
        }
    }

    async fn remove(&self, numbers: impl Iterator<Item = i64>) -> Result<()> {
        for number in numbers {
            self.backend.remove(Some(number)).await?;
        }
        Ok(())
    }
}

impl Contents {
    fn namespaces(&self) -> impl Iterator<Item = &(String, i64)> {
        self.parts.iter().flat_map(|part| &part.namespace)
    }
}

struct Restore<'a, R, P> {
    target: &'a Target,
    feed: Feed<R, P>,
    contents: &'a Contents,
    now: i64,
}

impl<R: Read, P: Fn(&Part)> Restore<'_, R, P> {
    async fn namespaces(&mut self, blocks: Range<i64>) -> Result<()> {
        for (namespace, block) in self.contents.namespaces().zip(blocks) {
            let (backend, number) = (&*self.target.backend, Some(block + 1));
            let feed = &mut self.feed;
            feed.load(backend, Some(namespace), number, None, "")
                .await?;
            self.move_on(&*schema::open(backend, number, false).await?, block)
                .await?;
        }
        self.target.refuse_living_nodes().await
    }

    /// Gives a namespace its new ids, and tells its audit trail.
    async fn move_on(&self, namespace: &dyn Database, block: i64) -> Result<()> {
        let head = namespace.query("SELECT body FROM @head", &[]).await?.pop();
        let mut head: Head = decode(head.as_ref().map_or(&[], |row| row[0].bytes()))?;
        let entry = cells(&Happening {
            sequence: head.next_sequence,
            at: self.now.max(head.time),
            by: ACTOR.into(),
            kind: "backup".into(),
            name: "".into(),
            action: "restored".into(),
            details: vec![self.origin()],
            file: None,
            definition: None,
            items: Default::default(),
        });
        head.next_sequence += 1;
        // A null parameter counts as a number.
        let place = |(cell, nth): (&Value, usize)| match cell {
            Value::Null => "NULL".into(),
            _ => format!("${nth}"),
        };
        let places = Vec::from_iter(entry.iter().zip(1..).map(place)).join(", ");
        let sql = format!("INSERT INTO @{} VALUES ({places})", Happening::TABLE.name);
        let entry = Vec::from_iter(entry.iter().map(Value::cell));
        namespace.query(&sql, &entry).await?;
        let head = body_of(&in_block(head, block));
        let sql = "UPDATE @head SET owner = 0, body = $1";
        namespace.query(sql, &[Bytes(&head)]).await.map(drop)
    }

    async fn catalog(&mut self, blocks: Range<i64>) -> Result<()> {
        let mut then = String::new();
        for ((_, old), block) in self.contents.namespaces().zip(blocks.clone()) {
            let new = block + 1;
            then += &format!(
                "UPDATE @namespaces SET number = {new} WHERE number = {old};
                 UPDATE @id_blocks SET namespace = {new} WHERE namespace = {old};
                 INSERT INTO @id_blocks (key, namespace) VALUES ({block}, {new});"
            );
        }
        // These were made while the backup was taken.
        then += &format!("DELETE FROM @namespaces WHERE number <= {};", blocks.start);
        let pause = Pause {
            reach: Reach::Everything,
            by: ACTOR.into(),
            since: self.now,
            reason: Some(format!("restored from {}", self.origin()).as_str().into()),
            until: None,
        };
        let (backend, pause) = (
            &*self.target.backend,
            Piece::new(Pause::TABLE, cells(&pause)),
        );
        if let Occupant::Remains(_) = self.target.occupant {
            backend.remove(None).await?;
        }
        self.feed
            .load(backend, None, None, Some(pause), &then)
            .await
    }

    fn origin(&self) -> String {
        format!(
            "the backup of {:.0}",
            Time::from_millis(self.contents.began).0
        )
    }
}

struct Feed<R, P> {
    file: R,
    reader: Reader,
    progress: P,
}

impl<R: Read, P: Fn(&Part)> Feed<R, P> {
    /// Loads the next section, which is that of `namespace`, under `number`. `extra` is a row for a table that it lacks.
    async fn load(
        &mut self,
        backend: &dyn Backend,
        namespace: Option<&(String, i64)>,
        number: Option<i64>,
        extra: Option<Piece>,
        then: &str,
    ) -> Result<()> {
        let changed = || StoreError::Unusable("the backup has changed since it was checked".into());
        let mut counts = loop {
            if let Item::Section(counts) =
                self.reader.next_in(&mut self.file)?.ok_or_else(changed)?
            {
                break counts;
            }
        };
        if self.part().namespace.as_ref() != namespace {
            return Err(changed());
        }
        counts.extend(extra.as_ref().map(|extra| (extra.table, 1)));
        let with_count = |table: &'static TableSpec| {
            let count = counts.iter().find(|(it, _)| it.name == table.name);
            (table, count.map_or(0, |(_, count)| *count))
        };
        let tables = schema::own_tables(number.is_some()).into_iter();
        let (sender, pieces) = mpsc::channel(PIECES_UNDER_WAY);
        let load = Load {
            tables: tables.map(with_count).collect(),
            pieces,
            then: then.into(),
        };
        // A load that has failed takes no more, and says why itself.
        let send = async move {
            while self.part().rows_read < self.part().rows {
                let Some(Item::Rows(piece)) = self.reader.next_in(&mut self.file)? else {
                    return Err(changed());
                };
                if sender.send(piece).await.is_err() {
                    break;
                }
                (self.progress)(self.part());
            }
            if let Some(extra) = extra {
                let _ = sender.send(extra).await;
            }
            Ok(())
        };
        let (sent, loaded) = tokio::join!(send, backend.load(number, load));
        sent.and(loaded)
    }

    fn part(&self) -> &Part {
        self.reader.part().expect("a section has begun")
    }
}

fn cells<R: Row>(row: &R) -> Vec<Value> {
    let columns = (0..R::TABLE.columns.len()).map(|column| row.cell(column).into());
    let key = Value::from(Cell::from(&row.key()));
    let body = Value::Bytes(body_of(row));
    [key].into_iter().chain(columns).chain([body]).collect()
}
