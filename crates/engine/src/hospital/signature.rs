//! What is left of an error message without its ids, numbers and times.

use crate::limits::MAX_MESSAGE_BYTES;

/// A stack trace has its cause at one end or the other, so a long signature keeps both.
const HEAD_BYTES: usize = 120;
const TAIL_BYTES: usize = 80;

const CALENDAR_WORDS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March \
    April May June July August September October November December AM PM UTC GMT";

pub(super) fn of(message: &str) -> String {
    let mut signature = String::new();
    for word in message.split_whitespace() {
        if !signature.is_empty() {
            signature.push(' ');
        }
        match word.split_once('@') {
            Some((user, domain)) if !user.is_empty() && domain.contains('.') => {
                mask(&mut signature)
            }
            _ => add_word(&mut signature, word),
        }
    }
    if signature.len() <= HEAD_BYTES + TAIL_BYTES {
        return signature;
    }
    let head = &signature[..signature.floor_char_boundary(HEAD_BYTES)];
    // Where a message was cut depends on the length of its numbers.
    if message.len() > MAX_MESSAGE_BYTES - char::MAX_LEN_UTF8 {
        return format!("{head} …");
    }
    let tail = &signature[signature.ceil_char_boundary(signature.len() - TAIL_BYTES)..];
    format!("{head} … {tail}")
}

fn add_word(signature: &mut String, word: &str) {
    // A UUID may have a group without a digit, so it is looked at whole first.
    for chain in runs(word, |c| c.is_ascii_alphanumeric() || c == '-') {
        let is_hex = chain.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        if is_hex && (has_digit(chain) || (chain.len() >= 8 && !chain.contains('-'))) {
            mask(signature);
            continue;
        }
        for part in runs(chain, |c| c.is_ascii_alphanumeric()) {
            match has_digit(part) || is_calendar_word(part) {
                true => mask(signature),
                false => signature.push_str(part),
            }
        }
    }
}

/// The pieces of `text` whose characters are all of a class, or all not.
fn runs(mut text: &str, class: fn(char) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = class(text.chars().next()?);
        let end = text.find(|c| class(c) != first).unwrap_or(text.len());
        let run;
        (run, text) = text.split_at(end);
        Some(run)
    })
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_calendar_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && CALENDAR_WORDS
            .split(' ')
            .any(|word| word == text || (text.len() == 3 && word.starts_with(text)))
}

/// Masks with only separators between them are one, so that a time, an address or a list counts once.
fn mask(signature: &mut String) {
    let kept = signature.trim_end_matches([' ', ',', '.', ':', '-', '+', '/']);
    match kept.ends_with('#') {
        true => signature.truncate(kept.len()),
        false => signature.push('#'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_numbers_and_times_are_masked() {
        for (message, signature) in [
            (
                "order 17 timed out after 30.5s",
                "order # timed out after #",
            ),
            (
                "no order abcdefab-dead-4eef-8abc-fabcdefabcde!",
                "no order #!",
            ),
            ("at 2027-01-04T13:00:00.123+01:00 it broke", "at # it broke"),
            ("since Mon, 04 Jan 2027 1:00 PM", "since #"),
            (
                "db.example.org:5432 (10.0.0.7) refused",
                "db.example.org:# (#) refused",
            ),
            ("items [1, 22, -3] of cus_9aX1", "items [#] of cus_#"),
            ("no mailbox <ann@example.org>", "no mailbox #"),
            ("  über\n\tcafe  bad-face", "über cafe bad-face"),
            ("-------- a bad deed", "-------- a bad deed"),
            ("", ""),
        ] {
            assert_eq!(of(message), signature);
        }
    }

    #[test]
    fn a_long_trace_keeps_both_ends() {
        let trace = |cause| {
            format!(
                "Traceback:\n{}{cause}",
                "  File \"é.py\", line 7\n".repeat(40)
            )
        };
        let (first, second) = (of(&trace("KeyError: 7")), of(&trace("ValueError: 7")));
        assert!(first.starts_with("Traceback: File") && first.ends_with("KeyError: #"));
        assert!(first != second && first.len() < 210);
    }
}
