//! Questions about subscriptions that take many slices, or need the stored faults.

use std::time::{Duration, Instant};

use weirgate_api::{
    Cause, FaultField, FaultFilter, NewTrial, Page, Subscription, SubscriptionFilter, Trial,
};
use weirgate_engine::wording::word;
use weirgate_engine::{Question, Rejection, Survey};

use crate::asking::in_namespace;
use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::DEFAULT_NAMESPACE;

/// The doctor, the metrics and alerts take so many of a namespace's subscriptions at most.
pub(crate) const MAX_SUBSCRIPTIONS: usize = 20_000;
pub(crate) const OPEN_FAULTS: &str = "subscription_faults";
/// After so long a trial answers with what it has.
const TRIAL_TIME: Duration = Duration::from_millis(500);

impl Hosted {
    /// At most `most`, from this name on. It asks slice by slice, so that the loop works in between.
    pub async fn subscriptions(
        &self,
        filter: SubscriptionFilter,
        from: String,
        most: usize,
    ) -> Result<Page<Subscription>, Refusal> {
        let (mut items, mut next) = (Vec::new(), Some(from));
        while let Some(from) = next.take_if(|_| items.len() < most) {
            let (limit, filter) = (most - items.len(), filter.clone());
            let question = Question::Subscriptions(Survey {
                from,
                limit,
                filter,
            });
            let slice = self.promptly(self.ask(question)).await?.subscriptions();
            items.extend(slice.items);
            next = slice.next;
        }
        Ok(Page { items, next })
    }

    pub async fn all_subscriptions(
        &self,
        filter: SubscriptionFilter,
    ) -> Result<Page<Subscription>, Refusal> {
        self.subscriptions(filter, String::new(), MAX_SUBSCRIPTIONS)
            .await
    }

    pub async fn subscription(&self, name: &str) -> Result<Subscription, Refusal> {
        let survey = Survey {
            from: name.into(),
            limit: 1,
            ..Survey::default()
        };
        let mut first = self
            .ask(Question::Subscriptions(survey))
            .await?
            .subscriptions()
            .items;
        first.retain(|found| found.name == name);
        self.add_open_faults(&mut first).await?;
        let missing = || Rejection::no_such("subscription", format_args!("{name:.255?}"));
        Ok(first.pop().ok_or_else(missing)?)
    }

    /// The engine does not count them. The subscriptions are in the order of their names.
    pub async fn add_open_faults(&self, subscriptions: &mut [Subscription]) -> Result<(), Refusal> {
        if subscriptions.iter().all(|it| it.faults == 0) {
            return Ok(());
        }
        let faults = self.faults(&FaultFilter::default());
        for group in faults.groups(&[FaultField::Subscription]).await? {
            let name = &group.values[0];
            if let Ok(nth) = subscriptions.binary_search_by(|it| it.name.cmp(name)) {
                subscriptions[nth]
                    .reasons
                    .push(self.open_faults(name, group.count));
            }
        }
        Ok(())
    }

    fn open_faults(&self, name: &str, count: u64) -> Cause {
        let name = word(name);
        let mut remedy = format!("weirgate recover --subscription {name}");
        if self.name != DEFAULT_NAMESPACE {
            remedy = in_namespace(&remedy, &self.name);
        }
        Cause {
            code: OPEN_FAULTS.into(),
            about: format!("subscription {name}"),
            detail: format!(
                "it failed on {count} of its events, and went on without them; `faults list --subscription {name}` has the errors to mend first"
            ),
            remedy,
            until: None,
        }
    }

    pub async fn trial(&self, mut asked: NewTrial) -> Result<Trial, Refusal> {
        let began = Instant::now();
        let mut trial = self
            .ask(Question::Trial(asked.clone().into()))
            .await?
            .trial();
        while !trial.is_whole() && began.elapsed() < TRIAL_TIME {
            trial.narrow(&mut asked);
            let rest = self.ask(Question::Trial(asked.clone().into())).await?;
            trial.extend(rest.trial(), asked.examples);
        }
        Ok(trial)
    }
}
