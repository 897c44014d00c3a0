//! Lists that the server gives in pages.

use anyhow::Result;
use serde::Serialize;
use weirgate_api::{Page, Paging};
use weirgate_client::Error;

use crate::output::{self, Output};
use crate::spreadsheet::Spreadsheet;
use crate::text::{Row, Text};

const MAX_PAGE: usize = 1_000;

#[derive(Clone, clap::Args)]
pub struct Listing {
    /// The most items to show
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Show every item
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Go on where an earlier list ended
    #[arg(long)]
    cursor: Option<String>,
    /// Print every field as CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Listing {
    pub async fn show<T: Row + Serialize>(
        self,
        output: Output,
        plural: &str,
        fetch: impl AsyncFn(Paging) -> Result<Page<T>, Error>,
    ) -> Result<()> {
        let limit = if self.all {
            usize::MAX
        } else {
            self.limit as usize
        };
        let mut list = Page {
            items: Vec::new(),
            next: self.cursor,
        };
        let (mut left, mut sheet) = (limit, self.csv.then(Spreadsheet::default));
        loop {
            let wanted = MAX_PAGE.min(left);
            let page = fetch(Paging {
                limit: Some(wanted as u32),
                cursor: list.next,
            })
            .await?;
            left = left.saturating_sub(page.items.len());
            match &mut sheet {
                Some(sheet) => sheet.print(&page.items)?,
                None => list.items.extend(page.items),
            }
            list.next = page.next;
            if list.next.is_none() || left == 0 {
                break;
            }
        }
        match sheet {
            Some(_) => mention_more(output, &list),
            None => show_page(output, plural, &list),
        }
    }
}

pub fn show_page<T: Row + Serialize>(output: Output, plural: &str, page: &Page<T>) -> Result<()> {
    output.show(page, || match page.items[..] {
        [] => Text::of(format!("No {plural}.")),
        _ => Text::new().table(&page.items),
    })?;
    mention_more(output, page)
}

fn mention_more<T>(output: Output, page: &Page<T>) -> Result<()> {
    if let Some(cursor) = page.next.as_ref().filter(|_| !output.json) {
        let cursor = shlex::try_quote(cursor)?;
        output::note(&Text::of(format!(
            "There may be more: add --all, or --cursor={cursor}"
        )));
    }
    Ok(())
}

/// Reads the value of a flag such as `--state` as the API spells it, and lists `words` in the help.
pub fn one_of<T>(words: &'static [&'static str]) -> impl clap::builder::TypedValueParser<Value = T>
where
    T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static,
{
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}
