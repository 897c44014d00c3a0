//! Repairs of one fault, named by itself, its job or its instance; and suspending an instance.

use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{GoBack, Id, Reason, Retry, Skip};
use weirgate_engine::{Code, Command, Rejection, Target};

use super::Routes;
use crate::http::{Body, Caller, InPath, Refusal};

/// Declares routes that turn an id and a body into one command.
macro_rules! actions {
    ($($(#[$doc:meta])* $name:ident: $tag:tt $path:tt, $body:ty as [$($shown:tt)*] => $command:expr;)*) => {
        pub(super) fn routes() -> Routes {
            Routes::new()$(.routes(routes!($name)))*
        }

        $(
            $(#[$doc])*
            #[utoipa::path(post, path = $path, tag = $tag, params(("id" = Id, Path)), request_body = $($shown)*, responses((status = NO_CONTENT)))]
            async fn $name(
                caller: Caller,
                InPath(Id(id)): InPath<Id>,
                Body(body, receipt): Body<$body>,
            ) -> Result<StatusCode, Refusal> {
                let command: fn(i64, $body) -> Made = $command;
                caller.act(command(id, body)?, receipt).await
            }
        )*
    };
}

actions! {
    /// Try the failed job or step again
    retry_fault: "faults" "/faults/{id}/retry", Retry as [Option<Retry>] => |id, body| retry(Target::Fault(id), body);
    /// Count the failed job or step as completed
    skip_fault: "faults" "/faults/{id}/skip", Skip as [Option<Skip>] => |id, body| skip(Target::Fault(id), body);
    /// Go back from the failed step to an earlier one
    go_back_from_fault: "faults" "/faults/{id}/back", GoBack as [GoBack] => |id, body| go_back(Target::Fault(id), body);
    /// Retry a faulted job, with all its attempts
    retry_job: "jobs" "/jobs/{id}/retry", Retry as [Option<Retry>] => |id, body| retry(Target::Job(id), body);
    /// Count a faulted job as completed
    skip_job: "jobs" "/jobs/{id}/skip", Skip as [Option<Skip>] => |id, body| skip(Target::Job(id), body);
    /// Go back from a faulted task to an earlier step
    go_back_from_job: "jobs" "/jobs/{id}/back", GoBack as [GoBack] => |id, body| go_back(Target::Job(id), body);
    /// Try an instance's only faulted step again
    retry_instance: "instances" "/instances/{id}/retry", Retry as [Option<Retry>] => |id, body| retry(Target::Instance(id), body);
    /// Count an instance's only faulted step as completed
    skip_in_instance: "instances" "/instances/{id}/skip", Skip as [Option<Skip>] => |id, body| skip(Target::Instance(id), body);
    /// Go back from an instance's only faulted step to an earlier one
    go_back_in_instance: "instances" "/instances/{id}/back", GoBack as [GoBack] => |id, body| go_back(Target::Instance(id), body);
    /// Suspend an instance: its jobs, timers and messages wait
    suspend_instance: "instances" "/instances/{id}/suspend", Reason as [Option<Reason>] => |instance, Reason { reason }| Ok(Command::Suspend { instance, reason });
    /// Resume a suspended instance
    resume_instance: "instances" "/instances/{id}/resume", Reason as [Option<Reason>] => |instance, Reason { reason }| Ok(Command::ResumeInstance { instance, reason });
}

type Made = Result<Command, Rejection>;

fn retry(target: Target, Retry { variables, payload }: Retry) -> Made {
    match payload {
        None => Ok(Command::Retry { target, variables }),
        Some(payload) if variables.is_empty() => Ok(Command::RetryWith { target, payload }),
        Some(_) => Err(Code::InvalidArgument.because(
            "give a payload for a plain job, or variables for a step of a process, but not both",
        )),
    }
}

fn skip(target: Target, skip: Skip) -> Made {
    Ok(Command::Skip { target, skip })
}

fn go_back(target: Target, back: GoBack) -> Made {
    Ok(Command::GoBack { target, back })
}
