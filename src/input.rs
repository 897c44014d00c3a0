//! Files and JSON named on the command line.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;
use weirgate_api::{Json, MAX_REQUEST_BYTES, Variables};

pub const MAX_PAYLOAD_BYTES: usize = 4 << 20;

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    let mut file = open(path)?.take(MAX_REQUEST_BYTES as u64 + 1);
    let name = path.display();
    file.read_to_end(&mut content)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        content.len() <= MAX_REQUEST_BYTES,
        "{name} is over the limit of {} MiB; split it",
        MAX_REQUEST_BYTES >> 20
    );
    Ok(content)
}

/// The name and the content of each file, and of the calendars that definition files name.
pub fn read_all<C: From<Vec<u8>>>(paths: &[PathBuf]) -> Result<Vec<(String, C)>> {
    let (mut files, mut calendars) = (Vec::new(), BTreeSet::new());
    for path in paths {
        let (name, content) = (path.display().to_string(), read(path)?);
        calendars.extend(weirgate_server::calendars_of(&name, &content));
        files.push((name, content.into()));
    }
    for (name, _) in &files {
        if !calendars.remove(name) && name.to_ascii_lowercase().ends_with(".ics") {
            bail!("no blackout names {name}; give the definition file that has it as `holidays`");
        }
    }
    // One that is missing is reported at the line that names it.
    for name in calendars.iter().filter(|name| Path::new(name).exists()) {
        files.push((name.clone(), read(name.as_ref())?.into()));
    }
    Ok(files)
}

/// UTF-8 as it is, and UTF-16 converted to it, without the byte-order mark.
pub fn decoded<R: Read>(bytes: R) -> BufReader<impl Read> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The argument itself, or with `@FILE` that file.
fn json_argument<T: DeserializeOwned>(argument: &str, example: &str) -> Result<T, String> {
    let parsed = match argument.strip_prefix('@') {
        Some(path) => {
            let content = read(path.as_ref()).map_err(|error| format!("{error:#}"))?;
            serde_json::from_reader(decoded(&content[..]))
        }
        None => serde_json::from_str(argument),
    };
    parsed.map_err(|error| format!("{error}; write JSON such as {example}, or @FILE"))
}

pub fn payload(argument: &str) -> Result<Json, String> {
    json_argument(argument, r#"'{"to": "sales"}' or '"text"'"#)
}

pub fn variables(argument: &str) -> Result<Variables, String> {
    json_argument(argument, r#"the object '{"total": 42}'"#)
}

#[derive(clap::Args)]
pub struct Vars {
    /// Variables: a JSON object, or @FILE
    #[arg(long, value_name = "JSON", value_parser = variables)]
    vars: Option<Variables>,
}

impl Vars {
    pub fn get(&self) -> Variables {
        self.vars.clone().unwrap_or_default()
    }

    /// These variables, and over them those of one line of the input.
    pub fn under(&self, line: Variables) -> Variables {
        let mut variables = self.get();
        variables.0.extend(line.0);
        variables
    }
}
