use anyhow::{Context, Result};
use weirgate_api::{NewToken, Token};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::show_page;
use crate::output::{self, Output};
use crate::text::{Row, Text, cells};

/// Look at, create and revoke access tokens
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate tokens list")]
pub enum Tokens {
    /// List the tokens, without their secrets
    #[command(after_help = "Example:\n  weirgate tokens list")]
    List,
    /// Show one token, without its secret
    #[command(after_help = "Example:\n  weirgate tokens show mail-worker")]
    Show { name: String },
    /// Create a token and print its secret, this once
    #[command(after_help = "Example:\n  weirgate tokens create mail-worker > mail-worker.token")]
    Create { name: String },
    /// Make a token stop working
    #[command(after_help = "Example:\n  weirgate tokens revoke mail-worker --yes")]
    Revoke {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Tokens {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List => show_page(output, "tokens", &client.tokens().await?),
            Self::Show { name } => {
                let token = [find(client, &name).await?];
                output.show(&token[0], || Text::new().table(&token))
            }
            Self::Create { name } => {
                let token = client.create_token(&NewToken { name }).await?;
                output::note(&Text::of("Keep this secret now; it cannot be shown again."));
                output.show(&token, || Text::new().lines(&token.secret))
            }
            Self::Revoke { name, consent } => {
                let token = [find(client, &name).await?];
                let loss = "This cannot be undone. Whatever uses the token loses its access.";
                let action = Action::destroy("revoke", "Revoked", "token", loss);
                let act = async |name: &str| client.revoke_token(name).await;
                action
                    .on(&[name.as_str()], &token, consent, output, act)
                    .await
            }
        }
    }
}

async fn find(client: &Client, name: &str) -> Result<Token> {
    let mut tokens = client.tokens().await?.items.into_iter();
    let token = tokens.find(|token| token.name == name);
    token.with_context(|| format!("there is no token \"{name}\"; see `weirgate tokens list`"))
}

impl Row for Token {
    const HEADER: &[&str] = &["TOKEN", "CREATED"];

    fn cells(&self) -> Vec<String> {
        cells![self.name, self.created]
    }
}
