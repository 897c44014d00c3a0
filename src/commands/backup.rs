use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tempfile::NamedTempFile;
use tokio::sync::mpsc;
use weirgate_api::Time;
use weirgate_server::backup::{Contents, Part, Reader, Source};

use crate::connection::Connection;
use crate::output::Output;
use crate::signals::Signals;
use crate::text::{Cell, Row, Text, cells};

/// Write every namespace, the tokens and the signing secret to one file, while work goes on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate backup monday.backup
  weirgate backup final.backup --store ./weirgate-data
  weirgate backup --verify monday.backup")]
pub struct Backup {
    /// It appears only once it is whole, and only you can read it
    file: PathBuf,
    /// Read this store itself, and call no server; a data folder must not be in use
    #[arg(long, value_name = "FOLDER|URL")]
    store: Option<String>,
    /// Replace the file if it is there
    #[arg(long)]
    overwrite: bool,
    /// Take no backup, but check that the file is whole
    #[arg(long, conflicts_with_all = ["store", "overwrite"])]
    verify: bool,
}

impl Backup {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let contents = if self.verify {
            check(&self.file)?.1
        } else {
            // Without its handler, a signal would leave the partial file behind.
            let mut signals = Signals::new()?;
            tokio::select! {
                contents = self.take(connection) => contents?,
                () = signals.next() => bail!("interrupted; no backup was written"),
            }
        };
        let summary = Summary::of(&contents);
        let verdict = format!("{} is whole and verified.", self.file.display());
        output.show(&summary, || summary.text().line(verdict))
    }

    async fn take(&self, connection: &Connection) -> Result<Contents> {
        let name = self.file.display();
        if let Ok(there) = self.file.symlink_metadata() {
            ensure!(there.is_file(), "{name} is there, and is not a plain file");
            ensure!(
                self.overwrite,
                "{name} is there already; choose another name, or add --overwrite"
            );
        }
        let cannot_write = || format!("cannot write {name}");
        let path = std::path::absolute(&self.file).with_context(cannot_write)?;
        let folder = path.parent().with_context(cannot_write)?;
        let mut partial = NamedTempFile::with_prefix_in(".weirgate-partial-", folder)
            .with_context(cannot_write)?;
        let (mut reader, bar) = (Reader::default(), Progress::new("Backing up"));
        let mut write = |bytes: &[u8]| -> Result<()> {
            reader.feed(bytes)?;
            reader.part().inspect(|part| bar.show(part));
            partial.write_all(bytes).with_context(cannot_write)
        };
        match &self.store {
            Some(store) => {
                let source = Source::open(store)
                    .await
                    .context("cannot back up --store")?;
                let (sender, mut pieces) = mpsc::channel(1);
                let taking = tokio::spawn(async move { source.back_up(sender).await });
                while let Some(bytes) = pieces.recv().await {
                    write(&bytes)?;
                }
                taking.await??;
            }
            None => {
                let client = connection.client()?;
                let mut download = client.backup().await?;
                let broken = "the backup was broken off, and the server's log may say why";
                while let Some(bytes) = download.next().await.context(broken)? {
                    write(&bytes)?;
                }
            }
        }
        let contents = reader.finish()?;
        partial.as_file().sync_all().with_context(cannot_write)?;
        let kept = match self.overwrite {
            true => partial.persist(&path),
            false => partial.persist_noclobber(&path),
        };
        kept.map_err(|failure| failure.error)
            .and_then(|_| File::open(folder)?.sync_all())
            .with_context(cannot_write)?;
        Ok(contents)
    }
}

/// Reads the file to its end.
pub fn check(path: &Path) -> Result<(File, Contents)> {
    let name = || path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {}", name()))?;
    let bar = Progress::new("Checking");
    let contents = Reader::check(&file, |part| bar.show(part)).with_context(name)?;
    Ok((file, contents))
}

/// It shows only on a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(doing: &'static str) -> Self {
        let template = "{bar:30} {human_pos}/{human_len} rows  {prefix} {wide_msg}";
        let style = ProgressStyle::with_template(template).expect("the template is sound");
        let bar = ProgressBar::new(0).with_style(style).with_prefix(doing);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, part: &Part) {
        let name = part.namespace.as_ref().map_or("the catalog", |it| &it.0);
        self.0.set_message(name.escape_debug().to_string());
        self.0.set_length(part.rows);
        self.0.set_position(part.rows_read);
    }
}

#[derive(Serialize)]
pub struct Summary {
    began: Time,
    bytes: u64,
    namespaces: Vec<Namespace>,
}

#[derive(Serialize)]
struct Namespace {
    name: String,
    rows: u64,
}

impl Summary {
    pub fn of(contents: &Contents) -> Self {
        let namespace = |part: &Part| {
            let (name, _) = part.namespace.clone()?;
            let rows = part.rows;
            Some(Namespace { name, rows })
        };
        Self {
            began: Time::from_millis(contents.began),
            bytes: contents.bytes,
            namespaces: contents.parts.iter().filter_map(namespace).collect(),
        }
    }

    pub fn text(&self) -> Text {
        let (began, size) = (self.began.cell(), indicatif::HumanBytes(self.bytes));
        let extent = format!("It has all that was confirmed before {began}, in {size}.");
        Text::new().table(&self.namespaces).line("").line(extent)
    }
}

impl Row for Namespace {
    const HEADER: &[&str] = &["NAMESPACE", "ROWS"];

    fn cells(&self) -> Vec<String> {
        cells![self.name, self.rows]
    }
}
