use anyhow::Result;
use weirgate_api::{FaultCategory, FaultGroup, FaultGroups, Grouping};
use weirgate_client::Client;

use crate::fault_filter::{Filter, flags, plural};
use crate::output::Output;
use crate::spreadsheet::Spreadsheet;
use crate::text::{Cell, Row, Text, cells, count};

/// Count faults by cause, or by any other field
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate faults groups --by process,element --since 2h")]
pub struct Groups {
    /// Fields with commas between them: category, type, code, signature, process, version, element, queue, worker,
    /// target, policy, subscription
    #[arg(long, default_value = "code,signature", value_name = "FIELDS")]
    by: String,
    /// The most groups to show
    #[arg(long, default_value_t = 20)]
    limit: u32,
    /// Print CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    filter: Filter,
}

impl Groups {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let (filter, grouping) = (
            self.filter.get(),
            Grouping {
                by: Some(self.by),
                limit: Some(self.limit),
            },
        );
        let groups = client.fault_groups(&filter, &grouping).await?;
        if self.csv {
            return Spreadsheet::default().print(&groups.items);
        }
        output.show(&groups, || match groups.total {
            0 => Text::of(format!("No {}.", plural(&filter))),
            _ => describe(&groups),
        })
    }
}

fn describe(groups: &FaultGroups) -> Text {
    let unlisted = groups.total - groups.items.iter().map(|group| group.count).sum::<u64>();
    let filter = &groups.items[0].filter;
    let is_open = filter
        .category
        .is_none_or(|category| category == FaultCategory::NeedsRecovery);
    Text::new()
        .table(&groups.items)
        .line("")
        .line(format!(
            "{}{}. A trend begins at {}, and has a mark for each {}.",
            count(groups.total as usize, "fault"),
            (unlisted > 0)
                .then(|| format!(", {unlisted} of them in smaller groups"))
                .cell(),
            groups.trend_from.cell(),
            groups.trend_step,
        ))
        .line(format!(
            "To see the largest group: weirgate faults list {}",
            flags(filter)
        ))
        .lines(is_open.then(|| format!("To retry it: weirgate recover {}", flags(filter))))
}

/// A mark for each number, by its share of the highest.
fn sparkline(counts: &[u64]) -> String {
    const MARKS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let highest = counts.iter().copied().fold(1, u64::max);
    counts
        .iter()
        .map(|count| MARKS[(count * 8).div_ceil(highest) as usize])
        .collect()
}

impl Row for FaultGroup {
    const HEADER: &[&str] = &["FAULTS", "FIRST SEEN", "LAST SEEN", "TREND", "GROUP"];

    fn cells(&self) -> Vec<String> {
        let values: Vec<_> = self
            .values
            .iter()
            .map(|value| value.as_deref().unwrap_or("(none)"))
            .collect();
        cells![
            self.count,
            self.first_seen,
            self.last_seen,
            sparkline(&self.trend),
            values.join("  ")
        ]
    }
}
