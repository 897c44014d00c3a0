//! How episodes begin and end, and what the channels are told.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use minicbor::{Decode, Encode};
use serde_json::json;
use weirgate_api::plain::escaped;
use weirgate_api::{self as api, AlertDefinition, Id, Json, Notification, Time};

use super::{Alert, rules};
use crate::definitions::Happening;
use crate::diagnosis::wording::{length, time};
use crate::limits::{MAX_KEY_BYTES, cut};
use crate::queue::{self, targets};
use crate::rejection::Handled;
use crate::tx::Tx;

/// Of one alert. All further things share one episode, so that no flood of notifications comes.
const MAX_FIRING: usize = 20;
const OTHERS: &str = "others";
const KEPT: usize = 20;

/// What one check of an alert came to.
#[derive(Debug, Clone)]
pub struct Report {
    pub alert: String,
    /// As they were for the check.
    pub settings: AlertDefinition,
    /// An error says why the check cannot be made.
    pub view: Result<View, String>,
}

#[derive(Debug, Clone, Default)]
pub struct View {
    pub sightings: Vec<Sighting>,
    /// For the notification that an episode is over.
    pub remains: Option<String>,
}

/// Something that keeps an episode going.
#[derive(Debug, Clone, Default)]
pub struct Sighting {
    pub about: String,
    /// It has reached the threshold, and so also begins an episode.
    pub fires: bool,
    pub summary: String,
    pub link: String,
    /// The rest of the notification.
    pub lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Episode {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub about: String,
    #[n(2)]
    pub summary: String,
    #[n(3)]
    link: String,
    #[n(4)]
    pub began: i64,
    #[n(5)]
    pub clear_since: Option<i64>,
    #[n(6)]
    ended: Option<i64>,
    #[n(7)]
    notified: Vec<String>,
}

/// Reporting the same twice changes nothing, so the watcher may resend.
pub(crate) fn report(tx: &mut Tx, report: &Report) -> Handled {
    let found = tx.get::<Alert>(&*report.alert)?;
    let Some(before) = found.filter(|alert| alert.settings() == report.settings) else {
        return Ok(());
    };
    let mut alert = Arc::unwrap_or_clone(before.clone());
    alert.next_check = rules::next_check(&report.settings, tx.now())?;
    alert.problem = report.view.as_ref().err().cloned();
    // While it cannot be checked, nothing is known to be over.
    if let Ok(view) = &report.view {
        alert.follow(tx, &report.settings, view)?;
    }
    let state = |alert: &Alert| {
        (
            alert.firing.clone(),
            alert.problem.clone(),
            alert.next_check,
        )
    };
    if state(&alert) != state(&before) {
        tx.put(alert);
    }
    Ok(())
}

impl Alert {
    fn follow(&mut self, tx: &mut Tx, settings: &AlertDefinition, view: &View) -> Handled {
        let (now, seen) = (tx.now(), self.admit(tx, &view.sightings));
        for mut episode in mem::take(&mut self.firing) {
            if let Some(sighting) = seen.get(&episode.about) {
                episode.go_on(tx, &self.name, &settings.notify, sighting)?;
            } else if now - *episode.clear_since.get_or_insert(now) >= rules::clear_after(settings)
            {
                let how = view.remains.as_deref().unwrap_or_default();
                episode.end(tx, &self.name, "is over", how)?;
                self.past.insert(0, episode);
                continue;
            }
            self.firing.push(episode);
        }
        self.past.truncate(KEPT);
        Ok(())
    }

    /// Begins the episodes that are due, and gives the sighting for each episode that has one.
    fn admit(&mut self, tx: &mut Tx, sightings: &[Sighting]) -> BTreeMap<String, Sighting> {
        let (mut seen, mut others) = (BTreeMap::new(), Vec::new());
        for sighting in sightings {
            if !self.has_episode(&sighting.about) {
                if !sighting.fires {
                    continue;
                }
                if self.firing.len() >= MAX_FIRING {
                    others.push(sighting);
                    continue;
                }
                self.begin(tx, sighting);
            }
            let about = sighting.about.clone();
            seen.entry(about).or_insert_with(|| sighting.clone());
        }
        if let [first, ..] = others[..] {
            let together = Sighting {
                about: OTHERS.into(),
                summary: format!("{} more, such as {}", others.len(), first.summary),
                ..first.clone()
            };
            if !self.has_episode(OTHERS) {
                self.begin(tx, &together);
            }
            seen.insert(OTHERS.into(), together);
        }
        seen
    }

    fn has_episode(&self, about: &str) -> bool {
        self.firing.iter().any(|episode| episode.about == about)
    }

    fn begin(&mut self, tx: &mut Tx, sighting: &Sighting) {
        let episode = Episode {
            id: tx.new_id(),
            about: sighting.about.clone(),
            summary: cut(&sighting.summary, MAX_KEY_BYTES).into(),
            link: sighting.link.clone(),
            began: tx.now(),
            clear_since: None,
            ended: None,
            notified: Vec::new(),
        };
        episode.record(tx, &self.name, "began");
        self.firing.push(episode);
    }
}

impl Episode {
    pub fn view(&self, alert: &str) -> api::Episode {
        api::Episode {
            id: Id(self.id),
            alert: alert.into(),
            about: self.about.clone(),
            summary: self.summary.clone(),
            link: self.link.clone(),
            began: Time::from_millis(self.began),
            clear_since: self.clear_since.map(Time::from_millis),
            ended: self.ended.map(Time::from_millis),
            notified: self.notified.clone(),
        }
    }

    /// Tells each channel that has not heard of it, which includes one that was added since it began.
    fn go_on(&mut self, tx: &mut Tx, alert: &str, channels: &[String], seen: &Sighting) -> Handled {
        self.summary = cut(&seen.summary, MAX_KEY_BYTES).into();
        self.clear_since = None;
        for channel in channels {
            if !self.notified.contains(channel) {
                self.notified.push(channel.clone());
                let subject = format!("Alert {alert}: {}", self.summary);
                let opening = format!(
                    "Alert {alert} fired at {}: {}",
                    time(self.began),
                    self.summary
                );
                let lines = [&[opening, String::new()], &seen.lines[..]].concat();
                self.send(tx, alert, channel, &subject, &lines)?;
            }
        }
        Ok(())
    }

    pub(super) fn end(&mut self, tx: &mut Tx, alert: &str, verb: &str, how: &str) -> Handled {
        self.ended = Some(tx.now());
        self.record(tx, alert, "ended");
        let subject = format!("Alert {alert} {verb}: {}", self.about);
        let (began, lasted) = (time(self.began), length(tx.now() - self.began));
        let lines = [
            format!("Alert {alert} {verb}. It fired at {began}, {lasted} ago."),
            format!("It last saw: {}", self.summary),
            how.into(),
        ];
        for channel in &self.notified {
            self.send(tx, alert, channel, &subject, &lines)?;
        }
        Ok(())
    }

    fn record(&self, tx: &mut Tx, alert: &str, action: &str) {
        let details = [format!("episode {}: {}", self.id, self.summary)];
        Happening::new(tx, Happening::BY_TIME, "alert", alert, action, &details).record(tx);
    }

    /// Users' text cannot begin a line, and so cannot pass for a link or command of ours.
    fn send(
        &self,
        tx: &mut Tx,
        alert: &str,
        channel: &str,
        subject: &str,
        lines: &[String],
    ) -> Handled {
        let lines = lines.iter().map(|line| escaped(line) + "\n");
        let state = if self.ended.is_some() {
            "over"
        } else {
            "firing"
        };
        let data = json!({
            "alert": alert,
            "state": state,
            "episode": Id(self.id),
            "about": self.about,
            "link": self.link,
        });
        let notification = Notification {
            subject: escaped(subject),
            text: format!("{}\n\n{}", String::from_iter(lines).trim_end(), self.link),
            data: Some(Json::of(&data).expect("it is JSON")),
            to: None,
        };
        let payload = Json::of(&notification).expect("a notification is JSON");
        let (queue, key) = (targets::of_channel(channel), self.id.to_string());
        queue::add_own(tx, &queue, &payload, Some(&key)).map(drop)
    }
}
