//! The watcher of a namespace: it reads what alerts and standing rules need from the store, and tells the engine.
//!
//! It keeps nothing that matters. The engine makes each episode and each recovery once, however often it is told.

mod alerts;
mod faults;
mod findings;
mod links;
mod queues;
mod samples;
mod standing;
mod subscriptions;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use weirgate_engine::{Code, Command, Mode, Request};

pub(crate) use self::links::Links;
use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::Node;

/// Before a namespace or its store is asked again.
const PAUSE: Duration = Duration::from_millis(250);

/// Never returns while the namespace's loop lives.
pub(crate) async fn watch(node: Arc<Node>, namespace: Arc<Hosted>) {
    // The first revision comes when this node claims the namespace.
    let mut revision = namespace.revision.clone();
    if revision.wait_for(|revision| *revision > 0).await.is_ok() {
        tokio::join!(
            alerts::follow(&node, &namespace),
            standing::follow(&namespace),
            samples::trim(&namespace)
        );
    }
}

/// A command that meets a bug does not hold up the others.
async fn tell(namespace: &Hosted, commands: Vec<Command>) -> Result<(), Refusal> {
    let commands = commands.into_iter().map(Ok).collect();
    let request = Request::new("weirgate".into(), Mode::Each, commands)?;
    let replies = namespace.call_here(request).await?;
    for refusal in replies.into_iter().filter_map(Result::err) {
        tracing::error!(
            "namespace {} refused its watcher: {:?}",
            namespace.name,
            refusal.detail
        );
    }
    Ok(())
}

/// Trying again may help.
fn is_passing(refusal: &Refusal) -> bool {
    matches!(
        refusal.rejection.code,
        Code::Unavailable | Code::OutcomeUnknown
    )
}

/// Repeats `work`, while the namespace runs here, until it succeeds.
pub(crate) async fn insist<T, F>(namespace: &Hosted, what: &str, mut work: impl FnMut() -> F) -> T
where
    F: Future<Output = Result<T, Refusal>>,
{
    let mut was_failing = false;
    loop {
        namespace.until_available().await;
        match work().await {
            Ok(done) => return done,
            Err(refusal) if !std::mem::replace(&mut was_failing, true) => {
                let (name, cause) = (&namespace.name, refusal.rejection.detail);
                tracing::warn!("the {what} of namespace {name} wait: {cause:?}");
            }
            Err(_) => {}
        }
        tokio::time::sleep(PAUSE).await;
    }
}

/// Never returns once the namespace's loop has ended.
async fn change_of(counter: &mut watch::Receiver<u64>) {
    if counter.changed().await.is_err() {
        std::future::pending().await
    }
}
