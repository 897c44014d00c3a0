//! Another client of the server's database.

use tokio::runtime::Runtime;
use tokio_postgres::{Client, NoTls, SimpleQueryMessage};

pub struct Session(Runtime, Client);

impl Session {
    pub fn on(url: &str) -> Self {
        let runtime = Runtime::new().unwrap();
        let url = format!("{url}?application_name=nightly-export");
        let (client, connection) = runtime
            .block_on(tokio_postgres::connect(&url, NoTls))
            .unwrap();
        runtime.spawn(connection);
        Self(runtime, client)
    }

    /// Gives the last value that the statements select.
    #[track_caller]
    pub fn run(&self, sql: &str) -> String {
        let messages = self.0.block_on(self.1.simple_query(sql)).unwrap();
        let value = messages.iter().rev().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0),
            _ => None,
        });
        value.unwrap_or_default().into()
    }

    /// Gives the database's objection.
    #[track_caller]
    pub fn refused(&self, sql: &str) -> String {
        let error = self.0.block_on(self.1.simple_query(sql)).expect_err(sql);
        error.as_db_error().unwrap().message().into()
    }

    /// Runs `body` whenever a row of the default namespace's table is written.
    pub fn on_each_write(&self, table: &str, body: &str) {
        self.run(&format!(
            "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body}; RETURN NEW; END $$;
             CREATE TRIGGER meddle BEFORE INSERT OR UPDATE ON weirgate_ns1.{table} FOR EACH ROW EXECUTE FUNCTION meddle()"
        ));
    }

    pub fn stop_meddling(&self) {
        self.run("DROP FUNCTION meddle CASCADE");
    }
}
