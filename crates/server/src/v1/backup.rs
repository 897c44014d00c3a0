//! A backup of the whole store, as one long answer.

use std::sync::Arc;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use utoipa::ToSchema;
use utoipa_axum::routes;
use weirgate_engine::{Code, Deed};

use super::Routes;
use crate::http::{Caller, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(back_up))
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes the body")]
struct BackupFile(Vec<u8>);

/// Take a backup of every namespace, the tokens and the signing secret
///
/// If it fails on the way, the connection is broken off. `weirgate backup --verify` tells whether a file is whole.
#[utoipa::path(get, path = "/backup", tag = "admin", responses((status = OK, body = BackupFile, content_type = "application/octet-stream")))]
async fn back_up(Caller { node, by, .. }: Caller) -> Result<impl IntoResponse, Refusal> {
    let turn = Arc::clone(&node.backup_turn)
        .try_lock_owned()
        .map_err(|_| {
            Code::Overloaded
                .because("this node is taking another backup; try again when it is done")
        })?;
    let (sender, mut bytes) = mpsc::channel(1);
    let taking = tokio::spawn(async move {
        let _turn = turn;
        // In this task it is forwarded even for a caller that prefers redirects.
        node.audit(&by, Deed::new("backup", "", "began")).await;
        let outcome = node.store.as_source().back_up(sender).await;
        outcome.inspect_err(|error| tracing::warn!("the backup for {by} was given up: {error}"))
    });
    let ending =
        stream::once(async { Ok::<_, axum::BoxError>(taking.await?.map(|()| Vec::new())?) });
    let file = stream::poll_fn(move |context| bytes.poll_recv(context));
    let headers = [
        (CONTENT_TYPE, "application/octet-stream"),
        (CONTENT_DISPOSITION, "attachment; filename=weirgate.backup"),
        (CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, Body::from_stream(file.map(Ok).chain(ending))))
}
