use weirgate_feel::{Environment, Expression};

use crate::check;

#[test]
fn missing_values_and_assertions() {
    check(
        r#"
        [is defined(x), is defined(x.y), is defined(null), is defined(0)] ==> [false,false,false,true]
        [get or else(x, 1), get or else(false, 1)] ==> [1,false]
        [not(true), not(null), not(1)] ==> [false,null,null]
        assert(5, 5 > 1) ==> 5
        assert(x, x > 1) = null ==> assertion failed: the condition is not true
        [assert(x, false, "x is needed"), assert(x, false)] ==> assertion failed: x is needed
        if true then 1 else assert(x, false) ==> 1
        fromAi(3, "how many", "number") ==> 3
        [is(1, 1.0), is(1, "1"), is(@"10:00:00Z", @"11:00:00+01:00")] ==> [true,false,false]
        "#,
    );
}

#[test]
fn conversions() {
    check(
        r#"
        [string(1.50), string(true), string(null), string("a")] ==> ["1.5","true",null,"a"]
        string([1, "a", {b: null}]) ==> "[1, \"a\", {b: null}]"
        [number("1.5"), number("1.000,5", ".", ","), number("1,5", null, ",")] ==> [1.5,1000.5,1.5]
        [number("a"), number(""), number("1", ",", ","), number("1e")] ==> [null,null,null,null]
        to json({a: [1, @"P1D"]}) ==> "{\"a\":[1,\"P1D\"]}"
        from json(" {\"a\": [1.5, \"x\", null, true]}") ==> {"a":[1.5,"x",null,true]}
        from json("{a}") ==> null
        [to base64("é!"), from base64("w6kh"), from base64("/w=="), from base64("*")] ==> ["w6kh","é!",null,null]
        "#,
    );
}

#[test]
fn numbers() {
    check(
        r#"
        [decimal(2.5, 0), decimal(3.5, 0), decimal(1250, -2), decimal(1, 7000)] ==> [2,4,1200,null]
        [floor(-1.51), floor(-1.51, 1), ceiling(-1.59, 1), ceiling(1e-50)] ==> [-2,-1.6,-1.5,1]
        [round up(-1.21, 1), round down(-1.29, 1)] ==> [-1.3,-1.2]
        [round half up(-1.25, 1), round half down(-1.25, 1)] ==> [-1.3,-1.2]
        [modulo(7, 3), modulo(-7, 3), modulo(7.5, -2), modulo(1e40, 7), modulo(1, 0)] ==> [1,2,-0.5,4,null]
        [abs(-2), abs(@"-PT1H"), abs("a")] ==> [2,"PT1H",null]
        [sqrt(2.25), sqrt(0), sqrt(-1), sqrt(4e3000) = 2e1500] ==> [1.5,0,null,true]
        [decimal(log(10), 6), log(0), decimal(exp(1), 6), exp(1e9), exp(-1e9)] ==> [2.302585,null,2.718282,null,0]
        0.5 / 9999999999999999999999999999999999 = 5.000000000000000000000000000000001e-35 ==> true
        [odd(-3), even(1e30), odd(1.5), even(1.5)] ==> [true,true,false,false]
        [sum([1, 2.5]), sum(1, 2), sum([]), sum([1, null]), product(2, 3)] ==> [3.5,3,null,null,6]
        [mean(1, 2), median(9, 1, 2), median(4, 1, 2, 9), median([])] ==> [1.5,2,3,null]
        [stddev(1, 3, 5), stddev([1]), mode(3, 1, 3, 2, 1), mode([])] ==> [2,null,[1,3],[]]
        "#,
    );
}

#[test]
fn strings() {
    check(
        r#"
        [substring("a😀cd", 2, 2), substring("abc", -1), substring("abc", 9), substring("abc", 0)] ==> ["😀c","c","",null]
        [string length("a😀"), upper case("ß"), lower case("É"), trim(" a ")] ==> [2,"SS","é","a"]
        [substring before("a=b=c", "="), substring after("a=b=c", "="), substring after("a", "=")] ==> ["a","b=c",""]
        [contains("abc", "b"), starts with("abc", "b"), ends with("abc", "c"), is blank(" ")] ==> [true,false,true,true]
        [string join(["a", null, "b"], "-"), string join(["a"], "", "<", ">"), string join([1])] ==> ["a-b","<a>",null]
        "#,
    );
}

#[test]
fn patterns() {
    check(
        r#"
        [matches("Ab1", "^a\w\d$"), matches("Ab1", "^a \w \d$", "ix"), matches("٣", "\d")] ==> [false,true,false]
        [matches("a\nb", "a.b"), matches("a\nb", "a.b", "s"), matches("a\nb", "^b", "m")] ==> [false,true,true]
        [matches("a", ".", "q"), matches("e", "[a-z-[aeiou]]"), matches("é b", "\bb"), matches("ab", "a\Bb")] ==> [false,false,true,true]
        [matches("a", "("), matches("aa", "(a)\1"), matches("a", "a", "z")] ==> [null,null,null]
        replace("2030-01", "(\d+)-(\d+)", "$2/$10 \$") ==> "01/20300 $"
        [replace("abc", "b|(x)", "[$1]"), replace("aé", "", "-"), replace("a", "a", "$")] ==> ["a[]c","-a-é-",null]
        [split("a,,b,", ","), split("a  b", "\s+"), split("aé", "")] ==> [["a","","b",""],["a","b"],["a","é"]]
        extract("a12 b3", "[0-9]+") ==> ["12","3"]
        "#,
    );
}

#[test]
fn lists() {
    check(
        r#"
        [count([1, null]), count(null), is empty([]), list contains([1, null], null)] ==> [2,null,true,true]
        [min(2, 1), max(["a", "b"]), max([]), min([1, "a"])] ==> [1,"b",null,null]
        [all([]), all(true, null), any(null, true), and([true, false]), or([true])] ==> [true,null,true,false,true]
        [sublist([1, 2, 3], -2, 1), append([1], 2, [3]), concatenate([1], [2])] ==> [[2],[1,2,[3]],[1,2]]
        [insert before([1, 3], 2, 2), remove([1, 2], -1), remove([1], 2), reverse([1, 2])] ==> [[1,2,3],[1],null,[2,1]]
        [list replace([1, 2], 2, 9), list replace([1, 7], function(old, new) old < new, 5)] ==> [[1,9],[5,7]]
        [index of([1, 2, 1], 1), union([1, 2], [2, 3]), duplicate values([1, 2, 1, 1])] ==> [[1,3],[1,2,3],[1]]
        distinct values([1, 1.0, "1", {a: 1, b: 2}, {b: 2, a: 1}]) ==> [1,"1",{"a":1,"b":2}]
        [flatten([1, [[2], []], 3]), partition([1, 2, 3], 2), partition([1], 0)] ==> [[1,2,3],[[1,2],[3]],null]
        [sort([3, 1, 2]), sort([1, 3, 2], function(a, b) a > b), sort([2, 1], before)] ==> [[1,2,3],[3,2,1],[1,2]]
        sort(["bb", "c", "aa", "d"], function(a, b) string length(a) < string length(b)) ==> ["c","d","bb","aa"]
        count(sort(for i in 1..99 return i, function(a, b) random number() < 0.5)) ==> 99
        "#,
    );
}

#[test]
fn contexts() {
    check(
        r#"
        [get value({a: 1}, "a"), get value({a: {b: 2}}, ["a", "b"]), get value({}, "a")] ==> [1,2,null]
        get entries({a: 1}) ==> [{"key":"a","value":1}]
        context(get entries({a: 1, b: null})) ==> {"a":1,"b":null}
        context put({a: 1, b: 2}, "a", 3) ==> {"a":3,"b":2}
        context put({a: {b: 1}}, ["a", "c", "d"], 2) ==> {"a":{"b":1,"c":{"d":2}}}
        context put({a: 1}, ["a", "b"], 2) ==> null
        [context merge([{a: 1}, {a: 2, b: 3}]), put all({a: 1}, {b: 2})] ==> [{"a":2,"b":3},{"a":1,"b":2}]
        "#,
    );
}

#[test]
fn ranges() {
    check(
        r#"
        [before(1, (1..5]), before(1, [1..5]), after([2..3], < 2), before(1, "a")] ==> [true,false,true,null]
        [meets([1..2], [2..3]), meets([1..2), [2..3]), met by([2..3], [1..2]), meets(1, 1)] ==> [true,false,true,null]
        [overlaps([1..2], [2..3]), overlaps before([1..3], [2..4]), overlaps after([1..3], [2..4])] ==> [true,true,false]
        [includes([1..5), 5), during(2, [1..3]), coincides([1..2], [1..2))] ==> [false,true,false]
        [starts(1, [1..2]), started by((1..2], 1), finishes([2..3], [1..3]), finished by([1..3], 3)] ==> [true,false,true,true]
        [range("[-1..2)"), range("[2..1]"), range("[a..2]")] ==> ["[-1..2)",null,null]
        "#,
    );
}

#[test]
fn the_seed_decides_random_values() {
    check(
        r#"
        matches(uuid(), "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$") ==> true
        uuid() = uuid() ==> false
        every i in 1..100 satisfies random number() in [0..1) ==> true
        "#,
    );
    let expression = Expression::parse("[uuid(), random number()]").unwrap();
    let draw = |seed| {
        expression
            .evaluate(&[], Environment { now_ms: 0, seed })
            .unwrap()
            .to_json()
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}
