//! A batch as one call of a stored function, which keeps its plans and needs nothing of the session.
//!
//! The values travel column by column in two flat arrays. `counts` holds the deletes, updates and inserts of each
//! table, which tells the function where each column starts.

use tokio_postgres::types::Type;
use tokio_postgres::{Client, Error};
use weirgate_engine::data::{Cell, Column, TABLES, TableSpec};

use crate::database::Commit;
use crate::schema::columns;

#[derive(Default)]
pub(super) struct Arrays<'a> {
    pub ints: Vec<Option<i64>>,
    pub bytes: Vec<Option<&'a [u8]>>,
}

impl<'a> Arrays<'a> {
    pub fn push_column(&mut self, is_int: bool, cells: impl Iterator<Item = Cell<'a>>) {
        for cell in cells {
            match cell {
                Cell::Int(int) => self.ints.push(Some(int)),
                Cell::Bytes(bytes) => self.bytes.push(Some(bytes)),
                Cell::Null if is_int => self.ints.push(None),
                Cell::Null => self.bytes.push(None),
            }
        }
    }
}

pub(super) fn function_sql() -> String {
    let mut body = String::new();
    for (table, first_count) in TABLES.iter().zip((1..).step_by(3)) {
        let (name, all) = (table.name, columns(table));
        let delete = step(first_count, &all[..1], |keys| {
            format!("DELETE FROM @{name} WHERE key = ANY ({})", keys[0])
        });
        let update = step(first_count + 1, &all, |slices| update_sql(table, &slices));
        let insert = step(first_count + 2, &all, |slices| {
            format!("INSERT INTO @{name} {}", select(&slices))
        });
        let last_count = first_count + 2;
        body += &format!(
            "IF counts[{first_count}:{last_count}] <> '{{0,0,0}}' THEN\n{delete}{update}{insert}END IF;\n"
        );
    }
    format!(
        "CREATE FUNCTION @commit_batch(
             my_epoch int8, old_stamp int8, new_stamp int8, new_head bytea, counts int4[], ints int8[], bytes bytea[]
         ) RETURNS bool LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off
         AS $function$ DECLARE ids int8[]; n int4; i int4 := 0; b int4 := 0; BEGIN
             UPDATE @head SET stamp = new_stamp, body = new_head WHERE key = 0 AND epoch = my_epoch AND stamp = old_stamp;
             IF NOT FOUND THEN RETURN false; END IF;
             {body}
             RETURN true;
         END $function$;"
    )
}

fn select(slices: &[String]) -> String {
    format!("SELECT unnest({})", slices.join("), unnest("))
}

/// An update by a join could be planned as a scan, so both forms find their rows through the key's index alone.
fn update_sql(table: &TableSpec, slices: &[String]) -> String {
    let (name, all) = (table.name, columns(table));
    if !table.id_key {
        let settings: Vec<_> = all[1..]
            .iter()
            .map(|column| format!("{0} = excluded.{0}", column.name()))
            .collect();
        return format!(
            "INSERT INTO @{name} {} ON CONFLICT (key) DO UPDATE SET {}",
            select(slices),
            settings.join(", ")
        );
    }
    // This form writes less, but needs keys of one width: `width_bucket` then finds a position by bisection.
    let settings: Vec<_> = positions(&all)
        .skip(1)
        .map(|(column, array, start)| {
            format!(
                "{} = {array}[{start} + width_bucket(key, ids)]",
                column.name()
            )
        })
        .collect();
    format!(
        "ids := {}; UPDATE @{name} SET {} WHERE key = ANY (ids)",
        slices[0],
        settings.join(", ")
    )
}

/// Each column, its array, and the position before its first value.
fn positions(columns: &[Column]) -> impl Iterator<Item = (Column, &'static str, String)> {
    columns.iter().enumerate().map(|(index, column)| {
        let (array, offset) = if is_int(column) {
            ("ints", 'i')
        } else {
            ("bytes", 'b')
        };
        let before = columns[..index]
            .iter()
            .filter(|other| is_int(other) == is_int(column))
            .count();
        (*column, array, format!("{offset} + {before} * n"))
    })
}

fn is_int(column: &Column) -> bool {
    matches!(column, Column::Int(_))
}

/// Runs `statement` on the next `counts[count]` values of each column, if there are any.
fn step(count: usize, columns: &[Column], statement: impl Fn(Vec<String>) -> String) -> String {
    let ints = columns.iter().filter(|column| is_int(column)).count();
    let bytes = columns.len() - ints;
    let slices =
        positions(columns).map(|(_, array, start)| format!("{array}[{start} + 1 : {start} + n]"));
    let statement = statement(slices.collect());
    format!(
        "n := counts[{count}]; IF n > 0 THEN {statement}; i := i + {ints} * n; b := b + {bytes} * n; END IF;\n"
    )
}

/// False when the fence did not hold.
pub(super) async fn run(client: &Client, schema: &str, commit: &Commit) -> Result<bool, Error> {
    let changes: Vec<_> = TABLES
        .iter()
        .map(|table| {
            commit
                .tables
                .iter()
                .find(|changes| changes.table.name == table.name)
        })
        .collect();
    let (mut bodies, mut ends) = (Vec::new(), vec![0]);
    for (_, record) in changes
        .iter()
        .flatten()
        .flat_map(|changes| changes.updates.iter().chain(&changes.inserts))
    {
        record.write_body(&mut bodies);
        ends.push(bodies.len());
    }
    let mut bodies = ends
        .windows(2)
        .map(|ends| Cell::Bytes(&bodies[ends[0]..ends[1]]));
    let (mut counts, mut arrays) = (Vec::new(), Arrays::default());
    for changes in changes {
        let Some(changes) = changes else {
            counts.extend([0; 3]);
            continue;
        };
        let table = changes.table;
        counts.push(changes.deletes.len() as i32);
        arrays.push_column(table.id_key, changes.deletes.iter().map(Cell::from));
        for rows in [&changes.updates, &changes.inserts] {
            counts.push(rows.len() as i32);
            arrays.push_column(table.id_key, rows.iter().map(|(key, _)| key.into()));
            for (index, column) in table.columns.iter().enumerate() {
                arrays.push_column(
                    is_int(column),
                    rows.iter().map(|(_, record)| record.column(index)),
                );
            }
            arrays.push_column(false, bodies.by_ref().take(rows.len()));
        }
    }
    // A database that is set to answer before its commits are on disk must not do so for this one.
    let sql = format!(
        "SELECT {schema}.commit_batch($1, $2, $3, $4, $5, $6, $7), \
         CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
    );
    let parameters = [
        (&commit.fence.epoch as _, Type::INT8),
        (&commit.fence.stamp as _, Type::INT8),
        (&commit.new_stamp as _, Type::INT8),
        (&commit.head as _, Type::BYTEA),
        (&counts as _, Type::INT4_ARRAY),
        (&arrays.ints as _, Type::INT8_ARRAY),
        (&arrays.bytes as _, Type::BYTEA_ARRAY),
    ];
    client.query_typed(&sql, &parameters).await?[0].try_get(0)
}
