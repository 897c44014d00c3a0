use weirgate_feel::{Expression, Value};

use crate::{ENVIRONMENT, check, check_lines, check_with, evaluate, run};

#[test]
fn everyday_conditions_need_no_declared_names() {
    check_with(
        &[
            ("amount", "150"),
            ("fee", "2.50"),
            ("ok", "true"),
            ("vip", "false"),
            (
                "customer",
                r#"{"tier": "gold", "first name": "A", "in": 1}"#,
            ),
            ("order-id", "7"),
            ("date", "true"),
            ("time", "true"),
            ("instance", r#"{"for": 3}"#),
        ],
        r#"
        amount > 100 and customer.tier = "gold" ==> true
        amount + fee ==> 152.5
        amount-fee ==> 147.5
        ok and vip ==> false
        date and time ==> true
        `order-id` ==> 7
        customer.`first name` ==> "A"
        customer.in + instance.for ==> 4
        missing = null ==> true
        count = null ==> true
        missing.a.b ==> null
        missing(1) ==> null
        "#,
    );
}

#[test]
fn arithmetic_is_decimal() {
    check(
        r#"
        0.1 + 0.2 ==> 0.3
        1 + 2 * 3 - 4 / 8 ==> 6.5
        2 / 3 ==> 0.6666666666666666666666666666666667
        9223372036854775807 + 1 ==> 9223372036854775808
        -9223372036854775808 / -1 ==> 9223372036854775808
        1.0000000000000000000000000000000005 ==> 1
        1.000000000000000000000000000000000500000000001 ==> 1.000000000000000000000000000000001
        1.5e3 + .5 ==> 1500.5
        1.50 = 1.5 ==> true
        -3 ** 2 ==> 9
        2 ** 3 ** 2 ==> 64
        2 ** -2 ==> 0.25
        (-8) ** 0.5 ==> null
        1 / 0 ==> null
        9e6144 * 10 ==> null
        1e-6176 / 10 ==> 0
        "a" + "b" ==> "ab"
        "a" + 1 ==> null
        "#,
    );
}

#[test]
fn logic_has_three_values() {
    check(
        r#"
        [true and null, false and null, null and false, 1 and true] ==> [null,false,false,null]
        [true or null, null or true, false or null] ==> [true,true,null]
        true or false and false ==> true
        [1 = "1", 1 != "1", 1 < "1", null < 1, 1 != null] ==> [null,null,null,null,true]
        [1, {a: 1, b: 2}] = [1.0, {b: 2, a: 1}] ==> true
        if null then 1 else if 2 > 1 then 2 else 3 ==> 2
        "#,
    );
}

#[test]
fn ranges_and_membership() {
    check(
        r#"
        5 between 1 and 5 and true ==> true
        [1 in [1..5], 1 in (1..5], 1 in ]1..5], 5 in [1..5), 5 in [1..5[] ==> [true,false,false,false,false]
        [3 in (1, 2, > 2), 3 in (1, 2), 3 in < 4, 3 in != 3, 3 in = 3] ==> [true,false,true,false,true]
        3 in (1 + 2) * 1 ==> true
        3 in (? > 5, odd(?)) ==> true
        3 in [[1..2], [3..4]] ==> true
        "b" in ["a", "b"] ==> true
        2 in [1..[2, 3][1]] ==> true
        null in [1..2] ==> null
        [(1..5].start, (1..5].start included, (< 3).end] ==> [1,false,3]
        [[1..5), (>= 2)] ==> ["[1..5)",">= 2"]
        "#,
    );
}

#[test]
fn lists_paths_and_filters() {
    check_with(
        &[
            ("xs", r#"[{"n": 1}, {"n": 2, "item": 9}, {"m": 3}]"#),
            ("limit", "1"),
            ("n", "0"),
        ],
        r#"
        xs.n ==> [1,2,null]
        xs[n > limit].item ==> [9]
        xs[n = 0].m ==> [3]
        xs[item.n = 1].n ==> [1]
        xs[item = 9].n ==> [2]
        [xs[limit].n, xs[-1].m, xs[0], xs[4]] ==> [1,3,null,null]
        [1, 2, 3][item > 1][1] ==> 2
        [[][1], [][item > 1], 5[1], null[1]] ==> [null,[],5,null]
        [] - 1 ==> null
        "#,
    );
}

#[test]
fn loops_and_quantifiers() {
    check(
        r#"
        for a in 1..2, b in [10, 20] return a + b ==> [11,21,12,22]
        for a in [[1], [], [2, 3]], b in a return b ==> [1,2,3]
        for i in 3..1 return i ==> [3,2,1]
        for i in 1..4 return if i = 1 then 1 else i * partial[-1] ==> [1,2,6,24]
        for d in @"2028-02-28"..@"2028-03-01" return d.day ==> [28,29,1]
        for i in null return i ==> null
        for partial in [7] return partial ==> [7]
        some a in [1, 2], b in [2, 3] satisfies a = b ==> true
        every a in [1, null] satisfies a > 0 ==> false
        [some a in [] satisfies true, every a in [] satisfies false] ==> [false,true]
        "#,
    );
}

#[test]
fn contexts_and_functions() {
    check(
        r#"
        {a: 1, b: {c: a + 1}, "d e": b.c} ==> {"a":1,"b":{"c":2},"d e":2}
        {unit price: 2, total: unit price * 3}.total ==> 6
        {a: 1, a: 2} ==> null
        {count: count([1]), more: count([1, 2]) + count}.more ==> 3
        {count: function(x) 9, r: count([1])}.r ==> 9
        {f: function(a, b) a - b, r: [f(3, 1), f(b: 3, a: 1), f(1), f(c: 1)]}.r ==> [2,-2,null,null]
        {f: function(n) if n < 2 then 1 else n * f(n - 1), r: f(20)}.r ==> 2432902008176640000
        (function(a) function(b) function(c) [a, b, c])(1)(2)(3) ==> [1,2,3]
        (for i in 1..2 return function() i)[1]() ==> 1
        [{n: 1}, {n: 2}][(function() n > 1)()] ==> [{"n":2}]
        (function(f) f(-1))(abs) ==> 1
        {f: function(n: number) n, r: [f(1), f([1]), f("1")]}.r ==> [1,1,null]
        substring(start position: 2, string: "abc") ==> "bc"
        substring(strin: "abc", start position: 2) ==> null
        "#,
    );
}

#[test]
fn instance_of() {
    check(
        r#"
        [1 instance of number, "1" instance of number, null instance of Any] ==> [true,false,false]
        now() instance of date and time and true ==> true
        today() instance of date and true ==> true
        [[1]] instance of list<list<number>> ==> true
        [1, "a"] instance of list<number> ==> false
        {a: 1, b: 2} instance of context<a: number> ==> true
        [1..2] instance of range<string> ==> false
        (function(a) a) instance of function<Any> -> Any ==> true
        "#,
    );
}

#[test]
fn strings_and_comments() {
    check(
        r#"
        "a\"b\\\n" ==> "a\"b\\\n"
        "\u00e9\ud83d\ude00\U01F600" ==> "é😀😀"
        "\d" ==> "\\d"
        1 /* one */ + 2 // two ==> 3
        "#,
    );
    assert_eq!(
        evaluate("\u{feff}1 // one\r\n\r\n+\u{a0}2\r\n", &[]).unwrap(),
        "3"
    );
}

#[test]
fn names_lists_each_outer_variable_once() {
    check_lines(
        r#"
        a + b.c + a ==> a b
        for x in xs return x + y ==> xs y
        {a: b, c: a, f: function(p) p + q} ==> b q
        items[price > item.cost] ==> items price
        count(list) + max ==> list max
        "#,
        |source| Expression::parse(source).unwrap().names().join(" "),
    );
}

#[test]
fn declared_names_need_no_backticks() {
    let declared = ["Monthly Pay", "Monthly Pay-Out", "Years in Job"];
    let expression =
        Expression::parse_with_names("Monthly Pay-Out - Monthly  Pay + p.Years in Job", &declared)
            .unwrap();
    let variables = [
        ("Monthly Pay", "1"),
        ("Monthly Pay-Out", "10"),
        ("p", r#"{"Years in Job": 100}"#),
    ];
    assert_eq!(run(&expression, &variables).unwrap(), "109");
}

#[test]
fn unary_tests_match_an_input() {
    check_lines(
        r#"
        - ==> true
        5 ==> true
        -5 ==> false
        < 3, [4..6] ==> true
        not(1, 5) ==> false
        not(> limit) ==> true
        not(? > 9) and ? > 1 ==> true
        odd(?) ==> true
        limit > 1 ==> true
        true ==> null
        null ==> false
        "#,
        |source| {
            run(
                &Expression::parse_unary_tests(source, &[]).unwrap(),
                &[("?", "5"), ("limit", "8")],
            )
            .unwrap()
        },
    );
}

#[test]
fn results_keep_their_type_between_expressions() {
    let first = Expression::parse("function(d) d + step").unwrap();
    let step = Expression::parse(r#"@"P1D""#).unwrap();
    let second = Expression::parse("later(date(day)).day").unwrap();
    let later = first
        .evaluate_values(&[step.evaluate(&[], ENVIRONMENT).unwrap()], ENVIRONMENT)
        .unwrap();
    let day = second
        .evaluate_values(&[later, Value::from_json(r#""2030-01-31""#)], ENVIRONMENT)
        .unwrap();
    assert_eq!(day.as_i64(), Some(1));
}
