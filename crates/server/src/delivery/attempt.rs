//! One leased job, from its delivery to its result.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use weirgate_api::{JobError, Json, Variables};
use weirgate_engine::{Code, Command, Delivery, Outcome, Rejection, Request};

use super::routes::Target;
use super::{Courier, Letter, NAME, PAUSE, failure};
use crate::hosted::Hosted;

/// If it is dropped without a result, its job goes back with no attempt spent.
pub(super) struct Attempt {
    namespace: Arc<Hosted>,
    delivery: Delivery,
    is_settled: bool,
}

impl Drop for Attempt {
    fn drop(&mut self) {
        if !self.is_settled {
            self.namespace.release(&self.delivery);
        }
    }
}

impl Attempt {
    pub fn new(namespace: Arc<Hosted>, delivery: Delivery) -> Self {
        Self {
            namespace,
            delivery,
            is_settled: false,
        }
    }

    pub fn payload(&self) -> &Json {
        &self.delivery.payload
    }

    pub async fn run(mut self, courier: Arc<Courier>, target: Arc<Target>) {
        let letter = self.letter(&courier.store_identity);
        let result = tokio::select! {
            biased;
            result = courier.deliver(&target, &letter) => result,
            () = self.keep_lease() => return,
            () = courier.stopped.cancelled() => return,
        };
        if let Err(refusal) = self.report(result).await
            && matches!(refusal.code, Code::InvalidArgument | Code::TooLarge)
        {
            let detail = format!("the answer cannot be the job's output: {}", refusal.detail);
            let error = courier.naming(&target, failure("BAD_ANSWER", detail));
            let _ = self.report(Err(error)).await;
        }
        self.is_settled = true;
    }

    fn letter(&self, store_identity: &str) -> Letter {
        let job = &self.delivery.job;
        let mut about = vec![
            ("weirgate-namespace", self.namespace.name.clone()),
            ("weirgate-queue", job.queue.to_string()),
            ("weirgate-job-id", job.id.to_string()),
            ("weirgate-attempt", job.attempt.to_string()),
        ];
        about.extend(
            job.key
                .as_ref()
                .map(|key| ("weirgate-job-key", key.to_string())),
        );
        about.extend(
            job.traceparent
                .iter()
                .map(|it| ("traceparent", it.to_string())),
        );
        if let Some(task) = &job.task {
            about.extend([
                ("weirgate-instance", task.step().instance().to_string()),
                ("weirgate-process", task.place.process.to_string()),
                ("weirgate-element", task.place.element.to_string()),
            ]);
        }
        Letter {
            id: format!("{store_identity}-{}", job.id),
            payload: self.payload().clone(),
            about,
        }
    }

    fn lease_length(&self) -> Duration {
        Duration::from_millis(self.delivery.length.unsigned_abs())
    }

    /// Returns once the job has been aborted or taken away.
    async fn keep_lease(&self) {
        loop {
            sleep(self.lease_length() / 3).await;
            let heartbeat = Command::Heartbeat {
                job: self.delivery.job.id,
                token: self.delivery.token.clone(),
            };
            if self
                .call(heartbeat)
                .await
                .is_err_and(|refusal| !is_passing(&refusal))
            {
                return;
            }
        }
    }

    /// Waits out a short outage of the store, after which the target would otherwise be called again.
    async fn report(&self, result: Result<Option<Json>, JobError>) -> Result<(), Rejection> {
        let outcome = match result {
            Ok(output) => Outcome::Complete(output),
            Err(error) => Outcome::Fail {
                error,
                attempts_left: None,
                variables: Variables::default(),
            },
        };
        let finish = Command::Finish {
            job: self.delivery.job.id,
            token: Some(self.delivery.token.clone()),
            outcome,
        };
        let began = Instant::now();
        loop {
            match self.call(finish.clone()).await {
                Err(refusal) if is_passing(&refusal) && began.elapsed() < self.lease_length() => {
                    sleep(PAUSE).await
                }
                answer => return answer,
            }
        }
    }

    async fn call(&self, command: Command) -> Result<(), Rejection> {
        self.namespace
            .call_one(Request::one(NAME.into(), command)?)
            .await
            .map(drop)
    }
}

fn is_passing(refusal: &Rejection) -> bool {
    matches!(
        refusal.code,
        Code::Unavailable | Code::OutcomeUnknown | Code::Overloaded
    )
}
