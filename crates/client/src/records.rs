//! The routes of records and events.

use reqwest::Method;
use weirgate_api::{
    AppendedEvents, CloudEvent, CloudEvents, EventFilter, LinkFilter, Page, Paging, Record,
    RecordEvent, RecordFields, RecordLink, RecordName, RecordWrites, WriteOptions, Written,
    WrittenRecords,
};

use crate::{Client, Error};

impl Client {
    pub async fn record(&self, class: &str, id: &str) -> Result<Record, Error> {
        self.transport.get(&["records", class, id])?.json().await
    }

    /// In the order of their ids. A page may be short or empty and still have a `next`.
    pub async fn records(&self, class: &str, paging: &Paging) -> Result<Page<Record>, Error> {
        let call = self.transport.get(&["records", class])?;
        call.query(paging).json().await
    }

    /// Creates the record, or replaces all its fields.
    pub async fn put_record(
        &self,
        class: &str,
        id: &str,
        fields: &RecordFields,
    ) -> Result<Written, Error> {
        let call = self.transport.call(Method::PUT, &["records", class, id])?;
        call.body(fields)?.keyed().json().await
    }

    /// The fields are a JSON merge patch: null removes one.
    pub async fn patch_record(
        &self,
        class: &str,
        id: &str,
        patch: &RecordFields,
    ) -> Result<Written, Error> {
        let call = self
            .transport
            .call(Method::PATCH, &["records", class, id])?;
        call.body(patch)?.keyed().json().await
    }

    pub async fn delete_record(
        &self,
        class: &str,
        id: &str,
        options: &WriteOptions,
    ) -> Result<Written, Error> {
        let call = self
            .transport
            .call(Method::DELETE, &["records", class, id])?;
        call.query(options).keyed().json().await
    }

    /// All of the writes take effect, or none.
    pub async fn write_records(&self, writes: &RecordWrites) -> Result<WrittenRecords, Error> {
        let call = self.transport.post(&["records"], writes)?;
        call.keyed().json().await
    }

    pub async fn links(
        &self,
        class: &str,
        id: &str,
        filter: &LinkFilter,
        paging: &Paging,
    ) -> Result<Page<RecordLink>, Error> {
        let call = self.transport.get(&["records", class, id, "links"])?;
        call.query(filter).query(paging).json().await
    }

    pub async fn link(
        &self,
        from: &RecordName,
        kind: &str,
        to: &RecordName,
        options: &WriteOptions,
    ) -> Result<Written, Error> {
        let call = self
            .transport
            .call(Method::PUT, &link_path(from, kind, to))?;
        call.query(options).keyed().json().await
    }

    pub async fn unlink(
        &self,
        from: &RecordName,
        kind: &str,
        to: &RecordName,
        options: &WriteOptions,
    ) -> Result<Written, Error> {
        let call = self
            .transport
            .call(Method::DELETE, &link_path(from, kind, to))?;
        call.query(options).keyed().json().await
    }

    /// Newest first, as far back as the log goes.
    pub async fn record_history(
        &self,
        class: &str,
        id: &str,
        paging: &Paging,
    ) -> Result<Page<RecordEvent>, Error> {
        let call = self.transport.get(&["records", class, id, "history"])?;
        call.query(paging).json().await
    }

    /// Appends all of the events, or none. One whose source and id are in the log is a duplicate.
    pub async fn publish_events(&self, events: &CloudEvents) -> Result<AppendedEvents, Error> {
        let call = self.transport.post(&["events"], events)?;
        call.keyed().json().await
    }

    /// Oldest first. A page may be short or empty and still have a `next`.
    pub async fn events(
        &self,
        filter: &EventFilter,
        paging: &Paging,
    ) -> Result<Page<CloudEvent>, Error> {
        let call = self.transport.get(&["events"])?;
        call.query(filter).query(paging).json().await
    }

    pub async fn event(&self, position: u64) -> Result<CloudEvent, Error> {
        let call = self.transport.get(&["events", &position.to_string()])?;
        call.json().await
    }
}

fn link_path<'a>(from: &'a RecordName, kind: &'a str, to: &'a RecordName) -> [&'a str; 7] {
    [
        "records",
        &from.class,
        &from.id,
        "links",
        kind,
        &to.class,
        &to.id,
    ]
}
