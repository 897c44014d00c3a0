//! The HTTP binding of CloudEvents 1.0: a message's headers and body as events in the JSON format.

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderValue};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mime::Mime;
use percent_encoding::percent_decode;
use weirgate_api::{CloudEvent, CloudEvents, Json};
use weirgate_engine::{Code, Rejection};

use crate::parsing;

pub(super) const STRUCTURED: &str = "application/cloudevents+json";
pub(super) const BATCH: &str = "application/cloudevents-batch+json";

fn invalid(detail: impl Into<String>) -> Rejection {
    Code::InvalidArgument.because(detail)
}

pub(super) fn read(headers: &HeaderMap, body: &[u8]) -> Result<Vec<CloudEvent>, Rejection> {
    let stated = headers.get(CONTENT_TYPE).map(|value| {
        let text = value.to_str().ok();
        let parsed = text.and_then(|text| Some((text, text.parse::<Mime>().ok()?)));
        parsed.ok_or_else(|| invalid("Content-Type is not a media type"))
    });
    let (stated, media) = stated.transpose()?.unzip();
    let has_attributes = headers.keys().any(|name| name.as_str().starts_with("ce-"));
    let is_batch = match media.as_ref().map_or("", Mime::essence_str) {
        STRUCTURED => false,
        BATCH => true,
        other if other.starts_with("application/cloudevents") => {
            return Err(invalid(format!(
                "{other} is not supported; send {STRUCTURED} or {BATCH}"
            )));
        }
        _ if has_attributes => return Ok(vec![binary(headers, stated, media.as_ref(), body)?]),
        // Without `ce-` headers, the attributes can only be in the body.
        _ => body.trim_ascii_start().starts_with(b"["),
    };
    let events = match is_batch {
        true => parsing::json::<CloudEvents>("the batch of events", body)?.0,
        false => vec![parsing::json("the event", body)?],
    };
    for (index, event) in events.iter().enumerate() {
        if let Some(Err(error)) = event
            .text("data_base64")
            .map(|text| BASE64_STANDARD.decode(text))
        {
            return Err(invalid(format!(
                "event {index}: data_base64 is not Base64: {error}"
            )));
        }
    }
    Ok(events)
}

fn binary(
    headers: &HeaderMap,
    stated: Option<&str>,
    media: Option<&Mime>,
    body: &[u8],
) -> Result<CloudEvent, Rejection> {
    let mut event = CloudEvent::default();
    for (header, value) in headers {
        let Some(name) = header.as_str().strip_prefix("ce-") else {
            continue;
        };
        if matches!(name, "data" | "data_base64") {
            return Err(invalid(format!(
                "the data is the body, not the header {header}"
            )));
        }
        if event.0.contains_key(name) {
            return Err(invalid(format!("the header {header} is given twice")));
        }
        let text = attribute(value)
            .ok_or_else(|| invalid(format!("the header {header} is not percent-encoded UTF-8")))?;
        event.set(name, &text);
    }
    if let Some(stated) = stated {
        event.set("datacontenttype", &stated);
    }
    if body.is_empty() {
        return Ok(event);
    }
    let has_syntax =
        |media: &Mime, syntax| media.subtype() == syntax || media.suffix() == Some(syntax);
    let is_text = |media: &Mime| {
        let charset = media.get_param(mime::CHARSET);
        (media.type_() == mime::TEXT || has_syntax(media, mime::XML))
            && charset.is_none_or(|charset| charset == mime::UTF_8 || charset == "us-ascii")
    };
    let json = match media {
        Some(media) if has_syntax(media, mime::JSON) => {
            Some(parsing::json::<Json>("the data", body)?)
        }
        Some(_) => None,
        None => serde_json::from_slice(body).ok(),
    };
    match (json, str::from_utf8(body)) {
        (Some(json), _) => event.set("data", &json),
        (_, Ok(text)) if media.is_none_or(is_text) => event.set("data", &text),
        _ => event.set("data_base64", &BASE64_STANDARD.encode(body)),
    }
    Ok(event)
}

/// The binding asks for quotes to be taken off first, and then for one round of percent-decoding.
fn attribute(value: &HeaderValue) -> Option<String> {
    let mut bytes = Vec::new();
    match value.as_bytes() {
        [b'"', quoted @ .., b'"'] => {
            let mut quoted = quoted.iter();
            while let Some(byte) = quoted.next() {
                bytes.push(*if *byte == b'\\' { quoted.next()? } else { byte });
            }
        }
        plain => bytes.extend(plain),
    }
    Some(percent_decode(&bytes).decode_utf8().ok()?.into())
}
