//! A real database behind a connection that fails on demand.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use weirgate_engine::data::{Cell, Read, Rows};
use weirgate_store::{Commit, CommitError, Database, Namespace, StoreError, Value};

/// The database refuses every row that holds this.
pub const POISON: &str = "poison";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mishap {
    /// The commit fails for certain.
    Failure,
    /// The commit happens, and its answer is lost.
    LostAnswer,
    /// The connection dies with the commit still on its way, so it may arrive at any later time.
    Straggler,
    /// Like `LostAnswer`, and the database stays out of reach.
    Outage,
}

pub struct Faulty {
    real: Arc<dyn Database>,
    next: Mutex<Option<Mishap>>,
    stragglers: Mutex<Vec<Arc<Commit>>>,
}

impl Faulty {
    pub fn wrap(namespace: &mut Namespace) -> Arc<Self> {
        let faulty = Arc::new(Self {
            real: namespace.database.clone(),
            next: Mutex::default(),
            stragglers: Mutex::default(),
        });
        namespace.database = faulty.clone();
        faulty
    }

    /// What happens to the next commit.
    pub fn plan(&self, mishap: Option<Mishap>) {
        *self.next.lock().unwrap() = mishap;
    }

    /// Lets the delayed commits reach the database, and says how many it took.
    pub async fn land_stragglers(&self) -> usize {
        let stragglers = std::mem::take(&mut *self.stragglers.lock().unwrap());
        let mut taken = 0;
        for commit in stragglers {
            taken += usize::from(self.real.commit(commit).await.is_ok());
        }
        taken
    }
}

fn is_poisoned(commit: &Commit) -> bool {
    commit
        .tables
        .iter()
        .flat_map(|changes| &changes.inserts)
        .any(|(_, record)| {
            let mut body = Vec::new();
            record.write_body(&mut body);
            String::from_utf8_lossy(&body).contains(POISON)
        })
}

#[async_trait]
impl Database for Faulty {
    async fn query(
        &self,
        sql: &str,
        parameters: &[Cell<'_>],
    ) -> Result<Vec<Vec<Value>>, StoreError> {
        if *self.next.lock().unwrap() == Some(Mishap::Outage) {
            return Err(StoreError::Failed("out of reach".into()));
        }
        self.real.query(sql, parameters).await
    }

    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Rows>, StoreError> {
        self.real.read(reads).await
    }

    async fn commit(&self, commit: Arc<Commit>) -> Result<(), CommitError> {
        if is_poisoned(&commit) {
            return Err(CommitError::Refused("a row breaks a constraint".into()));
        }
        let mishap = self.next.lock().unwrap().take();
        match mishap {
            None => return self.real.commit(commit).await,
            Some(Mishap::Failure) => return Err(CommitError::NotApplied("no space".into())),
            Some(Mishap::Straggler) => self.stragglers.lock().unwrap().push(commit),
            Some(Mishap::LostAnswer) => self.real.commit(commit).await?,
            Some(Mishap::Outage) => {
                self.real.commit(commit).await?;
                self.plan(mishap);
            }
        }
        Err(CommitError::Doubtful("the connection died".into()))
    }
}
