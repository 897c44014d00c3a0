//! When each alert is checked.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use weirgate_api::{AlertDefinition, Moment};
use weirgate_engine::Command;
use weirgate_engine::alerts::{Alert, MAX_ALERTS, Report, View, Watched};
use weirgate_engine::data::Row;
use weirgate_store::Search;

use super::{Links, change_of, faults, findings, insist, is_passing, queues, subscriptions, tell};
use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::Node;

/// For what changes as time passes.
const TICK_MS: i64 = 1000;
const DOCTOR_TICK_MS: i64 = 2000;
/// The doctor takes a worker for gone that has not yet found its way back to a server that has just started.
const SETTLING_MS: i64 = 15_000;
/// After a round it rests so many times as long as the looking took, within these bounds.
const REST: u32 = 4;
const RESTS: (Duration, Duration) = (Duration::from_millis(200), Duration::from_secs(5));
/// A long sleep ends early, in case the clock has been set.
const LONGEST_SLEEP_MS: i64 = 60_000;

#[derive(Clone)]
struct Rule {
    alert: Alert,
    settings: AlertDefinition,
    /// `None` while only a change of faults can change its outcome.
    due: Option<i64>,
}

pub(super) async fn follow(node: &Node, namespace: &Hosted) {
    let (mut revision, mut faults) = (namespace.revision.clone(), namespace.faults_changed.clone());
    let read = async || {
        let alerts = insist(namespace, "alerts", || stored(namespace)).await;
        Vec::from_iter(alerts.into_iter().map(|alert| Rule::new(alert, Some(0))))
    };
    revision.mark_unchanged();
    let mut rules = read().await;
    let settled = namespace.now() + SETTLING_MS;
    let of_doctor = rules.iter().filter(|rule| rule.settings.doctor.is_some());
    let settling: Vec<_> = of_doctor.map(|rule| rule.alert.name.clone()).collect();
    loop {
        for rule in &mut rules {
            if rule.settings.doctor.is_some() && settling.contains(&rule.alert.name) {
                rule.due = rule.due.max(Some(settled));
            }
        }
        let (checked, took) = insist(namespace, "alerts", || {
            round(node, namespace, rules.clone())
        })
        .await;
        rules = checked;
        sleep((took * REST).clamp(RESTS.0, RESTS.1)).await;
        let next = rules.iter().filter_map(|rule| rule.due).min();
        let wait = next.map_or(0, |due| (due - namespace.now()).clamp(0, LONGEST_SLEEP_MS));
        tokio::select! {
            biased;
            () = change_of(&mut revision) => rules = read().await,
            () = change_of(&mut faults), if rules.iter().any(Rule::follows_faults) => {
                for rule in rules.iter_mut().filter(|rule| rule.follows_faults()) {
                    rule.due = Some(0);
                }
            }
            () = sleep(Duration::from_millis(wait.unsigned_abs())), if next.is_some() => {}
        }
    }
}

async fn stored(namespace: &Hosted) -> Result<Vec<Alert>, Refusal> {
    let search = Search::first(MAX_ALERTS, Alert::TABLE.everything());
    Ok(namespace.rows.select(&search).await?)
}

/// Checks the rules that are due, with one commit at most. Gives all as they are then, and how long the looking took.
async fn round(
    node: &Node,
    namespace: &Hosted,
    mut rules: Vec<Rule>,
) -> Result<(Vec<Rule>, Duration), Refusal> {
    let (began, now, mut reports) = (Instant::now(), namespace.now(), Vec::new());
    for rule in rules
        .iter_mut()
        .filter(|rule| rule.due.is_some_and(|due| due <= now))
    {
        let (view, tick) = match rule.look(node, namespace).await {
            Ok((view, tick)) => (Ok(view), tick),
            Err(refusal) if is_passing(&refusal) => return Err(refusal),
            Err(refusal) => (Err(refusal.rejection.detail), None),
        };
        rule.due = tick.map(|tick| now + tick);
        reports.extend(rule.report(view));
    }
    let took = began.elapsed();
    if !reports.is_empty() {
        tell(namespace, reports).await?;
        // For an alert that was added or deleted meanwhile, a revision is on its way.
        for alert in stored(namespace).await? {
            if let Some(rule) = rules.iter_mut().find(|rule| rule.alert.name == alert.name) {
                let is_clearing = alert
                    .firing
                    .iter()
                    .any(|episode| episode.clear_since.is_some());
                *rule = Rule::new(alert, rule.due.or(is_clearing.then_some(now + TICK_MS)));
            }
        }
    }
    Ok((rules, took))
}

impl Rule {
    /// `due` is for an alert without a schedule.
    fn new(alert: Alert, due: Option<i64>) -> Self {
        Self {
            settings: alert.settings(),
            due: alert.next_check.or(due),
            alert,
        }
    }

    fn follows_faults(&self) -> bool {
        self.settings.faults.is_some() && self.alert.next_check.is_none()
    }

    /// `None` if it would change nothing.
    fn report(&self, view: Result<View, String>) -> Option<Command> {
        let alert = &self.alert;
        let is_quiet = alert.firing.is_empty() && alert.problem.is_none();
        let is_clear = view
            .as_ref()
            .is_ok_and(|view| view.sightings.iter().all(|seen| !seen.fires));
        (!(is_quiet && is_clear) || alert.next_check.is_some()).then(|| {
            let (alert, settings) = (alert.name.to_string(), self.settings.clone());
            Command::Report(
                Report {
                    alert,
                    settings,
                    view,
                }
                .into(),
            )
        })
    }

    /// Also says how soon time alone calls for another look.
    async fn look(&self, node: &Node, namespace: &Hosted) -> Result<(View, Option<i64>), Refusal> {
        let settings = &self.settings;
        let links = Links {
            base: &node.public_url,
            namespace: &namespace.name,
        };
        Ok(match Watched::by(settings)? {
            Watched::Faults(filter) => {
                let filter = namespace.resolve(filter.clone()).await?;
                let is_firing = !self.alert.firing.is_empty();
                let view = faults::look(namespace, links, settings, &filter, is_firing).await?;
                let slides = |edge| matches!(edge, Some(Moment::Ago(_)));
                let may_fall = settings.within.is_some() || slides(filter.since);
                let is_moving = slides(filter.before) || (may_fall && !view.sightings.is_empty());
                (view, is_moving.then_some(TICK_MS))
            }
            Watched::Queues => (
                queues::look(namespace, links, settings).await?,
                Some(TICK_MS),
            ),
            Watched::Subscriptions => (
                subscriptions::look(namespace, links, settings).await?,
                Some(TICK_MS),
            ),
            Watched::Doctor(filter) => {
                let view = findings::look(node, namespace, links, settings, filter).await?;
                (view, Some(DOCTOR_TICK_MS))
            }
        })
    }
}
