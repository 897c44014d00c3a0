//! Who calls, in which namespace, and with what in the URL.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use weirgate_api::{InstanceState, Variables};
use weirgate_engine::data::Text;
use weirgate_engine::{Code, Command, Mode, Rejection, Reply, Request};

use super::{Receipt, Refusal};
use crate::hosted::Hosted;
use crate::node::{DEFAULT_NAMESPACE, Node};
use crate::parsing::with_suggestion;

/// A misspelt `namespace` must not send work to the default one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnlyNamespace {
    #[serde(rename = "namespace")]
    _namespace: Option<String>,
}

pub(crate) struct Caller<Query = OnlyNamespace> {
    pub node: Arc<Node>,
    pub namespace: Arc<Hosted>,
    /// The name of the token.
    pub by: Text,
    pub query: Query,
}

impl<Query: DeserializeOwned> FromRequestParts<Arc<Node>> for Caller<Query> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self, Refusal> {
        let by = authenticate(node, &parts.headers)?;
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let (namespaces, others): (Vec<_>, Vec<_>) =
            pairs.partition(|(name, _)| name == "namespace");
        let query = read_query(others)?;
        let namespace = node.namespace(
            namespaces
                .last()
                .map_or(DEFAULT_NAMESPACE, |(_, name)| name),
        )?;
        Ok(Self {
            node: node.clone(),
            namespace,
            by,
            query,
        })
    }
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
    /// All of the commands take effect, or none; once only, if the caller sent an idempotency key.
    pub async fn run_all(
        &self,
        commands: Vec<Command>,
        receipt: Receipt,
    ) -> Result<Vec<Reply>, Rejection> {
        let request = Request::new(
            self.by.clone(),
            Mode::Atomic,
            commands.into_iter().map(Ok).collect(),
        )?;
        self.namespace
            .call(request.idempotent(receipt.idempotency)?)
            .await?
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
        self.namespace
            .call_one(Request::one(self.by.clone(), command)?.waiting(wait)?)
            .await
    }
}

fn authenticate(node: &Node, headers: &HeaderMap) -> Result<Text, Rejection> {
    let Some(tokens) = &node.tokens else {
        refuse_other_sites(headers)?;
        return Ok("anonymous".into());
    };
    let secret = presented_secret(headers).ok_or_else(|| {
        Code::Unauthenticated.because(
            "send a token as `Authorization: Bearer TOKEN`, or as the password of HTTP Basic",
        )
    })?;
    tokens.name_of(&secret).ok_or_else(|| {
        Code::Unauthenticated
            .because("this server does not know the token; it may have been revoked")
    })
}

fn presented_secret(headers: &HeaderMap) -> Option<String> {
    let (scheme, value) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("basic") {
        let pair = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
        return Some(pair.split_once(':')?.1.into());
    }
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| value.trim().into())
}

/// Without tokens, only this keeps a web page in the user's browser from calling the server.
fn refuse_other_sites(headers: &HeaderMap) -> Result<(), Rejection> {
    let host = headers
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    let is_loopback = host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        name.eq_ignore_ascii_case("localhost")
            || name
                .trim_matches(['[', ']'])
                .parse()
                .is_ok_and(|ip: IpAddr| ip.is_loopback())
    });
    let is_same_origin = headers
        .get(ORIGIN)
        .is_none_or(|origin| *origin == format!("http://{host}"));
    if is_loopback && is_same_origin {
        return Ok(());
    }
    Err(Code::Forbidden.because("with --no-auth, the Host header must name this machine's loopback, and Origin must match it"))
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
