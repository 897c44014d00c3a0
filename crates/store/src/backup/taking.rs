//! Taking a backup.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::{self, Sender};

use super::file::{Chain, Frame, Layout, MAGIC, Section};
use super::{Dumped, PIECES_UNDER_WAY, Tables, abandoned};
use crate::catalog::{DEFAULT_CONNECTIONS, Store, connect, highest_id_block, namespaces};
use crate::database::{Backend, Database};
use crate::error::{Result, StoreError};
use crate::schema::{self, FORMAT_VERSION};

/// A snapshot keeps old rows from being cleared, so one whose reader has stalled is given up.
const STALL: Duration = Duration::from_secs(60);

/// A store that a backup is taken of.
pub struct Source {
    backend: Arc<dyn Backend>,
    catalog: Arc<dyn Database>,
}

impl Store {
    pub fn as_source(&self) -> Source {
        Source {
            backend: self.backend.clone(),
            catalog: self.catalog.clone(),
        }
    }
}

impl Source {
    /// Without becoming a node, and without making a store.
    pub async fn open(location: &str) -> Result<Self> {
        let nothing = || StoreError::Unusable("there is no Weirgate store there".into());
        if !location.contains("://") && !std::path::Path::new(location).is_dir() {
            return Err(nothing());
        }
        let backend = connect(location, DEFAULT_CONNECTIONS).await?;
        backend.open(None).await?.ok_or_else(nothing)?;
        let catalog = schema::open(&*backend, None, false).await?;
        Ok(Self { backend, catalog })
    }

    /// Sends the bytes of the file. No command spans namespaces, so each can have a snapshot of its own.
    pub async fn back_up(&self, to: Sender<Vec<u8>>) -> Result<()> {
        let mut file = File(Chain::default(), to);
        let began = self.catalog.query("SELECT NOW_MS", &[]).await?[0][0].int();
        file.send(MAGIC.into()).await?;
        let format = FORMAT_VERSION;
        file.write(Frame::Begin { format, began }).await?;
        for entry in namespaces(&*self.catalog).await? {
            if entry.is_ready {
                schema::open(&*self.backend, Some(entry.number), false).await?;
                self.section(&mut file, Some((entry.name, entry.number)))
                    .await?;
            }
        }
        // Last, so that it knows every block of ids that the namespaces use.
        self.section(&mut file, None).await?;
        let highest_id_block = highest_id_block(&*self.catalog).await?;
        file.write(Frame::End { highest_id_block }).await
    }

    async fn section(&self, file: &mut File, mut namespace: Option<(String, i64)>) -> Result<()> {
        let number = namespace.as_ref().map(|(_, number)| *number);
        let tables = Tables::from(schema::lasting_tables(number.is_some()));
        let (sender, mut dumped) = mpsc::channel(PIECES_UNDER_WAY);
        let dump = self.backend.dump(number, tables.clone(), sender);
        let write = async move {
            while let Some(dumped) = dumped.recv().await {
                let frame = match dumped {
                    Dumped::Counts(counts) => Frame::Section(Section {
                        namespace: namespace.take(),
                        tables: tables.iter().map(|it| Layout::of(it)).zip(counts).collect(),
                    }),
                    Dumped::Rows(piece) if piece.cells.is_empty() => continue,
                    Dumped::Rows(piece) => Frame::Rows {
                        table: (tables.iter().position(|it| it.name == piece.table.name))
                            .expect("it was asked for"),
                        cells: piece.cells,
                    },
                };
                file.write(frame).await?;
            }
            Ok(())
        };
        let (written, dumped) = tokio::join!(write, dump);
        written.and(dumped)
    }
}

struct File(Chain, Sender<Vec<u8>>);

impl File {
    async fn write(&mut self, frame: Frame) -> Result<()> {
        let bytes = self.0.write(&frame);
        self.send(bytes).await
    }

    async fn send(&mut self, bytes: Vec<u8>) -> Result<()> {
        let sent = self.1.send_timeout(bytes, STALL).await;
        sent.map_err(|_| abandoned())
    }
}
