//! Tables of PostgreSQL whose row changes become record changes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWatch {
    /// The records' class. The default is the table's name, without its schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// The columns that become fields. The default is all, those added later too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// Also makes records of the rows that are there. The table's writers wait meanwhile.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub existing: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Watch {
    /// With its schema, as SQL writes it.
    pub table: String,
    pub class: String,
    /// The columns of the primary key, which give the id.
    pub key: Vec<String>,
    /// Empty for all.
    pub columns: Vec<String>,
    /// False while its trigger is disabled in the database.
    pub enabled: bool,
}
