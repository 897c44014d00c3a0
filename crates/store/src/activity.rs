//! Work over time, from the engine's samples.

use std::collections::BTreeMap;

use weirgate_api::{Activity, ActivityPoint, Duration, Time};
use weirgate_engine::activity::{KEPT_STEPS, STEPS, Sample, Subject, Totals};
use weirgate_engine::data::{Cell, Head, Packed, Row, decode};
use weirgate_engine::log::Log;
use weirgate_engine::process::Process;
use weirgate_engine::queue::Queue;
use weirgate_engine::subscriptions::Cursor;

use crate::Namespace;
use crate::error::Result;

const SAMPLES: &str = Sample::TABLE.name;
/// Commits wait for one such deletion at most.
const DELETED_AT_ONCE: usize = 2048;

/// The steps of a chart.
pub struct Timeline {
    step: i64,
    starts: Vec<i64>,
}

impl Timeline {
    /// The finest steps that reach back by `within`, but not to before `earliest`.
    pub fn new(within: i64, earliest: i64, now: i64) -> Self {
        let [.., coarsest] = STEPS;
        let finest = STEPS.into_iter().find(|step| within <= step * KEPT_STEPS);
        let step = finest.unwrap_or(coarsest);
        let first = (now - within.min(step * KEPT_STEPS)).max(earliest).min(now);
        Self {
            step,
            starts: Vec::from_iter((first / step..=now / step).map(|nth| nth * step)),
        }
    }
}

impl Namespace {
    /// `None` if there is no such subject.
    pub async fn activity(&self, subject: &Subject, line: &Timeline) -> Result<Option<Activity>> {
        let Some((present, since)) = self.present(subject).await? else {
            return Ok(None);
        };
        let mut course = self.course(subject, present, line).await?;
        if let Subject::Subscription(_) = subject {
            let log = self.get::<Log>(0).await?.unwrap_or_default();
            let of_log = self.course(&Subject::Log, log.totals(), line).await?;
            for (own, log) in course.iter_mut().zip(of_log) {
                let behind = |watermark| log.arrived.saturating_sub(watermark);
                own.arrived = log.arrived;
                own.backlog = own.watermark.map_or(log.backlog, behind);
            }
        }
        let point = |(start, ends): (&i64, &[Totals])| {
            // What is older belongs to an earlier holder of the name.
            let (before, after) = match since - start {
                ..0 => (ends[0], ends[1]),
                late if late >= line.step => Default::default(),
                _ => {
                    let arrived = ends[0].arrived;
                    let none = Totals::default();
                    (Totals { arrived, ..none }, ends[1])
                }
            };
            ActivityPoint {
                at: Time::from_millis(*start),
                arrived: after.arrived.saturating_sub(before.arrived),
                completed: after.completed.saturating_sub(before.completed),
                faulted: after.faulted.saturating_sub(before.faulted),
                backlog: after.backlog,
                open_faults: after.open_faults,
            }
        };
        let points = line.starts.iter().zip(course.windows(2)).map(point);
        Ok(Some(Activity {
            step: Duration::of(line.step),
            points: points.collect(),
        }))
    }

    /// The counters now, and when they began.
    async fn present(&self, subject: &Subject) -> Result<Option<(Totals, i64)>> {
        let totals = match subject {
            Subject::Namespace => self.get::<Head>(0).await?.map(|head| head.totals),
            Subject::Queue(name) => self.get(&**name).await?.as_ref().map(Queue::totals),
            Subject::Process(name) => self.get(&**name).await?.as_ref().map(Process::totals),
            Subject::Log => self.get(0).await?.as_ref().map(Log::totals),
            Subject::Subscription(name) => {
                let cursor = self.get::<Cursor>(&**name).await?;
                return Ok(cursor.map(|cursor| (cursor.totals(), cursor.meter.since)));
            }
        };
        Ok(totals.map(|totals| (totals, -1)))
    }

    /// The counters at the start of each step, and then `present`.
    async fn course(
        &self,
        subject: &Subject,
        present: Totals,
        Timeline { step, starts }: &Timeline,
    ) -> Result<Vec<Totals>> {
        let key = |start: &i64| Sample::key_of(subject, *step, *start);
        let keys = Vec::from_iter(starts.iter().map(key));
        let places = Vec::from_iter((1..=keys.len()).map(|nth| format!("${nth}"))).join(", ");
        let sql = format!("SELECT body FROM @{SAMPLES} WHERE key IN ({places})");
        let keys = Vec::from_iter(keys.iter().map(Cell::from));
        let mut samples = BTreeMap::new();
        for row in self.database.query(&sql, &keys).await? {
            let sample: Sample = decode(row[0].bytes())?;
            samples.insert(sample.start, sample.totals);
        }
        let at = |start: &i64| samples.range(start..).next().map_or(present, |it| *it.1);
        Ok(starts.iter().map(at).chain([present]).collect())
    }

    /// Deletes those that no chart reaches any more. The engine never reads a sample, so this needs no fence.
    pub async fn delete_old_samples(&self, now: i64) -> Result<()> {
        let sql = format!(
            "DELETE FROM @{SAMPLES} WHERE key IN \
             (SELECT key FROM @{SAMPLES} WHERE key < $1 ORDER BY key LIMIT {DELETED_AT_ONCE}) RETURNING key"
        );
        let expired = Packed::new().int(now);
        let expired = [Cell::Bytes(expired.bytes())];
        while self.database.query(&sql, &expired).await?.len() == DELETED_AT_ONCE {}
        Ok(())
    }
}
