//! Counts of faults. They come from cohorts and tallies; faults are read only for the odd milliseconds at a window's edges.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use weirgate_api::FaultField;
use weirgate_engine::data::{Cell, Key};
use weirgate_engine::hospital::Period;

use super::{Faults, between};
use crate::database::Value;
use crate::error::Result;

#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    pub values: Vec<String>,
    pub count: u64,
    pub first_seen: i64,
    pub last_seen: i64,
}

pub struct Trend {
    pub from: i64,
    pub step: i64,
    pub counts: BTreeMap<Vec<String>, [u64; Trend::STEPS]>,
}

impl Trend {
    pub const STEPS: usize = 12;
}

/// Where a count is read from.
enum Source {
    Cohorts,
    /// The times are whole periods.
    Tallies(Period, Range<i64>),
    Faults(Option<i64>, Option<i64>),
}

impl Faults<'_> {
    pub async fn count(&self) -> Result<u64> {
        Ok(self.groups(&[]).await?.first().map_or(0, |all| all.count))
    }

    /// The largest first.
    pub async fn groups(&self, by: &[FaultField]) -> Result<Vec<Group>> {
        let mut merged = BTreeMap::<_, Group>::new();
        for source in self.sources().await? {
            for group in self.read(&source, by, None).await? {
                let add = |sum: &mut Group| {
                    sum.count += group.count;
                    sum.first_seen = sum.first_seen.min(group.first_seen);
                    sum.last_seen = sum.last_seen.max(group.last_seen);
                };
                merged
                    .entry(group.values.clone())
                    .and_modify(add)
                    .or_insert(group);
            }
        }
        let mut groups: Vec<_> = merged.into_values().collect();
        groups.sort_by_key(|group| Reverse(group.count));
        Ok(groups)
    }

    /// Whole minutes or hours that cover the window, or else the last hour.
    pub async fn trend(&self, by: &[FaultField], now: i64) -> Result<Trend> {
        let (steps, hour) = (Trend::STEPS as i64, Period::Hour.millis());
        let last = self.before.map_or(now, |before| now.min(before - 1));
        let period = match self.since.is_some_and(|since| last - since > steps * hour) {
            true => Period::Hour,
            false => Period::Minute,
        };
        let end = period.start_of(last) + period.millis();
        let length = self.since.map_or(hour, |since| (end - since).max(1));
        let step = ((length - 1) / (steps * period.millis()) + 1) * period.millis();
        let from = end - steps * step;
        let source = match self.of_fault.is_empty() {
            true => Source::Tallies(period, from..end),
            false => Source::Faults(Some(from), Some(end)),
        };
        let mut counts = BTreeMap::<_, [u64; Trend::STEPS]>::new();
        for group in self.read(&source, by, Some((from, step))).await? {
            let slot = ((group.first_seen - from) / step).clamp(0, steps - 1);
            counts.entry(group.values).or_default()[slot as usize] += group.count;
        }
        Ok(Trend { from, step, counts })
    }

    async fn sources(&self) -> Result<Vec<Source>> {
        if !self.of_fault.is_empty() {
            return Ok(vec![Source::Faults(self.since, self.before)]);
        }
        if (self.since, self.before) == (None, None) {
            return Ok(vec![Source::Cohorts]);
        }
        let Some(all) = self.read(&Source::Cohorts, &[], None).await?.pop() else {
            return Ok(Vec::new());
        };
        // An edge that cuts off no fault may move out to a whole hour.
        let since = self.since.filter(|since| *since > all.first_seen);
        let before = self.before.filter(|before| *before <= all.last_seen);
        if (since, before) == (None, None) {
            return Ok(vec![Source::Cohorts]);
        }
        let hour = Period::Hour;
        let first = since.unwrap_or(hour.start_of(all.first_seen));
        let end = before.unwrap_or(hour.start_of(all.last_seen) + hour.millis());
        Ok(cover(first..end, &Period::ALL))
    }

    /// With `slots`, a start and a length, each group is split by time.
    async fn read(
        &self,
        source: &Source,
        by: &[FaultField],
        slots: Option<(i64, i64)>,
    ) -> Result<Vec<Group>> {
        let Self {
            of_cohort,
            of_fault,
            texts,
            ..
        } = self;
        let mut parameters: Vec<_> = texts.iter().map(|text| Cell::Bytes(text)).collect();
        let keys: [Key; 2];
        let joined =
            |counts: String| format!("({counts}) AS n JOIN @cohorts AS c ON c.key = n.cohort");
        let (counts, from) = match source {
            Source::Cohorts => ('c', "@cohorts AS c".into()),
            Source::Tallies(period, times) => {
                keys = [times.start, times.end].map(|time| period.prefix(time).into());
                parameters.extend(keys.iter().map(Cell::from));
                let (first, end) = (parameters.len() - 1, parameters.len());
                (
                    'n',
                    joined(format!(
                        "SELECT * FROM @tallies WHERE key BETWEEN ${first} AND ${end}"
                    )),
                )
            }
            Source::Faults(since, before) => {
                let ids = between(&self.ids_between(*since, *before).await?);
                let split = if slots.is_some() { ", f.raised" } else { "" };
                let part = |table| {
                    format!(
                        "SELECT f.cohort, count(*) AS faults, min(f.raised) AS first_seen, max(f.raised) AS last_seen \
                         FROM @{table} AS f WHERE f.key {ids}{of_fault} GROUP BY f.cohort + 0, f.cohort{split}"
                    )
                };
                let parts: Vec<_> = self.tables.iter().map(part).collect();
                ('n', joined(parts.join(" UNION ALL ")))
            }
        };
        let fields: Vec<_> = by
            .iter()
            .map(|field| format!("c.{}", field.as_str()))
            .collect();
        let slot = slots.map(|(from, step)| format!("(n.first_seen - {from}) / {step}"));
        let groups = match [&fields[..], slot.as_slice()].concat().join(", ") {
            none if none.is_empty() => none,
            some => format!("GROUP BY {some}"),
        };
        let values: String = fields.iter().map(|field| format!(", {field}")).collect();
        let sql = format!(
            "SELECT CAST(sum({counts}.faults) AS BIGINT), min({counts}.first_seen), max({counts}.last_seen){values} \
             FROM {from} WHERE TRUE{of_cohort} {groups}"
        );
        let rows = self.rows.database.query(&sql, &parameters).await?;
        let group = |row: &Vec<Value>| Group {
            count: row[0].int().unsigned_abs(),
            first_seen: row[1].int(),
            last_seen: row[2].int(),
            values: row[3..].iter().map(Value::text).collect(),
        };
        Ok(rows
            .iter()
            .map(group)
            .filter(|group| group.count > 0)
            .collect())
    }
}

/// As much as can be by the longest period, and what is left at each edge by the shorter ones.
fn cover(times: Range<i64>, periods: &[Period]) -> Vec<Source> {
    if times.is_empty() {
        return Vec::new();
    }
    let [period, shorter @ ..] = periods else {
        return vec![Source::Faults(Some(times.start), Some(times.end))];
    };
    let whole = period.start_of(times.start + period.millis() - 1)..period.start_of(times.end);
    if whole.is_empty() {
        return cover(times, shorter);
    }
    let mut sources = cover(times.start..whole.start, shorter);
    sources.extend(cover(whole.end..times.end, shorter));
    sources.push(Source::Tallies(*period, whole));
    sources
}
