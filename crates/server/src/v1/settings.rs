//! The settings that this node runs with.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{Page, Setting};

use super::Routes;
use crate::http::Caller;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_settings))
}

/// List the settings of the node that answers, and where each came from
///
/// Secrets are hidden. It has one page.
#[utoipa::path(get, path = "/settings", tag = "admin", responses((status = OK, body = Page<Setting>)))]
async fn list_settings(caller: Caller) -> Json<Page<Setting>> {
    Json(Page {
        items: caller.node.shown_settings.clone(),
        next: None,
    })
}
