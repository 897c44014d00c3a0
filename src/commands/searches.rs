use anyhow::Result;
use weirgate_api::{SavedSearch, SearchDefinition};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::fault_filter::{Filter, flags};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells};
use crate::work_filter::{OfInstances, OfJobs};

/// Keep filters under a name, for --search, alerts and recoveries
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate searches list")]
pub enum Searches {
    /// List the saved searches
    #[command(after_help = "Example:\n  weirgate searches list")]
    List(Listing),
    /// Show a saved search as the command that runs it
    #[command(after_help = "Example:\n  weirgate searches show payments")]
    Show { name: String },
    /// Save a filter, in place of any with this name
    #[command(subcommand)]
    Save(Save),
    /// Delete a saved search
    #[command(after_help = "Example:\n  weirgate searches delete payments --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate searches save faults payments --queue charge")]
pub enum Save {
    /// Save a filter for faults
    #[command(
        after_help = "Example:\n  weirgate searches save faults payments --queue charge --since 1d"
    )]
    Faults {
        name: String,
        #[command(flatten)]
        filter: Box<Filter>,
    },
    /// Save a filter for instances
    #[command(
        after_help = "Example:\n  weirgate searches save instances north --variable order.region=north"
    )]
    Instances {
        name: String,
        #[command(flatten)]
        filter: Box<OfInstances>,
    },
    /// Save a filter for jobs
    #[command(
        after_help = "Example:\n  weirgate searches save jobs given-up --state aborted --since 1d"
    )]
    Jobs {
        name: String,
        #[command(flatten)]
        filter: Box<OfJobs>,
    },
}

impl Save {
    fn get(self) -> (String, SearchDefinition) {
        let mut search = SearchDefinition::default();
        let name = match self {
            Self::Faults { name, filter } => {
                search.faults = Some(filter.get().into());
                name
            }
            Self::Instances { name, filter } => {
                search.instances = Some(filter.get().into());
                name
            }
            Self::Jobs { name, filter } => {
                search.jobs = Some(filter.get().into());
                name
            }
        };
        (name, search)
    }
}

impl Searches {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                let page = async |paging| client.searches(&paging).await;
                listing.show(output, "saved searches", page).await
            }
            Self::Show { name } => {
                let search = client.search(&name).await?;
                output.show(&search, || {
                    Text::of(format!("weirgate {}", command(&search)))
                })
            }
            Self::Save(save) => {
                let (name, definition) = save.get();
                let search = client.define_search(&name, &definition).await?;
                output.show(&search, || Text::of(format!("Saved search {name}.")))
            }
            Self::Delete { name, consent } => {
                let found = [client.search(&name).await?];
                let loss = "Alerts and standing rules that name it stop working.";
                let delete = async |name| client.delete_search(name).await;
                Action::destroy("delete", "Deleted", "search", loss)
                    .on(&[&*name], &found, consent, output, delete)
                    .await
            }
        }
    }
}

fn command(search: &SavedSearch) -> String {
    let settings = serde_json::to_value(&search.settings).expect("a search is JSON");
    let filters = settings.as_object().into_iter().flatten();
    filters
        .map(|(of, filter)| format!("{of} list {}", flags(filter)))
        .collect()
}

impl Row for SavedSearch {
    const HEADER: &[&str] = &["SEARCH", "AS A COMMAND"];

    fn cells(&self) -> Vec<String> {
        cells![self.name, command(self)]
    }
}
