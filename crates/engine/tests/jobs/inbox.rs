//! Rows that applications put into the inbox.

use serde_json::json;
use weirgate_engine::inbox::{Arrival, Arrivals};
use weirgate_engine::{Code, Command};

use crate::script::QUEUE;
use crate::subscriptions::at_desk;

#[test]
fn rows_are_taken_in_order_and_only_in_the_epoch_in_which_they_were_read() {
    at_desk(|desk| {
        desk.subscribe("all", json!({}));
        let job = |payload| json!({"enqueue": {"queue": QUEUE, "job": {"payload": payload}}});
        let contents = [
            job(1),
            json!({"write": {"class": "incident", "id": "unknown", "delete": true}}),
            json!("no order"),
            json!({"write": {"class": "incident", "id": "unknown", "patch": {}}}),
            job(2),
            json!({"write": {"class": "incident", "id": "new", "fields": {}}}),
        ];
        let consume = |epoch| {
            let rows = (1..).zip(&contents);
            let rows = rows.map(|(key, content)| Arrival::new(key, &content.to_string()));
            let rows = rows.collect();
            Command::Consume(Arrivals { epoch, rows })
        };
        desk.0.restart(0);
        assert_eq!(desk.0.call(consume(1)).unwrap_err().code, Code::WrongState);
        desk.0.call(consume(2)).unwrap();
        assert_eq!(desk.take(), json!([1, 2, "new"]));
        let codes = desk
            .faults()
            .into_iter()
            .map(|fault| fault.failure.code.to_string());
        assert_eq!(Vec::from_iter(codes), ["INVALID_ARGUMENT", "NOT_FOUND"]);
    });
}
