//! Definitions of every kind, and their history.

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{BlackoutDefinition, ChannelDefinition, Json, QueueDefinition, Time};

macro_rules! kinds {
    ($($kind:ident($definition:ty): $singular:literal, $plural:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
        pub enum DefinitionKind {
            $(#[serde(rename = $singular)] $kind,)*
        }

        /// What `apply` reads, and `PUT /api/v1/<kind>/<name>` takes.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum Definition {
            $($kind($definition),)*
        }

        impl DefinitionKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn singular(self) -> &'static str {
                match self {
                    $(Self::$kind => $singular,)*
                }
            }

            /// Its table in a definition file, and its place in a URL.
            pub fn plural(self) -> &'static str {
                match self {
                    $(Self::$kind => $plural,)*
                }
            }

            pub fn read<'de, D: Deserializer<'de>>(self, from: D) -> Result<Definition, D::Error> {
                match self {
                    $(Self::$kind => Deserialize::deserialize(from).map(Definition::$kind),)*
                }
            }
        }

        impl Definition {
            pub fn kind(&self) -> DefinitionKind {
                match self {
                    $(Self::$kind(_) => DefinitionKind::$kind,)*
                }
            }
        }
    };
}

kinds! {
    Queue(QueueDefinition): "queue", "queues";
    Blackout(BlackoutDefinition): "blackout", "blackouts";
    Schedule(crate::ScheduleDefinition): "schedule", "schedules";
    Channel(ChannelDefinition): "channel", "channels";
    Policy(crate::PolicyDefinition): "policy", "policies";
    Search(crate::SearchDefinition): "search", "searches";
    Alert(crate::AlertDefinition): "alert", "alerts";
}

/// A definition as it was stated, without defaults.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StatedDefinition {
    pub kind: DefinitionKind,
    pub name: String,
    pub definition: Json,
}

/// Something that happened to a definition or a pause.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct HistoryEntry {
    pub at: Time,
    /// The name of the token; `weirgate` for what time brought about.
    pub by: String,
    /// The kind of a definition, or of a pause's scope.
    pub kind: String,
    pub name: String,
    /// `created`, `updated`, `deleted`, `paused`, `resumed`, `began`, `ended`, `breaker opened` and the like.
    pub action: String,
    /// What changed, such as `capacity: 5 -> 2`; or the reason for a pause.
    pub details: Vec<String>,
    /// The file that was applied. A change without one is a live edit.
    pub file: Option<String>,
    /// The whole definition after the change.
    pub definition: Option<Json>,
}

/// Newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct HistoryFilter {
    pub kind: Option<String>,
    pub name: Option<String>,
    /// The default is 100, and the most 1,000.
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}
