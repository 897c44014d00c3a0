//! What sits on the elements of a process.

use std::collections::BTreeMap;

use weirgate_api::{ElementCounts, FaultField, FaultFilter};
use weirgate_engine::data::{Cell, Packed, Row, Span};
use weirgate_engine::hospital::{Cohort, Fault};
use weirgate_engine::process::{Instance, Occupancy, Step};

use crate::error::Result;
use crate::query::{Query, Stretch};
use crate::{Namespace, Search};

/// One element, in one version of its process or in all.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub process: &'a str,
    pub version: Option<u32>,
    pub id: &'a str,
}

impl Element<'_> {
    /// Narrows a search of instances to those that have an open fault on it, in any version.
    pub fn keep_faulted(self, query: &mut Query) {
        let (process, id) = (query.bind(self.process), query.bind(self.id));
        let (faults, cohorts) = (Fault::TABLE.name, Cohort::TABLE.name);
        // Counts are looked up row by row. As joins, they take quadratic time while PostgreSQL has no statistics.
        query.and(&format!(
            "0 < (SELECT count(*) FROM @{faults} AS fault WHERE fault.instance = t.key AND \
             0 < (SELECT count(*) FROM @{cohorts} AS alike WHERE alike.key = fault.cohort \
             AND coalesce(process, process) = {process} AND coalesce(element, element) = {id}))"
        ));
    }
}

impl Namespace {
    /// Those that have a step or an open fault, by id.
    pub async fn elements(
        &self,
        process: &str,
        version: Option<u32>,
    ) -> Result<Vec<ElementCounts>> {
        let mut counts = BTreeMap::<String, (u64, u64)>::new();
        for occupancy in self.occupied(process, version).await? {
            counts.entry(occupancy.element.to_string()).or_default().0 += occupancy.steps;
        }
        let filter = FaultFilter {
            process: Some(process.into()),
            version,
            ..FaultFilter::default()
        };
        let faults = self.faults(&filter, 0);
        for mut group in faults.groups(&[FaultField::Element]).await? {
            counts.entry(group.values.remove(0)).or_default().1 = group.count;
        }
        let view = |(element, (active, faulted))| ElementCounts {
            element,
            active,
            faulted,
        };
        Ok(counts.into_iter().map(view).collect())
    }

    async fn occupied(&self, process: &str, version: Option<u32>) -> Result<Vec<Occupancy>> {
        let all = Search::first(u32::MAX as usize, Occupancy::span_of(process, version));
        let mut rows = self.select::<Occupancy>(&all).await?;
        rows.retain(|row| row.steps > 0);
        Ok(rows)
    }

    /// The instances that meet `query` and have a step on the element, newest first.
    pub(crate) async fn instances_on(
        &self,
        element: Element<'_>,
        query: &Query<'_>,
        stretch: Stretch,
    ) -> Result<Vec<Instance>> {
        let mut occupied = self.occupied(element.process, element.version).await?;
        occupied.retain(|row| *row.element == *element.id);
        let oldest = occupied.iter().map(|row| row.oldest).min().unwrap_or(1);
        let newest = occupied.iter().map(|row| row.newest).max().unwrap_or(0);
        let (mut newest, mut found) = (newest.min(stretch.newest), Vec::new());
        let mut limit = stretch.limit;
        while newest >= oldest && found.len() < stretch.limit {
            let search = Search {
                span: Span::new(Packed::new().int(oldest), Packed::new().int(newest).end()),
                equal: vec![("element", Cell::text(Some(element.id)))],
                newest_first: true,
                limit,
            };
            let steps = self.select::<Step>(&search).await?;
            let Some(last) = steps.last() else { break };
            let ids = steps.iter().map(|step| step.path.instance().to_string());
            let way = format!("t.key IN ({})", Vec::from_iter(ids).join(", "));
            found.extend(query.rows::<Instance>(&[way]).await?);
            if steps.len() < limit {
                break;
            }
            // Other conditions may turn most of them down.
            (newest, limit) = (last.path.instance() - 1, (2 * limit).min(8192));
        }
        found.truncate(stretch.limit);
        Ok(found)
    }
}
