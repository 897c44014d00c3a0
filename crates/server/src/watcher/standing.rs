//! The server's part in schedules: saying that it has started, and selecting the faults of standing rules.

use weirgate_api::{Definition, DefinitionKind};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::Defined;
use weirgate_engine::{Command, Selection, Summons};
use weirgate_store::Search;

use super::{change_of, insist, is_passing, tell};
use crate::hosted::Hosted;
use crate::http::Refusal;

const PAGE: usize = 100;

pub(super) async fn follow(namespace: &Hosted) {
    let (mut revision, mut summoned) = (namespace.revision.clone(), namespace.summoned.clone());
    let started = namespace.now();
    insist(namespace, "runs after start-up", || {
        announce(namespace, started)
    })
    .await;
    loop {
        revision.mark_unchanged();
        summoned.mark_unchanged();
        // Each answer is a change too, so a full page is followed by the next.
        insist(namespace, "standing rules", || answer(namespace)).await;
        tokio::select! {
            () = change_of(&mut revision) => {}
            () = change_of(&mut summoned) => {}
        }
    }
}

async fn announce(namespace: &Hosted, started: i64) -> Result<(), Refusal> {
    let mut rest = Some(Defined::span_of(DefinitionKind::Schedule));
    while let Some(span) = rest {
        let search = Search::first(PAGE + 1, span.clone());
        let rows = namespace.rows.select::<Defined>(&search).await?;
        rest = rows.get(PAGE).map(|next| span.starting_at(next.key()));
        for row in rows.iter().take(PAGE) {
            if let Definition::Schedule(schedule) = row.definition()
                && schedule.after_start.is_some()
            {
                let schedule = row.name.clone();
                tell(namespace, vec![Command::StartedUp { schedule, started }]).await?;
            }
        }
    }
    Ok(())
}

async fn answer(namespace: &Hosted) -> Result<(), Refusal> {
    let search = Search::first(PAGE, Summons::TABLE.everything());
    for summons in namespace.rows.select::<Summons>(&search).await? {
        let found = match namespace.select(summons.recovery()).await {
            Ok(Command::Recover { new, faults }) => Ok((*new, faults)),
            Ok(_) => unreachable!("a selection is a recovery"),
            Err(refusal) if is_passing(&refusal) => return Err(refusal),
            Err(refusal) => Err(refusal.rejection),
        };
        let selection = Selection {
            schedule: summons.schedule,
            sequence: summons.sequence,
            found,
        };
        tell(namespace, vec![Command::Select(selection.into())]).await?;
    }
    Ok(())
}
