//! How far a subscription is behind, and where that is heading. All of it is read from the log when someone asks.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use weirgate_api::{Duration, Lag, LagTrend, Rate};

use super::facts::Facts;
use super::{Cursor, Rule};
use crate::log::{self, Event, Log};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// Arrivals count as lasting once they have outrun the rate in so many spans in a row.
const SPANS: i64 = 3;
/// A span is the rate's period, but at least one of these. The longer one sees through bursts that keep coming.
const LEAST_SPANS_MS: [i64; 2] = [5000, 60_000];
/// The criteria are tried on at most so many events of a stretch of the log, and for so many steps.
const SAMPLE: u64 = 1024;
const SAMPLE_STEPS: u64 = 50_000;
/// A sample with so many matches needs no second opinion.
const ENOUGH_HITS: f64 = 50.0;
/// The speed of reading is known after so long.
const LEAST_READING_MS: i64 = 1000;

pub(crate) struct Forecast {
    pub lag: Lag,
    /// Set if matches keep arriving faster than its rate allows: for how long that has been seen.
    pub outrun_for: Option<Duration>,
    /// The work that the forecast took, in steps of evaluation.
    pub steps: u64,
}

/// Without a trend, which takes more work.
pub(crate) fn behind(tx: &mut Tx, cursor: &Cursor) -> Handled<Lag> {
    let log = Log::of(tx)?;
    let watermark = cursor.watermark(&log);
    let is_behind = watermark < log.head;
    let since = match is_behind {
        true => tx.require::<Event>(watermark + 1)?.at,
        false => tx.now(),
    };
    Ok(Lag {
        watermark: watermark.unsigned_abs(),
        events: log.head.abs_diff(watermark),
        time: Duration::of(tx.now() - since),
        trend: if is_behind {
            LagTrend::Reading
        } else {
            LagTrend::CaughtUp
        },
        arrival_rate: None,
        catch_up: (!is_behind).then_some(Duration::of(0)),
    })
}

/// For a subscription that is not stopped.
pub(crate) fn forecast(tx: &mut Tx, cursor: &Cursor, rule: &Rule, lag: Lag) -> Handled<Forecast> {
    let mut forecast = Forecast {
        lag,
        outrun_for: None,
        steps: 0,
    };
    if cursor.is_live || lag.events == 0 {
        return Ok(forecast);
    }
    let reading = cursor.reading.map(|(since, then)| (tx.now() - since, then));
    match (reading, cursor.pace.rate()) {
        (Some((millis @ LEAST_READING_MS.., then)), _) => forecast.by_reading(millis, then),
        (_, Some(rate)) => forecast.by_rate(tx, cursor, rule, rate)?,
        _ => {}
    }
    Ok(forecast)
}

impl Forecast {
    /// It has read as fast as it can for `millis`, and was `then` events behind before.
    fn by_reading(&mut self, millis: i64, then: u64) {
        let lag = &mut self.lag;
        let gained = then.checked_sub(lag.events).filter(|gained| *gained > 0);
        let left = |gained| (lag.events as f64 * millis as f64 / gained as f64) as i64;
        lag.catch_up = gained.map(left).map(Duration::of);
        lag.trend = gained.map_or(LagTrend::Growing, |_| LagTrend::Shrinking);
    }

    /// Rates are in matches a millisecond here.
    fn by_rate(&mut self, tx: &mut Tx, cursor: &Cursor, rule: &Rule, rate: Rate) -> Handled {
        let limit = f64::from(rate.count) / rate.per.millis() as f64;
        let spans = LEAST_SPANS_MS.map(|least| least.max(rate.per.millis()));
        let mut latest = 0.0;
        for span in spans.into_iter().rev() {
            let arrivals = self.arrivals(tx, cursor, rule, span, limit)?;
            latest = arrivals[0];
            let lasting = arrivals.into_iter().fold(f64::INFINITY, f64::min);
            if lasting > limit {
                self.outrun_for = Some(Duration::of(SPANS * span));
                self.lag.arrival_rate = Some(lasting * 1000.0);
                self.lag.trend = LagTrend::Growing;
                return Ok(());
            }
            if spans[0] == spans[1] {
                break;
            }
        }
        self.lag.arrival_rate = Some(latest * 1000.0);
        if latest >= limit {
            self.lag.trend = LagTrend::Growing;
            return Ok(());
        }
        let head = Log::of(tx)?.head;
        let backlog = self.matches(tx, cursor, rule, cursor.mark, head)?;
        // More arrive while it works off the backlog.
        let all = (backlog * limit / (limit - latest)).round() as u64;
        let finishes = cursor.pace.finishes(all);
        self.lag.catch_up = finishes.map(|at| Duration::of(at - tx.now()));
        self.lag.trend = LagTrend::Shrinking;
        Ok(())
    }

    /// The rates of matches in the last spans, newest first, up to the first that is within the limit.
    fn arrivals(
        &mut self,
        tx: &mut Tx,
        cursor: &Cursor,
        rule: &Rule,
        span: i64,
        limit: f64,
    ) -> Handled<Vec<f64>> {
        // A whole second, so that a question that waited for rows needs the same ones again.
        let now = tx.now() - tx.now() % 1000;
        let (mut rates, mut last) = (Vec::new(), log::position_before(tx, now)?);
        while rates.len() < SPANS as usize && rates.iter().all(|rate| *rate > limit) {
            let after = log::position_before(tx, now - span * (1 + rates.len() as i64))?;
            rates.push(self.matches(tx, cursor, rule, after, last)? / span as f64);
            last = after;
        }
        Ok(rates)
    }

    /// Estimates the matches after one position and up to another.
    fn matches(
        &mut self,
        tx: &mut Tx,
        cursor: &Cursor,
        rule: &Rule,
        after: i64,
        last: i64,
    ) -> Handled<f64> {
        let (mut tried, mut hits, mut steps) = (0.0, 0.0, 0);
        tx.each(sample(after, last), |tx, position| {
            if steps > SAMPLE_STEPS {
                return Ok(());
            }
            let event = tx.require::<Event>(position)?;
            let mut facts = Facts::of(&event);
            let verdict = rule.parsed().matches(tx, &mut facts);
            steps += 8 + facts.steps;
            match verdict {
                Err(Stop::Miss) => return Err(Stop::Miss),
                Ok(true) => hits += 1.0,
                Ok(false) | Err(_) => {}
            }
            tried += 1.0;
            Ok(())
        })?;
        self.steps += steps;
        let events = (last - after) as f64;
        if tried == events {
            return Ok(hits);
        }
        // The gaps between its own matches say more than a few hits, unless those show the traffic to have changed.
        let usual = 1.0 / cursor.spacing.max(1.0);
        let doubt = 1.0 + 3.0 * f64::sqrt(tried * usual * (1.0 - usual));
        let is_telling = hits >= ENOUGH_HITS || f64::abs(hits - tried * usual) > doubt;
        Ok(events * if is_telling { hits / tried } else { usual })
    }
}

/// One position in each block of the log. A stretch that has moved a little has nearly the same ones.
fn sample(after: i64, last: i64) -> impl Iterator<Item = i64> {
    let block = last.abs_diff(after).div_ceil(SAMPLE).next_power_of_two() as i64;
    let within = move |nth: i64| {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(nth);
        nth * block + (hash >> 1) as i64 % block
    };
    let positions = (after / block..=last / block).map(within);
    positions.filter(move |position| (after + 1..=last).contains(position))
}
