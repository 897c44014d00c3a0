//! `/api/v1`: Weirgate's own API.

mod activity;
mod admin;
mod alerts;
mod audit;
mod backup;
mod blackouts;
mod channels;
mod cloud_events;
mod definitions;
mod events;
mod faults;
mod instances;
mod jobs;
mod link_types;
mod links;
mod nodes;
mod openapi;
mod pauses;
mod policies;
mod previews;
mod processes;
mod queues;
mod reading;
mod records;
mod recoveries;
mod repairs;
mod schedules;
mod searches;
mod session;
mod settings;
mod sifting;
mod subscriptions;
mod watches;
mod why;
mod working;

use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use bytes::Bytes;
use utoipa_axum::router::OpenApiRouter;

pub(crate) use self::session::sign_in_link;
use crate::node::Node;

pub(crate) fn router() -> Router<Arc<Node>> {
    let routes = [
        working::routes,
        jobs::routes,
        queues::routes,
        processes::routes,
        instances::routes,
        records::routes,
        links::routes,
        events::routes,
        faults::routes,
        policies::routes,
        link_types::routes,
        repairs::routes,
        searches::routes,
        recoveries::routes,
        pauses::routes,
        blackouts::routes,
        schedules::routes,
        subscriptions::routes,
        channels::routes,
        alerts::routes,
        definitions::routes,
        audit::routes,
        watches::routes,
        why::routes,
        activity::routes,
        previews::routes,
        settings::routes,
        backup::routes,
        nodes::routes,
        admin::routes,
        session::routes,
    ];
    let api = routes
        .into_iter()
        .fold(OpenApiRouter::new(), |api, routes| api.merge(routes()));
    let (router, document) = OpenApiRouter::new().nest("/api/v1", api).split_for_parts();
    let document = Bytes::from(
        openapi::complete(document)
            .to_pretty_json()
            .expect("the document is JSON"),
    );
    router.route(
        "/api/v1/openapi.json",
        get(async move || ([(CONTENT_TYPE, "application/json")], document.clone())),
    )
}

type Routes = OpenApiRouter<Arc<Node>>;
