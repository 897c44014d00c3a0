//! Reading what users write, with errors that name the place and the likely slip.

use serde::de::DeserializeOwned;
use weirgate_engine::limits::cut;
use weirgate_engine::{Code, Rejection};

/// `what` names the text in an error. No text at all reads as an empty object.
pub(crate) fn json<T: DeserializeOwned>(what: &str, bytes: &[u8]) -> Result<T, Rejection> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let bytes = if bytes.trim_ascii().is_empty() {
        b"{}"
    } else {
        bytes
    };
    serde_json::from_slice(bytes).map_err(|error| {
        // Tracking the path slows parsing down, so only a text that failed is read with it.
        let tracked = serde_path_to_error::deserialize::<_, T>(
            &mut serde_json::Deserializer::from_slice(bytes),
        );
        let path = tracked
            .err()
            .map(|error| error.path().to_string())
            // These stand for the root, and for a key that could not be read.
            .filter(|path| path != "." && path != "?")
            .map(|path| format!(" at {path}"));
        let problem = if error.is_data() {
            "is not as expected"
        } else {
            "is not valid JSON"
        };
        let message = error.to_string();
        let code = if message.starts_with(weirgate_api::TOO_MANY) {
            Code::TooLarge
        } else {
            Code::InvalidArgument
        };
        code.because(format!(
            "{what} {problem}{}: {}",
            cut(&path.unwrap_or_default(), 200),
            with_suggestion(&message)
        ))
    })
}

/// Adds the nearest known key to serde's "unknown field `a`, expected one of `b`, `c`".
pub(crate) fn with_suggestion(message: &str) -> String {
    let message = cut(message.trim(), 1000);
    let mut names = message.split('`').skip(1).step_by(2);
    let nearest = names
        .next()
        .filter(|_| message.starts_with("unknown "))
        .and_then(|unknown| {
            let scored = names.map(|known| (strsim::jaro(unknown, known), known));
            scored
                .filter(|(score, _)| *score > 0.7)
                .max_by(|a, b| a.0.total_cmp(&b.0))
        });
    match nearest {
        Some((_, known)) => format!("{message}; did you mean `{known}`?"),
        None => message.into(),
    }
}
