use weirgate_feel::{EvalError, Expression, limits::MAX_STEPS};

use crate::{ENVIRONMENT, check_lines, check_with, evaluate};

#[test]
fn values_that_pass_through_stay_exact() {
    check_with(
        &[
            (
                "a",
                r#"{ "n" : 1.50 , "s": "\u00e9\/\ud800", "k\u0031": [ 1E2, -0 ] }"#,
            ),
            ("id", "1234567890123456789012345678901234567890123"),
            ("huge", "1e99999"),
        ],
        r#"
        a ==> { "n" : 1.50 , "s": "\u00e9\/\ud800", "k\u0031": [ 1E2, -0 ] }
        [a.n, a.s, a.k1[1], reverse(a.k1)] ==> [1.50,"\u00e9\/\ud800",1E2,[-0,1E2]]
        context put(a, "n", id) ==> {"n":1234567890123456789012345678901234567890123,"s":"\u00e9\/\ud800","k\u0031":[ 1E2, -0 ]}
        [huge, huge > 1e6000, a.n + 0, a.s + ""] ==> [1e99999,true,1.5,"é/�"]
        "#,
    );
}

#[test]
fn lookups_agree_before_and_after_indexing() {
    let json =
        r#"{"a": 1, "x": "\"a\": 5, }\\", "y": {"a": [7, "]"]}, "\u0061": 2, "b": 3, "b": 4}"#;
    check_with(
        &[("o", json)],
        "distinct values(for i in 1..9 return [o.a, o.b, o.c]) ==> [[2,4,null]]",
    );
}

#[test]
fn a_path_steps_over_what_it_does_not_need() {
    let order = format!(r#"{{"lines": [{}0], "id": 7}}"#, "0,".repeat(MAX_STEPS));
    let variables = [("order", &*order)];
    assert_eq!(evaluate("order.id", &variables).unwrap(), "7");
    assert_eq!(
        evaluate("count(order.lines)", &variables),
        Err(EvalError::TooManySteps)
    );
}

#[test]
fn a_loop_does_not_read_a_large_object_again() {
    let order = format!(r#"{{"note": "{}", "id": 1}}"#, "x".repeat(1 << 20));
    assert_eq!(
        evaluate(
            "sum(for i in 1..5000 return order.id)",
            &[("order", &order)]
        )
        .unwrap(),
        "5000"
    );
}

#[test]
fn accessors() {
    check_lines(
        r#"
        true ==> boolean Some(true) None None
        null ==> null None None None
        "a" ==> string None None Some("a")
        n[1] ==> number None Some(120) Some("120")
        n[2] ==> number None None Some("1234567890123456789012345678901234567891")
        1e-7 ==> number None None Some("0.0000001")
        now() ==> date and time None None Some("2030-01-31T12:00:00Z")
        @"PT60S" ==> days and time duration None None Some("PT1M")
        n ==> list None None None
        "#,
        |source| {
            let expression = Expression::parse(source).unwrap();
            let numbers = Some("[1.20e2, 1234567890123456789012345678901234567891]");
            let value = expression.evaluate(&[numbers], ENVIRONMENT).unwrap();
            format!(
                "{} {:?} {:?} {:?}",
                value.type_name(),
                value.as_bool(),
                value.as_i64(),
                value.as_text()
            )
        },
    );
}

#[test]
fn threads_can_share_an_expression() {
    let expression = std::sync::Arc::new(Expression::parse("1 + 1").unwrap());
    let thread =
        std::thread::spawn(move || expression.evaluate(&[], ENVIRONMENT).unwrap().as_i64());
    assert_eq!(thread.join().unwrap(), Some(2));
}
