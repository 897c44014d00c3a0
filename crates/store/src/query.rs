//! A search of tables whose key is an id, put together condition by condition.

use weirgate_api::{Moment, VariableValue};
use weirgate_engine::data::{Cell, Row, TableSpec, decode};
use weirgate_engine::process::Indexed;

use crate::Namespace;
use crate::database::Value;
use crate::error::Result;

/// Which part of a list is wanted.
#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    /// The id with which it begins. It goes down from there.
    pub newest: i64,
    pub limit: usize,
    /// What times such as "an hour ago" count from.
    pub now: i64,
}

/// Conditions on a row `t`. Users' text is in `values`.
pub(crate) struct Query<'a> {
    rows: &'a Namespace,
    tables: Vec<&'static TableSpec>,
    stretch: Stretch,
    oldest: i64,
    conditions: String,
    values: Vec<Vec<u8>>,
}

/// The keys between which the instances with this value are.
pub(crate) fn bounds_of(variable: &VariableValue) -> [Vec<u8>; 2] {
    let (path, value) = variable.name_and_value();
    let prefix = Indexed::prefix(path, value);
    [prefix.bytes().into(), prefix.end().bytes().into()]
}

/// Selects their ids. `first` and `last` stand for what [`bounds_of`] gave.
pub(crate) fn instances_between([first, last]: [String; 2]) -> String {
    let table = Indexed::TABLE.name;
    format!("SELECT instance FROM @{table} WHERE key BETWEEN {first} AND {last}")
}

impl<'a> Query<'a> {
    pub fn new(rows: &'a Namespace, tables: &[&'static TableSpec], stretch: Stretch) -> Self {
        Self {
            rows,
            tables: tables.into(),
            stretch,
            oldest: 0,
            conditions: String::new(),
            values: Vec::new(),
        }
    }

    pub fn bind(&mut self, value: impl Into<Vec<u8>>) -> String {
        self.values.push(value.into());
        format!("${}", self.values.len())
    }

    pub fn and(&mut self, condition: &str) {
        self.conditions += &format!(" AND ({condition})");
    }

    /// With `is_aside`, the column's index is not used, because another condition finds far fewer rows.
    pub fn equal(&mut self, column: &str, value: Option<Cell>, is_aside: bool) {
        let column = match is_aside {
            true => format!("coalesce(t.{column}, t.{column})"),
            false => format!("t.{column}"),
        };
        let test = match value {
            None => return,
            Some(Cell::Null) => "IS NULL".into(),
            Some(Cell::Int(int)) => format!("= {int}"),
            Some(Cell::Bytes(bytes)) => format!("= {}", self.bind(bytes)),
        };
        self.and(&format!("{column} {test}"));
    }

    pub fn text(&mut self, column: &str, value: &Option<String>, is_aside: bool) {
        let value = value.as_ref().map(|text| Cell::text(Some(text)));
        self.equal(column, value, is_aside);
    }

    pub fn instances_with(&mut self, variable: &VariableValue) -> String {
        instances_between(bounds_of(variable).map(|bound| self.bind(bound)))
    }

    /// Narrows it to the rows that were made from one time on and before another.
    pub async fn made<R: Row>(
        &mut self,
        [since, before]: [Option<Moment>; 2],
        made: fn(&R) -> i64,
    ) -> Result<()> {
        let (rows, tables, now) = (self.rows, &self.tables, self.stretch.now);
        if let Some(since) = since {
            self.oldest = rows.first_id_in(tables, since.millis(now), made).await?;
        }
        if let Some(before) = before {
            let first_later = rows.first_id_in(tables, before.millis(now), made).await?;
            self.stretch.newest = self.stretch.newest.min(first_later - 1);
        }
        Ok(())
    }

    /// The rows that meet the conditions and any of `ways`, newest first. Each way can use an index of its own.
    pub async fn rows<R: Row>(&self, ways: &[String]) -> Result<Vec<R>> {
        let (oldest, Stretch { newest, limit, .. }) = (self.oldest, self.stretch);
        let part = |table: &TableSpec, way| {
            format!(
                "SELECT * FROM (SELECT t.key, t.body FROM @{} AS t WHERE {way} \
                 AND t.key BETWEEN {oldest} AND {newest}{} ORDER BY t.key DESC LIMIT {limit}) AS part",
                table.name, self.conditions
            )
        };
        let tables = self.tables.iter();
        let parts = tables.flat_map(|table| ways.iter().map(|way| part(table, way)));
        let parts = Vec::from_iter(parts).join(" UNION ");
        let sql = format!("{parts} ORDER BY key DESC LIMIT {limit}");
        let values = Vec::from_iter(self.values.iter().map(|value| Cell::Bytes(value)));
        let found = self.rows.database.query(&sql, &values).await?;
        let body = |row: &Vec<Value>| Ok(decode(row[1].bytes())?);
        found.iter().map(body).collect()
    }

    pub async fn all_rows<R: Row>(&self) -> Result<Vec<R>> {
        self.rows(&["TRUE".into()]).await
    }
}
