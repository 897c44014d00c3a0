//! What needs both a namespace's stored faults and its loop: saved searches, groups, and beginning a recovery.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use weirgate_api::{
    Cause, DefinitionKind, Duration, FaultCategory, FaultField, FaultFilter, FaultGroup,
    FaultGroups, NewRecovery, RecoveryAction, RecoveryPreview, Time,
};
use weirgate_engine::definitions::Defined;
use weirgate_engine::holds::Reach;
use weirgate_engine::hospital::recovery::{self, MAX_FAULTS};
use weirgate_engine::{Code, Command, Pace, Question, Rejection, Route};
use weirgate_store::{Faults, Group};

use crate::hosted::Hosted;
use crate::http::Refusal;

const PREVIEWED_GROUPS: usize = 10;
/// A preview looks for obstacles in so many of the largest queues and processes.
const PREVIEWED_PLACES: usize = 200;

/// A filter that can be saved.
pub(crate) trait Saved: Serialize + DeserializeOwned {
    /// Its key in a saved search.
    const OF: &str;
}

impl Saved for FaultFilter {
    const OF: &str = "faults";
}

impl Saved for weirgate_api::InstanceFilter {
    const OF: &str = "instances";
}

impl Saved for weirgate_api::JobFilter {
    const OF: &str = "jobs";
}

impl Hosted {
    pub fn now(&self) -> i64 {
        self.surroundings.presence.now()
    }

    /// Puts in the fields of the saved search that the filter names, and refuses a variable that is not indexed.
    pub async fn resolve<F: Saved>(&self, filter: F) -> Result<F, Refusal> {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(&filter) else {
            unreachable!("a filter is an object")
        };
        let Some(Value::String(name)) = fields.remove("search") else {
            self.check_indexed(&fields).await?;
            return Ok(filter);
        };
        let defined = self
            .rows
            .get::<Defined>(Defined::key_of(DefinitionKind::Search, &name))
            .await?;
        let defined =
            defined.ok_or_else(|| Rejection::no_such("search", format_args!("{name:?}")))?;
        let mut saved: Map<String, Value> =
            defined.stated.0.parse().expect("a search is an object");
        let refuse = |detail| Code::InvalidArgument.because(format!("search {name:?} {detail}"));
        let Some(Value::Object(saved)) = saved.remove(F::OF) else {
            return Err(refuse(format!("is not a search for {}", F::OF)).into());
        };
        for (key, value) in saved {
            if fields.get(&key).is_some_and(|own| *own != value) {
                return Err(refuse(format!(
                    "has {key} = {value} already; a filter can only add other fields"
                ))
                .into());
            }
            fields.insert(key, value);
        }
        self.check_indexed(&fields).await?;
        Ok(serde_json::from_value(fields.into()).expect("the fields are those of two filters"))
    }

    /// Here and below, the filter has been through [`Self::resolve`].
    pub fn faults(&self, filter: &FaultFilter) -> Faults<'_> {
        self.rows.faults(filter, self.now())
    }

    pub async fn fault_groups(
        &self,
        mut filter: FaultFilter,
        by: Vec<FaultField>,
        limit: usize,
    ) -> Result<FaultGroups, Refusal> {
        if by.contains(&FaultField::Category) {
            filter.category.get_or_insert(FaultCategory::Any);
        }
        let faults = self.faults(&filter);
        let (groups, trend) = tokio::try_join!(faults.groups(&by), faults.trend(&by, self.now()))?;
        let view = |group: &Group| {
            let shown = |(field, value): (&FaultField, &String)| {
                let none = if *field == FaultField::Version {
                    "0"
                } else {
                    ""
                };
                (value != none).then(|| value.clone())
            };
            let values: Vec<_> = by.iter().zip(&group.values).map(shown).collect();
            FaultGroup {
                value: values.first().cloned().flatten(),
                values,
                count: group.count,
                first_seen: Time::from_millis(group.first_seen),
                last_seen: Time::from_millis(group.last_seen),
                trend: trend
                    .counts
                    .get(&group.values)
                    .copied()
                    .unwrap_or_default()
                    .into(),
                filter: filter.with_values(&by, &group.values),
            }
        };
        Ok(FaultGroups {
            items: groups.iter().take(limit).map(view).collect(),
            next: None,
            total: groups.iter().map(|group| group.count).sum(),
            trend_from: Time::from_millis(trend.from),
            trend_step: Duration::of(trend.step),
            by,
        })
    }

    async fn checked(&self, mut new: NewRecovery) -> Result<NewRecovery, Refusal> {
        new.filter = self.resolve(new.filter).await?;
        recovery::check(&new)?;
        Ok(new)
    }

    /// Freezes the selection, and gives the command that creates the recovery.
    pub async fn select(&self, new: NewRecovery) -> Result<Command, Refusal> {
        let new = self.checked(new).await?;
        let most = new
            .max
            .map_or(usize::MAX, |max| max as usize)
            .min(MAX_FAULTS + 1);
        let faults = self.faults(&new.filter).open_ids(most).await?;
        if faults.len() > MAX_FAULTS {
            let detail = format!(
                "a recovery takes at most {MAX_FAULTS} faults; narrow the filter, or set max"
            );
            return Err(Code::TooLarge.because(detail).into());
        }
        Ok(Command::Recover {
            new: new.into(),
            faults: faults.into(),
        })
    }

    pub async fn preview(&self, new: NewRecovery) -> Result<RecoveryPreview, Refusal> {
        let new = self.checked(new).await?;
        let causes = vec![FaultField::Code, FaultField::Signature];
        let groups = self
            .fault_groups(new.filter.clone(), causes, PREVIEWED_GROUPS)
            .await?;
        let total = groups.total.min(new.max.map_or(u64::MAX, u64::from));
        let (start, until) = recovery::period(&new, self.now())?;
        let finishes = Pace::new(new.pace(), start).finishes(total);
        let mut warnings = Vec::new();
        if new.action != RecoveryAction::Abort {
            let end = finishes.unwrap_or(start).min(until.unwrap_or(i64::MAX));
            let route = Route {
                places: self.places(&new.filter).await?,
                during: start..end + 1,
            };
            warnings = self.ask(Question::Obstacles(route)).await?.causes();
        }
        let finishes = finishes.map(Time::from_millis);
        if let Some((finishes, until)) = finishes
            .zip(new.until)
            .filter(|(finishes, until)| finishes >= until)
        {
            warnings.push(Cause {
                code: "until".into(),
                about: "the recovery".into(),
                detail: format!(
                    "it ends at {:.0}, but at this rate needs until {:.0}",
                    until.0, finishes.0
                ),
                remedy: "Raise the rate, or recover the rest later.".into(),
                until: None,
            });
        }
        Ok(RecoveryPreview {
            total,
            groups: groups.items,
            finishes,
            warnings,
        })
    }

    async fn places(&self, filter: &FaultFilter) -> Result<Vec<Reach>, Refusal> {
        let groups = self
            .faults(filter)
            .groups(&[FaultField::Queue, FaultField::Process])
            .await?;
        let names = |field: usize| {
            let names = groups
                .iter()
                .take(PREVIEWED_PLACES)
                .map(|group| &*group.values[field]);
            BTreeSet::from_iter(names.filter(|name| !name.is_empty())).into_iter()
        };
        let queues = names(0).map(|name| Reach::Queue(name.into()));
        Ok(queues
            .chain(names(1).map(|name| Reach::Process(name.into())))
            .collect())
    }
}
