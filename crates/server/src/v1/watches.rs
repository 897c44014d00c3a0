//! Watched tables. They are triggers in the database, so any node can change them.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{NewWatch, Page, Watch};
use weirgate_engine::{Code, Command, Deed, Rejection, Request, limits};
use weirgate_store::Applications;

use super::Routes;
use super::admin::to_the_end;
use crate::http::{Answer, Body, Caller, InPath};

/// As many as a table of PostgreSQL can have.
const MAX_COLUMNS: usize = 1600;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_watches))
        .routes(routes!(watch_table, unwatch_table))
}

fn applications(caller: &Caller) -> Result<&Applications, Rejection> {
    caller.node.store.applications().ok_or_else(|| {
        Code::WrongState.because(
            "tables can be watched only on PostgreSQL, and this server has a data folder; \
             serve with --store postgres://… in the database that has the table",
        )
    })
}

fn objection(detail: String) -> Rejection {
    Code::InvalidArgument.because(detail)
}

/// The change stands even if the audit trail cannot be written.
async fn audited(caller: &Caller, watch: Watch, action: &'static str) -> Answer<Watch> {
    let deed = Deed::new("table", &watch.table, action);
    let deed = deed.with(Some(format!("class {}", watch.class)));
    let request = Request::one(caller.by.clone(), Command::Note(deed))?;
    let namespace = caller.namespace.clone();
    // In a task of its own it is forwarded even for a caller that prefers redirects.
    let noted = tokio::spawn(async move { namespace.call_one(request).await });
    if let Ok(Err(cause)) = noted.await {
        tracing::warn!(
            "the audit trail lacks that {:?} was {action}: {cause}",
            watch.table
        );
    }
    Ok(Json(watch))
}

/// List the watched tables
#[utoipa::path(get, path = "/watches", tag = "records", responses((status = OK, body = Page<Watch>)))]
async fn list_watches(caller: Caller) -> Answer<Page<Watch>> {
    let items = applications(&caller)?
        .watches(&caller.namespace.name)
        .await?;
    Ok(Json(Page {
        items: items.map_err(objection)?,
        next: None,
    }))
}

/// Turn a table's row changes into record changes
///
/// The table is written as in SQL; without a schema it is in `public`. Watching it again replaces the settings.
#[utoipa::path(put, path = "/watches/{table}", tag = "records", params(("table" = String, Path)), request_body = Option<NewWatch>, responses((status = OK, body = Watch)))]
async fn watch_table(
    caller: Caller,
    InPath(table): InPath<String>,
    Body(new, _receipt): Body<NewWatch>,
) -> Answer<Watch> {
    limits::name("the table's name", &table)?;
    (new.class.iter()).try_for_each(|class| limits::name("the class", class))?;
    if new.columns.len() > MAX_COLUMNS {
        return Err(objection(format!("a table has at most {MAX_COLUMNS} columns")).into());
    }
    to_the_end(async move {
        let watch = applications(&caller)?.watch(&caller.namespace.name, &table, &new);
        audited(&caller, watch.await?.map_err(objection)?, "watched").await
    })
    .await
}

/// Stop watching a table; its records stay
#[utoipa::path(delete, path = "/watches/{table}", tag = "records", params(("table" = String, Path)), responses((status = OK, body = Watch)))]
async fn unwatch_table(caller: Caller, InPath(table): InPath<String>) -> Answer<Watch> {
    limits::name("the table's name", &table)?;
    to_the_end(async move {
        let watch = applications(&caller)?.unwatch(&caller.namespace.name, &table);
        audited(&caller, watch.await?.map_err(objection)?, "unwatched").await
    })
    .await
}
