//! Work that the server delivers itself: pushed queues and channels.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, JobCounts, Json};

/// Where the server posts the jobs of a queue.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { url = \"https://example.org/hook\" }"
)]
pub struct Push {
    /// `http` or `https`, without a user or password.
    pub url: String,
    /// For one attempt, from connecting to the end of the answer. The default is 30s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Duration>,
}

/// Where notifications go: either a webhook, or mail addresses.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChannelDefinition {
    /// `http` or `https`, without a user or password.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook: Option<String>,
    /// Their domains must be in the server's setting `mail.allowed_domains`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<Vec<String>>,
}

/// The payload of a channel's job.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Notification {
    pub subject: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Json>,
    /// For mail: these get it, in place of the channel's addresses. Their domains must be in `mail.allowed_domains`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Channel {
    pub name: String,
    pub settings: ChannelDefinition,
    /// Its notifications are the jobs of this queue.
    pub queue: String,
    pub counts: JobCounts,
    /// What in this server's settings keeps it from delivering.
    pub problem: Option<String>,
}

/// What became of a test notification.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ChannelTest {
    pub delivered: bool,
    /// The code with which a job would have failed.
    pub code: Option<String>,
    pub detail: String,
}

/// What receivers check the server's signatures with.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SigningSecret {
    /// `whsec_` and base64, as libraries for Standard Webhooks take it.
    pub secret: String,
}
