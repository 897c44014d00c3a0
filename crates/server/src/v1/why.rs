//! Why work is not moving.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{Id, Why};
use weirgate_engine::data::{Cell, Row};
use weirgate_engine::process::Instance;
use weirgate_engine::{Code, Question};
use weirgate_store::Search;

use super::Routes;
use crate::hosted::Hosted;
use crate::http::{Answer, Caller, InPath, Refusal};

const INSTANCES_OF_A_KEY: usize = 10;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(why))
}

/// Give every reason that something is not moving
///
/// It takes an id of any namespace, a business key, or a name.
#[utoipa::path(get, path = "/why/{what}", tag = "diagnosis", params(("what" = String, Path)), responses((status = OK, body = Why)))]
async fn why(
    Caller {
        node, namespace, ..
    }: Caller,
    InPath(what): InPath<String>,
) -> Answer<Why> {
    let mut why = namespace.ask(Question::Why(what.clone())).await?.why();
    // An id or a name is answered from memory, even when the store cannot be searched.
    let with_key = match instances_with_key(&namespace, &what).await {
        Err(_) if !why.subjects.is_empty() => Vec::new(),
        found => found?,
    };
    for instance in with_key
        .iter()
        .filter(|instance| instance.id.to_string() != what)
    {
        let more = namespace
            .ask(Question::Why(instance.id.to_string()))
            .await?
            .why();
        why.subjects.extend(more.subjects);
        why.reasons.extend(more.reasons);
    }
    if why.subjects.is_empty()
        && let Ok(Id(id)) = what.parse()
        && let Ok(owner) = node.namespace_of(id).await
    {
        why = owner.ask(Question::Why(what.clone())).await?.why();
    }
    if why.subjects.is_empty() {
        return Err(Code::NotFound
            .because(format!(
                "nothing in namespace {} has the id, name or business key {what:.200?}",
                namespace.name
            ))
            .into());
    }
    Ok(Json(why))
}

/// The newest that have not ended, or else the newest that has.
async fn instances_with_key(namespace: &Hosted, key: &str) -> Result<Vec<Instance>, Refusal> {
    let newest = |limit| Search {
        equal: vec![("business_key", Cell::text(Some(key)))],
        newest_first: true,
        ..Search::first(limit, Instance::TABLE.everything())
    };
    let active = namespace
        .rows
        .search(Some(false), &newest(INSTANCES_OF_A_KEY))
        .await?;
    match active.is_empty() {
        true => Ok(namespace.rows.search(Some(true), &newest(1)).await?),
        false => Ok(active),
    }
}
