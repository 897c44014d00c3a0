//! The wording of syntax errors, with help for habits from other languages.

use super::lexer::{Kind, Token};
use super::names::is_name;

pub(super) fn describe(token: Token<'_>) -> String {
    const SHOWN: usize = 40;
    match token.kind {
        Kind::End => "the end of the expression".into(),
        Kind::String => "a string".into(),
        Kind::Quoted => "a name in backticks".into(),
        _ if token.text.starts_with(char::is_control) => {
            format!("`{}`", token.text.escape_unicode())
        }
        _ => format!("`{}`", token.text.chars().take(SHOWN).collect::<String>()),
    }
}

pub(super) fn hint(
    previous: Option<Token<'_>>,
    found: Token<'_>,
    expected: &str,
) -> Option<&'static str> {
    let before = previous.map_or("", |token| token.text);
    Some(match found.text {
        "==" => "FEEL compares with a single `=`",
        "&&" | "&" => "write `and`",
        "||" | "|" => "write `or`",
        "!" => "write `not(...)`",
        "<>" => "write `!=`",
        "=>" => "write `>=`",
        "=<" => "write `<=`",
        "%" => "write `modulo(a, b)`",
        "^" => "write `**` for a power",
        "'" => "strings take double quotes",
        "\u{201c}" | "\u{201d}" | "\u{201e}" | "\u{2018}" | "\u{2019}" => {
            "strings take straight double quotes"
        }
        "${" | "#{" => {
            "FEEL has no such wrapper, so write the expression alone, as in `amount > 100`"
        }
        "?" => "write `if condition then a else b`",
        "=" if before == "!=" => "write `!=`",
        "=" if previous.is_none() => "leave out this `=`",
        "AND" | "OR" | "IN" | "THEN" | "ELSE" | "BETWEEN" => "keywords are lower case",
        "]" | "}" | ")" if before == "," => "remove the last comma",
        "" if expected == "`else`" => "every `if` needs an `else`, which may give `null`",
        _ if matches!(before, "IF" | "If" | "NOT" | "FOR") => "keywords are lower case",
        _ if before == "not" => "write `not(...)`",
        "not" => "write `not(...)` around the whole condition",
        _ if is_name(found) && previous.is_some_and(is_name) => {
            "check the spelling of a function, or put a name with spaces in backticks"
        }
        _ => return None,
    })
}
