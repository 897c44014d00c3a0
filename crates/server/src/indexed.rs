//! A search for a variable that is not indexed would find nothing, and so mislead. It is refused.

use serde_json::{Map, Value};
use weirgate_api::VariableValue;
use weirgate_engine::Code;
use weirgate_engine::data::{Row, Span};
use weirgate_engine::process::Settings;
use weirgate_store::Search;

use crate::hosted::Hosted;
use crate::http::Refusal;

impl Hosted {
    /// Takes the fields of any filter.
    pub async fn check_indexed(&self, filter: &Map<String, Value>) -> Result<(), Refusal> {
        let field = |name| filter.get(name).and_then(Value::as_str);
        let Some(Ok(variable)) = field("variable").map(str::parse::<VariableValue>) else {
            return Ok(());
        };
        let (name, process) = (variable.name_and_value().0, field("process"));
        let span = process.map_or(Settings::TABLE.everything(), |id| Span::only(id.into()));
        let settings = self
            .rows
            .select::<Settings>(&Search::first(1 << 30, span))
            .await?;
        let mut indexed = settings
            .iter()
            .flat_map(|settings| &settings.recording.index);
        if indexed.any(|path| **path == *name) {
            return Ok(());
        }
        let who = process.map_or("no process indexes".into(), |id| {
            format!("process {id:?} does not index")
        });
        let detail = format!(
            "{who} the variable {name:?}; add it to `index` under [processes.{}] in a definition file, and instances that begin afterwards can be found by it",
            process.unwrap_or("ID")
        );
        Err(Code::InvalidArgument.because(detail).into())
    }
}
