//! Saved searches.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{Definition, DefinitionKind, Page, Paging, SavedSearch, SearchDefinition};
use weirgate_engine::definitions::Defined;

use super::reading::shown;
use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

const KIND: DefinitionKind = DefinitionKind::Search;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_searches)).routes(routes!(
        get_search,
        define_search,
        delete_search
    ))
}

fn view(defined: &Defined) -> SavedSearch {
    SavedSearch {
        name: defined.name.to_string(),
        settings: defined
            .stated
            .0
            .parse()
            .expect("a stored search can be read"),
    }
}

/// List saved searches
#[utoipa::path(get, path = "/searches", tag = "searches", params(Paging), responses((status = OK, body = Page<SavedSearch>)))]
async fn list_searches(caller: Caller<Paging>) -> Answer<Page<SavedSearch>> {
    Ok(shown(definitions::list(&caller, KIND).await?, view))
}

/// Show a saved search
#[utoipa::path(get, path = "/searches/{name}", tag = "searches", params(("name" = String, Path)), responses((status = OK, body = SavedSearch)))]
async fn get_search(caller: Caller, InPath(name): InPath<String>) -> Answer<SavedSearch> {
    Ok(Json(view(&definitions::get(&caller, KIND, &name).await?)))
}

/// Save a search
#[utoipa::path(put, path = "/searches/{name}", tag = "searches", params(("name" = String, Path)), request_body = SearchDefinition, responses((status = OK, body = SavedSearch)))]
async fn define_search(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<SearchDefinition>,
) -> Answer<SavedSearch> {
    definitions::define(&caller, &name, Definition::Search(definition), receipt).await?;
    get_search(caller, InPath(name)).await
}

/// Delete a saved search
#[utoipa::path(delete, path = "/searches/{name}", tag = "searches", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_search(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, KIND, name, receipt).await
}
