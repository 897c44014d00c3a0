use weirgate_feel::limits::*;
use weirgate_feel::{EvalError, Expression};

use crate::{evaluate, on_small_stack, run};

fn nest(opening: &str, middle: &str, closing: &str, depth: usize) -> String {
    format!("{}{middle}{}", opening.repeat(depth), closing.repeat(depth))
}

#[test]
fn source_size() {
    let padded = |length: usize| Expression::parse(&("1".to_owned() + &" ".repeat(length - 1)));
    assert!(padded(MAX_SOURCE_BYTES).is_ok());
    assert!(
        padded(MAX_SOURCE_BYTES + 1)
            .unwrap_err()
            .message
            .contains("the limit is")
    );
}

#[test]
fn nesting() {
    on_small_stack(|| {
        for (opening, closing) in [
            ("(", ")"),
            ("[", "]"),
            ("-", ""),
            ("{a: ", "}"),
            ("abs(", ")"),
            ("f(a: ", ")"),
            ("[1][", "]"),
            ("function() ", ""),
            ("if true then ", " else 0"),
            ("for i in ", " return i"),
            ("[1..", "]"),
        ] {
            let deepest = Expression::parse(&nest(opening, "1", closing, MAX_NESTING - 1)).unwrap();
            assert!(run(&deepest, &[]).is_ok(), "{opening}");
            assert!(format!("{deepest:?}").contains("root"));
            let error = Expression::parse(&nest(opening, "1", closing, MAX_NESTING)).unwrap_err();
            assert!(
                error.message.contains("nests more than"),
                "{opening}: {error}"
            );
        }
        for opening in [
            "1 in (",
            "1 in (1, ",
            "{f: function() ",
            "(< ",
            "list<",
            "context<a: ",
            "function<> -> ",
        ] {
            let start = if opening.contains(['(', '{']) {
                ""
            } else {
                "1 instance of "
            };
            let error = Expression::parse(&(start.to_owned() + &opening.repeat(5000))).unwrap_err();
            assert!(
                error.message.contains("nests more than"),
                "{opening}: {error}"
            );
        }
    });
}

#[test]
fn long_runs_do_not_nest() {
    on_small_stack(|| {
        let run_of = |start: &str, part: &str, end: &str| {
            evaluate(&format!("{start}{}{end}", part.repeat(5000)), &[]).unwrap()
        };
        assert_eq!(run_of("0", " + 1", ""), "5000");
        assert_eq!(run_of("false", " or 1 = 2", ""), "false");
        assert_eq!(run_of("[7]", "[1]", ""), "7");
        assert_eq!(run_of("", "if false then 0 else ", "1"), "1");
        assert_eq!(run_of("for ", "i in [1], ", "j in [2] return j"), "[2]");
    });
}

#[test]
fn steps() {
    // Each turn is two steps, and the rest of the loop four.
    let turns = |count: usize| evaluate(&format!("some i in 1..{count} satisfies false"), &[]);
    assert_eq!(turns(MAX_STEPS / 2 - 2).unwrap(), "false");
    assert_eq!(turns(MAX_STEPS / 2 - 1), Err(EvalError::TooManySteps));
}

#[test]
fn all_kinds_of_work_count_as_steps() {
    let text = format!("\"{}\"", "a".repeat(30_000));
    for source in [
        "for i in 1..9223372036854775807 return partial[1]",
        "some i in 1..1e15 satisfies text = text and false",
        r#"matches(text, "(a|b|aa){999}c")"#,
        r#"replace("a", "a" + string join(for i in 1..3000 return "()"), "$1")"#,
        r#"split(text, "a*b{200}|a")"#,
    ] {
        assert_eq!(
            evaluate(source, &[("text", &text)]),
            Err(EvalError::TooManySteps),
            "{source}"
        );
    }
}

#[test]
fn recursion() {
    on_small_stack(|| {
        // Each call is two levels, and the rest of the expression six.
        let calls = |count: usize| {
            evaluate(
                &format!("{{f: function(n) if n = 0 then 0 else f(n - 1), r: f({count})}}.r"),
                &[],
            )
        };
        assert_eq!(calls(MAX_EVALUATION_DEPTH / 2 - 3).unwrap(), "0");
        assert_eq!(
            calls(MAX_EVALUATION_DEPTH / 2 - 2),
            Err(EvalError::RecursionTooDeep)
        );
    });
}

#[test]
fn the_deepest_work_fits_the_stack() {
    on_small_stack(|| {
        let json = nest("[", "", "]", MAX_VALUE_DEPTH);
        let deep = format!(
            "(for i in 1..{} return if i = 1 then json else [partial[-1]])[-1]",
            MAX_VALUE_DEPTH - 8
        );
        let pattern = nest("(", "a", ")", MAX_PATTERN_NESTING as usize);
        let heavy = [
            "deep.a",
            "deep = deep",
            "string(deep)",
            "to json(deep)",
            "distinct values(deep)",
            "from json(to json(json))",
            r#"range("[1..((2))]")"#,
            "log(2)",
            &format!(r#"matches("a", "{pattern}|" + string(n))"#),
        ];
        let recursions = [
            "f(n + 1)",
            "[1][f(n + 1)]",
            "1 in f(n + 1)",
            "sort([n + 1, n + 1], function(a, b) f(a))",
            "for i in f(n + 1) return i",
        ];
        for (work, recursion) in heavy
            .iter()
            .flat_map(|work| recursions.map(|recursion| (work, recursion)))
        {
            let with = |body: &str| format!("{{deep: {deep}, f: function(n) {body}, r: f(0)}}.r");
            let reaches = |n: usize| {
                evaluate(
                    &with(&format!("if n = {n} then {work} else {recursion}")),
                    &[("json", &json)],
                )
            };
            let counts: Vec<usize> = (0..MAX_EVALUATION_DEPTH).collect();
            let first_refused =
                counts.partition_point(|n| reaches(*n) != Err(EvalError::RecursionTooDeep));
            assert!(first_refused > 50, "{work} in {recursion}");
            assert_eq!(reaches(first_refused), Err(EvalError::RecursionTooDeep));
        }
        for source in [
            "{f: function(a, b) sort([f, f], a), r: f(f, f)}",
            "(function(f) f(f))(function(f) f(f))",
        ] {
            assert_eq!(evaluate(source, &[]), Err(EvalError::RecursionTooDeep));
        }
    });
}

#[test]
fn value_size() {
    let half = format!("\"{}\"", "a".repeat(MAX_VALUE_BYTES / 2));
    let variables = [("half", &*half)];
    assert_eq!(evaluate("half + half = null", &variables).unwrap(), "false");
    for source in [
        r#"half + half + "a""#,
        "[half, half]",
        "{a: half, b: half}",
        r#"string join(["", "", "", ""], half)"#,
        r#"replace("aaa", "a", half)"#,
        "{f: function(x) f([x, x]), r: f(1)}",
    ] {
        assert_eq!(
            evaluate(source, &variables),
            Err(EvalError::ValueTooLarge),
            "{source}"
        );
    }
}

#[test]
fn value_depth() {
    on_small_stack(|| {
        let built = |wrap: &str, depth: usize| {
            evaluate(
                &format!("count(for i in 2..{depth} return {{x: partial[-1], y: {wrap}}}.y)"),
                &[],
            )
        };
        // The list of results and the context around each are a level too.
        for wrap in ["[x]", "{a: x}", "function() x"] {
            assert!(built(wrap, MAX_VALUE_DEPTH).is_ok(), "{wrap}");
            assert_eq!(
                built(wrap, MAX_VALUE_DEPTH + 1),
                Err(EvalError::ValueTooDeep)
            );
        }
        let read =
            |source: &str, depth: usize| evaluate(source, &[("json", &nest("[", "", "]", depth))]);
        assert_eq!(read("flatten(json)", MAX_VALUE_DEPTH).unwrap(), "[]");
        assert_eq!(
            read("flatten(json)", MAX_VALUE_DEPTH + 1),
            Err(EvalError::ValueTooDeep)
        );
        assert_eq!(read("json", 100_000).unwrap().len(), 200_000);
    });
}

#[test]
fn pattern_size() {
    let matches = |pattern: &str| evaluate(&format!(r#"matches("a", "{pattern}", "x")"#), &[]);
    let groups = |depth: u32| nest("(", "a", ")", depth as usize);
    assert_eq!(matches(&" ".repeat(MAX_PATTERN_BYTES)).unwrap(), "true");
    assert_eq!(matches(&groups(MAX_PATTERN_NESTING)).unwrap(), "true");
    for pattern in [
        &" ".repeat(MAX_PATTERN_BYTES + 1),
        &groups(MAX_PATTERN_NESTING + 1),
        "(a{1000}){1000}",
    ] {
        assert_eq!(matches(pattern), Err(EvalError::PatternTooLarge));
    }
}
