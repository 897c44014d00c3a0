//! Fault policies.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{Definition, DefinitionKind, Page, Paging, Policy, PolicyDefinition};
use weirgate_engine::definitions::Defined;

use super::reading::shown;
use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

const KIND: DefinitionKind = DefinitionKind::Policy;

pub(super) fn routes() -> Routes {
    let of_one = routes!(get_policy, define_policy, delete_policy);
    Routes::new().routes(routes!(list_policies)).routes(of_one)
}

fn view(defined: &Defined) -> Policy {
    let Definition::Policy(settings) = defined.definition() else {
        unreachable!("only policies were read")
    };
    let name = defined.name.to_string();
    Policy { name, settings }
}

/// List policies
#[utoipa::path(get, path = "/policies", tag = "policies", params(Paging), responses((status = OK, body = Page<Policy>)))]
async fn list_policies(caller: Caller<Paging>) -> Answer<Page<Policy>> {
    Ok(shown(definitions::list(&caller, KIND).await?, view))
}

/// Show a policy
#[utoipa::path(get, path = "/policies/{name}", tag = "policies", params(("name" = String, Path)), responses((status = OK, body = Policy)))]
async fn get_policy(caller: Caller, InPath(name): InPath<String>) -> Answer<Policy> {
    Ok(Json(view(&definitions::get(&caller, KIND, &name).await?)))
}

/// Define a policy
///
/// It holds for failures from now on. Open faults stay as they are.
#[utoipa::path(put, path = "/policies/{name}", tag = "policies", params(("name" = String, Path)), request_body = PolicyDefinition, responses((status = OK, body = Policy)))]
async fn define_policy(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<PolicyDefinition>,
) -> Answer<Policy> {
    definitions::define(&caller, &name, Definition::Policy(definition), receipt).await?;
    get_policy(caller, InPath(name)).await
}

/// Delete a policy
#[utoipa::path(delete, path = "/policies/{name}", tag = "policies", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_policy(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, KIND, name, receipt).await
}
