use anyhow::{Context, Result};
use weirgate_api::{Grant, NewToken, Role, Time, Token};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::connection::{Connection, filled};
use crate::listing::show_page;
use crate::output::{self, Output};
use crate::text::{Cell, Row, Text, cells};
use crate::when;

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
    #[command(
        after_help = "--namespace limits it to one namespace, or to several with commas between them.

Examples:
  weirgate tokens create mail-worker --role worker --queue mail > mail-worker.token
  weirgate tokens create ann --role operator --namespace billing,shop --expires 90d"
    )]
    Create {
        name: String,
        /// viewer, worker, producer, operator or admin
        #[arg(long, default_value = "viewer")]
        role: Role,
        /// Limit it to this queue and its jobs; repeat for more
        #[arg(long = "queue", value_name = "QUEUE")]
        queues: Vec<String>,
        /// When it stops working: a time, or a length such as 90d [default: never]
        #[arg(long, value_name = "TIME", value_parser = expiry)]
        expires: Option<Time>,
    },
    /// Show the name, role and limits of the token that you use
    #[command(after_help = "Example:\n  weirgate tokens whoami")]
    Whoami,
    /// Make a token stop working
    #[command(after_help = "Example:\n  weirgate tokens revoke mail-worker --yes")]
    Revoke {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Tokens {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let client = &connection.client()?;
        match self {
            Self::List => show_page(output, "tokens", &client.tokens().await?),
            Self::Show { name } => {
                let token = [find(client, &name).await?];
                output.show(&token[0], || Text::new().table(&token))
            }
            Self::Whoami => {
                let session = client.session().await?;
                output.show(&session, || {
                    Text::of(format!("{} is {}.", session.name, summary(&session.grant)))
                })
            }
            Self::Create {
                name,
                role,
                queues,
                expires,
            } => {
                let namespaces = filled(connection.namespace.as_deref());
                let new = NewToken {
                    name,
                    role: Some(role),
                    namespaces: namespaces
                        .map(|names| names.split(',').map(|name| name.trim().into()).collect()),
                    queues: Some(queues).filter(|queues| !queues.is_empty()),
                    expires,
                };
                let token = client.create_token(&new).await?;
                output::note(
                    &Text::of(format!("{} is {}.", token.name, summary(&token.grant)))
                        .line("Keep this secret now; it cannot be shown again."),
                );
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

fn expiry(text: &str) -> Result<Time, String> {
    when::parse(&format!("+{text}")).or_else(|_| when::parse(text))
}

fn listed(names: &Option<Vec<String>>) -> String {
    names
        .as_ref()
        .map_or("all".into(), |names| names.join(", "))
}

fn summary(grant: &Grant) -> String {
    let (namespaces, queues) = (listed(&grant.namespaces), listed(&grant.queues));
    let expires = grant.expires.map_or("never".into(), |end| end.cell());
    format!(
        "{} (namespaces: {namespaces}; queues: {queues}; expires: {expires})",
        grant.role
    )
}

async fn find(client: &Client, name: &str) -> Result<Token> {
    let mut tokens = client.tokens().await?.items.into_iter();
    let token = tokens.find(|token| token.name == name);
    token.with_context(|| format!("there is no token \"{name}\"; see `weirgate tokens list`"))
}

impl Row for Token {
    const HEADER: &[&str] = &[
        "TOKEN",
        "ROLE",
        "NAMESPACES",
        "QUEUES",
        "CREATED",
        "EXPIRES",
    ];

    fn cells(&self) -> Vec<String> {
        let grant = &self.grant;
        cells![
            self.name,
            grant.role.to_string(),
            listed(&grant.namespaces),
            listed(&grant.queues),
            self.created,
            grant.expires
        ]
    }
}
