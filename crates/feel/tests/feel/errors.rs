use weirgate_feel::Expression;

use crate::check;

#[test]
fn errors_say_what_was_expected() {
    check(
        r#"
        1 + ==> expected a value, found the end of the expression (line 1, column 4)
        (1 ==> expected `)`, found the end of the expression (line 1, column 3)
        [1 2] ==> expected `,` or `]`, found `2` (line 1, column 4)
        {a = 1} ==> expected `:`, found `=` (line 1, column 4)
        a. ==> expected a name after `.`, found the end of the expression (line 1, column 3)
        a = < b ==> expected a value, found `<` (line 1, column 5)
        for x in xs ==> expected `,` or `return`, found the end of the expression (line 1, column 12)
        f(a: 1, 2) ==> expected either all arguments or none to have a name (line 1, column 9)
        1 + "a ==> this string is never closed: expected `"` (line 1, column 5)
        1 /* a ==> this comment is never closed: expected `*/` (line 1, column 3)
        1e9999 ==> expected a number below 1e6145 (line 1, column 1)
        "#,
    );
}

#[test]
fn common_slips_get_help() {
    for (source, help) in [
        ("a == 1", "single `=`"),
        ("a !== 1", "write `!=`"),
        ("a && b", "write `and`"),
        ("(a || b)", "write `or`"),
        ("!a", "not(...)"),
        ("not a", "not(...)"),
        ("a not in [1]", "not(...)"),
        ("a => 1", "write `>=`"),
        ("a % 2", "modulo"),
        ("a = 'x'", "double quotes"),
        ("a = \u{201c}x\u{201d}", "straight double quotes"),
        ("${a > 1}", "the expression alone"),
        ("= a", "leave out"),
        ("a AND b", "lower case"),
        ("a ? 1 : 2", "if condition then"),
        ("if a then 1", "needs an `else`"),
        ("[1, ]", "last comma"),
        ("first name", "backticks"),
        ("string lenght(a)", "spelling"),
        ("@\"tomorrow\"", "such as"),
        ("a instance of int", "number, string"),
    ] {
        let message = Expression::parse(source).unwrap_err().message;
        assert!(message.contains(help), "{source}: {message}");
    }
}

#[test]
fn positions_count_lines_and_characters() {
    let error = Expression::parse("1 +\r\n\"é😀\" == 2").unwrap_err();
    assert_eq!((error.line, error.column), (2, 6));
}
