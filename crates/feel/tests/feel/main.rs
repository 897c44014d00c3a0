mod builtins;
mod errors;
mod fuzz;
mod json;
mod language;
mod limits;
mod temporals;

use weirgate_feel::{Environment, EvalError, Expression};

/// 2030-01-31T12:00:00Z
const ENVIRONMENT: Environment = Environment {
    now_ms: 1_896_091_200_000,
    seed: 7,
};

fn run(expression: &Expression, variables: &[(&str, &str)]) -> Result<String, EvalError> {
    let json_of = |name: &String| {
        variables
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, json)| *json)
    };
    let values: Vec<_> = expression.names().iter().map(json_of).collect();
    Ok(expression.evaluate(&values, ENVIRONMENT)?.to_json())
}

fn evaluate(source: &str, variables: &[(&str, &str)]) -> Result<String, EvalError> {
    run(
        &Expression::parse(source).unwrap_or_else(|error| panic!("{source}: {error}")),
        variables,
    )
}

/// Each line is `source ==> outcome`.
fn check_lines(cases: &str, outcome: impl Fn(&str) -> String) {
    let mut failures = Vec::new();
    for line in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (source, expected) = line.split_once(" ==> ").expect(line);
        let found = outcome(source);
        if found != expected {
            failures.push(format!("{line}\n    but found {found}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn check_with(variables: &[(&str, &str)], cases: &str) {
    check_lines(cases, |source| match Expression::parse(source) {
        Ok(expression) => run(&expression, variables).unwrap_or_else(|error| error.to_string()),
        Err(error) => error.to_string(),
    });
}

fn check(cases: &str) {
    check_with(&[], cases);
}

/// Runs on the 2 MiB stack that threads get by default, whatever the test runner's settings.
fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(work);
    thread.unwrap().join().unwrap();
}
