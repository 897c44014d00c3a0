//! Why work is not moving.

use axum::Json;
use futures_util::future::try_join_all;
use utoipa_axum::routes;
use weirgate_api::{Checkup, Id, Why};
use weirgate_engine::data::{Cell, Row};
use weirgate_engine::process::Instance;
use weirgate_engine::wording::word;
use weirgate_engine::{Code, Question};
use weirgate_store::Search;

use super::Routes;
use crate::hosted::Hosted;
use crate::http::{Answer, Caller, InPath, Refusal};
use crate::subscriptions::OPEN_FAULTS;

const INSTANCES_OF_A_KEY: usize = 10;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(why)).routes(routes!(doctor))
}

/// Give every reason that something is not moving
///
/// It takes an id of any namespace of the caller, a business key, or a name.
#[utoipa::path(get, path = "/why/{what}", tag = "diagnosis", params(("what" = String, Path)), responses((status = OK, body = Why)))]
async fn why(caller: Caller, InPath(what): InPath<String>) -> Answer<Why> {
    let namespace = &caller.namespace;
    let why = match explain(&caller, &what).await {
        // That nothing can be looked up is the reason.
        Err(refusal) if refusal.rejection.code == Code::Unavailable => {
            let mut reasons = namespace.troubles();
            if reasons.is_empty() {
                reasons.push(namespace.trouble("unavailable", refusal.rejection.detail));
            }
            let subjects = vec![format!("{what:.200?} (it cannot be looked up now)")];
            Why {
                namespace: namespace.name.clone(),
                subjects,
                reasons,
            }
        }
        why => why?,
    };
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

/// Check the server, its store and the caller's namespaces
///
/// It answers with 200 whatever it finds, even while the store is down.
#[utoipa::path(get, path = "/doctor", tag = "diagnosis", responses((status = OK, body = Checkup)))]
async fn doctor(caller: Caller) -> Json<Checkup> {
    Json(crate::doctor::checkup(&caller).await)
}

async fn explain(caller: &Caller, what: &str) -> Result<Why, Refusal> {
    let namespace = &caller.namespace;
    let (why, with_key) = tokio::join!(
        ask(namespace, what),
        namespace.promptly(instances_with_key(namespace, what))
    );
    let mut why = why?;
    // Only the store knows a subscription's open faults. The rest of the answer stands without them.
    let subject = format!("subscription {} (", word(what));
    if why.subjects.iter().any(|it| it.starts_with(&subject))
        && let Ok(found) = namespace.promptly(namespace.subscription(what)).await
    {
        let of_faults = found
            .reasons
            .into_iter()
            .filter(|it| it.code == OPEN_FAULTS);
        why.reasons.extend(of_faults);
    }
    // An id or a name is answered from memory, even when the store cannot be searched.
    let with_key = match with_key {
        Err(_) if !why.subjects.is_empty() => Vec::new(),
        found => found?,
    };
    let ids: Vec<_> = with_key
        .iter()
        .map(|instance| instance.id.to_string())
        .collect();
    let others = ids.iter().filter(|id| *id != what);
    for more in try_join_all(others.map(|id| ask(namespace, id))).await? {
        why.subjects.extend(more.subjects);
        for reason in more.reasons {
            if !why.reasons.contains(&reason) {
                why.reasons.push(reason);
            }
        }
    }
    if why.subjects.is_empty()
        && let Ok(Id(id)) = what.parse()
    {
        match namespace.promptly(caller.namespace_of(id)).await {
            Err(refusal) if refusal.rejection.code == Code::NotFound => {}
            owner => why = ask(&*owner?, what).await?,
        }
    }
    Ok(why)
}

async fn ask(namespace: &Hosted, what: &str) -> Result<Why, Refusal> {
    let told = namespace.ask(Question::Why(what.into()));
    Ok(Why {
        namespace: namespace.name.clone(),
        ..namespace.promptly(told).await?.why()
    })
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
