use anyhow::Result;
use weirgate_api::Cause;
use weirgate_client::Client;

use crate::output::Output;
use crate::text::Text;

/// Give every reason that something is not moving, and the command that ends each
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  weirgate why 42\n  weirgate why mail\n  weirgate why A-17")]
pub struct Why {
    /// An id, a business key, or the name of a queue, process, schedule or message
    what: String,
}

impl Why {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let why = client.why(&self.what).await?;
        output.show(&why, || {
            let subjects = Text::new().lines(&why.subjects);
            match &why.reasons[..] {
                [] => subjects.line("Nothing holds it up."),
                reasons => reasons.iter().fold(subjects, describe),
            }
        })
    }
}

fn describe(text: Text, cause: &Cause) -> Text {
    text.line("")
        .line(format!("[{}] {}", cause.code, cause.about))
        .line(format!("  {}", cause.detail))
        .line(format!("  Remedy: {}", cause.remedy))
}
