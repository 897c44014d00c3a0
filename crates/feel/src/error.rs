use crate::limits::{MAX_EVALUATION_DEPTH, MAX_STEPS, MAX_VALUE_BYTES, MAX_VALUE_DEPTH};

/// Why a source is not FEEL. Lines and columns count characters from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message} (line {line}, column {column})")]
pub struct SyntaxError {
    pub message: String,
    pub line: u32,
    pub column: u32,
}

impl SyntaxError {
    pub(crate) fn at(source: &str, offset: usize, message: impl Into<String>) -> Self {
        let before = &source[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            message: message.into(),
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
        }
    }
}

/// Why an evaluation stopped. Any other failure gives null.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EvalError {
    #[error("the expression takes more than {MAX_STEPS} steps")]
    TooManySteps,
    #[error("the expression recurses more than {MAX_EVALUATION_DEPTH} levels deep")]
    RecursionTooDeep,
    #[error("the expression builds a value of more than {MAX_VALUE_BYTES} bytes")]
    ValueTooLarge,
    #[error("a value is nested more than {MAX_VALUE_DEPTH} levels deep")]
    ValueTooDeep,
    #[error("a regular expression is too large or too deeply nested")]
    PatternTooLarge,
    #[error("assertion failed: {0}")]
    AssertionFailed(String),
}
