//! The server as a worker: of queues with a push target, and of channels.
//!
//! It takes ordinary leases, so every rule of a queue applies, and only the namespace's owner gets any.

mod attempt;
mod mail;
mod routes;
mod signing;
mod webhook;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use weirgate_api::{ChannelDefinition, ChannelTest, JobError, Json, Notification};
use weirgate_engine::queue::targets;
use weirgate_store::{Store, StoreError};

use self::mail::Mailer;
use self::routes::Target;
pub(crate) use self::signing::Secret;
use self::webhook::{Accepted, Webhooks};
use crate::hosted::Hosted;
use crate::settings::Settings;

/// Who acts, and the worker's name.
const NAME: &str = "weirgate";
/// Shorter than clients wait for the answer to a channel's test.
const CHANNEL_TIMEOUT: Duration = Duration::from_secs(20);
const CHANNEL_SLOTS: u32 = 32;
/// Before a namespace or its store is asked again.
const PAUSE: Duration = Duration::from_millis(250);

/// What all deliveries of a node share.
pub(crate) struct Courier {
    webhooks: Webhooks,
    mailer: Mailer,
    /// `None` when the settings give one.
    pub stored_secret: Option<Secret>,
    /// Keeps the ids of two stores apart at one receiver.
    store_identity: String,
    pushes: Slots,
    /// Their own, so that slow push targets hold up no alert.
    notifications: Slots,
    grace: Duration,
    tasks: TaskTracker,
    /// No more jobs are taken.
    stopping: CancellationToken,
    /// The attempts under way are given up.
    stopped: CancellationToken,
}

/// Bounds the connections and the memory of attempts.
struct Slots {
    free: Arc<Semaphore>,
    total: u32,
}

impl Slots {
    const PAYLOAD_BYTES: usize = 256 << 10;

    fn new(total: u32) -> Self {
        Self {
            free: Arc::new(Semaphore::new(total as usize)),
            total,
        }
    }

    fn needed_for(&self, payload: &Json) -> u32 {
        (payload.text().len().div_ceil(Self::PAYLOAD_BYTES) as u32).clamp(1, self.total)
    }
}

/// What is delivered.
struct Letter {
    /// The same for each attempt.
    id: String,
    payload: Json,
    /// Headers.
    about: Vec<(&'static str, String)>,
}

impl Courier {
    pub async fn new(settings: &Settings, store: &Store) -> Result<Arc<Self>, StoreError> {
        let stored_secret = match settings.signing_secret {
            Some(_) => None,
            None => {
                let stored = store.signing_secret(&Secret::random().reveal()).await?;
                let damaged = |_| {
                    StoreError::Unusable(
                        "the store's signing secret is damaged; set signing.secret".into(),
                    )
                };
                Some(stored.parse().map_err(damaged)?)
            }
        };
        let secrets = [
            &settings.signing_secret,
            &stored_secret,
            &settings.previous_signing_secret,
        ];
        Ok(Arc::new(Self {
            webhooks: Webhooks::new(secrets.into_iter().flatten().cloned().collect()),
            mailer: Mailer::new(settings.mail.clone()),
            stored_secret,
            store_identity: store.identity().await?,
            pushes: Slots::new(settings.delivery_concurrency),
            notifications: Slots::new(CHANNEL_SLOTS),
            grace: settings.delivery_grace.0,
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            stopped: CancellationToken::new(),
        }))
    }

    /// Works the namespace's queues as its definitions say, from now until `stop`.
    pub fn serve(self: &Arc<Self>, namespace: Arc<Hosted>) {
        self.spawn_until_stopping(routes::follow(self.clone(), namespace));
    }

    pub fn spawn_until_stopping(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks
            .spawn(self.stopping.clone().run_until_cancelled_owned(task));
    }

    /// Attempts under way get their grace. The jobs of those that outlast it go back with no attempt spent.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        let _ = tokio::time::timeout(self.grace, self.tasks.wait()).await;
        self.stopped.cancel();
        // A store that does not answer must not keep the server from stopping.
        let _ = tokio::time::timeout(crate::server::LINGER, self.tasks.wait()).await;
    }

    /// What in the settings keeps the channel from delivering.
    pub fn problem_of(&self, channel: &ChannelDefinition) -> Option<String> {
        Some(self.mailer.permit(channel.email.as_ref()?).err()?.message)
    }

    /// Goes past the channel's queue, so that it tells at once and leaves no fault behind.
    pub async fn test(
        &self,
        namespace: &str,
        name: &str,
        channel: ChannelDefinition,
        by: &str,
    ) -> ChannelTest {
        let notification = Notification {
            subject: format!("Test of the channel {name}"),
            text: format!(
                "{by} tested the channel {name} of the Weirgate namespace {namespace}. Nothing is wrong."
            ),
            data: None,
            to: None,
        };
        let letter = Letter {
            id: format!("{}-test-{:016x}", self.store_identity, fastrand::u64(..)),
            payload: Json::of(&notification).expect("a notification is JSON"),
            about: vec![
                ("weirgate-namespace", namespace.into()),
                ("weirgate-queue", targets::of_channel(name)),
            ],
        };
        let taker = if channel.email.is_some() {
            "mail relay"
        } else {
            "webhook"
        };
        let _slot = self.notifications.free.acquire().await;
        match self.deliver(&channel.into(), &letter).await {
            Ok(_) => ChannelTest {
                delivered: true,
                code: None,
                detail: format!("the {taker} accepted a test notification"),
            },
            Err(JobError { code, message, .. }) => ChannelTest {
                delivered: false,
                code,
                detail: message,
            },
        }
    }

    /// Gives the job's output.
    async fn deliver(&self, target: &Target, letter: &Letter) -> Result<Option<Json>, JobError> {
        let result = match target {
            Target::Push { url, timeout } => self
                .webhooks
                .post(url, *timeout, letter)
                .await
                .and_then(Accepted::output),
            Target::Webhook(url) => self
                .webhooks
                .post(url, CHANNEL_TIMEOUT, letter)
                .await
                .map(|_| None),
            Target::Mail(addresses) => self
                .mailer
                .send(addresses, CHANNEL_TIMEOUT, letter)
                .await
                .map(|()| None),
        };
        result.map_err(|error| self.naming(target, error))
    }

    /// Adds the host and port that were called. The rest of a URL may be a secret.
    fn naming(&self, target: &Target, error: JobError) -> JobError {
        let target = match target {
            Target::Push { url, .. } | Target::Webhook(url) => Some(webhook::server_of(url)),
            Target::Mail(_) => self.mailer.relay(),
        };
        JobError { target, ..error }
    }

    fn slots_of(&self, target: &Target) -> &Slots {
        match target {
            Target::Push { .. } => &self.pushes,
            Target::Webhook(_) | Target::Mail(_) => &self.notifications,
        }
    }
}

fn failure(code: &str, message: String) -> JobError {
    JobError {
        code: Some(code.into()),
        message,
        ..JobError::default()
    }
}

/// A failure that another attempt would only repeat.
fn lasting(code: &str, message: String) -> JobError {
    JobError {
        retry: Some(false),
        ..failure(code, message)
    }
}
