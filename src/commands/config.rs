use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use weirgate_api::Setting;
use weirgate_server::{Layers, Settings};

use crate::connection::Connection;
use crate::failure::BadSettings;
use crate::input;
use crate::output::Output;
use crate::text::Text;

/// Look at a server's settings
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate config show")]
pub enum Config {
    /// Show what `serve` would run with here, given the same options, and where each value comes from
    #[command(
        after_help = "Example:\n  weirgate config show --config base.toml --config production.toml"
    )]
    Show(Box<Sources>),
    /// Show what the running server has
    #[command(after_help = "Example:\n  weirgate config running --url http://127.0.0.1:8080")]
    Running,
    /// Print the secret that the running server made for signing pushes and webhooks
    #[command(after_help = "Example:\n  weirgate config signing-secret > webhook.secret")]
    SigningSecret,
}

#[derive(clap::Args)]
pub struct Sources {
    /// A TOML file of settings; a later file overrides the keys that it names
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// A data folder, made if it is missing, or a postgres:// URL [default: ./weirgate-data]
    #[arg(long, value_name = "FOLDER|URL")]
    store: Option<String>,
    /// The IP address and port; port 0 picks a free one [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// This node's name in a cluster [default: the host's name and the port]
    #[arg(long, value_name = "NAME")]
    node_name: Option<String>,
    /// Where other nodes reach this one [default: the address that it listens on]
    #[arg(long, value_name = "URL")]
    node_url: Option<String>,
    /// Ask for no token; only on a loopback address
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    no_auth: Option<String>,
    /// Pause everything before anything can fire; `resume everything` ends that
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    start_paused: Option<String>,
    /// The memory in which each namespace keeps rows of the store [default: 64MiB]
    #[arg(long, value_name = "SIZE")]
    cache: Option<String>,
    /// Speak TLS, with the certificate and its chain in this PEM file; a renewal needs no restart
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<String>,
    /// The PEM file with that certificate's key
    #[arg(long, value_name = "FILE")]
    tls_key: Option<String>,
    /// How the log on standard error is written [default: text]
    #[arg(long, value_name = "text|json")]
    log_format: Option<String>,
}

impl Config {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        match self {
            Self::Show(sources) => {
                let items = sources.read()?.shown();
                output.show(&json!({ "items": items }), || listed(&items))
            }
            Self::Running => {
                let settings = connection.client()?.server_settings().await?;
                output.show(&settings, || listed(&settings.items))
            }
            Self::SigningSecret => {
                let signing = connection.client()?.signing_secret().await?;
                output.show(&signing, || Text::of(&signing.secret))
            }
        }
    }
}

/// Not a table, which would cut long values.
fn listed(items: &[Setting]) -> Text {
    let stated = |item: &Setting| match item.value.is_null() {
        true => format!("{} is not set", item.key),
        false => format!("{} = {}", item.key, item.value),
    };
    let width = items
        .iter()
        .map(|item| stated(item).chars().count())
        .max()
        .unwrap_or(0)
        .min(60);
    Text::new().lines(
        items
            .iter()
            .map(|item| format!("{:width$}  # {}", stated(item), item.source)),
    )
}

impl Sources {
    pub fn read(&self) -> Result<Settings> {
        let mut flags_alone = Layers::default();
        self.add_flags(&mut flags_alone);
        let is_usage = flags_alone.has_problems();

        let mut layers = Layers::default();
        for path in &self.config {
            layers.file(&path.display().to_string(), &input::read(path)?);
        }
        layers.environment(std::env::vars_os());
        self.add_flags(&mut layers);
        Ok(layers
            .finish()
            .map_err(|problems| BadSettings { problems, is_usage })?)
    }

    fn add_flags(&self, layers: &mut Layers) {
        for (key, value) in [
            ("store", &self.store),
            ("listen", &self.listen),
            ("node.name", &self.node_name),
            ("node.url", &self.node_url),
            ("no_auth", &self.no_auth),
            ("start_paused", &self.start_paused),
            ("cache", &self.cache),
            ("tls.cert", &self.tls_cert),
            ("tls.key", &self.tls_key),
            ("log_format", &self.log_format),
        ] {
            if let Some(value) = value {
                layers.flag(key, value);
            }
        }
    }
}
