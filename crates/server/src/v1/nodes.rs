//! The nodes of the cluster, and where namespaces run.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{
    self as api, Duration, Failover, NodeChange, NodeNamespace, NodeRole, NodeState, Page, Paging,
    PreferredNode, Time,
};
use weirgate_engine::{Code, Deed, Rejection, limits};
use weirgate_store::{Census, Member, Rule};

use super::admin::{self, to_the_end};
use super::{Routes, reading};
use crate::cluster::Roles;
use crate::http::{Answer, Body, Caller, InPath};
use crate::node::Node;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_nodes))
        .routes(routes!(get_node))
        .routes(routes!(drain_node))
        .routes(routes!(disable_node))
        .routes(routes!(enable_node))
        .routes(routes!(list_failovers))
        .routes(routes!(prefer_node, prefer_no_node))
}

fn view(node: &Node, census: &Census, roles: &Roles, member: &Member) -> api::Node {
    let profile = &member.profile;
    let answering = member.id == node.store.node_id();
    let namespaces = census.holdings.iter().map(|holding| NodeNamespace {
        name: holding.namespace.clone(),
        role: roles.role(member, holding),
    });
    api::Node {
        name: profile.name.clone(),
        url: profile.url.clone(),
        version: profile.version.clone(),
        state: match roles.rule(member, None).unwrap_or_default().0 {
            _ if !member.is_alive => NodeState::Down,
            _ if profile.is_stopping => NodeState::Stopping,
            Rule::Enabled => NodeState::Up,
            Rule::Drained => NodeState::Drained,
            Rule::Disabled => NodeState::Disabled,
        },
        answering,
        heartbeat: Time::from_millis(member.seen),
        heartbeat_age: Duration::of(census.now - member.seen),
        up_since: Time::from_millis(member.since),
        last_start_error: (profile.start_errors.iter().max_by_key(|error| error.at)).cloned(),
        // Its own are newer than its last heartbeat.
        forwarded: match answering {
            true => node.store.with_profile(|own| own.forwarded),
            false => profile.forwarded,
        },
        namespaces: namespaces.collect(),
    }
}

fn named<'a>(census: &'a Census, name: &str) -> Result<&'a Member, Rejection> {
    let mut listed = census.listed().into_iter();
    listed.find(|it| it.profile.name == name).ok_or_else(|| {
        Code::NotFound.because(format!(
            "there is no node {name:.200?}; `weirgate nodes list` names them"
        ))
    })
}

fn shown(node: &Node, census: &Census, name: &str) -> Answer<api::Node> {
    let member = named(census, name)?;
    Ok(Json(view(node, census, &Roles::of(census), member)))
}

/// List the nodes, each with its role in every namespace
#[utoipa::path(get, path = "/nodes", tag = "admin", responses((status = OK, body = Page<api::Node>)))]
async fn list_nodes(Caller { node, .. }: Caller) -> Answer<Page<api::Node>> {
    let census = node.steer().await?;
    let (roles, listed) = (Roles::of(&census), census.listed().into_iter());
    Ok(Json(Page {
        items: listed.map(|it| view(&node, &census, &roles, it)).collect(),
        next: None,
    }))
}

/// Show a node
#[utoipa::path(get, path = "/nodes/{node}", tag = "admin", params(("node" = String, Path)), responses((status = OK, body = api::Node)))]
async fn get_node(Caller { node, .. }: Caller, InPath(name): InPath<String>) -> Answer<api::Node> {
    shown(&node, &*node.steer().await?, &name)
}

/// Move namespaces off a node, which then takes over only if no other can
///
/// It answers once they have moved, or after 5 s. It is refused if no other node could take them.
#[utoipa::path(post, path = "/nodes/{node}/drain", tag = "admin", params(("node" = String, Path)), request_body = Option<NodeChange>, responses((status = OK, body = api::Node)))]
async fn drain_node(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(change, _receipt): Body<NodeChange>,
) -> Answer<api::Node> {
    to_the_end(rule(caller, name, change, Rule::Drained, "drained")).await
}

/// Move namespaces off a node, which then never takes over
///
/// It answers once they have moved, or after 5 s. It is refused if no other node could take them.
#[utoipa::path(post, path = "/nodes/{node}/disable", tag = "admin", params(("node" = String, Path)), request_body = Option<NodeChange>, responses((status = OK, body = api::Node)))]
async fn disable_node(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(change, _receipt): Body<NodeChange>,
) -> Answer<api::Node> {
    to_the_end(rule(caller, name, change, Rule::Disabled, "disabled")).await
}

/// Let a node that is drained, disabled or has stepped back run namespaces again
#[utoipa::path(post, path = "/nodes/{node}/enable", tag = "admin", params(("node" = String, Path)), request_body = Option<NodeChange>, responses((status = OK, body = api::Node)))]
async fn enable_node(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(change, _receipt): Body<NodeChange>,
) -> Answer<api::Node> {
    to_the_end(rule(caller, name, change, Rule::Enabled, "enabled")).await
}

async fn rule(
    Caller { node, by, .. }: Caller,
    name: String,
    NodeChange { namespace, reason }: NodeChange,
    rule: Rule,
    action: &'static str,
) -> Answer<api::Node> {
    limits::key("reason", reason.as_deref())?;
    if let Some(namespace) = &namespace {
        node.namespace(namespace)?;
    }
    let census = node.steer().await?;
    named(&census, &name)?;
    check_for_heirs(&census, &name, namespace.as_deref(), rule)?;
    (node.store.set_rule(&name, namespace.as_deref(), rule)).await?;
    let census = node.rearrange().await;
    let deed = Deed::new("node", &name, action)
        .with(namespace.map(|namespace| format!("for namespace {namespace}")))
        .with(reason);
    node.audit(&by, deed).await;
    shown(&node, &*census?, &name)
}

fn check_for_heirs(
    census: &Census,
    name: &str,
    namespace: Option<&str>,
    rule: Rule,
) -> Result<(), Rejection> {
    let worst = match rule {
        Rule::Enabled => return Ok(()),
        Rule::Drained => NodeRole::Standby,
        Rule::Disabled => NodeRole::Drained,
    };
    let roles = Roles::of(census);
    let others = census.members.iter().filter(|it| it.profile.name != name);
    let all = census.holdings.iter().map(|holding| &*holding.namespace);
    let mut concerned = all.filter(|name| namespace.is_none_or(|only| only == *name));
    match concerned.find(|name| others.clone().all(|it| roles.rank(it, name) > worst)) {
        None => Ok(()),
        Some(orphan) => Err(Code::WrongState.because(format!(
            "no other node stands by for namespace {orphan}; start or enable one on the same PostgreSQL \
             first, or use `weirgate pause` to stop work"
        ))),
    }
}

/// List the moves of namespaces between nodes, newest first
///
/// They are kept for 30 days.
#[utoipa::path(get, path = "/failovers", tag = "admin", params(Paging), responses((status = OK, body = Page<Failover>)))]
async fn list_failovers(Caller { node, query, .. }: Caller<Paging>) -> Answer<Page<Failover>> {
    let size = reading::page_size(query.limit)?;
    let newest = query.cursor.as_deref().map_or(Ok(i64::MAX), str::parse);
    let newest = newest.map_err(|_| reading::bad_cursor())?;
    let rows = node.store.failovers(newest, size + 1).await?;
    let page = reading::page(rows, size, |(key, _)| key.to_string());
    Ok(reading::shown(page, |(_, failover)| failover.clone()))
}

/// Run a namespace on this node whenever it can
#[utoipa::path(put, path = "/namespaces/{name}/preferred-node", tag = "admin", params(("name" = String, Path)), request_body = PreferredNode, responses((status = OK, body = api::Namespace)))]
async fn prefer_node(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(PreferredNode { node }, _receipt): Body<PreferredNode>,
) -> Answer<api::Namespace> {
    to_the_end(prefer(caller, name, Some(node))).await
}

/// Let a namespace run on any node
#[utoipa::path(delete, path = "/namespaces/{name}/preferred-node", tag = "admin", params(("name" = String, Path)), responses((status = OK, body = api::Namespace)))]
async fn prefer_no_node(caller: Caller, InPath(name): InPath<String>) -> Answer<api::Namespace> {
    to_the_end(prefer(caller, name, None)).await
}

async fn prefer(
    Caller { node, by, .. }: Caller,
    name: String,
    preferred: Option<String>,
) -> Answer<api::Namespace> {
    let hosted = node.namespace(&name)?;
    if let Some(preferred) = &preferred {
        named(&*node.steer().await?, preferred)?;
    }
    node.store
        .set_preferred(&name, preferred.as_deref())
        .await?;
    let moved = node.rearrange().await;
    let detail = preferred.map_or("no preferred node".into(), |it| {
        format!("prefers node {it}")
    });
    let deed = Deed::new("namespace", &name, "changed").with(Some(detail));
    node.audit(&by, deed).await;
    moved?;
    Ok(Json(admin::view(&hosted)))
}
