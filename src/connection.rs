//! Which server a command talks to, and as whom.

use anyhow::Result;
use weirgate_api::Duration;
use weirgate_client::{Client, Settings};

use crate::failure::Usage;

/// Someone is waiting at the prompt.
const RETRY_FOR: Duration = Duration::from_millis(2_000);

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "For commands that reach a server")]
pub struct Connection {
    /// The server, or several nodes of a cluster with commas between them
    #[arg(long, global = true, env = "WEIRGATE_URL", default_value = Settings::DEFAULT_URL, hide_env_values = true)]
    pub url: String,
    /// The token [default: the admin token of your own server on this machine]
    #[arg(long, global = true, env = "WEIRGATE_TOKEN", hide_env_values = true)]
    pub token: Option<String>,
    /// For https: a PEM file with the authority to trust, or the server's own certificate [default: the system's]
    #[arg(long, global = true, env = "WEIRGATE_CA", value_name = "FILE")]
    pub ca: Option<String>,
    /// The namespace [default: default]
    #[arg(long, global = true, env = "WEIRGATE_NAMESPACE", value_name = "NAME")]
    pub namespace: Option<String>,
    /// How long to resend while the server is down or overloaded [default: 2s; for work, 30s]
    #[arg(long, global = true, value_name = "DURATION")]
    pub retry_for: Option<Duration>,
}

impl Connection {
    pub fn client(&self) -> Result<Client> {
        self.client_with(|settings| settings)
    }

    pub fn client_with(&self, adjust: impl FnOnce(Settings) -> Settings) -> Result<Client> {
        let mut settings = Settings {
            url: self.url.clone(),
            token: filled(self.token.as_deref()),
            ca: filled(self.ca.as_deref()).map(Into::into),
            namespace: filled(self.namespace.as_deref()),
            retry_for: self.retry_for.unwrap_or(RETRY_FOR).0,
            ..Settings::default()
        };
        settings.token_file = settings.loopback_port().and_then(weirgate_api::token_file);
        Ok(Client::new(adjust(settings)).map_err(|error| Usage(error.to_string()))?)
    }
}

/// Environment variables are often set but empty, or end in a line break.
pub fn filled(value: Option<&str>) -> Option<String> {
    value
        .map(str::trim)
        .filter(|value| !value.is_empty())
        .map(str::to_owned)
}
