mod shop;
mod tour;

use std::net::SocketAddr;

use anyhow::{Context, Result};
use tempfile::TempDir;
use weirgate_client::{Client, Settings};
use weirgate_server::Server;

use self::shop::Shop;
use super::serve;
use crate::output;
use crate::signals::Signals;

/// Run a server with an order process, its workers and a flaky payment service, and say what to try
#[derive(clap::Args)]
#[command(
    after_help = "Its data is in a temporary folder, which is removed when it stops.\n\n\
    Examples:\n  weirgate demo\n  weirgate demo --listen 127.0.0.1:0 --outage 40000"
)]
pub struct Demo {
    /// The IP address and port; port 0 picks a free one
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "ADDR")]
    listen: SocketAddr,
    /// Stage a large outage instead: so many orders fail, for two causes
    #[arg(long, value_name = "ORDERS", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    outage: Option<u32>,
}

impl Demo {
    pub async fn run(self) -> Result<()> {
        let mut signals = Signals::new()?;
        let folder = TempDir::with_prefix("weirgate-demo-")
            .context("cannot make a temporary folder; set TMPDIR")?;
        let mut settings = weirgate_server::Settings::default();
        (settings.store, settings.listen) = (folder.path().display().to_string(), self.listen);
        let server = serve::start(settings, |_| true).await?;
        let ended = tokio::select! {
            failed = keep_shop(&server, self.outage) => failed,
            () = signals.next() => Ok(()),
        };
        server.shutdown().await;
        ended
    }
}

/// Ends only with an error.
async fn keep_shop(server: &Server, outage: Option<u32>) -> Result<()> {
    let settings = Settings {
        url: server.url().into(),
        token: server.admin_token().map(str::to_owned),
        ..Settings::default()
    };
    let shop = Shop::open(Client::new(settings.clone())?).await?;
    let guide = async {
        let tour = match outage {
            Some(orders) => shop
                .suffer_outage(orders)
                .await
                .map(|()| tour::of_outage(orders))?,
            None => tour::of_shop(&shop.place_orders().await?),
        };
        output::print_bytes(tour.text(server, &settings)?.as_bytes())
    };
    tokio::try_join!(shop.work(), guide).map(drop)
}
