//! The faults themselves: a page of them, or the ids of all.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use weirgate_api::FaultCategory;
use weirgate_engine::data::decode;
use weirgate_engine::hospital::Fault;

use super::{CLOSED, Faults, OPEN, between};
use crate::database::Value;
use crate::error::Result;

/// How many cohorts one statement looks into.
const COHORTS_AT_ONCE: usize = 32;

impl Faults<'_> {
    /// Newest first, from the id `newest` down. Also gives the id with which the next page begins.
    pub async fn page(&self, newest: i64, size: usize) -> Result<(Vec<Fault>, Option<i64>)> {
        let ids = self.ids_between(self.since, self.before).await?;
        let ids = *ids.start()..=newest.min(*ids.end());
        // Asking for open faults alone picks no cohorts.
        let picks_cohorts = self.texts.len() > usize::from(self.tables == [OPEN]);
        let mut found = match picks_cohorts && self.of_fault.is_empty() {
            true => self.newest_by_cohort(ids, size + 1).await?,
            false => self.newest_by_fault(ids, size + 1).await?,
        };
        let next = found.get(size).copied();
        found.truncate(size);
        Ok((self.with_ids(&found).await?, next))
    }

    /// The ids of the oldest open ones, sorted.
    pub async fn open_ids(&self, most: usize) -> Result<Vec<i64>> {
        let Self {
            of_cohort,
            of_fault,
            ..
        } = self;
        let ids = between(&self.ids_between(self.since, self.before).await?);
        // As one value, since a million rows would cost many times as much to send and to hold.
        let sql = format!(
            "SELECT string_agg(CAST(key AS TEXT), ',') FROM (SELECT f.key FROM @{OPEN} AS f \
             WHERE f.cohort IN (SELECT c.key FROM @cohorts AS c WHERE TRUE{of_cohort}) AND f.key {ids}{of_fault} \
             ORDER BY f.key + 0 LIMIT {most}) AS found"
        );
        let listed = self.query(&sql).await?[0][0].text();
        let ids = listed
            .split_terminator(',')
            .map(|id| id.parse().expect("an id"));
        let mut ids: Vec<i64> = ids.collect();
        ids.sort_unstable();
        Ok(ids)
    }

    async fn newest_by_fault(&self, ids: RangeInclusive<i64>, limit: usize) -> Result<Vec<i64>> {
        let (
            Self {
                of_cohort,
                of_fault,
                ..
            },
            ids,
        ) = (self, between(&ids));
        // As a value, the subquery cannot be turned into a join that begins with the cohorts. The limit is as below.
        let part = |table: &&str| {
            format!(
                "SELECT * FROM (SELECT f.key FROM @{table} AS f WHERE f.key {ids}{of_fault} \
                 AND (SELECT 1 FROM @cohorts AS c WHERE c.key = f.cohort{of_cohort}) = 1 \
                 ORDER BY f.key DESC LIMIT (SELECT {limit})) AS part"
            )
        };
        let found = self
            .query(&newest_of(self.tables.iter().map(part), limit))
            .await?;
        Ok(first_column(&found).collect())
    }

    /// Goes through the cohorts by their newest fault, until none of the rest can have one that makes the page.
    async fn newest_by_cohort(
        &self,
        mut ids: RangeInclusive<i64>,
        limit: usize,
    ) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT c.key, c.newest, c.category FROM @cohorts AS c WHERE TRUE{}",
            self.of_cohort
        );
        let mut cohorts = self.query(&sql).await?;
        cohorts.sort_by_key(|cohort| Reverse(cohort[1].int()));
        let mut found = Vec::new();
        for cohorts in cohorts.chunks(COHORTS_AT_ONCE) {
            if cohorts[0][1].int() < *ids.start() {
                break;
            }
            let part = |cohort: &Vec<Value>| {
                let is_open = cohort[2].bytes() == FaultCategory::NeedsRecovery.as_str().as_bytes();
                let (table, id) = (if is_open { OPEN } else { CLOSED }, cohort[0].int());
                // With `=`, PostgreSQL may walk the whole table by key, in the hope of meeting the cohort soon.
                // With a plain limit and no statistics yet, it reads the whole cohort and sorts it.
                format!(
                    "SELECT * FROM (SELECT key FROM @{table} WHERE cohort IN ({id}, {id}) AND key {} \
                     ORDER BY cohort DESC, key DESC LIMIT (SELECT {limit})) AS part",
                    between(&ids)
                )
            };
            let sql = newest_of(cohorts.iter().map(part), limit);
            found.extend(first_column(&self.rows.database.query(&sql, &[]).await?));
            found.sort_unstable_by_key(|id| Reverse(*id));
            found.dedup();
            found.truncate(limit);
            if found.len() == limit {
                ids = found[limit - 1] + 1..=*ids.end();
            }
        }
        Ok(found)
    }

    async fn with_ids(&self, ids: &[i64]) -> Result<Vec<Fault>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let listed: Vec<_> = ids.iter().map(i64::to_string).collect();
        let part = |table| {
            format!(
                "SELECT key, body FROM @{table} WHERE key IN ({})",
                listed.join(", ")
            )
        };
        let sql = newest_of(self.tables.iter().map(part), ids.len());
        let rows = self.rows.database.query(&sql, &[]).await?;
        rows.iter().map(|row| Ok(decode(row[1].bytes())?)).collect()
    }
}

fn newest_of(parts: impl Iterator<Item = String>, limit: usize) -> String {
    let parts: Vec<_> = parts.collect();
    format!(
        "{} ORDER BY key DESC LIMIT {limit}",
        parts.join(" UNION ALL ")
    )
}

fn first_column(rows: &[Vec<Value>]) -> impl Iterator<Item = i64> {
    rows.iter().map(|row| row[0].int())
}
