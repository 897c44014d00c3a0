//! What a handler makes of a job.

use weirgate_api::{BpmnError, Held, JobError, JobResult, Json};

/// `Ok` completes the job, with an output or none. The output of a task is an object of variables.
pub type Outcome = Result<Option<Json>, Failure>;

/// Any error converts to a failed attempt, so a handler can use `?`.
#[derive(Debug, Clone)]
pub enum Failure {
    /// A failed attempt.
    Error(JobError),
    /// A business error for the process to catch.
    Bpmn(BpmnError),
    /// Puts the job back, with no attempt spent.
    Release,
}

impl Failure {
    /// A failed attempt. Faults are found by `code`, so keep it the same for the same cause.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Error(JobError {
            code: Some(code.into()),
            message: message.into(),
            ..JobError::default()
        })
    }

    /// Names the host that a failed attempt was calling, by which faults can be grouped.
    pub fn at(mut self, target: impl Into<String>) -> Self {
        if let Self::Error(error) = &mut self {
            error.target = Some(target.into());
        }
        self
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self::Error(JobError {
            message: causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")),
            ..JobError::default()
        })
    }
}

pub(crate) fn job_result(held: &Held, outcome: Outcome) -> JobResult {
    let mut result = JobResult {
        id: held.id,
        token: held.token.clone(),
        output: None,
        error: None,
        bpmn_error: None,
        release: false,
    };
    match outcome {
        Ok(output) => result.output = output,
        Err(Failure::Error(error)) => result.error = Some(error),
        Err(Failure::Bpmn(error)) => result.bpmn_error = Some(error),
        Err(Failure::Release) => result.release = true,
    }
    result
}
