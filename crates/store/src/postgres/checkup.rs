//! Asking PostgreSQL about its locks, limits and settings. These views take no lock on any table of Weirgate's.

use tokio_postgres::types::Type;
use tokio_postgres::{Error, Row};

use super::connections::Connections;
use crate::checkup::{Blocker, Condition, OldSnapshot, Room, Standbys};
use crate::error::Result;

/// A superuser is bound by the first limit alone. Background processes have no user or no database.
const LIMITS: &str = "
    WITH me AS (SELECT * FROM pg_roles WHERE rolname = session_user),
         clients AS (SELECT * FROM pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL)
    SELECT setting, most::int8, greatest(taken - $1, 0)::int8 AS others FROM (
        SELECT 'max_connections', current_setting('max_connections')::int, (SELECT count(*) FROM clients)
            + CASE WHEN rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::int END FROM me
        UNION ALL
        SELECT format('the CONNECTION LIMIT of role %I', rolname), rolconnlimit,
            (SELECT count(*) FROM clients WHERE usename = rolname) FROM me WHERE NOT rolsuper
        UNION ALL
        SELECT format('the CONNECTION LIMIT of database %I', base.datname), datconnlimit,
            (SELECT count(*) FROM clients WHERE datid = base.oid)
            FROM me, pg_database AS base WHERE NOT rolsuper AND base.datname = current_database()
    ) AS limits (setting, most, taken) WHERE most >= 0 ORDER BY most - greatest(taken - $1, 0) LIMIT 1";

/// A prepared transaction has no process: it blocks as number 0, and its locks share a virtual transaction.
const BLOCKERS: &str = "
    WITH RECURSIVE blocking (pid) AS (
        SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE wait_event_type = 'Lock'
            AND datname = current_database() AND application_name = current_setting('application_name')
        UNION SELECT unnest(pg_blocking_pids(pid)) FROM blocking
    )
    SELECT concat('connection ', pid, ' of user ', usename, ', application ' || nullif(application_name, ''),
                  ', from ' || host(client_addr), ', ' || state, ', begun ' || date_trunc('second', xact_start)),
           format('SELECT pg_terminate_backend(%s)', pid)
        FROM blocking JOIN pg_stat_activity USING (pid) WHERE cardinality(pg_blocking_pids(pid)) = 0
    UNION ALL
    SELECT format('the prepared transaction %L of user %s, begun %s', gid, owner, date_trunc('second', prepared)),
           format('ROLLBACK PREPARED %L', gid)
        FROM pg_prepared_xacts WHERE 0 IN (SELECT pid FROM blocking) AND database = current_database() AND EXISTS (
            SELECT FROM pg_locks AS own JOIN pg_locks AS held USING (virtualtransaction)
                JOIN pg_class ON pg_class.oid = held.relation
            WHERE own.transactionid = transaction AND own.pid IS NULL
                AND relnamespace::regnamespace::text LIKE 'weirgate%')
    LIMIT 10";

const SETTINGS: &str = "
    SELECT array(SELECT name FROM unnest('{fsync,full_page_writes,synchronous_commit,autovacuum,track_counts}'::text[])
                 AS name WHERE current_setting(name) = 'off'),
           (SELECT count(*) FROM pg_stat_replication),
           current_setting('synchronous_standby_names'), current_setting('synchronous_commit'),
           (SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND usename = session_user
                AND datname = current_database() AND query_start < now() - interval '1s')";

/// A standby's feedback shows as a session of no database. Vacuum's own snapshot holds nothing back.
const OLDEST_SNAPSHOT: &str = "
    WITH holders (description, ending, begun, transactions) AS (
        SELECT concat('connection ', pid, ' of user ', usename, ', application ' || nullif(application_name, ''),
                      ', from ' || host(client_addr), ', ' || state),
               format('SELECT pg_terminate_backend(%s)', pid), xact_start, greatest(age(backend_xmin), age(backend_xid))
            FROM pg_stat_activity WHERE coalesce(datname = current_database(), true) AND usesysid IS NOT NULL
                AND pid <> pg_backend_pid() AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
        UNION ALL
        SELECT format('the prepared transaction %L of user %s', gid, owner), format('ROLLBACK PREPARED %L', gid),
               prepared, age(transaction) FROM pg_prepared_xacts WHERE database = current_database()
        UNION ALL
        SELECT format('the replication slot %s', slot_name), format('SELECT pg_drop_replication_slot(%L)', slot_name),
               NULL, age(xmin) FROM pg_replication_slots
    )
    SELECT description, ending, extract(epoch FROM now() - begun)::int8, transactions::int8,
           (SELECT coalesce(sum(pg_stat_get_dead_tuples(oid)), 0)::int8 FROM pg_class
                WHERE relkind = 'r' AND relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname LIKE 'weirgate%'))
        FROM (SELECT * FROM holders WHERE transactions > 0 ORDER BY transactions DESC, begun LIMIT 1) AS oldest";

pub(super) async fn condition(connections: &Connections, are_in_url: bool) -> Result<Condition> {
    let condition = connections.call(async |client| {
        let settings = client.query_typed(SETTINGS, &[]).await?.remove(0);
        let old_snapshot = match client.query_typed(OLDEST_SNAPSHOT, &[]).await?.first() {
            Some(row) => Some(OldSnapshot {
                holder: blocker(row)?,
                seconds: row.try_get(2)?,
                transactions: row.try_get(3)?,
                dead_rows: row.try_get(4)?,
            }),
            None => None,
        };
        Ok(Condition {
            settings_off: settings.try_get(0)?,
            standbys: Some(Standbys {
                connected: settings.try_get(1)?,
                are_in_url,
                synchronous: settings.try_get(2)?,
                commit_level: settings.try_get(3)?,
                waiting_commits: settings.try_get(4)?,
            }),
            old_snapshot,
        })
    });
    Ok(condition.await?)
}

fn blocker(row: &Row) -> Result<Blocker, Error> {
    Ok(Blocker {
        description: row.try_get(0)?,
        ending: row.try_get(1)?,
    })
}

/// `own` is how many connections this server has open.
pub(super) async fn room(connections: &Connections, own: i64) -> Result<Room> {
    let room = connections.call(async |client| {
        let rows = client.query_typed(LIMITS, &[(&own, Type::INT8)]).await?;
        Ok(Room::Connections {
            setting: rows[0].try_get(0)?,
            limit: rows[0].try_get(1)?,
            others: rows[0].try_get(2)?,
        })
    });
    Ok(room.await?)
}

pub(super) async fn blockers(connections: &Connections) -> Result<Vec<Blocker>> {
    let blockers = connections.call(async |client| {
        let rows = client.query_typed(BLOCKERS, &[]).await?;
        rows.iter().map(blocker).collect()
    });
    Ok(blockers.await?)
}
