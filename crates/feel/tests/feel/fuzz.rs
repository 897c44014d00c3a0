//! Seeded random input must give valid JSON or an error, and never a panic.

use fastrand::Rng;
use weirgate_feel::Expression;

use crate::{on_small_stack, run};

const ATOMS: &str = r#"null|true|false|0|1|-1|2|3|0.5|-2.5|60|9999|1e18|9223372036854775807|-9223372036854775808
|9.999999999999999999999999999999999e6144|-1e6144|1e-6176|1.000000000000000000000000000000001|""|"a"|"é😀"|","|"$1"|"(a*)"|"\B"
|"[1..2]"|"i"|"Asia/Tokyo"|"-14:00"|"2030-01-31"|"P1D"|"{\"a\":1}"|@"9999-12-31"|@"-9999-01-01"|@"23:59:59.999999999-14:00"
|@"10:00:00@Asia/Tokyo"|@"9999-12-31T23:59:59-14:00"|@"-9999-01-01T00:00:00+14:00"|@"2030-03-31T02:30:00@Europe/Berlin"
|@"2030-01-31T00:00:00"|@"PT0S"|@"-P1D"|@"PT9223372036854775807.999999999S"|@"-PT9223372036854775808S"|@"P1M"
|@"-P9223372036854775808M"|[]|[1,2,2]|["a","b"]|[[1],null]|{}|{a:1}|[1..2]|(<1)|(!=1)|x|item|data|data.a|(function(a,b) a<b)"#;

const FORMS: &str = "#+#|#-#|#*#|#/#|#**#|-#|#=#|#<#|# and #|# in #|# in (#,?>#)|# between # and #|[#,#]|[#..#)|#[#]|#.a|#.days
|#.time offset|{a:#,x:#}|if # then # else #|for x in # return #|some x in #,y in 1..2 satisfies #|(function(x) #)(#)|#(#,#)
|# instance of list<Any>";

const DATA: &str = r#"{"a": [1.50, "\ud83d\u00e9é\n", {"a": null}], "é": -1e400, "x": true}"#;

fn choices(list: &'static str) -> Vec<&'static str> {
    list.split('|').map(str::trim).collect()
}

/// Each `name(` that the reference shows under its heading for built-in functions.
fn documented_functions() -> Vec<&'static str> {
    let reference = include_str!("../../../../docs/feel.md");
    let section = reference
        .split("\n## ")
        .find(|section| section.starts_with("Built-in"))
        .unwrap();
    let code = section
        .lines()
        .filter(|line| line.starts_with('|'))
        .flat_map(|row| row.split('`').skip(1).step_by(2));
    code.filter_map(|code| Some(code.split_once('(')?.0))
        .collect()
}

struct Generator {
    random: Rng,
    atoms: Vec<&'static str>,
    forms: Vec<&'static str>,
    functions: Vec<&'static str>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            atoms: choices(ATOMS),
            forms: choices(FORMS),
            functions: documented_functions(),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self.random.choice(&self.atoms).unwrap().to_string();
        }
        let form = if self.random.bool() {
            self.random.choice(&self.forms).unwrap().to_string()
        } else {
            let count = self.random.choice([1, 1, 2, 2, 2, 3, 4]).unwrap();
            format!(
                "{}({})",
                self.random.choice(&self.functions).unwrap(),
                vec!["#"; count].join(",")
            )
        };
        let mut parts = form.split('#');
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |source, part| {
            let depth = self.random.usize(..depth);
            format!("{source}({}){part}", self.expression(depth))
        })
    }

    fn damage(&mut self, text: &str) -> String {
        let mut chars: Vec<char> = text.chars().collect();
        let at = self.random.usize(..chars.len());
        let noise: Vec<char> = "\"\\`[](){},.:@-<=?/*u0é😀 \0".chars().collect();
        match self.random.u8(..3) {
            0 => chars.truncate(at),
            1 => chars[at] = self.random.choice(noise).unwrap(),
            _ => chars.insert(at, self.random.choice(noise).unwrap()),
        }
        chars.into_iter().collect()
    }
}

#[test]
fn the_documented_functions_are_built_in() {
    let functions = documented_functions();
    assert!(functions.len() > 100);
    for name in functions {
        assert!(
            Expression::parse(&format!("{name}()"))
                .unwrap()
                .names()
                .is_empty(),
            "{name}"
        );
    }
}

#[test]
fn random_expressions_give_json() {
    on_small_stack(|| {
        let mut generator = Generator::new(1);
        for _ in 0..20_000 {
            let source = generator.expression(2);
            let expression =
                Expression::parse(&source).unwrap_or_else(|error| panic!("{source}: {error}"));
            let outcome = std::panic::catch_unwind(|| run(&expression, &[("data", DATA)]));
            if let Ok(json) = outcome.expect(&source) {
                serde_json::from_str::<&serde_json::value::RawValue>(&json).expect(&source);
            }
        }
    });
}

#[test]
fn damaged_sources_and_data_do_not_panic() {
    on_small_stack(|| {
        let mut generator = Generator::new(2);
        let reader = Expression::parse("[data.a[2], data.x, string(data), data = data]").unwrap();
        for _ in 0..10_000 {
            let source = generator.expression(2);
            let (source, data) = (generator.damage(&source), generator.damage(DATA));
            assert!(run(&reader, &[("data", &data)]).is_ok(), "{data}");
            for parsed in [
                Expression::parse(&source),
                Expression::parse_unary_tests(&source, &[]),
            ] {
                match parsed {
                    Ok(expression) => drop(
                        std::panic::catch_unwind(|| run(&expression, &[("data", &data)]))
                            .expect(&source),
                    ),
                    Err(error) => assert!(
                        error.column as usize <= source.chars().count() + 1,
                        "{source}"
                    ),
                }
            }
        }
    });
}
