//! Other people's models, which are not part of this repository.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::Value;
use weirgate_model::{Problem, read};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Each BPMN file of a set: its manifest entry and its problems.
fn results(set: &Path) -> Vec<(Value, Vec<Problem>)> {
    let manifest: Vec<Value> =
        serde_json::from_slice(&fs::read(set.join("manifest.json")).unwrap()).unwrap();
    let models = manifest.into_iter().filter_map(|entry| {
        let name = entry["file"]
            .as_str()
            .filter(|name| !name.ends_with(".dmn"))?;
        let problems = read(&fs::read(set.join(name)).unwrap())
            .err()
            .unwrap_or_default();
        Some((entry, problems))
    });
    let results: Vec<_> = models.collect();
    assert!(!results.is_empty(), "{} has no models", set.display());
    results
}

#[test]
fn the_corpus_is_read_or_refused_for_good_reasons() {
    let Some(corpus) = env::var_os("WEIRGATE_CORPUS").map(PathBuf::from) else {
        // Unlike `eprintln!`, this is not captured by the test runner.
        writeln!(
            io::stderr(),
            "\n*** CORPUS NOT TESTED: set WEIRGATE_CORPUS to its folder ***"
        )
        .unwrap();
        return;
    };
    assert!(
        corpus.is_dir(),
        "WEIRGATE_CORPUS: {} is not a folder",
        corpus.display()
    );
    for path in files(&corpus) {
        let count = read(&fs::read(&path).unwrap())
            .map_or_else(|problems| problems.len(), |processes| processes.len());
        assert!(count > 0, "{}", path.display());
    }

    let mut wrong = Vec::new();
    for (entry, problems) in results(&corpus.join("miwg")) {
        let well_formed = !entry["oddities"].to_string().contains("not well-formed");
        // A problem of decoding or parsing comes alone, and belongs to no element.
        let parsed = !matches!(&problems[..], [Problem { element: None, .. }]);
        if parsed != well_formed {
            wrong.push(format!("{}: {problems:?}", entry["file"]));
        }
    }
    let camunda = results(&corpus.join("camunda8"));
    for (entry, problems) in &camunda {
        if entry["warnings"].as_array().unwrap().is_empty() {
            let faults = problems
                .iter()
                .filter(|problem| !problem.message.contains("not supported yet"));
            wrong.extend(faults.map(|problem| format!("{}: {problem}", entry["file"])));
        }
    }
    let accepted = camunda
        .iter()
        .filter(|(_, problems)| problems.is_empty())
        .count();
    println!("{accepted} of {} camunda8 models read", camunda.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
