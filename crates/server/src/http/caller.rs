//! Who calls, in which namespace, and with what in the URL.

use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use weirgate_api::{InstanceState, Variables};
use weirgate_engine::data::Text;
use weirgate_engine::{Code, Command, Mode, Rejection, Reply};

use super::{Receipt, Refusal};
use crate::access::Identity;
use crate::hosted::Hosted;
use crate::node::{DEFAULT_NAMESPACE, Node};
use crate::parsing::with_suggestion;
use crate::traces::Origin;

/// A misspelt `namespace` must not send work to the default one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnlyNamespace {
    #[serde(rename = "namespace")]
    _namespace: Option<String>,
}

pub(crate) struct Caller<Query = OnlyNamespace> {
    pub node: Arc<Node>,
    /// Always one that the caller may use.
    pub namespace: Arc<Hosted>,
    pub identity: Arc<Identity>,
    /// The name of the token.
    pub by: Text,
    pub query: Query,
    pub origin: Origin,
}

impl<Query: DeserializeOwned> FromRequestParts<Arc<Node>> for Caller<Query> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self, Refusal> {
        let identity = parts.extensions.get::<Arc<Identity>>().cloned();
        let identity =
            identity.ok_or_else(|| Code::Forbidden.because("no role may call this route"))?;
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let (namespaces, others): (Vec<_>, Vec<_>) =
            pairs.partition(|(name, _)| name == "namespace");
        let query = read_query(others)?;
        let asked = namespaces
            .last()
            .map_or(DEFAULT_NAMESPACE, |(_, name)| name);
        let namespace = match identity.has_namespace(asked) {
            true => node.namespace(asked)?,
            // The guard lets only those routes get here that find their namespaces themselves.
            false => own_namespaces(node, &identity)
                .into_iter()
                .next()
                .ok_or_else(|| {
                    Code::Forbidden.because(format!(
                        "none of the namespaces of {} exists",
                        identity.name
                    ))
                })?,
        };
        Ok(Self {
            node: node.clone(),
            namespace,
            by: identity.name.clone(),
            identity,
            query,
            origin: Origin::of(parts, node.traces.as_ref()),
        })
    }
}

fn own_namespaces(node: &Node, identity: &Identity) -> Vec<Arc<Hosted>> {
    let mut all = node.namespaces();
    all.retain(|hosted| identity.has_namespace(&hosted.name));
    all
}

fn read_query<T: DeserializeOwned>(
    pairs: Vec<(impl AsRef<str>, impl AsRef<str>)>,
) -> Result<T, Rejection> {
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish();
    let query = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(query).map_err(|error| {
        let cause = with_suggestion(&error.inner().to_string());
        Code::InvalidArgument.because(format!(
            "the query parameter {} is not as expected: {cause}",
            error.path()
        ))
    })
}

/// The query of a route that takes a filter and some parameters of its own.
pub(crate) type Filtered = Vec<(String, String)>;

impl Caller<Filtered> {
    pub fn split<Filter: DeserializeOwned, Own: DeserializeOwned + IntoParams>(
        &self,
    ) -> Result<(Filter, Own), Rejection> {
        let known = Own::into_params(|| None);
        let pairs = self.query.iter().map(|(name, value)| (name, value));
        let (own, filter): (Vec<_>, Vec<_>) =
            pairs.partition(|(name, _)| known.iter().any(|own| own.name == **name));
        Ok((read_query(filter)?, read_query(own)?))
    }
}

impl<Query> Caller<Query> {
    /// Those that the caller may use.
    pub fn namespaces(&self) -> Vec<Arc<Hosted>> {
        own_namespaces(&self.node, &self.identity)
    }

    /// Moves to another namespace, if the caller may use it.
    pub fn enter(self, name: &str) -> Result<Self, Rejection> {
        self.identity.check_namespace(name)?;
        let namespace = self.node.namespace(name)?;
        Ok(Self { namespace, ..self })
    }

    /// An id finds its namespace, unless that is closed to the caller.
    pub async fn namespace_of(&self, id: i64) -> Result<Arc<Hosted>, Refusal> {
        let namespace = self.node.namespace_of(id).await?;
        match self.identity.has_namespace(&namespace.name) {
            true => Ok(namespace),
            false => Err(Code::NotFound
                .because(format!("nothing has the id {id}"))
                .into()),
        }
    }

    /// All of the commands take effect, or none; once only, if the caller sent an idempotency key.
    pub async fn run_all(
        &self,
        mut commands: Vec<Command>,
        receipt: Receipt,
    ) -> Result<Vec<Reply>, Rejection> {
        let mut span = self.origin.stamp(&mut commands);
        let request =
            (self.identity).request(Mode::Atomic, commands.into_iter().map(Ok).collect())?;
        self.namespace
            .call(request.idempotent(receipt.idempotency)?)
            .await
            .inspect_err(|rejection| span.refused(rejection))?
            .into_iter()
            .collect()
    }

    pub async fn run(&self, command: Command, receipt: Receipt) -> Result<Reply, Rejection> {
        Ok(self.run_all(vec![command], receipt).await?.remove(0))
    }

    /// For a command whose reply says nothing.
    pub async fn act(&self, command: Command, receipt: Receipt) -> Result<StatusCode, Refusal> {
        self.run(command, receipt).await?;
        Ok(StatusCode::NO_CONTENT)
    }

    /// The variables come once the instance has ended.
    pub async fn await_end(
        &self,
        instance: i64,
        fetch: Vec<String>,
        wait: i64,
    ) -> Result<(InstanceState, Option<Variables>), Rejection> {
        match self.wait(Command::AwaitEnd { instance, fetch }, wait).await {
            Ok(reply) => Ok(reply.instance()),
            // The instance has started, so the caller must not be told to try again. The wait has only run out early.
            Err(Rejection {
                code: Code::Unavailable | Code::OutcomeUnknown,
                ..
            }) => Ok((InstanceState::Active, None)),
            Err(rejection) => Err(rejection),
        }
    }

    /// For a command that may wait for a job or an instance's end.
    pub async fn wait(&self, command: Command, wait: i64) -> Result<Reply, Rejection> {
        let request = self.identity.request(Mode::Atomic, vec![Ok(command)])?;
        self.namespace.call_one(request.waiting(wait)?).await
    }
}

/// The one parameter in a route's path.
pub(crate) struct InPath<T>(pub T);

impl<T: FromStr<Err: ToString>> FromRequestParts<Arc<Node>> for InPath<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self, Refusal> {
        let text = Path::<String>::from_request_parts(parts, node)
            .await
            .map_err(|rejection| rejection.body_text());
        let parsed = text.and_then(|text| text.parse().map_err(|error: T::Err| error.to_string()));
        Ok(Self(
            parsed.map_err(|cause| Code::InvalidArgument.because(cause))?,
        ))
    }
}

/// The parameters in a route's path, as text.
pub(crate) struct Segments<const N: usize>(pub [String; N]);

impl<const N: usize> FromRequestParts<Arc<Node>> for Segments<N> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self, Refusal> {
        let path = Path::<Vec<String>>::from_request_parts(parts, node).await;
        let Path(texts) = path.map_err(|error| Code::InvalidArgument.because(error.body_text()))?;
        Ok(Self(texts.try_into().expect("the route has so many")))
    }
}
