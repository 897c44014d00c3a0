//! Empty stores of both kinds.

use tempfile::TempDir;
use tokio_postgres::NoTls;
use weirgate_store::{Namespace, Store};

/// Where a store is, until this is dropped.
pub struct Place {
    pub location: String,
    _folder: Option<TempDir>,
}

impl Place {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            location: folder.path().to_str().unwrap().into(),
            _folder: Some(folder),
        }
    }

    pub async fn postgres() -> Self {
        let url =
            std::env::var("WEIRGATE_TEST_POSTGRES").expect("run this under scripts/with-postgres");
        let (client, connection) = tokio_postgres::connect(&url, NoTls).await.unwrap();
        tokio::spawn(connection);
        let name = format!("store_{}", fastrand::u64(..));
        client
            .batch_execute(&format!("CREATE DATABASE {name}"))
            .await
            .unwrap();
        Self {
            location: format!("{}/{name}", url.rsplit_once('/').unwrap().0),
            _folder: None,
        }
    }

    pub async fn open(&self) -> (Store, Namespace) {
        let store = Store::open(&self.location, "here").await.unwrap();
        let namespace = namespace(&store, "default").await;
        (store, namespace)
    }
}

pub async fn namespace(store: &Store, name: &str) -> Namespace {
    store.add_namespace(name).await.unwrap();
    let entries = store.namespaces().await.unwrap();
    store
        .namespace(entries.iter().find(|entry| entry.name == name).unwrap())
        .await
        .unwrap()
}
