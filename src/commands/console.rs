use anyhow::Result;
use weirgate_client::Client;

use crate::output::{self, Output};
use crate::text::{Cell, Text};

/// Print a link that signs you in to the web console, once
#[derive(clap::Args)]
#[command(
    after_help = "The session has the rights of the token that asks for the link.\n\n\
    Example:\n  weirgate console"
)]
pub struct Console {}

impl Console {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let link = client.sign_in_link().await?;
        output::note(&Text::of(format!(
            "This link works once, until {}.",
            link.expires.cell()
        )));
        output.show(&link, || Text::of(&link.url))
    }
}
