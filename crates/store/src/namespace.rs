//! Reading the committed rows of a namespace, on any node.

use std::sync::Arc;

use weirgate_engine::data::{Cell, Finished, Key, Row, Span, TableSpec, decode};

use crate::database::Database;
use crate::error::Result;

#[derive(Clone)]
pub struct Namespace {
    pub(crate) number: i64,
    pub database: Arc<dyn Database>,
}

pub struct Search<'a> {
    pub span: Span,
    /// Query columns and the values that they must have. A null value asks for nothing.
    pub equal: Vec<(&'static str, Cell<'a>)>,
    pub newest_first: bool,
    pub limit: usize,
}

impl Search<'_> {
    pub fn first(limit: usize, span: Span) -> Self {
        Self {
            span,
            equal: Vec::new(),
            newest_first: false,
            limit,
        }
    }
}

impl Namespace {
    pub async fn get<R: Row>(&self, key: impl Into<Key>) -> Result<Option<R>> {
        Ok(self
            .select(&Search::first(1, Span::only(key.into())))
            .await?
            .pop())
    }

    /// Looks in the history table too.
    pub async fn find<R: Row>(&self, id: i64) -> Result<Option<R>>
    where
        Finished<R>: Row,
    {
        Ok(self
            .search(None, &Search::first(1, Span::only(id.into())))
            .await?
            .pop())
    }

    pub async fn select<R: Row>(&self, search: &Search<'_>) -> Result<Vec<R>> {
        self.select_from(&[R::TABLE], search).await
    }

    /// Looks among the finished rows, the others, or both in one snapshot.
    pub async fn search<R: Row>(
        &self,
        finished: Option<bool>,
        search: &Search<'_>,
    ) -> Result<Vec<R>>
    where
        Finished<R>: Row,
    {
        let tables = [R::TABLE, Finished::<R>::TABLE];
        self.select_from(
            finished.map_or(&tables[..], |finished| {
                &tables[usize::from(finished)..][..1]
            }),
            search,
        )
        .await
    }

    async fn select_from<R: Row>(
        &self,
        tables: &[&TableSpec],
        search: &Search<'_>,
    ) -> Result<Vec<R>> {
        let mut parameters = vec![
            Cell::from(&search.span.first),
            Cell::from(&search.span.last),
            Cell::Int(search.limit as i64),
        ];
        let mut condition = String::from("key BETWEEN $1 AND $2");
        for (column, value) in search
            .equal
            .iter()
            .filter(|(_, value)| *value != Cell::Null)
        {
            parameters.push(*value);
            condition += &format!(" AND {column} = ${}", parameters.len());
        }
        let order = format!(
            "ORDER BY key {} LIMIT $3",
            if search.newest_first { "DESC" } else { "ASC" }
        );
        let parts: Vec<_> = tables
            .iter()
            .map(|table| {
                format!(
                    "SELECT * FROM (SELECT key, body FROM @{} WHERE {condition} {order}) AS part",
                    table.name
                )
            })
            .collect();
        let rows = self
            .database
            .query(
                &format!("{} {order}", parts.join(" UNION ALL ")),
                &parameters,
            )
            .await?;
        rows.iter().map(|row| Ok(decode(row[1].bytes())?)).collect()
    }
}
