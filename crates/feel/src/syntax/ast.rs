//! The tree of a parsed expression, with every name resolved to a slot.

use std::sync::Arc;

use crate::builtins::Builtin;
use crate::number::Number;
use crate::operators::Operator;
use crate::temporal::Temporal;
use crate::types::Type;

#[derive(Debug)]
pub(crate) enum Expr {
    Null,
    Bool(bool),
    Number(Number),
    String(Box<str>),
    Temporal(Box<Temporal>),
    Variable(Slot),
    /// A name inside filters, where an entry of the item comes before any variable.
    EntryOrVariable(Box<Lookup>),
    /// A built-in function as a value, unless the variable of the same name is set.
    FunctionName(&'static [Builtin], Box<Expr>),
    List(Vec<Expr>),
    /// Each entry becomes a local for those after it.
    Context(Vec<(Box<str>, Expr)>),
    Interval(Box<[Expr; 2]>, [bool; 2]),
    Comparison(Operator, Box<Expr>),
    Negate(Box<Expr>),
    /// Applied from left to right, so a long sum or path does not make the tree deep.
    Chain(Box<Expr>, Vec<Step>),
    /// Conditions with their results, and the last `else`.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Loop(Box<Loop>),
    Function(Box<Function>),
    Builtin(&'static Builtin, Vec<Expr>),
}

#[derive(Debug)]
pub(crate) enum Step {
    Binary(Operator, Expr),
    And(Expr),
    Or(Expr),
    Between(Box<[Expr; 2]>),
    /// The input becomes the local `?`.
    In(Vec<Test>),
    InstanceOf(Type),
    Property(Box<str>),
    /// Each item becomes the local `item`.
    Filter(Expr),
    Call(Arguments),
}

#[derive(Debug)]
pub(crate) enum Test {
    /// The input must equal the value, or lie in it.
    Value(Expr),
    /// The same, but a computed boolean decides by itself when the input is no boolean.
    Cell(Expr),
    /// Mentions `?`, and must be true.
    Condition(Expr),
}

#[derive(Debug)]
pub(crate) struct Arguments {
    /// Empty for positional arguments.
    pub names: Vec<Box<str>>,
    pub values: Vec<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slot {
    /// An index into the names of the expression.
    Outer(usize),
    /// A position on the stack of locals, counted from the outermost.
    Local(usize),
}

#[derive(Debug)]
pub(crate) struct Lookup {
    pub name: Box<str>,
    /// The items of the enclosing filters, innermost first.
    pub items: Arc<[Slot]>,
    /// How many of them are nearer than the variable.
    pub nearer: usize,
    pub variable: Slot,
}

/// The locals are the value of each iterator and then, in a `for`, `partial`.
#[derive(Debug)]
pub(crate) struct Loop {
    pub kind: LoopKind,
    pub domains: Vec<Domain>,
    pub body: Expr,
    pub reads_partial: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum LoopKind {
    For,
    Some,
    Every,
}

#[derive(Debug)]
pub(crate) enum Domain {
    Items(Expr),
    FromTo(Expr, Expr),
}

/// The locals of a call are the function itself, for recursion, and then its parameters.
#[derive(Debug)]
pub(crate) struct Function {
    pub parameters: Vec<(Box<str>, Type)>,
    pub body: Expr,
    /// The position of the function's first local.
    pub base: usize,
    /// The slots outside the function that it reads, sorted.
    pub captures: Vec<Slot>,
}
