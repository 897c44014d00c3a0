//! Request bodies. Each is admitted against a budget while it is read, which is what bounds memory under overload.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use bytes::Bytes;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use weirgate_api::MAX_REQUEST_BYTES;
use weirgate_engine::limits::{self, MAX_BATCH};
use weirgate_engine::{Code, Idempotency, Rejection};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Refusal;
use crate::node::Node;
use crate::parsing;

/// What a request counts beyond its body.
const REQUEST_OVERHEAD: usize = 8 << 10;
const MAX_STRANGER_BYTES: usize = 16 << 10;
/// A refused body is read up to here, because a client that is still writing would miss the answer.
const MAX_DISCARDED_BYTES: usize = 4 * MAX_REQUEST_BYTES;

/// The bytes of the requests in progress. New work has a budget of its own, so that it is refused first.
pub(crate) struct Admission {
    new_work: Arc<Semaphore>,
    other: Arc<Semaphore>,
}

impl Default for Admission {
    fn default() -> Self {
        Self {
            new_work: Arc::new(Semaphore::new(64 << 20)),
            other: Arc::new(Semaphore::new(256 << 20)),
        }
    }
}

impl Admission {
    /// For a request that turns out to bring only new work once it has been read.
    pub fn as_new_work(&self, receipt: Receipt) -> Result<Receipt, Rejection> {
        Ok(Receipt {
            share: take(&self.new_work, receipt.share.num_permits())?,
            ..receipt
        })
    }
}

fn take(budget: &Arc<Semaphore>, bytes: usize) -> Result<OwnedSemaphorePermit, Rejection> {
    let overloaded = |_| {
        Code::Overloaded.because(
            "nothing was changed: the server has too many requests in progress; try again shortly",
        )
    };
    budget
        .clone()
        .try_acquire_many_owned(bytes as u32)
        .map_err(overloaded)
}

/// Holds a request's share of the budget, and its idempotency key.
pub(crate) struct Receipt {
    pub idempotency: Option<Idempotency>,
    share: OwnedSemaphorePermit,
}

/// A JSON body.
pub(crate) struct Body<T>(pub T, pub Receipt);

/// A JSON body that brings new work.
pub(crate) struct NewWork<T>(pub T, pub Receipt);

/// A JSON body from a caller that is not known yet. It is small, and takes nothing from the budgets.
pub(crate) struct Stranger<T>(pub T);

/// The body of a command that takes none.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Nothing {}

/// New work in any format, some of which may be in `ce-` headers.
pub(crate) struct Message {
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub receipt: Receipt,
}

/// A multipart body.
pub(crate) struct Upload {
    /// The parts with a file name.
    pub files: Vec<(String, Bytes)>,
    pub fields: Vec<(String, Bytes)>,
    pub receipt: Receipt,
}

async fn read(
    request: Request,
    budget: &Arc<Semaphore>,
) -> Result<(Parts, Vec<u8>, OwnedSemaphorePermit), Rejection> {
    let (parts, body) = request.into_parts();
    let (mut chunks, mut length) = (body.into_data_stream(), 0);
    let mut admitted = take(budget, REQUEST_OVERHEAD).map(|share| (Vec::new(), share));
    while length < MAX_DISCARDED_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|error| {
            Code::InvalidArgument.because(format!("the body broke off: {error}"))
        })?;
        length += chunk.len();
        admitted = match length > MAX_REQUEST_BYTES {
            true => Err(Code::TooLarge.because(format!(
                "the request is over the limit of {} MiB; send smaller batches",
                MAX_REQUEST_BYTES >> 20
            ))),
            false => admitted.and_then(|(mut bytes, mut share)| {
                share.merge(take(budget, chunk.len())?);
                bytes.extend_from_slice(&chunk);
                Ok((bytes, share))
            }),
        };
    }
    admitted.map(|(bytes, share)| (parts, bytes, share))
}

fn receipt<'a>(
    parts: &Parts,
    content: impl IntoIterator<Item = &'a [u8]>,
    share: OwnedSemaphorePermit,
) -> Result<Receipt, Rejection> {
    let Some(key) = parts.headers.get("idempotency-key") else {
        return Ok(Receipt {
            idempotency: None,
            share,
        });
    };
    let key = key
        .to_str()
        .map_err(|_| Code::InvalidArgument.because("the idempotency key is not ASCII"))?;
    limits::name("the idempotency key", key)?;
    let route = format!("{} {}", parts.method, parts.uri.path());
    let fingerprint = content
        .into_iter()
        .fold(xxh3_64(route.as_bytes()), |hash, bytes| {
            xxh3_64_with_seed(bytes, hash)
        });
    Ok(Receipt {
        idempotency: Some(Idempotency {
            key: key.into(),
            fingerprint,
        }),
        share,
    })
}

async fn read_json<T: DeserializeOwned>(
    request: Request,
    budget: &Arc<Semaphore>,
) -> Result<(T, Receipt), Rejection> {
    let (parts, bytes, share) = read(request, budget).await?;
    Ok((
        parsing::json("the body", &bytes)?,
        receipt(&parts, [&bytes[..]], share)?,
    ))
}

impl<T: DeserializeOwned> FromRequest<Arc<Node>> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, node: &Arc<Node>) -> Result<Self, Refusal> {
        Ok(read_json(request, &node.admission.other)
            .await
            .map(|(value, receipt)| Self(value, receipt))?)
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<Node>> for NewWork<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, node: &Arc<Node>) -> Result<Self, Refusal> {
        Ok(read_json(request, &node.admission.new_work)
            .await
            .map(|(value, receipt)| Self(value, receipt))?)
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<Node>> for Stranger<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &Arc<Node>) -> Result<Self, Refusal> {
        let bytes = axum::body::to_bytes(request.into_body(), MAX_STRANGER_BYTES).await;
        let bytes = bytes.map_err(|error| {
            let most = MAX_STRANGER_BYTES >> 10;
            Code::TooLarge.because(format!(
                "the body must be whole, and at most {most} KiB: {error}"
            ))
        })?;
        Ok(Self(parsing::json("the body", &bytes)?))
    }
}

impl FromRequest<Arc<Node>> for Message {
    type Rejection = Refusal;

    async fn from_request(request: Request, node: &Arc<Node>) -> Result<Self, Refusal> {
        let (parts, body, share) = read(request, &node.admission.new_work).await?;
        let headers = parts.headers.iter();
        let mut attributes: Vec<_> = headers
            .filter(|(name, _)| name.as_str().starts_with("ce-"))
            .map(|(name, value)| [name.as_ref(), value.as_bytes()])
            .collect();
        attributes.sort();
        let content = attributes.into_iter().flatten().chain([&body[..]]);
        let receipt = receipt(&parts, content, share)?;
        Ok(Self {
            headers: parts.headers,
            body,
            receipt,
        })
    }
}

impl FromRequest<Arc<Node>> for Upload {
    type Rejection = Refusal;

    async fn from_request(request: Request, node: &Arc<Node>) -> Result<Self, Refusal> {
        let (parts, bytes, share) = read(request, &node.admission.new_work).await?;
        let malformed = |error: multer::Error| {
            Code::InvalidArgument.because(format!("send the files as multipart/form-data: {error}"))
        };
        let content_type = parts
            .headers
            .get(CONTENT_TYPE)
            .and_then(|value| value.to_str().ok())
            .unwrap_or_default();
        let boundary = multer::parse_boundary(content_type).map_err(malformed)?;
        let mut multipart = multer::Multipart::new(
            futures_util::stream::iter([Ok::<_, Infallible>(bytes)]),
            boundary,
        );
        let (mut files, mut fields) = (Vec::new(), Vec::new());
        while let Some(part) = multipart.next_field().await.map_err(malformed)? {
            if files.len() + fields.len() == MAX_BATCH {
                return Err(Code::TooLarge
                    .because(format!("the body has over {MAX_BATCH} parts"))
                    .into());
            }
            let list = if part.file_name().is_some() {
                &mut files
            } else {
                &mut fields
            };
            let name = part
                .file_name()
                .or(part.name())
                .unwrap_or_default()
                .to_owned();
            list.push((name, part.bytes().await.map_err(malformed)?));
        }
        // The boundary may differ when the same files are sent again.
        let receipt = receipt(
            &parts,
            files
                .iter()
                .flat_map(|(name, bytes)| [name.as_bytes(), bytes]),
            share,
        )?;
        Ok(Self {
            files,
            fields,
            receipt,
        })
    }
}

impl Upload {
    /// Reading a large model takes a while, so it has a thread of its own.
    pub async fn commands(&self) -> Result<Vec<weirgate_engine::Command>, Refusal> {
        let files = self.files.clone();
        let reading = tokio::task::spawn_blocking(move || crate::files::commands(&files));
        reading
            .await
            .map_err(|error| Code::Internal.because(format!("reading the files failed: {error}")))?
    }
}
