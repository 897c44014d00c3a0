//! What an expression reads, and what it demands, without evaluating it.

use std::collections::BTreeSet;

use crate::Expression;
use crate::operators::Operator;
use crate::syntax::{Domain, Expr, Slot, Step, Test};

/// An outer variable and the properties that are read from it in a row, such as `order.total`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path {
    pub variable: String,
    pub properties: Vec<String>,
    /// Inside a filter, the name may stand for an entry of the item instead.
    pub is_certain: bool,
}

/// A string, a whole number or a truth value, spelled so that equal values have equal keys.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub String);

impl Key {
    pub(crate) fn of(value: &crate::value::Val) -> Option<Self> {
        use crate::value::Val;
        Some(Self(match value {
            Val::String(text) => format!("\"{}", &**text),
            Val::Number(number, _) => number.as_i64()?.to_string(),
            Val::Bool(truth) => truth.to_string(),
            _ => return None,
        }))
    }
}

impl Expression {
    /// Every path that it may read, each once.
    pub fn paths(&self) -> Vec<Path> {
        let mut found = BTreeSet::new();
        self.collect_paths(&self.root, &mut found);
        found.into_iter().collect()
    }

    /// It can be true only where each of these paths has its value.
    pub fn equalities(&self) -> Vec<(Path, Key)> {
        let mut found = Vec::new();
        if let Expr::Chain(first, steps) = &self.root {
            self.collect_equalities(first, steps, &mut found);
        }
        found.sort();
        found
    }

    fn path(&self, first: &Expr, steps: &[Step]) -> Option<Path> {
        let (slot, is_certain) = match first {
            Expr::Variable(slot) => (*slot, true),
            Expr::EntryOrVariable(lookup) => (lookup.variable, false),
            _ => return None,
        };
        let Slot::Outer(index) = slot else {
            return None;
        };
        let property = |step: &Step| match step {
            Step::Property(name) => Some(name.to_string()),
            _ => None,
        };
        Some(Path {
            variable: self.names[index].clone(),
            properties: steps.iter().map_while(property).collect(),
            is_certain,
        })
    }

    fn collect_equalities(&self, first: &Expr, steps: &[Step], found: &mut Vec<(Path, Key)>) {
        let only_path = |first, steps: &[Step]| {
            self.path(first, steps)
                .filter(|path| path.properties.len() == steps.len())
        };
        let mut steps = steps;
        while let [earlier @ .., Step::And(right)] = steps {
            if let Expr::Chain(first, steps) = right {
                self.collect_equalities(first, steps, found);
            }
            steps = earlier;
        }
        match (first, steps) {
            (Expr::Chain(first, steps), []) => self.collect_equalities(first, steps, found),
            (left, [Step::Binary(Operator::Equal, Expr::Chain(first, steps))]) => {
                found.extend(only_path(first, steps).zip(literal(left)))
            }
            (_, [left @ .., Step::Binary(Operator::Equal, right)]) => {
                found.extend(only_path(first, left).zip(literal(right)))
            }
            _ => {}
        }
    }

    fn collect_paths(&self, expr: &Expr, found: &mut BTreeSet<Path>) {
        let inner: Vec<&Expr> = match expr {
            Expr::Null
            | Expr::Bool(_)
            | Expr::Number(_)
            | Expr::String(_)
            | Expr::Temporal(_)
            | Expr::FunctionName(..) => return,
            Expr::Variable(_) | Expr::EntryOrVariable(_) => {
                return found.extend(self.path(expr, &[]));
            }
            Expr::Chain(first, steps) => {
                let path = self.path(first, steps);
                let first = path.is_none().then_some(&**first);
                found.extend(path);
                first
                    .into_iter()
                    .chain(steps.iter().flat_map(operands))
                    .collect()
            }
            Expr::List(items) | Expr::Builtin(_, items) => items.iter().collect(),
            Expr::Context(entries) => entries.iter().map(|(_, value)| value).collect(),
            Expr::Interval(ends, _) => ends.iter().collect(),
            Expr::Comparison(_, operand) | Expr::Negate(operand) => vec![operand],
            Expr::If(branches, otherwise) => {
                let branches = branches
                    .iter()
                    .flat_map(|(condition, result)| [condition, result]);
                branches.chain([&**otherwise]).collect()
            }
            Expr::Loop(iteration) => {
                let domains = iteration.domains.iter().flat_map(|domain| match domain {
                    Domain::Items(items) => vec![items],
                    Domain::FromTo(from, to) => vec![from, to],
                });
                domains.chain([&iteration.body]).collect()
            }
            Expr::Function(function) => vec![&function.body],
        };
        inner
            .into_iter()
            .for_each(|expr| self.collect_paths(expr, found));
    }
}

fn operands(step: &Step) -> Vec<&Expr> {
    match step {
        Step::Binary(_, operand)
        | Step::And(operand)
        | Step::Or(operand)
        | Step::Filter(operand) => vec![operand],
        Step::Between(bounds) => bounds.iter().collect(),
        Step::In(tests) => tests
            .iter()
            .map(|(Test::Value(test) | Test::Cell(test) | Test::Condition(test))| test)
            .collect(),
        Step::Call(arguments) => arguments.values.iter().collect(),
        Step::InstanceOf(_) | Step::Property(_) => Vec::new(),
    }
}

fn literal(expr: &Expr) -> Option<Key> {
    use crate::value::{Text, Val};
    Key::of(&match expr {
        Expr::String(text) => Val::String(Text::Borrowed(text)),
        Expr::Number(number) => Val::Number(*number, None),
        Expr::Bool(truth) => Val::Bool(*truth),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dotted(path: &Path) -> String {
        [std::slice::from_ref(&path.variable), &path.properties]
            .concat()
            .join(".")
    }

    #[test]
    fn only_what_must_hold_is_an_equality() {
        for (source, expected) in [
            (r#"a.x = "b""#, r#"a.x="b"#),
            (
                r#"a.x != "b" and (2.0 = a.y.z and a.w = true) and a.v > 1"#,
                "a.w=true a.y.z=2",
            ),
            ("a.x = 1 or a.y = 2", ""),
            ("a.x = 1 and a.y = 2 or a.z = 3", ""),
            ("a.x = 1 or a.y = 2 and a.z = 3", ""),
            ("(a.x = 1 or a.y = 2) and a.z = 3", "a.z=3"),
            (
                "not(a.x = 1) and a.x + 1 = 2 and a.y = 1.5 and a.z = a.y",
                "",
            ),
            ("(a.x = 1) = false", ""),
        ] {
            let found = Expression::parse(source).unwrap().equalities();
            let found: Vec<_> = found
                .iter()
                .map(|(path, key)| format!("{}={}", dotted(path), key.0))
                .collect();
            assert_eq!(found.join(" "), expected, "{source}");
        }
    }

    #[test]
    fn paths_are_found_wherever_they_are_read() {
        let source = "if a.b.c then count(d[e > f.g].h) else (for i in j.k return i.l + m)";
        let paths = Expression::parse(source).unwrap().paths();
        let shown: Vec<_> = paths
            .iter()
            .map(|path| dotted(path) + if path.is_certain { "" } else { "?" })
            .collect();
        assert_eq!(shown, ["a.b.c", "d", "e?", "f.g?", "j.k", "m"]);
    }
}
