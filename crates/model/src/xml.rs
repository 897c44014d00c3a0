//! From bytes to an XML tree of bounded size. Knows nothing of BPMN.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, Error, Node};
use xmlparser::{ElementEnd, Token, Tokenizer};

use crate::MAX_MODEL_BYTES;
use crate::problem::{Problem, clipped, quoted};

const MAX_DEPTH: usize = 256;
const MAX_ELEMENTS: usize = 1_000_000;
const MAX_ATTRIBUTES: usize = 256;
const MAX_NAMESPACES: usize = 128;
const MAX_DECLARATION_BYTES: usize = 256;

/// The text of a file, decoded by its byte-order mark, else its XML declaration, else as UTF-8.
pub fn decode(file: &[u8]) -> Result<Cow<'_, str>, Problem> {
    if file.len() > MAX_MODEL_BYTES {
        let message = format!(
            "the file has {} bytes, and a model may have {MAX_MODEL_BYTES}; split it",
            file.len()
        );
        return Err(Problem::after("", message));
    }
    let (text, encoding, malformed) = declared_encoding(file)?.decode(file);
    if malformed {
        let (before, _) = text
            .split_once(char::REPLACEMENT_CHARACTER)
            .unwrap_or_default();
        let message = format!(
            "the file is not valid {}; save it as UTF-8, or name its real encoding in the XML declaration",
            encoding.name()
        );
        return Err(Problem::after(before, message));
    }
    Ok(text)
}

fn declared_encoding(file: &[u8]) -> Result<&'static Encoding, Problem> {
    let head = String::from_utf8_lossy(&file[..file.len().min(MAX_DECLARATION_BYTES)]);
    let Some(Ok(Token::Declaration {
        encoding: Some(label),
        ..
    })) = Tokenizer::from(&*head).next()
    else {
        return Ok(UTF_8);
    };
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        // The declaration was readable as ASCII, so "UTF-16" is a leftover from an earlier conversion.
        Some(encoding) => Ok(encoding.output_encoding()),
        None => {
            let message = format!(
                "the encoding {} is unknown; save the file as UTF-8",
                quoted(&label)
            );
            Err(Problem::after(&head[..label.start()], message))
        }
    }
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>, Problem> {
    check_limits(text)?;
    Document::parse(text).map_err(|error| match error {
        Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            Problem::after(text, malformed(&error))
        }
        _ => malformed_at(error.pos().row, error.pos().col, &error),
    })
}

fn malformed(error: &dyn std::error::Error) -> String {
    format!(
        "the file is not well-formed XML: {}",
        clipped(&error.to_string())
    )
}

fn malformed_at(line: u32, column: u32, error: &dyn std::error::Error) -> Problem {
    Problem {
        line,
        column,
        ..Problem::after("", malformed(error))
    }
}

/// Runs before the tree is built, since building it is quadratic in an element's attributes and
/// namespaces.
fn check_limits(text: &str) -> Result<(), Problem> {
    // For each open element, the number of namespace declarations outside it.
    let mut open: Vec<usize> = Vec::new();
    let (mut start, mut elements, mut attributes, mut namespaces) = (0, 0, 0, 0);
    for token in Tokenizer::from(text) {
        match token.map_err(|error| malformed_at(error.pos().row, error.pos().col, &error))? {
            Token::DtdStart { span, .. } | Token::EmptyDtd { span, .. } => {
                let message = "a model may not have a DOCTYPE; remove it".to_owned();
                return Err(Problem::after(&text[..span.start()], message));
            }
            Token::ElementStart { span, .. } => {
                open.push(namespaces);
                start = span.start();
                elements += 1;
                attributes = 0;
            }
            Token::Attribute { prefix, local, .. } => {
                attributes += 1;
                namespaces += usize::from(prefix == "xmlns" || local == "xmlns");
            }
            Token::ElementEnd {
                end: ElementEnd::Close(..) | ElementEnd::Empty,
                ..
            } => {
                namespaces = open.pop().unwrap_or_default();
            }
            _ => {}
        }
        let limits = [
            (open.len(), MAX_DEPTH, "levels of XML nesting"),
            (elements, MAX_ELEMENTS, "XML elements"),
            (attributes, MAX_ATTRIBUTES, "attributes on one element"),
            (
                namespaces,
                MAX_NAMESPACES,
                "namespace declarations in force at once",
            ),
        ];
        if let Some((_, limit, what)) = limits.iter().find(|(count, limit, _)| count > limit) {
            let message = format!("a model may have at most {limit} {what}");
            return Err(Problem::after(&text[..start], message));
        }
    }
    Ok(())
}

/// An attribute without a namespace, as written. `Node::attribute` would match a vendor's too.
pub(crate) fn raw_attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|attribute| attribute.name() == name && attribute.namespace().is_none())
        .map(|attribute| attribute.value())
}

/// A trimmed attribute. Modelers write blank ones for fields left empty, so those count as absent.
pub(crate) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    raw_attribute(node, name)
        .map(str::trim)
        .filter(|value| !value.is_empty())
}

/// All the text directly inside an element, which comments may have cut into pieces; trimmed.
pub(crate) fn text(node: Node) -> String {
    let pieces = node
        .children()
        .filter(Node::is_text)
        .filter_map(|piece| piece.text());
    pieces.collect::<String>().trim().to_owned()
}

pub(crate) fn elements<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(Node::is_element)
}
