//! Users' text in what people read and paste.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

/// Control characters, line separators, and those that change the direction of the text behind them.
pub fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// On one line, with escapes for what [`is_unsafe`].
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A filter as the flags that give it, quoted for a shell.
pub fn flags(filter: &impl Serialize) -> String {
    let fields = serde_json::to_value(filter).expect("a filter is JSON");
    let flag = |(name, value): (&String, &Value)| {
        let value = value
            .as_str()
            .map_or_else(|| value.to_string(), String::from);
        let separator = if value.starts_with('-') { '=' } else { ' ' };
        format!("--{}{separator}{}", name.replace('_', "-"), quoted(&value))
    };
    let flags: Vec<_> = fields.as_object().into_iter().flatten().map(flag).collect();
    flags.join(" ")
}

/// One word on one line, so that it survives a terminal or a mail.
fn quoted(text: &str) -> Cow<'_, str> {
    match text.contains(is_unsafe) {
        true => format!("$'{}'", text.as_bytes().escape_ascii()).into(),
        false => shlex::try_quote(text).expect("it holds no NUL"),
    }
}
