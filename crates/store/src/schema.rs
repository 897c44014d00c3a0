//! The tables that are not the engine's, the SQL that makes any table, and the check of the stored format.

use std::sync::Arc;

use weirgate_engine::data::Column::{Bytes, Int};
use weirgate_engine::data::{Column, Row, TABLES, TableSpec};
use weirgate_engine::holds::Pause;

use crate::database::{Backend, Database};
use crate::error::{Result, StoreError};

pub(crate) const FORMAT_VERSION: i64 = 1;

/// One row, whose key is the version.
const FORMAT: &TableSpec = &TableSpec::by_id("format");

/// One row. Its body is the engine's head.
const HEAD: &TableSpec =
    &TableSpec::by_id("head").columns(&[Int("epoch"), Int("stamp"), Int("owner")]);

const CATALOG: &[&TableSpec] = &[
    // One row, whose body tells this store from any other.
    &TableSpec::by_id("identity"),
    // By name. `ready` is set once the namespace's tables exist.
    &TableSpec::packed("namespaces").columns(&[Int("number"), Int("created"), Int("ready")]),
    // By name. The body says what it may do.
    &TableSpec::packed("tokens").columns(&[Int("created"), Bytes("hash")]),
    &TableSpec::by_id("id_blocks").columns(&[Int("namespace")]),
];

/// The rest of the catalog tells of the servers that run now. A backup leaves it out.
const OF_THE_MOMENT: &[&TableSpec] = &[
    // Sessions and sign-in links, by a hash of their code.
    &TableSpec::packed("passes").columns(&[Bytes("holder"), Int("expires")]),
    // One row while everything is paused.
    Pause::TABLE,
    // The body is the node's address. `since` is when its heartbeats began, or went on after a gap.
    &TableSpec::by_id("nodes").columns(&[Int("seen"), Int("since"), Bytes("profile")]),
    // By the namespace's number. `node` is 0 once it has been handed over; the body is the name of its last owner.
    &TableSpec::by_id("owners").columns(&[Int("node"), Int("since"), Bytes("cause")]),
    // By the namespace's name. The body is the name of a node.
    &TableSpec::packed("preferences"),
    // The body is the rule.
    &TableSpec::packed("node_rules").columns(&[Bytes("node"), Bytes("namespace"), Int("at")]),
    // By time. The body is the cause.
    &TableSpec::by_id("failovers").columns(&[
        Int("at"),
        Int("idle_since"),
        Int("namespace"),
        Bytes("former"),
        Bytes("heir"),
    ]),
];

/// Those of a namespace, or of the catalog, that a backup holds.
pub(crate) fn lasting_tables(of_namespace: bool) -> Vec<&'static TableSpec> {
    match of_namespace {
        true => [TABLES, &[HEAD]].concat(),
        false => CATALOG.into(),
    }
}

/// All but that of the format.
pub(crate) fn own_tables(of_namespace: bool) -> Vec<&'static TableSpec> {
    let mut tables = lasting_tables(of_namespace);
    if !of_namespace {
        tables.extend(OF_THE_MOMENT);
    }
    tables
}

/// Opens the catalog or a namespace. It is made only if `may_create`: a store that lost its tables is never replaced.
pub(crate) async fn open(
    backend: &dyn Backend,
    namespace: Option<i64>,
    may_create: bool,
) -> Result<Arc<dyn Database>> {
    let what = namespace.map_or("the catalog".into(), |number| {
        format!("namespace number {number}")
    });
    if may_create && backend.open(namespace).await?.is_none() {
        let tables = own_tables(namespace.is_some());
        backend.create(namespace, &tables).await?;
    }
    let database = backend.open(namespace).await?.ok_or_else(|| {
        StoreError::Unusable(format!(
            "the store is damaged: the tables of {what} are gone; restore it from a backup"
        ))
    })?;
    let rows = database.query("SELECT key FROM @format", &[]).await?;
    match rows.first().map(|row| row[0].int()) {
        Some(FORMAT_VERSION) => Ok(database),
        Some(newer @ FORMAT_VERSION..) => Err(StoreError::Unusable(format!(
            "{what} has format {newer}, from a newer Weirgate; this one reads format {FORMAT_VERSION}, so upgrade it"
        ))),
        _ => Err(StoreError::Unusable(format!(
            "the store is damaged: {what} has no format version; restore it from a backup"
        ))),
    }
}

/// The key, the query columns and the body, in the order in which they are written.
pub(crate) fn columns(table: &TableSpec) -> Vec<Column> {
    let key = if table.id_key {
        Int("key")
    } else {
        Bytes("key")
    };
    [&[key], table.columns, &[Bytes("body")]].concat()
}

pub(crate) fn column_names(table: &TableSpec) -> Vec<&'static str> {
    columns(table).into_iter().map(Column::name).collect()
}

/// How one database spells a table.
pub(crate) struct Dialect {
    pub int: &'static str,
    pub bytes: &'static str,
    pub table_options: fn(&TableSpec) -> String,
    /// What follows the column in an index, so that it is ordered by key.
    pub index_suffix: &'static str,
}

pub(crate) fn create_sql(tables: &[&TableSpec], dialect: &Dialect) -> String {
    let mut sql = String::new();
    for table in tables.iter().chain(&[FORMAT]) {
        let name = table.name;
        let columns: Vec<_> = columns(table)
            .into_iter()
            .map(|column| {
                format!(
                    "{} {}",
                    column.name(),
                    if let Int(_) = column {
                        dialect.int
                    } else {
                        dialect.bytes
                    }
                )
            })
            .collect();
        sql += &format!(
            "CREATE TABLE @{name} ({}, PRIMARY KEY (key)) {};\n",
            columns.join(", "),
            (dialect.table_options)(table)
        );
        for column in table.indexes {
            let suffix = dialect.index_suffix;
            sql += &format!(
                "CREATE INDEX {name}_by_{column} ON @{name} ({column}{suffix}) WHERE {column} IS NOT NULL;\n"
            );
        }
    }
    sql + &format!("INSERT INTO @format (key) VALUES ({FORMAT_VERSION});\n")
}
