//! Reading the committed rows of a namespace, on any node.

use std::sync::Arc;

use weirgate_engine::data::{Cell, Finished, Key, Row, Span, TableSpec, decode};
use weirgate_engine::log::Event;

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

/// The table of the finished rows, that of the others, or both.
pub(crate) fn tables_of<R: Row>(finished: Option<bool>) -> Vec<&'static TableSpec>
where
    Finished<R>: Row,
{
    match finished {
        Some(true) => vec![Finished::<R>::TABLE],
        Some(false) => vec![R::TABLE],
        None => vec![R::TABLE, Finished::<R>::TABLE],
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
        self.select_from(&tables_of::<R>(finished), search).await
    }

    /// No row made before `time` has this id or a higher one, and none made since has a lower one.
    ///
    /// Ids rise with time, so bisection finds it, and no table needs an index on time.
    pub async fn first_id_since<R: Row>(&self, time: i64, made: fn(&R) -> i64) -> Result<i64>
    where
        Finished<R>: Row,
    {
        self.first_id_in(&tables_of::<R>(None), time, made).await
    }

    /// As [`Self::first_id_since`], for the positions of the log.
    pub async fn first_event_since(&self, time: i64) -> Result<i64> {
        self.first_id_in::<Event>(&[Event::TABLE], time, |event| event.at)
            .await
    }

    pub(crate) async fn first_id_in<R: Row>(
        &self,
        tables: &[&TableSpec],
        time: i64,
        made: fn(&R) -> i64,
    ) -> Result<i64> {
        let probe = async |first: i64, last: i64, newest_first| {
            let search = Search {
                newest_first,
                ..Search::first(1, Span::new(first, last))
            };
            let found = self.select_from::<R>(tables, &search).await?.pop();
            Result::<_>::Ok(found.map(|row| (row.key().id(), made(&row))))
        };
        let (mut low, mut high) = match (
            probe(0, i64::MAX, false).await?,
            probe(0, i64::MAX, true).await?,
        ) {
            (_, Some((newest, made))) if made < time => return Ok(newest + 1),
            (Some((oldest, made)), Some((newest, _))) if made < time => (oldest + 1, newest),
            _ => return Ok(0),
        };
        while low < high {
            let middle = low.midpoint(high);
            match probe(middle, high - 1, false).await? {
                Some((id, made)) if made < time => low = id + 1,
                _ => high = middle,
            }
        }
        Ok(low)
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
