//! A file as records: JSON Lines or CSV, checked to its end.

mod duplicates;
mod rows;
mod sheet;

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use weirgate_api::{Json, RecordWrite};

use self::duplicates::Duplicates;
pub use self::sheet::Columns;
use self::sheet::Sheet;
use crate::failure::Usage;
use crate::lines::{self, Items};

/// The format, the delimiter and the header are found in so much of the file.
const HEAD_BYTES: u64 = 256 << 10;

struct Entry {
    id: String,
    fields: Json,
}

/// `blank` has the class and the source.
pub fn read(
    path: &Path,
    id: &str,
    columns: &Columns,
    blank: &RecordWrite,
) -> Result<Items<RecordWrite>> {
    let (name, mut input) = lines::open(path)?;
    let mut head = Vec::new();
    let read = input.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
    read.with_context(|| format!("cannot read {name}"))?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_json = head.trim_ascii_start().starts_with(b"{")
        || head.trim_ascii().is_empty()
        || ["json", "jsonl", "ndjson"]
            .iter()
            .any(|json| extension == *json);
    let input = Cursor::new(head.clone()).chain(input);
    let entries: Box<dyn Iterator<Item = (usize, Result<Entry>)>> = if is_json {
        if columns.are_given() {
            bail!(Usage(format!(
                "{name} is JSON Lines, but --type and --decimal are for CSV"
            )));
        }
        let lines = lines::parsed(BufReader::new(input), str::parse::<Json>);
        Box::new(lines.map(|(line, fields)| (line, fields.and_then(|fields| entry(fields, id)))))
    } else {
        let sheet = Sheet::open(&head, input, id, columns);
        Box::new(sheet.with_context(|| format!("nothing was sent: {name}"))?)
    };
    let mut duplicates = Duplicates::new();
    let mut checked = |line, Entry { id, fields }| {
        let write = RecordWrite {
            id,
            fields: Some(fields),
            ..blank.clone()
        };
        weirgate_server::check_write(&write).map_err(|rejection| anyhow!(rejection.detail))?;
        duplicates.note(&write.id, line)?;
        Ok(write)
    };
    let writes = entries.map(|(line, entry)| (line, entry.and_then(|entry| checked(line, entry))));
    let items = Items::gather(name.clone(), writes)?;
    if let Some((line, earlier, id)) = duplicates.first()? {
        bail!("nothing was sent: {name}, line {line}: the id {id:?} is on line {earlier} too");
    }
    Ok(items)
}

fn entry(fields: Json, key: &str) -> Result<Entry> {
    ensure!(
        fields.text().starts_with('{'),
        "each line must be a JSON object, the fields of one record; `jq -c '.[]'` turns an array into lines"
    );
    let values: BTreeMap<String, Json> = fields.parse()?;
    let value = values.get(key);
    let value = value.with_context(|| {
        format!("there is no field {key:?}; --id names the field that holds the id")
    })?;
    let id = match value.text().as_bytes()[0] {
        b'"' => value.parse()?,
        b'-' | b'0'..=b'9' => value.text().to_owned(),
        _ => bail!("the id in the field {key:?} must be a string or a number"),
    };
    Ok(Entry { id, fields })
}
