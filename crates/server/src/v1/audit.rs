//! The audit trail.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{AuditEntry, AuditFilter, Id, Page, Paging, Time};
use weirgate_engine::Rejection;
use weirgate_engine::data::Text;
use weirgate_engine::definitions::Happening;

use super::Routes;
use super::reading::{newest_first, shown};
use crate::http::{Answer, Caller, Filtered, InPath};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_audit))
        .routes(routes!(get_audit_entry))
}

/// The default namespace's trail also has what was done to the server as a whole.
fn may_see<Query>(caller: &Caller<Query>, row: &Happening) -> bool {
    match &*row.kind {
        "namespace" => row.name.is_empty() || caller.identity.has_namespace(&row.name),
        "token" | "node" | "backup" | "store" => caller.identity.is_unlimited(),
        _ => true,
    }
}

fn view(row: &Happening) -> AuditEntry {
    AuditEntry {
        id: Id(row.sequence),
        at: Time::from_millis(row.at),
        by: row.by.to_string(),
        kind: row.kind.to_string(),
        name: row.name.to_string(),
        action: row.action.to_string(),
        details: row.details.clone(),
        job: row.items.job.map(Id),
        instance: row.items.instance.map(Id),
        fault: row.items.fault.map(Id),
        file: row.file.as_ref().map(Text::to_string),
        definition: row.definition.as_ref().map(|data| data.0.clone()),
    }
}

/// List who did what, newest first
#[utoipa::path(get, path = "/audit", tag = "audit", params(AuditFilter, Paging), responses((status = OK, body = Page<AuditEntry>)))]
async fn list_audit(caller: Caller<Filtered>) -> Answer<Page<AuditEntry>> {
    let (filter, paging): (AuditFilter, Paging) = caller.split()?;
    let hosted = &caller.namespace;
    let page = newest_first(hosted, &paging, |stretch| {
        hosted.rows.audit(&filter, stretch)
    });
    let mut page = page.await?;
    page.items.retain(|row| may_see(&caller, row));
    Ok(shown(page, view))
}

/// Show an entry of the audit trail
#[utoipa::path(get, path = "/audit/{id}", tag = "audit", params(("id" = Id, Path)), responses((status = OK, body = AuditEntry)))]
async fn get_audit_entry(caller: Caller, InPath(Id(id)): InPath<Id>) -> Answer<AuditEntry> {
    let row = caller.namespace.rows.get::<Happening>(id).await?;
    let row = row.filter(|row| may_see(&caller, row));
    let row = row.ok_or_else(|| Rejection::no_such("audit entry", id))?;
    Ok(Json(view(&row)))
}
