//! What producers and workers call.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{
    Atomic, AtomicCommand, AtomicResults, Duration, Enqueue, Heartbeats, Id, Ids, LeaseRequest,
    Leased, NextLease, Results, Verdict, Verdicts,
};
use weirgate_engine::{Command, LeaseOrder, Mode, Rejection, Reply};

use super::Routes;
use crate::http::{Answer, Body, Caller, InPath, NewWork};
use crate::views;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(enqueue))
        .routes(routes!(lease))
        .routes(routes!(results))
        .routes(routes!(heartbeats))
        .routes(routes!(atomic))
}

/// Enqueue jobs
#[utoipa::path(post, path = "/queues/{queue}/jobs", tag = "jobs", params(("queue" = String, Path)), request_body = Enqueue, responses((status = OK, body = Ids)))]
async fn enqueue(
    caller: Caller,
    InPath(queue): InPath<String>,
    NewWork(Enqueue { jobs }, receipt): NewWork<Enqueue>,
) -> Answer<Ids> {
    Ok(Json(
        caller
            .run(Command::Enqueue { queue, jobs }, receipt)
            .await?
            .enqueued(),
    ))
}

/// Lease jobs
///
/// It ignores an idempotency key: jobs whose answer is lost come back when their lease lapses.
#[utoipa::path(post, path = "/queues/{queue}/leases", tag = "jobs", params(("queue" = String, Path)), request_body = LeaseRequest, responses((status = OK, body = Leased)))]
async fn lease(
    caller: Caller,
    InPath(queue): InPath<String>,
    Body(request, _receipt): Body<LeaseRequest>,
) -> Answer<Leased> {
    let LeaseRequest {
        max,
        wait,
        lease,
        worker,
    } = request;
    let reply = caller
        .wait(
            lease_command(NextLease {
                queue,
                max,
                lease,
                worker,
            }),
            wait.map_or(0, Duration::millis),
        )
        .await?;
    Ok(Json(views::leased(reply.deliveries())))
}

fn lease_command(
    NextLease {
        queue,
        max,
        lease,
        worker,
    }: NextLease,
) -> Command {
    Command::Lease(LeaseOrder {
        queue,
        max,
        length: lease,
        worker,
        fetch: Vec::new(),
    })
}

/// Complete, fail or release jobs
///
/// It needs no idempotency key, and ignores one: a token counts once.
#[utoipa::path(post, path = "/jobs/results", tag = "jobs", request_body = Results, responses((status = OK, body = Verdicts)))]
async fn results(
    caller: Caller,
    Body(Results { results, next }, _receipt): Body<Results>,
) -> Answer<Verdicts> {
    let ids: Vec<_> = results.iter().map(|result| result.id).collect();
    let next = next.map(lease_command);
    next.iter()
        .try_for_each(|next| next.check().map_err(|rejection| rejection.within("next")))?;
    let commands = results
        .into_iter()
        .map(Command::try_from)
        .chain(next.map(Ok));
    judge(&caller, ids, commands.collect()).await
}

/// Extend leases
#[utoipa::path(post, path = "/jobs/heartbeats", tag = "jobs", request_body = Heartbeats, responses((status = OK, body = Verdicts)))]
async fn heartbeats(
    caller: Caller,
    Body(Heartbeats { jobs }, _receipt): Body<Heartbeats>,
) -> Answer<Verdicts> {
    let ids = jobs.iter().map(|held| held.id).collect();
    judge(
        &caller,
        ids,
        jobs.into_iter()
            .map(|held| {
                Ok(Command::Heartbeat {
                    job: held.id.0,
                    token: held.token,
                })
            })
            .collect(),
    )
    .await
}

/// There is one command for each id, and perhaps a lease after them.
async fn judge(
    caller: &Caller,
    ids: Vec<Id>,
    commands: Vec<Result<Command, Rejection>>,
) -> Answer<Verdicts> {
    let mut replies = caller
        .namespace
        .call(caller.identity.request(Mode::Each, commands)?)
        .await?
        .into_iter();
    let verdict = |(id, reply): (Id, Result<Reply, Rejection>)| {
        let (code, detail) = reply
            .err()
            .map(|rejection| (rejection.code.as_str().into(), rejection.detail))
            .unzip();
        Verdict {
            id,
            accepted: code.is_none(),
            code,
            detail,
        }
    };
    let results = ids.into_iter().zip(replies.by_ref()).map(verdict).collect();
    // The results stand even if the lease failed; the worker's next poll tells it why.
    let next = replies
        .next()
        .map(|reply| views::leased(reply.map(Reply::deliveries).unwrap_or_default()));
    Ok(Json(Verdicts { results, next }))
}

/// Run several commands as one
#[utoipa::path(post, path = "/atomic", tag = "jobs", request_body = Atomic, responses((status = OK, body = AtomicResults)))]
async fn atomic(
    caller: Caller,
    Body(Atomic { commands }, receipt): Body<Atomic>,
) -> Answer<AtomicResults> {
    // Only a request that finishes a job is let through under overload.
    let receipt = match commands
        .iter()
        .any(|command| matches!(command, AtomicCommand::Result(_)))
    {
        true => receipt,
        false => caller.node.admission.as_new_work(receipt)?,
    };
    let commands = commands
        .into_iter()
        .enumerate()
        .map(|(index, command)| match command {
            AtomicCommand::Enqueue { queue, jobs } => Ok(Command::Enqueue { queue, jobs }),
            AtomicCommand::Result(result) => Command::try_from(result)
                .map_err(|rejection| rejection.within(format_args!("item {index}"))),
            AtomicCommand::Start(instance) => Ok(Command::Start {
                instance,
                definition: None,
            }),
            AtomicCommand::Message(message) => Ok(Command::Publish(message)),
        });
    let replies = caller
        .run_all(commands.collect::<Result<_, _>>()?, receipt)
        .await?;
    Ok(Json(AtomicResults {
        ids: replies.into_iter().map(Reply::ids).collect(),
    }))
}
