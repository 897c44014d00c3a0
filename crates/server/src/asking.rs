//! Questions to a namespace: to its loop, or to its rows while it does not run here.

use weirgate_api::{Cause, Why};
use weirgate_engine::data::Head;
use weirgate_engine::{Code, Command, Engine, Question, Request, Told};

use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::DEFAULT_NAMESPACE;

impl Hosted {
    pub async fn ask(&self, question: Question) -> Result<Told, Refusal> {
        let request = Request::one("server".into(), Command::Ask(question))?;
        let (mut told, absence) = match self.call_one(request.clone()).await {
            Ok(reply) => (reply.told(), None),
            Err(refusal) if refusal.code == Code::Unavailable => {
                (self.ask_the_rows(request).await?, self.unavailable())
            }
            Err(refusal) => return Err(refusal.into()),
        };
        match &mut told {
            Told::Why(Why { subjects, reasons }) if !subjects.is_empty() => {
                self.complete(reasons, &absence)
            }
            Told::Queues(queues) => queues
                .iter_mut()
                .for_each(|queue| self.complete(&mut queue.status.reasons, &absence)),
            _ => {}
        }
        Ok(told)
    }

    /// An engine that is never asked for a batch only reads.
    async fn ask_the_rows(&self, request: Request) -> Result<Told, Refusal> {
        let head = self.rows.get::<Head>(0).await?.unwrap_or_default();
        let mut engine = Engine::new(usize::MAX);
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

    /// Adds what the engine cannot know: its namespace's name, and whether it runs.
    fn complete(&self, causes: &mut Vec<Cause>, absence: &Option<String>) {
        if let Some(absence) = absence {
            // Only the node that runs a namespace knows its workers.
            causes.retain(|cause| !["no_worker", "busy"].contains(&&*cause.code));
            causes.push(Cause {
                code: "unavailable".into(),
                about: format!("namespace {}", self.name),
                detail: format!("it does not run on this server: {absence}"),
                remedy: "weirgate doctor".into(),
                until: None,
            });
        }
        if self.name != DEFAULT_NAMESPACE {
            for cause in causes {
                cause.remedy = cause.remedy.replacen(
                    "weirgate",
                    &format!("weirgate --namespace {}", self.name),
                    1,
                );
            }
        }
    }
}
