//! Adds to the OpenAPI document what all routes share.

use utoipa::openapi::path::{ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, ResponseBuilder};
use utoipa::{OpenApi as _, PartialSchema};
use weirgate_api::Problem;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "Weirgate", description = "BPMN processes, jobs and queues. Ids are strings, and times are RFC 3339."),
    components(schemas(Problem)),
    security(("bearer" = []), ("basic" = []))
)]
struct Frame;

pub(super) fn complete(routes: OpenApi) -> OpenApi {
    let mut document = Frame::openapi().merge_from(routes);
    document.info.contact = None;
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(
        "bearer",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
    );
    components.add_security_scheme(
        "basic",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Basic)),
    );

    let text = |name: &str, place: ParameterIn, description: &str| {
        let parameter = ParameterBuilder::new()
            .name(name)
            .parameter_in(place)
            .required(utoipa::openapi::Required::False);
        parameter
            .description(Some(description))
            .schema(Some(String::schema()))
            .build()
    };
    let namespace = text("namespace", ParameterIn::Query, "The default is `default`.");
    let idempotency = text(
        "Idempotency-Key",
        ParameterIn::Header,
        "For an hour, a resend with this key gets the first answer and changes nothing.",
    );
    let problem = ResponseBuilder::new()
        .description("Nothing was changed, unless the code is `OUTCOME_UNKNOWN`.")
        .content(
            "application/problem+json",
            Content::new(Some(Ref::from_schema_name("Problem"))),
        )
        .build();
    for item in document.paths.paths.values_mut() {
        let commands =
            [&mut item.post, &mut item.put, &mut item.patch].map(|operation| (operation, true));
        for (operation, is_command) in commands
            .into_iter()
            .chain([(&mut item.get, false), (&mut item.delete, false)])
        {
            let Some(operation) = operation else { continue };
            let is_in_catalog = operation.tags.iter().flatten().any(|tag| tag == "admin");
            let parameters = operation.parameters.get_or_insert_default();
            parameters.extend((!is_in_catalog).then(|| namespace.clone().into()));
            parameters.extend((is_command && !is_in_catalog).then(|| idempotency.clone().into()));
            operation
                .responses
                .responses
                .insert("default".into(), problem.clone().into());
        }
    }
    document
}
