//! Definitions of every kind.

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{BlackoutDefinition, ChannelDefinition, Json, QueueDefinition};

macro_rules! kinds {
    ($($kind:ident($definition:ty): $singular:tt, $plural:literal;)*) => {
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
    Process(crate::ProcessDefinition): "process", "processes";
    Search(crate::SearchDefinition): "search", "searches";
    Alert(crate::AlertDefinition): "alert", "alerts";
    Link(crate::LinkDefinition): "link", "links";
    Subscription(crate::SubscriptionDefinition): "subscription", "subscriptions";
}

/// A definition as it was stated, without defaults.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StatedDefinition {
    pub kind: DefinitionKind,
    pub name: String,
    pub definition: Json,
}
