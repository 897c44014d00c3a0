//! Starting and stopping a node.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use futures_util::TryFutureExt;
use tokio::net::TcpSocket;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use weirgate_api::NewPause;
use weirgate_engine::holds::{Pause, Reach};
use weirgate_store::{Store, StoreError};

use crate::admin_token::AdminToken;
use crate::http;
use crate::node::Node;
use crate::settings::Settings;
use crate::tls::{Certificate, TlsListener};
use crate::waiting::Waiting;

/// How long answers may take to leave at shutdown.
pub(crate) const LINGER: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("{0}")]
    Setting(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub struct Server {
    node: Arc<Node>,
    admin_token: Option<AdminToken>,
    stop_http: oneshot::Sender<()>,
    http: JoinHandle<std::io::Result<()>>,
    upkeep: JoinHandle<()>,
}

impl Server {
    /// Returns once requests are served, however long the store takes to come.
    pub async fn start(settings: Settings) -> Result<Self, StartError> {
        let (location, listen) = (&settings.store, settings.listen);
        let (listener, address) = bind(listen).map_err(|error| {
            StartError::Setting(format!(
                "cannot listen on {listen}: {error}; choose another address with --listen"
            ))
        })?;
        let name = format!("{} ({address})", gethostname::gethostname().display());
        let waiting = Waiting::new(&settings);
        let start = async {
            let open =
                || Store::open_with(location, &name, settings.postgres_connections).err_into();
            let store = waiting.insist(open).await?;
            waiting
                .insist(|| start_node(store.clone(), address, &settings))
                .await
        };
        let certificate = || settings.tls.certificate.clone();
        let meanwhile = |router, stopped| match listener.try_clone() {
            Ok(listener) => drop(serve(listener, certificate(), router, stopped)),
            Err(error) => tracing::warn!("requests wait until the server has started: {error}"),
        };
        let (node, admin_token) = waiting.during(start, meanwhile).await?;
        let (stop_http, stopped) = oneshot::channel();
        let http = serve(listener, certificate(), http::router(node.clone()), stopped);
        if node.public_url.starts_with("http:")
            && !address.ip().is_loopback()
            && node.certificate.is_none()
        {
            tracing::warn!(
                "tokens cross the network unencrypted; set tls.cert and tls.key, or put a proxy in front"
            );
        }
        let upkeep = tokio::spawn(node.clone().keep_up());
        Ok(Self {
            node,
            admin_token,
            stop_http,
            http,
            upkeep,
        })
    }

    pub fn url(&self) -> &str {
        &self.node.url
    }

    /// `None` with `no_auth`.
    pub fn admin_token(&self) -> Option<&str> {
        self.admin_token.as_ref().map(AdminToken::secret)
    }

    /// Whether it asks for tokens, and no server has run on its store before.
    pub fn is_first_start(&self) -> bool {
        (self.admin_token.as_ref()).is_some_and(|token| token.is_first_start)
    }

    /// Opens the console once, as the admin.
    pub async fn sign_in_link(&self) -> Result<String, weirgate_engine::Rejection> {
        let admin = match self.node.access.as_ref().zip(self.admin_token()) {
            Some((access, secret)) => access.identify(secret).await?,
            None => Arc::new(crate::access::Identity::anonymous()),
        };
        let link = crate::v1::sign_in_link(&self.node, &admin).await;
        Ok(link.map_err(|refusal| refusal.rejection)?.url)
    }

    /// Where the command line finds the admin token while the server runs.
    pub fn token_file(&self) -> Option<&Path> {
        self.admin_token.as_ref()?.published()
    }

    /// Returns if a backup is restored into its store. It must then be shut down, and started again at this address.
    pub async fn outdated(&self) -> SocketAddr {
        self.node.outdated.cancelled().await;
        self.node.address
    }

    /// Hands namespaces over, commits the open batches and answers their callers. Whoever waits is told to come back.
    pub async fn shutdown(mut self) {
        self.node.hand_over_all().await;
        // Before the listener, because a target may call this server while it works on a job.
        self.node.courier.stop().await;
        let _ = self.stop_http.send(());
        self.node.stop_namespaces().await;
        self.upkeep.abort();
        let _ = self.upkeep.await;
        if tokio::time::timeout(LINGER, &mut self.http).await.is_err() {
            self.http.abort();
        }
        let _ = tokio::time::timeout(LINGER, self.node.cluster.close_links()).await;
        if let Ok(Err(error)) = tokio::time::timeout(LINGER, self.node.store.leave()).await {
            tracing::warn!("another node must wait a few seconds to take over: {error}");
        }
        self.node.cluster.tell_peers().await;
        if let Some(traces) = self.node.traces.clone() {
            traces.flush().await;
        }
    }
}

/// It is tried again after a failure of the store.
async fn start_node(
    store: Store,
    address: SocketAddr,
    settings: &Settings,
) -> Result<(Arc<Node>, Option<AdminToken>), StartError> {
    let admin_token = match settings.no_auth {
        true => None,
        false => Some(
            AdminToken::establish(
                &store,
                &settings.store,
                settings.admin_token.clone(),
                address.port(),
            )
            .await?,
        ),
    };
    if settings.start_paused {
        let new = NewPause {
            reason: Some("the server was started with --start-paused".into()),
            ..NewPause::default()
        };
        let pause = Pause::new(
            Reach::Everything,
            &new,
            &"weirgate".into(),
            store.heartbeat().await?.0,
        );
        store
            .set_pause(Some(&pause.expect("the pause is sound")))
            .await?;
        tracing::info!("everything is paused; `weirgate resume everything` ends that");
    }
    let node = Node::start(
        store,
        address,
        settings,
        admin_token.as_ref().map(AdminToken::secret),
    )
    .await?;
    Ok((node, admin_token))
}

fn serve(
    listener: TcpListener,
    certificate: Option<Arc<Certificate>>,
    router: Router,
    stopped: oneshot::Receiver<()>,
) -> JoinHandle<std::io::Result<()>> {
    tokio::spawn(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let stopped = async { drop(stopped.await) };
        match certificate {
            Some(certificate) => {
                let listener = TlsListener::new(listener, certificate);
                axum::serve(listener, router)
                    .with_graceful_shutdown(stopped)
                    .await
            }
            None => {
                axum::serve(listener, router)
                    .with_graceful_shutdown(stopped)
                    .await
            }
        }
    })
}

fn bind(address: SocketAddr) -> std::io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // After a restart every worker connects at the same moment.
    let listener = socket.listen(4096)?.into_std()?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}
