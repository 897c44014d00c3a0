//! A data folder: one SQLite file for the catalog, and one for each namespace.

mod bulk;
mod commit;
mod file;
#[cfg(target_os = "linux")]
mod mounts;

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use weirgate_engine::data::TableSpec;

use self::file::DatabaseFile;
use crate::checkup::{Blocker, Room};
use crate::database::{Backend, Database};
use crate::error::{Result, StoreError};
use crate::schema::{Dialect, create_sql};

const DIALECT: Dialect = Dialect {
    int: "INTEGER",
    bytes: "BLOB",
    // An id key is the rowid itself. Other small rows live in the index of their key, which saves a second tree.
    table_options: |table| {
        if table.id_key || table.large {
            "STRICT".into()
        } else {
            "STRICT, WITHOUT ROWID".into()
        }
    },
    index_suffix: "",
};

pub(crate) struct Sqlite {
    folder: PathBuf,
    /// Held for as long as any file of the folder is open.
    lock: Arc<File>,
}

impl Sqlite {
    pub fn new(folder: &Path) -> Result<Self> {
        let unusable = |error: std::io::Error| {
            StoreError::Unusable(format!(
                "cannot use the data folder {}: {error}",
                folder.display()
            ))
        };
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).map_err(unusable)?;
        #[cfg(target_os = "linux")]
        mounts::refuse_network(folder)?;
        let lock = File::create(folder.join("lock")).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self {
                folder: std::path::absolute(folder).map_err(unusable)?,
                lock: Arc::new(lock),
            }),
            Err(TryLockError::WouldBlock) => Err(StoreError::Unusable(format!(
                "another Weirgate server is using the data folder {}; stop it, or give this one another --store",
                folder.display()
            ))),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
        }
    }

    fn path(&self, namespace: Option<i64>) -> PathBuf {
        let name = namespace.map_or("catalog.db".into(), |number| {
            format!("namespace-{number}.db")
        });
        self.folder.join(name)
    }

    fn file(&self, namespace: Option<i64>) -> DatabaseFile {
        DatabaseFile::new(self.path(namespace), self.lock.clone())
    }
}

#[async_trait]
impl Backend for Sqlite {
    async fn open(&self, namespace: Option<i64>) -> Result<Option<Arc<dyn Database>>> {
        let file = self.file(namespace);
        let has_tables = file.exists()
            && !file
                .query("SELECT 1 FROM sqlite_schema LIMIT 1", &[])
                .await?
                .is_empty();
        Ok(has_tables.then(|| Arc::new(file) as _))
    }

    async fn create(&self, namespace: Option<i64>, tables: &[&TableSpec]) -> Result<()> {
        self.file(namespace)
            .create(create_sql(tables, &DIALECT).replace('@', ""))
            .await
    }

    async fn room(&self) -> Result<Room> {
        let folder = self.folder.clone();
        let measure = move || match fs4::statvfs(&folder) {
            Ok(disk) => Ok(Room::Disk {
                free: disk.available_space(),
                total: disk.total_space(),
                folder,
            }),
            Err(error) => Err(StoreError::Failed(format!("{}: {error}", folder.display()))),
        };
        let measured = tokio::task::spawn_blocking(measure).await;
        measured.map_err(|error| StoreError::Failed(error.to_string()))?
    }

    /// SQLite does not say who holds a lock.
    async fn blockers(&self) -> Result<Vec<Blocker>> {
        Ok(Vec::new())
    }

    fn is_shared(&self) -> bool {
        false
    }
}
