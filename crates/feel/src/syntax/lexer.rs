//! Splits a source into tokens. Any stray character is a symbol, for the parser to explain.

use crate::SyntaxError;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    /// A name in backticks.
    Quoted,
    Number,
    String,
    Symbol,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    /// As in the source, quotes included, so a string never equals a keyword or a symbol.
    pub text: &'s str,
    pub offset: usize,
}

impl<'s> Token<'s> {
    /// The text between the quotes or backticks.
    pub fn content(self) -> &'s str {
        &self.text[1..self.text.len() - 1]
    }
}

/// The second row is not FEEL, but is told apart for the sake of error messages.
const LONG_SYMBOLS: &[&str] = &[
    "..", "**", "<=", ">=", "!=", "->", //
    "==", "&&", "||", "<>", "=>", "=<", "${", "#{",
];

/// The last token is always [`Kind::End`].
pub(super) fn tokenize(source: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = source;
    loop {
        rest = rest.trim_start_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
        });
        let offset = source.len() - rest.len();
        let unclosed = |what: &str, closing: &str| {
            SyntaxError::at(
                source,
                offset,
                format!("this {what} is never closed: expected {closing}"),
            )
        };
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
            continue;
        }
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment
                .split_once("*/")
                .ok_or_else(|| unclosed("comment", "`*/`"))?
                .1;
            continue;
        }
        let Some(first) = rest.chars().next() else {
            tokens.push(Token {
                kind: Kind::End,
                text: "",
                offset,
            });
            return Ok(tokens);
        };
        let (kind, length) = match first {
            '"' => (
                Kind::String,
                string_length(rest).ok_or_else(|| unclosed("string", "`\"`"))?,
            ),
            '`' => (
                Kind::Quoted,
                rest[1..]
                    .find('`')
                    .ok_or_else(|| unclosed("name", "a backtick"))?
                    + 2,
            ),
            '$' if rest.starts_with("${") => (Kind::Symbol, 2),
            _ if let length @ 1.. = number_length(rest.as_bytes()) => (Kind::Number, length),
            _ if is_name_part(first) => (
                Kind::Word,
                rest.find(|c| !is_name_part(c)).unwrap_or(rest.len()),
            ),
            _ if LONG_SYMBOLS.iter().any(|symbol| rest.starts_with(symbol)) => (Kind::Symbol, 2),
            _ => (Kind::Symbol, first.len_utf8()),
        };
        tokens.push(Token {
            kind,
            text: &rest[..length],
            offset,
        });
        rest = &rest[length..];
    }
}

/// The ranges are those of the DMN grammar, which leave out typographic quotes and dashes.
fn is_name_part(c: char) -> bool {
    matches!(c,
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '?' | '$' | '\u{b7}'
        | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{37d}' | '\u{37f}'..='\u{1fff}'
        | '\u{200c}'..='\u{200d}' | '\u{203f}'..='\u{2040}' | '\u{2070}'..='\u{218f}'
        | '\u{2c00}'..='\u{2fef}' | '\u{3001}'..='\u{d7ff}' | '\u{f900}'..='\u{fdcf}'
        | '\u{fdf0}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}' | '\u{10000}'..='\u{effff}')
}

fn string_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

fn number_length(text: &[u8]) -> usize {
    let digits_from = |start: usize| {
        text.iter()
            .skip(start)
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let mut length = digits_from(0);
    if text.get(length) == Some(&b'.') && digits_from(length + 1) > 0 {
        length += 1 + digits_from(length + 1);
    }
    if length > 0 && matches!(text.get(length), Some(b'e' | b'E')) {
        let power = length + 1 + usize::from(matches!(text.get(length + 1), Some(b'+' | b'-')));
        if digits_from(power) > 0 {
            length = power + digits_from(power);
        }
    }
    length
}

/// Decodes the content of a FEEL or a JSON string. An unknown escape stays as it is, so that the
/// pattern `"\d"` works, and half a surrogate pair becomes U+FFFD.
pub(crate) fn unescape(mut content: &str, json: bool) -> String {
    let mut text = String::with_capacity(content.len());
    while let Some((plain, escape)) = content.split_once('\\') {
        let (decoded, length) = decode_escape(escape, json).unwrap_or(('\\', 0));
        text.push_str(plain);
        text.push(decoded);
        content = &escape[length..];
    }
    text + content
}

/// The character, and the length of its escape after the backslash.
fn decode_escape(escape: &str, json: bool) -> Option<(char, usize)> {
    let hex = |from: usize, to: usize| {
        let digits = escape
            .get(from..to)
            .filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok()
    };
    Some(match escape.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        'b' if json => ('\u{8}', 1),
        'f' if json => ('\u{c}', 1),
        '/' if json => ('/', 1),
        same @ ('"' | '\'' | '\\') => (same, 1),
        'U' => (char::from_u32(hex(1, 7)?)?, 7),
        'u' => match (hex(1, 5)?, escape.get(5..7), hex(7, 11)) {
            (high @ 0xd800..0xdc00, Some("\\u"), Some(low @ 0xdc00..0xe000)) => (
                char::from_u32(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00))?,
                11,
            ),
            (unit, ..) => (
                char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER),
                5,
            ),
        },
        _ => return None,
    })
}
