//! Backups beside commits, damaged files, and restores that do not get to their end.

use std::io::Read;

use tokio::sync::mpsc;
use weirgate_engine::queue::Job;
use weirgate_store::backup::{Occupant, Reader, Target};
use weirgate_store::{Namespace, Store, StoreError};

use crate::node::Node;
use crate::simulation::audit::all;
use crate::suite::{enqueue, owner};
use crate::support::{Place, namespace};

async fn add_large_jobs(node: &mut Node, count: usize) {
    let payload = format!("{:?}", "x".repeat(300_000));
    for _ in 0..count {
        enqueue(node, "mail", &payload).await.unwrap();
    }
}

async fn back_up(store: &Store, amid_the_snapshot: impl AsyncFnOnce()) -> Vec<u8> {
    let (source, (sender, mut pieces)) = (store.as_source(), mpsc::channel(1));
    let taking = tokio::spawn(async move { source.back_up(sender).await });
    let (mut file, mut reader) = (Vec::new(), Reader::default());
    let mut amid_the_snapshot = Some(amid_the_snapshot);
    while let Some(bytes) = pieces.recv().await {
        reader.feed(&bytes).unwrap();
        file.extend(bytes);
        if let Some(meddle) = amid_the_snapshot.take_if(|_| reader.part().is_some()) {
            meddle().await;
        }
    }
    taking.await.unwrap().unwrap();
    file
}

/// The second reading of the file ends after so many bytes.
async fn restore(place: &Place, file: &[u8], bytes: usize) -> Result<(), StoreError> {
    let contents = Reader::check(file, |_| ())?;
    let target = Target::open(&place.location).await?;
    let file = file.take(bytes as u64);
    target.restore(file, &contents, 0, |_| ()).await
}

async fn jobs(place: &Place) -> Vec<i64> {
    let (store, rows): (_, Namespace) = place.open().await;
    let jobs = all::<Job>(&rows).await;
    store.leave().await.unwrap();
    jobs.iter().map(|job| job.id).collect()
}

async fn a_snapshot_is_restored_whole_or_not_at_all(from: Place, to: Place) {
    let (store, rows) = from.open().await;
    let mut node = owner(&store, &rows).await;
    add_large_jobs(&mut node, 12).await;
    let file = back_up(&store, async || {
        add_large_jobs(&mut node, 12).await;
        namespace(&store, "late").await;
    });
    let file = file.await;
    let log = std::fs::metadata(format!("{}/namespace-1.db-wal", from.location));
    assert!(store.is_shared() || log.unwrap().len() == 0);

    let (in_the_namespace, in_the_catalog) = (file.len() / 2, file.len() - 40);
    let occupant = async || Target::open(&to.location).await.unwrap().occupant;
    restore(&to, &file, in_the_namespace).await.unwrap_err();
    assert!(matches!(occupant().await, Occupant::Nothing));
    restore(&to, &file, in_the_catalog).await.unwrap_err();
    assert!(matches!(occupant().await, Occupant::Remains(_)));
    let refusal = Store::open(&to.location, "here").await.err().unwrap();
    assert!(refusal.to_string().contains("restore it"), "{refusal}");

    restore(&to, &file, file.len()).await.unwrap();
    assert!(matches!(occupant().await, Occupant::Store(names) if names == ["default"]));
    let mut expected = Vec::from_iter(all::<Job>(&rows).await[..12].iter().map(|job| job.id));
    assert_eq!(jobs(&to).await, expected);

    let new_job = async || {
        let (store, rows) = to.open().await;
        let id = enqueue(&mut owner(&store, &rows).await, "mail", "1").await;
        let home = store.namespace_of(*id.as_ref().unwrap()).await.unwrap();
        assert_eq!(home.unwrap(), "default");
        assert!(Target::open(&to.location).await.is_err());
        store.leave().await.unwrap();
        id.unwrap()
    };
    let first = new_job().await;
    expected.push(first);
    for bytes in [in_the_namespace, in_the_catalog] {
        restore(&to, &file, bytes).await.unwrap_err();
        assert_eq!(jobs(&to).await, expected);
    }
    restore(&to, &file, file.len()).await.unwrap();
    assert_eq!(jobs(&to).await, expected[..12]);
    assert!(new_job().await > first);
}

#[tokio::test]
async fn a_snapshot_of_sqlite_is_restored_on_postgres_whole_or_not_at_all() {
    a_snapshot_is_restored_whole_or_not_at_all(Place::sqlite(), Place::postgres().await).await;
}

#[tokio::test]
async fn a_snapshot_of_postgres_is_restored_on_sqlite_whole_or_not_at_all() {
    a_snapshot_is_restored_whole_or_not_at_all(Place::postgres().await, Place::sqlite()).await;
}

#[tokio::test]
async fn a_backup_with_any_byte_changed_missing_or_added_is_refused() {
    let place = Place::sqlite();
    let (store, rows) = place.open().await;
    let mut node = owner(&store, &rows).await;
    enqueue(&mut node, "mail", "1").await.unwrap();
    let file = back_up(&store, async || ()).await;
    let refusal = |file: &[u8]| Reader::check(file, |_| ()).unwrap_err().to_string();
    Reader::check(&file[..], |_| ()).unwrap();
    for place in 0..file.len() {
        assert!(refusal(&file[..place]).contains("cut short"));
        let mut changed = file.clone();
        changed[place] ^= 1 << (place % 8);
        refusal(&changed);
    }
    assert!(refusal(&[&file[..], b"\n"].concat()).contains("follows its end"));
    assert!(refusal(b"SQLite format 3").contains("not a Weirgate backup"));
}
