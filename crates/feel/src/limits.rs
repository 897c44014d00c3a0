//! The bounds on parsing and evaluation.

use std::cell::{Cell, OnceCell};

use crate::EvalError;

/// The length of a source.
pub const MAX_SOURCE_BYTES: usize = 256 * 1024;
/// How deep the parts of a source nest. Runs of operators and of `else if` do not nest.
pub const MAX_NESTING: usize = 100;
/// The work of one evaluation. A step is one operation, one list item or [`BYTES_PER_STEP`] of text.
pub const MAX_STEPS: usize = 2_000_000;
/// How much text one step reads or writes.
pub const BYTES_PER_STEP: usize = 64;
/// How deep evaluation nests, function calls included.
pub const MAX_EVALUATION_DEPTH: usize = 400;
/// The size of a string, list or context that an expression builds: about its length as JSON.
pub const MAX_VALUE_BYTES: usize = 16 * 1024 * 1024;
/// How deep lists and contexts nest in a value that an expression builds or looks into.
pub const MAX_VALUE_DEPTH: usize = 128;
/// The length of a regular expression.
pub const MAX_PATTERN_BYTES: usize = 8 * 1024;
/// How deep the groups, classes and repetitions of a regular expression nest.
pub const MAX_PATTERN_NESTING: u32 = 32;
/// The memory of a compiled regular expression.
pub const MAX_COMPILED_PATTERN_BYTES: usize = 1024 * 1024;

/// What one evaluation may still do. After the first failure it refuses all work.
pub(crate) struct Budget {
    steps: Cell<usize>,
    failure: OnceCell<EvalError>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            steps: Cell::new(MAX_STEPS),
            failure: OnceCell::new(),
        }
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Option<()> {
        self.afford(steps)?;
        self.steps.set(self.steps.get() - steps);
        Some(())
    }

    /// Fails like `spend`, but takes nothing.
    #[inline]
    pub fn afford(&self, steps: usize) -> Option<()> {
        if steps > self.steps.get() {
            return self.fail(EvalError::TooManySteps);
        }
        Some(())
    }

    pub fn spend_bytes(&self, bytes: usize) -> Option<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub fn allow_size(&self, bytes: usize) -> Option<()> {
        if bytes > MAX_VALUE_BYTES {
            return self.fail(EvalError::ValueTooLarge);
        }
        Some(())
    }

    pub fn allow_depth(&self, depth: usize) -> Option<()> {
        if depth > MAX_VALUE_DEPTH {
            return self.fail(EvalError::ValueTooDeep);
        }
        Some(())
    }

    #[cold]
    pub fn fail<T>(&self, error: EvalError) -> Option<T> {
        self.steps.set(0);
        self.failure.get_or_init(|| error);
        None
    }

    pub fn spent(&self) -> usize {
        MAX_STEPS - self.steps.get()
    }

    pub fn finish<T>(self, result: T) -> Result<T, EvalError> {
        self.failure.into_inner().map_or(Ok(result), Err)
    }
}
