//! Questions to a namespace: to its loop on whichever node, or to its rows while that cannot be reached.

use std::borrow::Cow;
use std::time::Duration;

use weirgate_api::{Cause, Queue, Why};
use weirgate_engine::data::Head;
use weirgate_engine::wording::length;
use weirgate_engine::{Code, Command, Engine, Question, Request, Told};

use crate::cluster::Errand;
use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::DEFAULT_NAMESPACE;

const QUEUES_PER_PAGE: usize = 250;

impl Hosted {
    pub async fn ask(&self, question: Question) -> Result<Told, Refusal> {
        if let Some(owner) = self.owner() {
            let errand = Errand::Ask(Cow::from(&self.name), Cow::Borrowed(&question));
            if let Ok(told) = Box::pin(owner.send(&errand)).await {
                return Ok(told?);
            }
        }
        self.ask_here(question).await
    }

    pub async fn ask_here(&self, question: Question) -> Result<Told, Refusal> {
        let request = Request::one("server".into(), Command::Ask(question))?;
        let (mut told, runs_here) = match self.call_one_here(request.clone()).await {
            Ok(reply) => (reply.told(), true),
            Err(refusal) if refusal.code == Code::Unavailable => {
                (self.ask_the_rows(request).await?, false)
            }
            Err(refusal) => return Err(refusal.into()),
        };
        match &mut told {
            Told::Why(Why {
                subjects, reasons, ..
            }) if !subjects.is_empty() => self.complete(reasons, runs_here),
            Told::Queues(queues) => queues
                .iter_mut()
                .for_each(|queue| self.complete(&mut queue.status.reasons, runs_here)),
            Told::Schedules(schedules) => schedules
                .iter_mut()
                .for_each(|schedule| self.complete(&mut schedule.reasons, runs_here)),
            Told::Subscriptions(page) => (page.items.iter_mut())
                .for_each(|subscription| self.complete(&mut subscription.reasons, runs_here)),
            Told::Alerts(alerts) => alerts
                .iter_mut()
                .for_each(|alert| self.complete(&mut alert.reasons, runs_here)),
            _ => {}
        }
        Ok(told)
    }

    /// An engine that is never asked for a batch only reads.
    async fn ask_the_rows(&self, request: Request) -> Result<Told, Refusal> {
        let head = self.rows.get::<Head>(0).await?.unwrap_or_default();
        // Inline, it would be part of every future that asks, and a debug build would run out of stack.
        let mut engine = Box::new(Engine::new(usize::MAX));
        engine.set_purge_rules(self.surroundings.purge.clone());
        engine.open(head, 0, 0, self.surroundings.presence.now());
        engine.pause_everything(self.surroundings.pause.borrow().clone());
        engine.submit(0, request);
        loop {
            if let Some((_, answer)) = engine.take_answers().pop() {
                return Ok(answer?.remove(0)?.told());
            }
            let reads = engine
                .take_reads()
                .expect("a question without an answer lacks rows");
            engine.loaded(self.rows.database.read(reads).await?);
        }
    }

    /// For whoever needs an answer even while the store hangs.
    pub async fn promptly<T>(
        &self,
        answer: impl Future<Output = Result<T, Refusal>>,
    ) -> Result<T, Refusal> {
        let patience = patience(self.vitals.stall().is_some());
        within(patience, answer).await.unwrap_or_else(|| {
            let detail = format!(
                "namespace {} did not get the rows for an answer within {patience:?}",
                self.name
            );
            Err(Code::Unavailable.because(detail).into())
        })
    }

    /// At most so many queues, by name. It asks page by page, so that the loop works in between.
    pub async fn first_queues(&self, most: usize) -> Result<Vec<Queue>, Refusal> {
        let mut queues: Vec<Queue> = Vec::new();
        loop {
            // No name holds a control character, so this is before the next one.
            let from = queues.last().map(|last| format!("{}\u{1}", last.name));
            let wanted = QUEUES_PER_PAGE.min(most - queues.len());
            let question = Question::QueuesFrom(from.unwrap_or_default(), wanted);
            let page = self.promptly(self.ask(question)).await?.queues();
            let is_last = page.len() < wanted;
            queues.extend(page);
            if is_last || queues.len() == most {
                return Ok(queues);
            }
        }
    }

    /// What holds up the whole namespace, and the engine cannot know.
    pub fn troubles(&self) -> Vec<Cause> {
        let stall = self.vitals.stall().map(|waited| {
            let waited = length(waited.as_millis() as i64);
            (
                "store_stalled",
                format!("the store has not answered for {waited}"),
            )
        });
        let failure = self.vitals.failure().map(|cause| ("store_failing", cause));
        let absence = (self.obstacle())
            .map(|cause| ("unavailable", format!("it takes no commands: {cause}")));
        let troubles = [stall, failure, absence].into_iter().flatten();
        troubles
            .map(|(code, detail)| self.trouble(code, detail))
            .collect()
    }

    pub fn trouble(&self, code: &str, detail: String) -> Cause {
        Cause {
            code: code.into(),
            about: format!("namespace {}", self.name),
            detail,
            remedy: "weirgate doctor".into(),
            until: None,
        }
    }

    /// Adds the namespace's troubles, and its name.
    fn complete(&self, causes: &mut Vec<Cause>, runs_here: bool) {
        if !runs_here {
            // Only the node that runs a namespace knows its workers.
            causes.retain(|cause| !["no_worker", "busy"].contains(&&*cause.code));
        }
        if self.name != DEFAULT_NAMESPACE {
            for cause in causes.iter_mut() {
                cause.remedy = in_namespace(&cause.remedy, &self.name);
            }
        }
        causes.extend(self.troubles());
    }
}

/// How long an answer may take. Once the store is known to hang, only what is in memory will come.
pub(crate) fn patience(is_stalled: bool) -> Duration {
    Duration::from_millis(if is_stalled { 250 } else { 2000 })
}

pub(crate) async fn within<T>(patience: Duration, answer: impl Future<Output = T>) -> Option<T> {
    tokio::time::timeout(patience, answer).await.ok()
}

/// Makes a remedy that is a command of Weirgate's go to this namespace.
pub(crate) fn in_namespace(remedy: &str, namespace: &str) -> String {
    match remedy.strip_prefix("weirgate ") {
        Some(command) if !command.starts_with("--namespace ") => {
            format!("weirgate --namespace {namespace} {command}")
        }
        _ => remedy.into(),
    }
}
