//! The verbs of `records` that are about watched tables.

use anyhow::Result;
use weirgate_api::{NewWatch, Watch};
use weirgate_client::Client;

use crate::listing::show_page;
use crate::output::Output;
use crate::text::{Row, Text, cells};

#[derive(clap::Subcommand)]
pub enum Watches {
    /// Turn the row changes of a table in the server's PostgreSQL database into record changes
    #[command(
        after_help = "Example:\n  weirgate records watch helpdesk.incidents --class incident --columns title,priority"
    )]
    Watch {
        /// As in SQL; without a schema it is in public
        table: String,
        /// The records' class [default: the table's name]
        #[arg(long)]
        class: Option<String>,
        /// The columns that become fields [default: all]
        #[arg(long, value_delimiter = ',', value_name = "NAME,…")]
        columns: Vec<String>,
        /// Also make records of the rows that are there; the table's writers wait meanwhile
        #[arg(long)]
        existing: bool,
    },
    /// Stop watching a table; its records stay
    #[command(after_help = "Example:\n  weirgate records unwatch helpdesk.incidents")]
    Unwatch { table: String },
    /// List the watched tables
    #[command(name = "watches", after_help = "Example:\n  weirgate records watches")]
    List,
}

impl Watches {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List => show_page(output, "watched tables", &client.watches().await?),
            Self::Watch {
                table,
                class,
                columns,
                existing,
            } => {
                let new = NewWatch {
                    class,
                    columns,
                    existing,
                };
                let watch = [client.watch_table(&table, &new).await?];
                output.show(&watch[0], || Text::new().table(&watch))
            }
            Self::Unwatch { table } => {
                let watch = client.unwatch_table(&table).await?;
                let said = format!("Table {} is no longer watched.", watch.table);
                output.show(&watch, || Text::of(&said))
            }
        }
    }
}

impl Row for Watch {
    const HEADER: &[&str] = &["TABLE", "CLASS", "KEY", "COLUMNS", "TRIGGER"];

    fn cells(&self) -> Vec<String> {
        let columns = match self.columns.is_empty() {
            true => "all".into(),
            false => self.columns.join(", "),
        };
        let trigger = if self.enabled { "enabled" } else { "disabled" };
        cells![
            self.table,
            self.class,
            self.key.join(", "),
            columns,
            trigger
        ]
    }
}
