//! Defaults, files, variables and flags, merged key by key. Each value remembers its source.

use std::collections::BTreeMap;
use std::ffi::OsString;

use toml::de::{DeTable, DeValue};
use weirgate_api::Setting;
use weirgate_engine::limits::cut;

use super::keys::{self, ALLOWED_DOMAINS, HIDDEN, KEYS, Key, is_secret, without_password};
use super::{Settings, conflicts};

const MAX_FILE_BYTES: usize = 64 << 10;
/// What follows `WEIRGATE_` in the variables of clients, of programs that `work` runs, and of this project's scripts.
const NOT_FOR_THE_SERVER: &[&str] = &[
    "URL",
    "TOKEN",
    "CA",
    "NAMESPACE",
    "QUEUE",
    "JOB_ID",
    "JOB_KEY",
    "ATTEMPT",
    "TASK",
    "BIN",
    "CORPUS",
    "SEEDS",
];

/// A later call overrides an earlier one, for the keys that it names.
#[derive(Default)]
pub struct Layers {
    settings: Settings,
    problems: Vec<SettingProblem>,
}

#[derive(Debug)]
pub struct SettingProblem {
    /// With the value and its source.
    pub cause: String,
    pub way_out: String,
}

impl Layers {
    pub fn file(&mut self, name: &str, bytes: &[u8]) {
        if bytes.len() > MAX_FILE_BYTES {
            let cause = format!("{name} is over {} KiB", MAX_FILE_BYTES >> 10);
            return self.refuse(cause, "name a file of settings");
        }
        let text = match weirgate_model::decode(bytes) {
            Ok(text) => text,
            Err(problem) => {
                return self.refuse(
                    format!("{name}:{} is not UTF-8", problem.line),
                    "save the file as UTF-8",
                );
            }
        };
        let file = File { name, text: &text };
        match DeTable::parse(&text) {
            Ok(table) => self.table(&file, "", table.get_ref()),
            Err(error) => {
                let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
                let line = text
                    .split('\n')
                    .nth(file.line(offset) - 1)
                    .unwrap_or_default();
                let way_out = match line.contains('\u{a0}') {
                    true => "the line has a no-break space; type a plain space",
                    false => {
                        r#"write TOML, each key once and text in straight quotes, such as listen = "127.0.0.1:8080""#
                    }
                };
                self.refuse(
                    format!("{}: {}", file.place(offset), error.message()),
                    way_out,
                );
            }
        }
    }

    fn table(&mut self, file: &File, prefix: &str, table: &DeTable) {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        for (name, value) in entries {
            let source = file.place(name.span().start);
            let name = format!("{prefix}{}", name.get_ref());
            let inner = format!("{name}.");
            let written = &file.text[value.span()];
            match (keys::named(&name), value.get_ref()) {
                (None, DeValue::Table(table))
                    if KEYS.iter().any(|key| key.name.starts_with(&inner)) =>
                {
                    self.table(file, &inner, table)
                }
                (None, DeValue::Table(_)) => self.unknown_table(&name, &source),
                (None, _) => {
                    let nearest = nearest(&name, KEYS.iter().map(|key| key.name.into()));
                    self.unknown(&name, written.trim_matches(['"', '\'']), &source, nearest)
                }
                (Some(key), DeValue::String(text)) => self.set(key, text, source),
                (Some(key), DeValue::Array(items))
                    if key.name == ALLOWED_DOMAINS
                        && items.iter().all(|item| item.get_ref().is_str()) =>
                {
                    let items: Vec<_> = items
                        .iter()
                        .filter_map(|item| item.get_ref().as_str())
                        .collect();
                    self.set(key, &items.join(","), source)
                }
                (Some(_), other @ (DeValue::Table(_) | DeValue::Array(_))) => self.refuse(
                    format!("{name} ({source}) cannot be this {}", other.type_str()),
                    "`weirgate config show`, without this file, shows the form of each setting",
                ),
                (Some(key), _) => self.set(key, written, source),
            }
        }
    }

    /// A variable that is empty counts as not set.
    pub fn environment(&mut self, variables: impl IntoIterator<Item = (OsString, OsString)>) {
        for (name, value) in BTreeMap::from_iter(variables) {
            let (name, text) = (name.to_string_lossy(), value.to_string_lossy());
            let text = text.trim();
            if text.is_empty() || !is_for_the_server(&name, text) {
                continue;
            }
            match KEYS.iter().find(|key| key.variable() == name) {
                _ if value.to_str().is_none() => {
                    self.refuse(format!("variable {name} is not UTF-8"), "set it in UTF-8")
                }
                Some(key) => self.set(key, text, format!("variable {name}")),
                None => {
                    let short = |name: &str| name.trim_start_matches("WEIRGATE_").to_owned();
                    let nearest =
                        nearest(&short(&name), KEYS.iter().map(|key| short(&key.variable())));
                    self.unknown(
                        &name,
                        text,
                        "environment",
                        nearest.map(|name| format!("WEIRGATE_{name}")),
                    )
                }
            }
        }
    }

    pub fn flag(&mut self, key: &str, value: &str) {
        let source = format!("flag --{}", key.replace(['_', '.'], "-"));
        self.set(keys::named(key).expect("a flag has a key"), value, source);
    }

    pub fn has_problems(&self) -> bool {
        !self.problems.is_empty()
    }

    /// The settings, or every problem.
    pub fn finish(mut self) -> Result<Settings, Vec<SettingProblem>> {
        // A value that was refused would look as if it were missing.
        let mut problems = match self.has_problems() {
            true => return Err(self.problems),
            false => conflicts::find(&self.settings, &self),
        };
        problems.extend(self.settings.tls.open().err().map(|cause| SettingProblem {
            cause,
            way_out: "tls.cert takes the certificate and then its chain, and tls.key its key, both as PEM".into(),
        }));
        problems.is_empty().then_some(self.settings).ok_or(problems)
    }

    pub(super) fn is_given(&self, key: &str) -> bool {
        self.settings.sources.contains_key(key)
    }

    pub(super) fn effective(&self, key: &str) -> Setting {
        self.settings
            .show(keys::named(key).expect("the key exists"))
    }

    fn set(&mut self, key: &'static Key, text: &str, source: String) {
        match (key.set)(&mut self.settings, text) {
            Ok(()) => drop(self.settings.sources.insert(key.name, source)),
            Err(way_out) => {
                let value = shown(text, is_secret(key.name));
                self.refuse(
                    format!("{} = {value} ({source}) is not valid", key.name),
                    &way_out,
                )
            }
        }
    }

    fn unknown(&mut self, name: &str, text: &str, source: &str, nearest: Option<String>) {
        // A list or table may have a secret inside, and so may a name that resembles none.
        let is_hidden =
            is_secret(name) || text.contains('{') || nearest.as_deref().is_none_or(is_secret);
        let cause = format!(
            "{} = {} ({source}) is not a setting",
            cut(name, 100),
            shown(text, is_hidden)
        );
        match nearest {
            Some(nearest) => self.refuse(
                cause,
                &format!("did you mean {nearest}? Otherwise remove it"),
            ),
            None => self.refuse(
                cause,
                "remove it; `weirgate config show` then lists every setting",
            ),
        }
    }

    fn unknown_table(&mut self, name: &str, source: &str) {
        let mut tables: Vec<_> = KEYS
            .iter()
            .filter_map(|key| Some(key.name.split_once('.')?.0))
            .collect();
        tables.dedup();
        let way_out = if weirgate_api::DefinitionKind::ALL
            .iter()
            .any(|kind| kind.plural() == name)
        {
            "these are definitions; put them in a file of their own for `weirgate apply`".into()
        } else if let Some(nearest) = nearest(name, tables.iter().map(|table| table.to_string())) {
            format!("did you mean [{nearest}]? Otherwise remove it")
        } else {
            format!(
                "the tables are {}; all other settings stand before the first table",
                tables.join(", ")
            )
        };
        self.refuse(
            format!("[{}] ({source}) is not a table of settings", cut(name, 100)),
            &way_out,
        );
    }

    fn refuse(&mut self, cause: String, way_out: &str) {
        self.problems.push(SettingProblem {
            cause,
            way_out: way_out.into(),
        });
    }
}

struct File<'a> {
    name: &'a str,
    text: &'a str,
}

impl File<'_> {
    fn line(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }
}

fn is_for_the_server(name: &str, value: &str) -> bool {
    name.strip_prefix("WEIRGATE_").is_some_and(|rest| {
        // Kubernetes sets these for each service whose name begins with `weirgate`.
        let is_service_link = rest.ends_with("PORT") && value.starts_with("tcp://")
            || ["SERVICE_HOST", "SERVICE_PORT", "_TCP", "_UDP"]
                .iter()
                .any(|part| rest.contains(part));
        !(is_service_link || rest.starts_with("TEST_") || NOT_FOR_THE_SERVER.contains(&rest))
    })
}

fn shown(text: &str, is_hidden: bool) -> String {
    match is_hidden {
        true => HIDDEN.into(),
        false => format!("{:?}", cut(&without_password(text), 100)),
    }
}

/// A key that is right but for its table is the nearest of all.
fn nearest(unknown: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let leaf = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let unknown = cut(unknown, 100);
    let score = |name: &str| match leaf(name) == leaf(unknown) {
        true => 1.0,
        false => strsim::jaro(&name.to_lowercase(), &unknown.to_lowercase()),
    };
    let scored = known.map(|name| (score(&name), name));
    let best = scored
        .filter(|(score, _)| *score > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| name)
}
