use anyhow::{Context, Result};
use weirgate_api::Json;
use weirgate_feel::{Environment, Expression};

use crate::input::Vars;
use crate::output;
use crate::text::Text;

/// Evaluate a FEEL expression with no server, and print its value as JSON
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  weirgate eval 'sum(items.price) * 1.2' --vars '{"items": [{"price": 10}, {"price": 2.5}]}'"#)]
pub struct Eval {
    /// With or without the leading = that it has in a model
    #[arg(allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    vars: Vars,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let source = self
            .expression
            .trim_start()
            .strip_prefix('=')
            .unwrap_or(&self.expression);
        let expression = Expression::parse(source).context("this is not FEEL")?;
        let variables = self.vars.get().0;
        let names = expression.names().iter();
        let values: Vec<_> = names
            .clone()
            .map(|name| variables.get(name).map(Json::text))
            .collect();
        let environment = Environment {
            now_ms: jiff::Timestamp::now().as_millisecond(),
            seed: fastrand::u64(..),
        };
        let value = expression.evaluate(&values, environment)?;
        if value.is_null() {
            let missing = names.filter(|name| !variables.contains_key(*name));
            output::note(
                &Text::new().lines(missing.map(|name| format!("note: --vars has no \"{name}\""))),
            );
        }
        output::print_json(&value.to_json().parse::<Json>()?)
    }
}
