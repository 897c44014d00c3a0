use anyhow::{Result, ensure};
use weirgate_server::{Server, Settings};

use super::config::Sources;
use crate::connection::Connection;
use crate::failure::Usage;
use crate::output;
use crate::signals::Signals;
use crate::text::Text;

/// Run a server until Ctrl-C or SIGTERM
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate serve
  weirgate serve --store postgres://weirgate@localhost/weirgate --listen 0.0.0.0:8080
  weirgate serve --config base.toml --config production.toml

Settings come from the defaults, the files, WEIRGATE_ variables and the flags, in that order; `config show` lists them.
The first start makes an admin token, which your commands on this machine find by themselves.
To choose the token yourself, set WEIRGATE_ADMIN_TOKEN.")]
pub struct Serve {
    #[command(flatten)]
    sources: Sources,
}

impl Serve {
    pub async fn run(self, connection: &Connection) -> Result<()> {
        ensure!(
            connection.token == std::env::var("WEIRGATE_TOKEN").ok(),
            Usage("--token is for clients; a server reads WEIRGATE_ADMIN_TOKEN".into())
        );
        let mut signals = Signals::new()?;
        let mut settings = self.sources.read()?;
        crate::logs::start(settings.log_format);
        loop {
            // Starting can wait for a database, or for another node to leave it.
            let server = tokio::select! {
                server = start(settings.clone(), Server::is_first_start) => server?,
                () = signals.next() => return Ok(()),
            };
            tokio::select! {
                () = signals.next() => {
                    tracing::info!("stopping");
                    server.shutdown().await;
                    return Ok(());
                }
                address = server.outdated() => {
                    tracing::warn!("a backup was restored into the store, so this server starts afresh");
                    settings.listen = address;
                    server.shutdown().await;
                }
            }
        }
    }
}

/// Programs that start a server wait for the first line that this prints.
pub async fn start(settings: Settings, wants_link: fn(&Server) -> bool) -> Result<Server> {
    let server = Server::start(settings).await?;
    let mut ready = Text::new().line(format!("Listening on {}", server.url()));
    if wants_link(&server) {
        match server.sign_in_link().await {
            Ok(link) => ready = ready.line(format!("Console: {link}")),
            Err(cause) => tracing::warn!("ask `weirgate console` for a sign-in link: {cause}"),
        }
    }
    output::print_bytes(ready.as_bytes())?;
    Ok(server)
}
