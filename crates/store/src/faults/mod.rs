//! Finding and counting faults. Both begin with the cohorts that a filter matches.

mod counting;
mod finding;

use std::ops::RangeInclusive;

use weirgate_api::{FaultCategory, FaultFilter, Id};
use weirgate_engine::data::{Cell, Finished, Row};
use weirgate_engine::hospital::Fault;

pub use self::counting::{Group, Trend};
use crate::Namespace;
use crate::database::Value;
use crate::error::Result;
use crate::query::{bounds_of, instances_between};

const OPEN: &str = Fault::TABLE.name;
const CLOSED: &str = Finished::<Fault>::TABLE.name;

/// The faults that match a filter.
pub struct Faults<'a> {
    rows: &'a Namespace,
    tables: &'static [&'static str],
    /// Conditions on a cohort `c` and on a fault `f`, each beginning with `AND`. Users' text is in `texts`.
    of_cohort: String,
    of_fault: String,
    texts: Vec<Vec<u8>>,
    since: Option<i64>,
    before: Option<i64>,
}

impl Namespace {
    /// The filter names no saved search.
    pub fn faults(&self, filter: &FaultFilter, now: i64) -> Faults<'_> {
        let category = filter.category.unwrap_or(FaultCategory::NeedsRecovery);
        let mut faults = Faults {
            rows: self,
            tables: match category {
                FaultCategory::NeedsRecovery => &[OPEN],
                FaultCategory::Any => &[OPEN, CLOSED],
                _ => &[CLOSED],
            },
            of_cohort: String::new(),
            of_fault: String::new(),
            texts: Vec::new(),
            since: filter.since.map(|since| since.millis(now)),
            before: filter.before.map(|before| before.millis(now)),
        };
        let category = Some(category).filter(|category| *category != FaultCategory::Any);
        for (field, value) in (FaultFilter {
            category,
            ..filter.clone()
        })
        .values()
        {
            let value = faults.bind(value);
            faults.of_cohort += &format!(" AND c.{field} = {value}");
        }
        if let Some(Id(instance)) = filter.instance {
            faults.of_fault += &format!(" AND f.instance = {instance}");
        }
        if let Some(key) = &filter.business_key {
            let key = faults.bind(key.clone());
            faults.of_fault += &format!(" AND f.business_key = {key}");
        }
        if let Some(variable) = &filter.variable {
            let bounds = bounds_of(variable).map(|bound| faults.bind(bound));
            faults.of_fault += &format!(" AND f.instance IN ({})", instances_between(bounds));
        }
        faults
    }
}

impl Faults<'_> {
    fn bind(&mut self, text: impl Into<Vec<u8>>) -> String {
        self.texts.push(text.into());
        format!("${}", self.texts.len())
    }

    /// `sql` holds `of_cohort`, and `of_fault` unless that is empty.
    async fn query(&self, sql: &str) -> Result<Vec<Vec<Value>>> {
        let texts = self.texts.iter().map(|text| Cell::Bytes(text));
        self.rows
            .database
            .query(sql, &texts.collect::<Vec<_>>())
            .await
    }

    /// The ids of the faults that were raised from one time on and before another.
    async fn ids_between(
        &self,
        since: Option<i64>,
        before: Option<i64>,
    ) -> Result<RangeInclusive<i64>> {
        let first_since = async |time: Option<i64>, unbounded| match time {
            Some(time) => {
                self.rows
                    .first_id_since(time, |fault: &Fault| fault.raised)
                    .await
            }
            None => Ok(unbounded),
        };
        Ok(first_since(since, 0).await?..=first_since(before, i64::MAX).await? - 1)
    }
}

fn between(ids: &RangeInclusive<i64>) -> String {
    format!("BETWEEN {} AND {}", ids.start(), ids.end())
}
