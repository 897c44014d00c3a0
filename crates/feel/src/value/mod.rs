//! FEEL values. They borrow from the expression and its JSON input, and are cheap to clone.

mod collections;
mod compare;
mod json;
mod print;
mod range;
mod text;

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

pub(crate) use collections::{Context, Entries, List};
pub(crate) use range::{Range, RangeForm};
pub(crate) use text::Text;

use crate::builtins::Builtin;
use crate::limits::Budget;
use crate::number::Number;
use crate::syntax::Function;
use crate::temporal::{Notation, Temporal};

/// The result of an expression.
#[derive(Clone)]
pub struct Value<'a>(pub(crate) Val<'a>);

impl<'a> Value<'a> {
    /// Wraps valid JSON text, which is read only as far as an expression needs.
    pub fn from_json(json: &'a str) -> Self {
        Self(Val::from_json(json))
    }

    /// Temporal values and ranges become strings, and functions null.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// What these properties lead to, as in `value.a.b`.
    pub fn at(self, properties: &[impl AsRef<str>]) -> Self {
        let budget = Budget::new();
        Self(properties.iter().fold(self.0, |value, name| {
            crate::operators::property(&value, name.as_ref(), &budget).unwrap_or_default()
        }))
    }

    pub fn key(&self) -> Option<crate::Key> {
        crate::Key::of(&self.0)
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.0.as_bool()
    }

    /// A number without a fraction that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.0.as_number()?.as_i64()
    }

    /// A string, a number in plain decimal, or a temporal value in ISO 8601.
    pub fn as_text(&self) -> Option<Cow<'_, str>> {
        match &self.0 {
            Val::String(text) => Some(Cow::Borrowed(text)),
            Val::Number(number, source) => Some(print::plain_number(*number, *source)),
            Val::Temporal(temporal) => Some(temporal.display(Notation::Iso).to_string().into()),
            _ => None,
        }
    }

    /// The FEEL name of the type, such as `number`, `context` or `date and time`.
    pub fn type_name(&self) -> &'static str {
        self.0.type_name()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.type_name(), self.to_json())
    }
}

#[derive(Clone, Default)]
pub(crate) enum Val<'a> {
    #[default]
    Null,
    Bool(bool),
    /// A number from JSON keeps its source, to be written back unchanged.
    Number(Number, Option<&'a str>),
    String(Text<'a>),
    Temporal(Temporal),
    List(Rc<List<'a>>),
    Context(Rc<Context<'a>>),
    Range(Rc<Range<'a>>),
    Closure(Rc<Closure<'a>>),
    /// The overloads of one built-in function.
    Builtin(&'static [Builtin]),
}

pub(crate) struct Closure<'a> {
    pub function: &'a Function,
    /// The values of `function.captures`.
    pub captured: Vec<Val<'a>>,
    depth: usize,
}

impl<'a> Val<'a> {
    pub fn closure(function: &'a Function, captured: Vec<Self>, budget: &Budget) -> Option<Self> {
        budget.spend(captured.len())?;
        let depth = depth_around(&captured, budget)?;
        Some(Self::Closure(Rc::new(Closure {
            function,
            captured,
            depth,
        })))
    }

    pub fn string(text: &str, budget: &Budget) -> Option<Self> {
        budget.allow_size(text.len())?;
        budget.spend_bytes(text.len())?;
        Some(Self::String(Text::Shared(text.into())))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self {
            Some(*truth)
        } else {
            None
        }
    }

    pub fn as_number(&self) -> Option<Number> {
        if let Self::Number(number, _) = self {
            Some(*number)
        } else {
            None
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Number(..) => "number",
            Self::String(_) => "string",
            Self::Temporal(temporal) => temporal.type_name(),
            Self::List(_) => "list",
            Self::Context(_) => "context",
            Self::Range(_) => "range",
            Self::Closure(_) | Self::Builtin(_) => "function",
        }
    }

    /// The only item of a list of one, or else the value itself.
    pub fn unwrapped(&self, budget: &Budget) -> &Self {
        match self {
            Self::List(list) if let Some([only]) = list.items(budget) => only,
            _ => self,
        }
    }

    /// The items of a list. Any other value but null counts as a list of one.
    pub fn as_items(&self, budget: &Budget) -> Option<&[Self]> {
        match self {
            Self::Null => None,
            Self::List(list) => list.items(budget),
            _ => Some(std::slice::from_ref(self)),
        }
    }

    /// About the length as JSON. A part that is shared counts each time it occurs.
    pub fn size(&self) -> usize {
        match self {
            Self::Null | Self::Bool(_) | Self::Closure(_) | Self::Builtin(_) => 4,
            Self::Number(number, source) => {
                source.map_or_else(|| number.printed_length(), str::len)
            }
            Self::String(text) => text.len() + 2,
            Self::Temporal(_) => 32,
            Self::List(list) => list.size,
            Self::Context(context) => context.size,
            Self::Range(range) => range.start.size() + range.end.size() + 4,
        }
    }

    /// Unread JSON counts as one level: it meets the limit on its own when it is read.
    fn depth(&self) -> usize {
        match self {
            Self::List(list) => list.depth,
            Self::Context(context) => context.depth,
            Self::Range(range) => range.depth,
            Self::Closure(closure) => closure.depth,
            _ => 0,
        }
    }
}

/// The depth of a value that holds `parts`, if it is within the limit.
fn depth_around<'v, 'a: 'v>(
    parts: impl IntoIterator<Item = &'v Val<'a>>,
    budget: &Budget,
) -> Option<usize> {
    let depth = parts.into_iter().map(Val::depth).max().unwrap_or(0) + 1;
    budget.allow_depth(depth).map(|()| depth)
}

impl From<bool> for Val<'_> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<Number> for Val<'_> {
    fn from(number: Number) -> Self {
        Self::Number(number, None)
    }
}

impl From<i64> for Val<'_> {
    fn from(integer: i64) -> Self {
        Number::from(integer).into()
    }
}

impl From<Temporal> for Val<'_> {
    fn from(temporal: Temporal) -> Self {
        Self::Temporal(temporal)
    }
}

impl<'a> From<&'a str> for Val<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(Text::Borrowed(text))
    }
}
