//! Errors as `application/problem+json`.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use weirgate_api::{FileProblem, Problem};
use weirgate_engine::{Code, Rejection};
use weirgate_store::StoreError;

#[derive(Debug)]
pub(crate) struct Refusal {
    pub rejection: Rejection,
    pub problems: Vec<FileProblem>,
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        Self {
            rejection,
            problems: Vec::new(),
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        let code = if let StoreError::Failed(_) = error {
            Code::Unavailable
        } else {
            Code::Internal
        };
        code.because(error.to_string()).into()
    }
}

impl Refusal {
    pub fn into_problem(self) -> Problem {
        let Rejection { code, detail } = self.rejection;
        let status = match code {
            Code::InvalidArgument => StatusCode::BAD_REQUEST,
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::Forbidden => StatusCode::FORBIDDEN,
            Code::NotFound | Code::JobNotFound => StatusCode::NOT_FOUND,
            Code::LeaseLost
            | Code::AlreadyCompleted
            | Code::AlreadyExists
            | Code::WrongState
            | Code::VersionConflict
            | Code::LiveEdit => StatusCode::CONFLICT,
            Code::QueueFull => StatusCode::TOO_MANY_REQUESTS,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::OutcomeUnknown | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Code::Overloaded | Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        };
        Problem {
            title: status.canonical_reason().unwrap_or_default().into(),
            status: status.as_u16(),
            code: code.as_str().into(),
            detail,
            retryable: status == StatusCode::SERVICE_UNAVAILABLE || code == Code::QueueFull,
            problems: self.problems,
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        respond(self.into_problem())
    }
}

/// The problem also travels as an extension, for a protocol that spells errors its own way.
pub(super) fn respond(problem: Problem) -> Response {
    let status = StatusCode::from_u16(problem.status).expect("a known status");
    let mut response = (
        status,
        [(CONTENT_TYPE, "application/problem+json")],
        axum::Json(&problem),
    )
        .into_response();
    if problem.retryable {
        response
            .headers_mut()
            .insert(RETRY_AFTER, HeaderValue::from_static("1"));
    }
    // A browser would remember Basic credentials, and send them with requests that other sites make.
    if status == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response.extensions_mut().insert(problem);
    response
}
