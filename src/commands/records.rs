use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use weirgate_api::{
    Json, LinkDirection, LinkFilter, Record, RecordChange, RecordEvent, RecordFields, RecordLink,
    RecordName, WriteOptions, Written,
};
use weirgate_client::Client;

use super::import::Import;
use super::watches::Watches;
use crate::action::{Action, Consent};
use crate::input;
use crate::listing::{Listing, one_of};
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields, word};

/// Keep business objects, whose changes subscriptions react to
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate records show incident IR-7")]
pub enum Records {
    /// List the records of a class, by id
    #[command(after_help = "Example:\n  weirgate records list incident")]
    List {
        class: String,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show a record's fields
    #[command(after_help = "Example:\n  weirgate records show incident IR-7")]
    Show(Named),
    /// Create a record, or replace all its fields
    #[command(
        after_help = "Example:\n  weirgate records put incident IR-7 '{\"priority\": \"low\"}'"
    )]
    Put(Change),
    /// Change some fields of a record; null removes one
    #[command(
        after_help = "Example:\n  weirgate records patch incident IR-7 '{\"priority\": \"high\"}' --if-version 1"
    )]
    Patch(Change),
    /// Delete a record and its links
    #[command(after_help = "Example:\n  weirgate records delete incident IR-7")]
    Delete {
        #[command(flatten)]
        record: Named,
        #[command(flatten)]
        options: Options,
        #[command(flatten)]
        consent: Consent,
    },
    /// Link a record to another
    #[command(after_help = "Example:\n  weirgate records link incident IR-7 assignee user u-12")]
    Link(Edge),
    /// Remove a link
    #[command(after_help = "Example:\n  weirgate records unlink incident IR-7 assignee user u-12")]
    Unlink(Edge),
    /// List the links from a record and to it
    #[command(
        after_help = "Example:\n  weirgate records links user u-12 --direction in --type assignee"
    )]
    Links {
        #[command(flatten)]
        record: Named,
        /// Only the links from it (out), or those to it (in)
        #[arg(long, value_parser = one_of::<LinkDirection>(&["out", "in"]))]
        direction: Option<LinkDirection>,
        /// Only the links of this type
        #[arg(long = "type", value_name = "TYPE")]
        kind: Option<String>,
        #[command(flatten)]
        listing: Listing,
    },
    /// List the changes of a record, newest first
    #[command(after_help = "Example:\n  weirgate records history incident IR-7")]
    History {
        #[command(flatten)]
        record: Named,
        #[command(flatten)]
        listing: Listing,
    },
    Import(Import),
    #[command(flatten)]
    Watches(Watches),
}

#[derive(clap::Args)]
pub struct Named {
    class: String,
    id: String,
}

#[derive(clap::Args)]
pub struct Options {
    /// Refuse unless the record has this version; 0 for one that must not exist
    #[arg(long, value_name = "VERSION")]
    if_version: Option<u64>,
    /// Where the change comes from [default: the token's name]
    #[arg(long)]
    source: Option<String>,
}

#[derive(clap::Args)]
pub struct Change {
    #[command(flatten)]
    record: Named,
    /// A JSON object, or @FILE
    #[arg(value_parser = input::payload)]
    fields: Json,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Edge {
    #[command(flatten)]
    record: Named,
    /// The type of the link
    #[arg(value_name = "TYPE")]
    kind: String,
    target_class: String,
    target_id: String,
    #[command(flatten)]
    options: Options,
}

impl Options {
    fn get(self) -> WriteOptions {
        WriteOptions {
            version: self.if_version,
            source: self.source,
        }
    }
}

impl Change {
    fn parts(self) -> (Named, RecordFields) {
        let WriteOptions { version, source } = self.options.get();
        (
            self.record,
            RecordFields {
                fields: self.fields,
                version,
                source,
                ..RecordFields::default()
            },
        )
    }
}

impl Edge {
    fn parts(self) -> (RecordName, String, RecordName, WriteOptions) {
        let Named { class, id } = self.record;
        let target = RecordName {
            class: self.target_class,
            id: self.target_id,
        };
        (
            RecordName { class, id },
            self.kind,
            target,
            self.options.get(),
        )
    }
}

impl Records {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let report = |written: Written, done: &str, undone: &str| {
            output.show(&written, || match written.changed {
                true => Text::of(format!(
                    "{done}; the record has version {}.",
                    written.version
                )),
                false => Text::of(format!("Nothing changed: {undone}.")),
            })
        };
        let is_same = "the record has these fields already";
        match self {
            Self::List { class, listing } => {
                let page = async |paging| client.records(&class, &paging).await;
                listing.show(output, "records", page).await
            }
            Self::Show(Named { class, id }) => {
                let record = client.record(&class, &id).await?;
                output.show(&record, || describe(&record))
            }
            Self::Put(change) => {
                let (Named { class, id }, fields) = change.parts();
                report(
                    client.put_record(&class, &id, &fields).await?,
                    "Stored",
                    is_same,
                )
            }
            Self::Patch(change) => {
                let (Named { class, id }, patch) = change.parts();
                report(
                    client.patch_record(&class, &id, &patch).await?,
                    "Patched",
                    is_same,
                )
            }
            Self::Delete {
                record: Named { class, id },
                options,
                consent,
            } => {
                let (record, options) = (client.record(&class, &id).await?, options.get());
                let delete = async |_| client.delete_record(&class, &id, &options).await.map(drop);
                let action = Action::destroy(
                    "delete",
                    "Deleted",
                    "record",
                    "The links from it and to it go too.",
                );
                action
                    .on(
                        &[&format!("{class}/{id}")],
                        &[record],
                        consent,
                        output,
                        delete,
                    )
                    .await
            }
            Self::Link(edge) => {
                let (from, kind, to, options) = edge.parts();
                report(
                    client.link(&from, &kind, &to, &options).await?,
                    "Linked",
                    "the link is there already",
                )
            }
            Self::Unlink(edge) => {
                let (from, kind, to, options) = edge.parts();
                report(
                    client.unlink(&from, &kind, &to, &options).await?,
                    "Unlinked",
                    "there is no such link",
                )
            }
            Self::Links {
                record: Named { class, id },
                direction,
                kind,
                listing,
            } => {
                let filter = LinkFilter { direction, kind };
                let page = async |paging| client.links(&class, &id, &filter, &paging).await;
                listing.show(output, "links", page).await
            }
            Self::History {
                record: Named { class, id },
                listing,
            } => {
                let page = async |paging| client.record_history(&class, &id, &paging).await;
                listing.show(output, "changes", page).await
            }
            Self::Watches(command) => command.run(client, output).await,
            Self::Import(command) => command.run(client, output).await,
        }
    }
}

fn describe(record: &Record) -> Text {
    Text::new().fields(fields![
        "Class" => record.class,
        "Id" => record.id,
        "Version" => record.version,
        "Updated" => record.updated,
        "Fields" => record.fields,
    ])
}

impl Row for Record {
    const HEADER: &[&str] = &["ID", "VERSION", "UPDATED", "FIELDS"];

    fn cells(&self) -> Vec<String> {
        cells![self.id, self.version, self.updated, self.fields]
    }
}

impl Row for RecordLink {
    const HEADER: &[&str] = &["DIRECTION", "TYPE", "CLASS", "ID"];

    fn cells(&self) -> Vec<String> {
        cells![word(&self.direction), self.kind, self.class, self.id]
    }
}

/// The fields that differ, each as `name: old -> new`.
fn difference(event: &RecordEvent) -> String {
    let [before, after] = [&event.before, &event.after].map(|fields| {
        let fields = fields.as_ref().and_then(|fields| fields.parse().ok());
        fields.unwrap_or_else(BTreeMap::<String, Json>::new)
    });
    let names = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let changes = names.into_iter().filter_map(|name| {
        let [old, new] =
            [&before, &after].map(|fields| fields.get(name).map_or("none".into(), Cell::cell));
        (old != new).then(|| format!("{name}: {old} -> {new}"))
    });
    Vec::from_iter(changes).cell()
}

impl Row for RecordEvent {
    const HEADER: &[&str] = &["POSITION", "AT", "SOURCE", "CHANGE", "VERSION", "WHAT"];

    fn cells(&self) -> Vec<String> {
        let what = match (&self.link, self.change) {
            (Some(link), _) => format!("{} {}/{}", link.kind, link.class, link.id),
            (None, RecordChange::Update) => difference(self),
            (None, _) => self.after.cell(),
        };
        cells![
            self.position,
            self.at,
            self.source,
            self.change.as_str(),
            self.version,
            what
        ]
    }
}
