//! Comparing and patching JSON as text, so that numbers keep their digits.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use weirgate_api::Json;

/// White space, the order of keys and the escapes in strings make no difference.
pub(crate) fn is_same(left: &str, right: &str) -> bool {
    left == right
        || match left.as_bytes()[0] {
            b'{' => {
                both::<BTreeMap<String, &RawValue>>(left, right).is_some_and(|(left, right)| {
                    left.keys().eq(right.keys())
                        && are_same(left.into_values(), right.into_values())
                })
            }
            b'[' => both::<Vec<&RawValue>>(left, right)
                .is_some_and(|(left, right)| left.len() == right.len() && are_same(left, right)),
            b'"' => both::<String>(left, right).is_some_and(|(left, right)| left == right),
            _ => false,
        }
}

fn both<'a, T: Deserialize<'a>>(left: &'a str, right: &'a str) -> Option<(T, T)> {
    Some((
        serde_json::from_str(left).ok()?,
        serde_json::from_str(right).ok()?,
    ))
}

fn are_same<'a>(
    left: impl IntoIterator<Item = &'a RawValue>,
    right: impl IntoIterator<Item = &'a RawValue>,
) -> bool {
    left.into_iter()
        .zip(right)
        .all(|(left, right)| is_same(left.get(), right.get()))
}

/// JSON Merge Patch, RFC 7396.
pub(super) fn merge(target: Option<&Json>, patch: &Json) -> Json {
    let Ok(changes) = patch.parse::<IndexMap<String, Json>>() else {
        return patch.clone();
    };
    let mut merged: IndexMap<String, Json> = target
        .and_then(|target| target.parse().ok())
        .unwrap_or_default();
    let mut removed = std::collections::BTreeSet::new();
    for (name, change) in changes {
        if change.text() == "null" {
            removed.insert(name);
        } else {
            let value = merge(merged.get(&name), &change);
            merged.insert(name, value);
        }
    }
    merged.retain(|name, _| !removed.contains(name));
    Json::of(&merged).expect("an object of JSON values is JSON")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_make_a_difference() {
        assert!(is_same(
            r#"{"a": [1, "\u0041"], "b": {}}"#,
            r#"{"b":{ },"a":[1,"A"]}"#
        ));
        for other in [
            r#"{"a": 12345678901234567891}"#,
            r#"{"a": "12345678901234567890"}"#,
            r#"{"b": 12345678901234567890}"#,
            "{}",
        ] {
            assert!(!is_same(r#"{"a": 12345678901234567890}"#, other));
        }
    }

    #[test]
    fn a_patch_sets_and_removes_and_keeps_the_rest_as_it_was() {
        let target = r#"{"n": 1.10, "a": {"b": 1, "c": 2}, "d": [1], "e": 1}"#
            .parse()
            .unwrap();
        let patch = r#"{"a": {"b": null}, "d": {"x": null, "y": 1e400}, "e": null}"#
            .parse()
            .unwrap();
        assert_eq!(
            merge(Some(&target), &patch).text(),
            r#"{"n":1.10,"a":{"c":2},"d":{"y":1e400}}"#
        );
    }
}
