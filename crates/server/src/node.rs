//! What one server process holds: the store, its namespaces and its tokens.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use futures_util::TryFutureExt;
use futures_util::future::join_all;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use weirgate_engine::holds::Pause;
use weirgate_engine::{Code, Command, Deed, Mode, Rejection, Request};
use weirgate_store::{BLOCK_IDS, Store, StoreError};

use crate::access::Access;
use crate::cluster::{self, Cluster};
use crate::delivery::Courier;
use crate::hosted::{Hosted, Surroundings, unavailable};
use crate::http::{Admission, Refusal};
use crate::presence::Presence;
use crate::settings::Settings;
use crate::tls::Certificate;
use crate::traces::Traces;
use crate::{inbox, watcher};

pub(crate) const DEFAULT_NAMESPACE: &str = "default";
const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Node {
    pub store: Store,
    pub address: SocketAddr,
    /// That address, with its scheme.
    pub url: String,
    /// Where links lead, without a slash at its end.
    pub public_url: String,
    /// `None` when the server asks for no token.
    pub access: Option<Access>,
    /// `None` when the listener has no TLS.
    pub certificate: Option<Arc<Certificate>>,
    pub traces: Option<Arc<Traces>>,
    pub admission: Admission,
    /// Held while a backup is taken.
    pub backup_turn: Arc<tokio::sync::Mutex<()>>,
    pub shown_settings: Vec<weirgate_api::Setting>,
    pub presence: Arc<Presence>,
    pub cluster: Arc<Cluster>,
    pub courier: Arc<Courier>,
    /// A backup was restored under this node, so all that it holds is out of date.
    pub outdated: CancellationToken,
    cache_bytes: usize,
    purge: weirgate_engine::purge::Rules,
    /// The pause of everything, as the catalog had it. The lock keeps an older one from replacing a newer one.
    pause: tokio::sync::Mutex<watch::Sender<Option<Pause>>>,
    namespaces: RwLock<BTreeMap<String, Arc<Hosted>>>,
    /// Held while namespaces are added. True once they have been stopped.
    is_stopped: tokio::sync::Mutex<bool>,
    by_id_block: RwLock<HashMap<i64, Arc<Hosted>>>,
}

impl Node {
    pub async fn start(
        store: Store,
        address: SocketAddr,
        settings: &Settings,
        admin_secret: Option<&str>,
    ) -> Result<Arc<Self>, StoreError> {
        store.add_namespace(DEFAULT_NAMESPACE).await?;
        let presence = Arc::new(Presence::new(store.clone()));
        let access = match admin_secret {
            Some(secret) => {
                Some(Access::load(&store, presence.clone(), secret, &settings.oidc).await?)
            }
            None => None,
        };
        let pause = watch::Sender::new(store.pause().await?).into();
        let node = Arc::new(Self {
            pause,
            presence,
            cluster: Arc::default(),
            courier: Courier::new(settings, &store).await?,
            store,
            address,
            public_url: (settings.public_url.clone())
                .unwrap_or_else(|| url_for_people(settings, address)),
            url: format!("{}://{address}", settings.tls.scheme()),
            access,
            certificate: settings.tls.certificate.clone(),
            traces: Traces::start(settings).map_err(StoreError::Unusable)?,
            admission: Admission::default(),
            backup_turn: Arc::default(),
            shown_settings: settings.shown(),
            outdated: CancellationToken::new(),
            cache_bytes: settings.cache_bytes,
            purge: settings.purge.clone(),
            namespaces: RwLock::default(),
            is_stopped: tokio::sync::Mutex::default(),
            by_id_block: RwLock::default(),
        });
        if let Err(error) = node.join(settings).await {
            node.courier.stop().await;
            node.stop_namespaces().await;
            return Err(error);
        }
        let own = node.clone();
        node.courier.spawn_until_stopping(async move {
            if let Some(access) = &own.access {
                access.follow_provider().await;
            }
        });
        Ok(node)
    }

    /// Returns once the namespaces that fall to this node have been tried.
    async fn join(self: &Arc<Self>, settings: &Settings) -> Result<(), StoreError> {
        self.host_new_namespaces().await?;
        let profile = cluster::profile(settings, self.address).await;
        self.store.with_profile(|own| *own = profile);
        self.presence.beat().await?;
        self.steer().await?;
        join_all(self.namespaces().iter().map(|it| it.until_started())).await;
        self.steer().await?;
        self.cluster.tell_peers().await;
        Ok(())
    }

    /// One namespace in trouble must not take every node out of a load balancer.
    pub fn is_ready(&self) -> bool {
        self.presence.is_in_touch()
            && !self.store.with_profile(|profile| profile.is_stopping)
            && self.namespaces().iter().any(|hosted| hosted.is_served())
    }

    pub fn namespaces(&self) -> Vec<Arc<Hosted>> {
        self.namespaces
            .read()
            .expect("no holder panics")
            .values()
            .cloned()
            .collect()
    }

    pub fn namespace(&self, name: &str) -> Result<Arc<Hosted>, Rejection> {
        let hosted = (self.namespaces.read().expect("no holder panics"))
            .get(name)
            .cloned();
        hosted.ok_or_else(|| match self.cluster.unopened(name) {
            Some(cause) => unavailable(&format!("this node cannot open namespace {name}: {cause}")),
            None => Code::NotFound.because(format!(
                "there is no namespace {name:?}; `weirgate namespaces create` makes one"
            )),
        })
    }

    /// An id alone finds its namespace.
    pub async fn namespace_of(&self, id: i64) -> Result<Arc<Hosted>, Refusal> {
        if let Some(hosted) = self
            .by_id_block
            .read()
            .expect("no holder panics")
            .get(&(id / BLOCK_IDS))
        {
            return Ok(hosted.clone());
        }
        let name = self
            .store
            .namespace_of(id)
            .await?
            .ok_or_else(|| Code::NotFound.because(format!("nothing has the id {id}")))?;
        let hosted = self.namespace(&name)?;
        self.by_id_block
            .write()
            .expect("no holder panics")
            .insert(id / BLOCK_IDS, hosted.clone());
        Ok(hosted)
    }

    /// Starts a loop for each namespace of the catalog that has none here.
    pub async fn host_new_namespaces(self: &Arc<Self>) -> Result<(), StoreError> {
        let is_stopped = self.is_stopped.lock().await;
        for entry in self.store.namespaces().await? {
            if let Ok(hosted) = self.namespace(&entry.name) {
                if !entry.has_tables(&hosted.rows) {
                    self.outdated.cancel();
                }
            } else if !*is_stopped {
                let surroundings = Surroundings {
                    presence: self.presence.clone(),
                    cluster: self.cluster.clone(),
                    pause: self.pause.lock().await.subscribe(),
                    cache_bytes: self.cache_bytes,
                    purge: self.purge.clone(),
                    traces: self.traces.clone(),
                };
                let hosted = match Hosted::start(&self.store, &entry, surroundings).await {
                    Err(error) if self.store.is_shared() => {
                        self.set_unopened(&entry.name, Some(error));
                        continue;
                    }
                    hosted => Arc::new(hosted?),
                };
                self.set_unopened(&entry.name, None);
                self.courier.serve(hosted.clone());
                self.courier
                    .spawn_until_stopping(inbox::pump(hosted.clone()));
                self.namespaces
                    .write()
                    .expect("no holder panics")
                    .insert(entry.name, hosted.clone());
                self.courier
                    .spawn_until_stopping(watcher::watch(self.clone(), hosted));
            }
        }
        Ok(())
    }

    pub async fn refresh_tokens(&self) -> Result<(), StoreError> {
        match &self.access {
            Some(access) => access.refresh().await,
            None => Ok(()),
        }
    }

    /// Returns once no namespace has a delivery under way that the pause would have stopped.
    pub async fn set_pause(&self, pause: Option<Pause>, by: &str) -> Result<(), StoreError> {
        self.store.set_pause(pause.as_ref()).await?;
        tracing::info!(
            "everything {} by {by}",
            if pause.is_some() { "paused" } else { "resumed" }
        );
        self.refresh_pause().await?;
        self.cluster.tell_peers().await;
        let nothing =
            Request::new(by.into(), Mode::Atomic, Vec::new()).expect("an empty request is sound");
        join_all(
            self.namespaces()
                .iter()
                .map(|hosted| hosted.call(nothing.clone())),
        )
        .await;
        Ok(())
    }

    /// Puts a change of the catalog into the default namespace's audit trail. The change stands even if that fails.
    pub async fn audit(&self, by: &str, deed: Deed) {
        let noted = async {
            let request = Request::one(by.into(), Command::Note(deed.clone()))?;
            self.namespace(DEFAULT_NAMESPACE)?.call_one(request).await
        };
        if let Err(rejection) = noted.await {
            tracing::warn!("the audit trail lacks {deed:?} by {by}: {rejection}");
        }
    }

    async fn refresh_pause(&self) -> Result<(), StoreError> {
        let known = self.pause.lock().await;
        let stored = self.store.pause().await?;
        if *known.borrow() != stored {
            known.send_replace(stored);
        }
        Ok(())
    }

    pub async fn stop_namespaces(&self) {
        self.cluster.stopping.cancel();
        *self.is_stopped.lock().await = true;
        join_all(self.namespaces().iter().map(|hosted| hosted.stop())).await;
    }

    /// On a shared store: sends heartbeats, and follows what other nodes change in the catalog.
    pub async fn keep_up(self: Arc<Self>) {
        if self.store.is_shared() {
            tokio::join!(
                repeat("heartbeat", || self.presence.beat()),
                inbox::send_hints(&self),
                repeat("look at the catalog", || self.refresh()),
                // Apart from that, so that a namespace whose tables hang delays no failover.
                repeat("census", || self.steer().map_ok(drop)),
                async {
                    loop {
                        self.cluster.wake.notified().await;
                        // A failure is logged at the next census.
                        let _ = self.steer().await;
                    }
                },
            );
        }
    }

    pub async fn look(self: &Arc<Self>) -> Result<(), StoreError> {
        self.refresh().await.and(self.steer().await.map(drop))
    }

    async fn refresh(self: &Arc<Self>) -> Result<(), StoreError> {
        (self.refresh_tokens().await)
            .and(self.refresh_pause().await)
            .and(self.host_new_namespaces().await)
    }
}

/// No browser opens 0.0.0.0.
fn url_for_people(settings: &Settings, address: SocketAddr) -> String {
    let (scheme, host) = (settings.tls.scheme(), gethostname::gethostname());
    match address.ip().is_unspecified() {
        true => format!("{scheme}://{}:{}", host.display(), address.port()),
        false => format!("{scheme}://{address}"),
    }
}

pub(crate) async fn repeat<F: Future<Output = Result<(), StoreError>>>(
    chore: &str,
    run: impl Fn() -> F,
) {
    let mut was_failing = false;
    loop {
        tokio::time::sleep(UPKEEP_INTERVAL).await;
        let outcome = run().await;
        if let (Err(error), false) = (&outcome, was_failing) {
            tracing::warn!("a {chore} failed, and is tried until it works: {error}");
        }
        was_failing = outcome.is_err();
    }
}
