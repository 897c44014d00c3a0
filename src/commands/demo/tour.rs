//! What the demo says to try. Each command is whole: it works when pasted into any terminal of this user.

use anyhow::Result;
use weirgate_api::Fault;
use weirgate_client::Settings;
use weirgate_server::Server;

use super::shop::LARGE_ORDER;
use crate::text::{Cell, Text};

pub struct Tour {
    opening: String,
    /// Each has a purpose and its commands.
    stops: Vec<(&'static str, Vec<String>)>,
}

pub fn of_outage(orders: u32) -> Tour {
    let stops = vec![
        ("See that it is two causes:", vec!["faults groups".into()]),
        (
            "Both services are back. Put the payments back at a pace, and the rest at once:",
            vec![
                "recover --code PAYMENT_DOWN --rate 500/s".into(),
                "recover --all".into(),
            ],
        ),
    ];
    Tour {
        opening: format!(
            "A network outage has cut a shop off from its services, and {orders} orders have failed."
        ),
        stops,
    }
}

pub fn of_shop(faults: &[Fault]) -> Tour {
    let (fault, instance) = (faults[0].id, faults[0].instance.cell());
    let all: Vec<_> = faults.iter().map(|fault| fault.id.to_string()).collect();
    let stops = vec![
        (
            "Ask what needs a person, and why one order is not moving:",
            vec!["doctor".into(), format!("why {instance}")],
        ),
        (
            "See the orders, and why two of them are stuck:",
            vec![
                "instances list".into(),
                "faults list".into(),
                format!("faults show {fault}"),
            ],
        ),
        (
            "The payment service is back. Retry both, and see where the first went:",
            vec![
                format!("faults retry {} --yes", all.join(" ")),
                format!("instances trace {instance}"),
            ],
        ),
        (
            "A large order waits ten minutes for approval. Approve it:",
            vec![format!("message order-approved --key {LARGE_ORDER}")],
        ),
        (
            "Place an order of your own. One charge in three times out, and is retried by itself:",
            vec![
                r#"start order --vars '{"orderId": "B-1", "total": 42}' --wait 30s"#.into(),
                "queues list".into(),
            ],
        ),
    ];
    let opening =
        "A shop has taken six orders, two of them while its payment service was down.".into();
    Tour { opening, stops }
}

impl Tour {
    pub fn text(&self, server: &Server, settings: &Settings) -> Result<Text> {
        let (program, options) = (program()?, options(server, settings)?);
        let opening = Text::of("")
            .line(&self.opening)
            .line("Try these in another terminal. Ctrl-C here ends the demo and removes its data.");
        Ok(self
            .stops
            .iter()
            .fold(opening, |text, (purpose, commands)| {
                let whole = |command| format!("  {program} {command}{options}");
                text.line("")
                    .line(purpose)
                    .lines(commands.iter().map(whole))
            }))
    }
}

/// Under `cargo run` this executable is not on the PATH.
fn program() -> Result<String> {
    let own = std::env::current_exe()?.canonicalize()?;
    let found = which::which("weirgate").ok();
    if found.and_then(|path| path.canonicalize().ok()).as_ref() == Some(&own) {
        return Ok("weirgate".into());
    }
    Ok(shlex::try_quote(&own.to_string_lossy())?.into_owned())
}

/// What a command would not find by itself.
fn options(server: &Server, settings: &Settings) -> Result<String> {
    let is_set = |name| std::env::var_os(name).is_some();
    let mut options = String::new();
    if settings.url != Settings::DEFAULT_URL || is_set("WEIRGATE_URL") {
        options += &format!(" --url {}", shlex::try_quote(&settings.url)?);
    }
    let is_published = server.token_file().and(settings.loopback_port()).is_some();
    if !is_published || is_set("WEIRGATE_TOKEN") {
        options += &format!(" --token={}", settings.token.cell());
    }
    if is_set("WEIRGATE_NAMESPACE") {
        options += " --namespace default";
    }
    Ok(options)
}
