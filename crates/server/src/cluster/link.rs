//! The end of a link that does what another node asks.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CONNECTION, UPGRADE};
use axum::http::{HeaderName, StatusCode};
use bytes::Bytes;
use hyper::upgrade::Upgraded;
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};
use weirgate_engine::{Code, Question, Rejection, Request};

use super::frames::{PROTOCOL, carry, empty, frame};
use crate::access::hash;
use crate::hosted::unavailable;
use crate::http::Refusal;
use crate::node::Node;

pub(crate) const LINK_PATH: &str = "/link";
/// A longer errand is read on a thread of its own.
const INLINE_BYTES: usize = 1 << 20;

/// The node that sends one has checked its caller. Each is answered with a `Result<_, Rejection>`.
#[derive(Serialize, Deserialize)]
pub(crate) enum Errand<'a> {
    /// It is never forwarded again.
    Call(Cow<'a, str>, Cow<'a, Request>),
    Ask(Cow<'a, str>, Cow<'a, Question>),
    /// Of the node, and of these namespaces.
    Checkup {
        namespaces: Vec<String>,
        home: String,
    },
    /// The catalog has changed.
    Look,
}

/// Each node makes its own secret at each start, so one that strays opens no other node.
pub(crate) async fn accept(
    State(node): State<Arc<Node>>,
    mut request: axum::extract::Request,
) -> Result<(StatusCode, [(HeaderName, &'static str); 2]), Refusal> {
    let header = |name| request.headers().get(name)?.to_str().ok();
    let shown = header(AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let own = node.store.with_profile(|it| hash(&it.link_secret));
    if shown.map(hash) != Some(own) {
        let detail = "this route is for the other nodes of a cluster, and takes no token";
        return Err(Code::Unauthenticated.because(detail).into());
    }
    if header(UPGRADE) != Some(PROTOCOL) {
        let detail = format!("this node speaks {PROTOCOL}");
        return Err(Code::InvalidArgument.because(detail).into());
    }
    let upgrade = hyper::upgrade::on(&mut request);
    node.cluster.tasks.clone().spawn(async move {
        if let Ok(connection) = upgrade.await {
            serve(node, connection).await;
        }
    });
    let headers = [(CONNECTION, "upgrade"), (UPGRADE, PROTOCOL)];
    Ok((StatusCode::SWITCHING_PROTOCOLS, headers))
}

async fn serve(node: Arc<Node>, connection: Upgraded) {
    // Dropping one withdraws its errand, and the end of the link withdraws all.
    let running: Arc<Mutex<HashMap<u64, oneshot::Sender<()>>>> = Arc::default();
    let (sender, outgoing) = mpsc::unbounded_channel();
    let answers = sender.downgrade();
    let receive = |number, errand: Bytes| {
        let mut errands = running.lock().expect("no holder panics");
        if errand.is_empty() {
            errands.remove(&number);
        } else if let Some(answers) = answers.upgrade() {
            let (wanted, withdrawn) = oneshot::channel();
            errands.insert(number, wanted);
            let (node, running) = (node.clone(), Arc::downgrade(&running));
            tokio::spawn(async move {
                let answer = tokio::select! {
                    biased;
                    answer = answer(&node, number, errand) => answer,
                    _ = withdrawn => empty(number),
                };
                let _ = answers.send(answer);
                if let Some(running) = running.upgrade() {
                    running.lock().expect("no holder panics").remove(&number);
                }
            });
        }
    };
    let close = async {
        node.cluster.closing.cancelled().await;
        drop(sender);
        std::future::pending().await
    };
    let cause = tokio::select! {
        cause = carry(connection, outgoing, receive) => cause,
        cause = close => cause,
    };
    tracing::debug!("a link from another node has ended: {cause}");
}

async fn read(errand: Bytes) -> Result<Errand<'static>, Rejection> {
    let is_long = errand.len() > INLINE_BYTES;
    let read = move || serde_json::from_slice(&errand).map_err(|error| error.to_string());
    let errand = match is_long {
        true => (tokio::task::spawn_blocking(read).await).unwrap_or_else(|it| Err(it.to_string())),
        false => read(),
    };
    errand.map_err(|cause| {
        Code::Internal.because(format!(
            "nothing was changed: the owner cannot read the forwarded request ({cause}); \
             send it to the owner, and see whether `weirgate nodes list` shows two versions"
        ))
    })
}

async fn answer(node: &Arc<Node>, number: u64, errand: Bytes) -> Bytes {
    let hosted = |name: &str| (node.namespace(name)).map_err(|it| unavailable(&it.detail));
    let answer = async {
        Ok::<_, Rejection>(match read(errand).await? {
            Errand::Call(namespace, request) => {
                let hosted = hosted(&namespace)?;
                hosted.seat.received.fetch_add(1, Ordering::Relaxed);
                frame(number, &hosted.call_here(request.into_owned()).await)
            }
            Errand::Ask(namespace, question) => {
                let hosted = hosted(&namespace)?;
                let told = Box::pin(hosted.ask_here(question.into_owned())).await;
                frame(number, &told.map_err(|refusal| refusal.rejection))
            }
            Errand::Checkup { namespaces, home } => {
                let namespaces = namespaces.iter().map(|name| hosted(name));
                let namespaces = namespaces.collect::<Result<_, _>>()?;
                let checkup = Box::pin(crate::doctor::checkup_of(node, namespaces, &home)).await;
                frame(number, &Ok::<_, Rejection>(checkup))
            }
            Errand::Look => {
                // It must not stop halfway when the other node has waited enough.
                let node = node.clone();
                let _ = tokio::spawn(async move { node.look().await }).await;
                frame(number, &Ok::<_, Rejection>(()))
            }
        })
    };
    (answer.await).unwrap_or_else(|rejection| frame(number, &Err::<(), _>(rejection)))
}
