//! Asking PostgreSQL about its locks and limits. These views take no lock on any table of Weirgate's.

use tokio_postgres::types::Type;

use super::connections::Connections;
use crate::checkup::{Blocker, Room};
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
        let blocker = |row: &tokio_postgres::Row| {
            Ok(Blocker {
                description: row.try_get(0)?,
                ending: row.try_get(1)?,
            })
        };
        rows.iter().map(blocker).collect()
    });
    Ok(blockers.await?)
}
