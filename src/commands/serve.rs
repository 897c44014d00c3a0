use std::net::SocketAddr;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use clap::builder::NonEmptyStringValueParser;
use weirgate_server::{Server, Settings};

use crate::connection::{Connection, filled};
use crate::failure::Usage;
use crate::output;
use crate::signals::Signals;
use crate::text::Text;

pub const DEFAULT_CACHE_BYTES: usize = 64 << 20;

/// Run a server until Ctrl-C or SIGTERM
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate serve
  weirgate serve --store postgres://weirgate@localhost/weirgate --listen 0.0.0.0:8080

The first start makes an admin token, which your commands on this machine find by themselves.
To choose the token yourself, set WEIRGATE_ADMIN_TOKEN.")]
pub struct Serve {
    /// A data folder, made if it is missing, or a postgres:// URL
    #[arg(
        long,
        env = "WEIRGATE_STORE",
        default_value = "./weirgate-data",
        value_name = "FOLDER|URL",
        value_parser = NonEmptyStringValueParser::new(),
        hide_env_values = true
    )]
    store: String,
    #[command(flatten)]
    listen: Listen,
    /// Ask for no token; only on a loopback address
    #[arg(long)]
    no_auth: bool,
    /// Pause everything before anything can fire; `resume everything` ends that
    #[arg(long)]
    start_paused: bool,
    /// The memory in which each namespace keeps rows of the store
    #[arg(long, default_value_t = ByteSize(DEFAULT_CACHE_BYTES as u64), value_name = "SIZE", value_parser = size)]
    cache: ByteSize,
}

#[derive(clap::Args)]
pub struct Listen {
    /// The IP address and port; port 0 picks a free one
    #[arg(long = "listen", default_value = "127.0.0.1:8080", value_name = "ADDR", value_parser = address)]
    pub address: SocketAddr,
}

fn address(argument: &str) -> Result<SocketAddr, &'static str> {
    let help = "write an IP address and a port, such as 127.0.0.1:8080 or [::]:8080";
    argument.parse().map_err(|_| help)
}

/// A bare 64 would be bytes, which nobody means.
fn size(argument: &str) -> Result<ByteSize, &'static str> {
    let has_unit = argument == "0" || argument.ends_with(char::is_alphabetic);
    let size = argument.parse().ok().filter(|_| has_unit);
    size.ok_or("write a number and a unit, such as 64MiB")
}

impl Serve {
    pub async fn run(self, connection: &Connection) -> Result<()> {
        ensure!(
            connection.token == std::env::var("WEIRGATE_TOKEN").ok(),
            Usage("--token is for clients; a server reads WEIRGATE_ADMIN_TOKEN".into())
        );
        let mut signals = Signals::new()?;
        let starting = start(Settings {
            store: self.store,
            listen: self.listen.address,
            no_auth: self.no_auth,
            start_paused: self.start_paused,
            cache_bytes: self.cache.as_u64().try_into()?,
            admin_token: filled(std::env::var("WEIRGATE_ADMIN_TOKEN").ok().as_deref()),
        });
        // Starting can wait for a database, or for another node to leave it.
        let server = tokio::select! {
            server = starting => server?,
            () = signals.next() => return Ok(()),
        };
        signals.next().await;
        tracing::info!("stopping");
        server.shutdown().await;
        Ok(())
    }
}

/// Programs that start a server wait for the line that this prints.
pub async fn start(settings: Settings) -> Result<Server> {
    let server = Server::start(settings).await?;
    let ready = Text::new().line(format!("Listening on http://{}", server.address()));
    output::print_bytes(ready.as_bytes())?;
    Ok(server)
}
