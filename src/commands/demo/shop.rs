//! The demo's orders, and the workers that stand in for a shop's services.

use std::future::{pending, ready};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use weirgate_api::{
    ApplyOptions, BpmnError, Fault, FaultFilter, Grouping, JobError, Json, LeasedJob, NewInstance,
    Paging, Starts, Variables,
};
use weirgate_client::{Client, Failure, Outcome, Work, Worker};

const FILES: [(&str, &[u8]); 2] = [
    (
        "order.bpmn",
        include_bytes!("../../../examples/order/order.bpmn"),
    ),
    (
        "queues.toml",
        include_bytes!("../../../examples/order/queues.toml"),
    ),
];

/// The order that is large enough to wait for approval.
pub const LARGE_ORDER: &str = "A-6";

/// The number, the total and the card of an order.
type Order = (&'static str, u32, &'static str);

const DURING_OUTAGE: [Order; 2] = [("A-1", 120, "valid"), ("A-2", 35, "expired")];
/// Such an order needs no charge, so an outage stops it only at its shipping.
const PREPAID: &str = "prepaid";
const AFTER_OUTAGE: [Order; 4] = [
    ("A-3", 19, "valid"),
    ("A-4", 240, "valid"),
    ("A-5", 75, "expired"),
    (LARGE_ORDER, 1200, "valid"),
];

pub struct Shop {
    client: Client,
    is_cut_off: Arc<AtomicBool>,
}

impl Shop {
    pub async fn open(client: Client) -> Result<Self> {
        let files = FILES.map(|(name, content)| (name.into(), content.into()));
        client.apply(&files, &ApplyOptions::default()).await?;
        Ok(Self {
            client,
            is_cut_off: Arc::new(AtomicBool::new(true)),
        })
    }

    /// Ends only with an error.
    pub async fn work(&self) -> Result<()> {
        tokio::try_join!(
            self.serve("payment", charge),
            self.serve("shipping", ship),
            self.serve("mail", |_, _| Ok(None)),
        )?;
        Ok(())
    }

    async fn serve(
        &self,
        queue: &str,
        service: impl Fn(&LeasedJob, bool) -> Outcome + Send + Sync + 'static,
    ) -> Result<()> {
        let worker = Worker::new(&self.client, queue).name(format!("demo-{queue}"));
        let is_cut_off = self.is_cut_off.clone();
        let handler =
            move |work: Work| ready(service(&work.job, is_cut_off.load(Ordering::Relaxed)));
        Ok(worker
            .concurrency(200)
            .run(handler, pending::<()>())
            .await?)
    }

    /// Gives the faults that the outage of the payment service leaves behind, oldest first.
    pub async fn place_orders(&self) -> Result<Vec<Fault>> {
        self.place(DURING_OUTAGE).await?;
        self.end_outage_after(DURING_OUTAGE.len() as u64).await?;
        let (open, paging) = (FaultFilter::default(), Paging::default());
        let mut faults = self.client.faults(&open, &paging).await?.items;
        faults.sort_by_key(|fault| fault.instance);
        self.place(AFTER_OUTAGE).await?;
        Ok(faults)
    }

    pub async fn suffer_outage(&self, orders: u32) -> Result<()> {
        let card = |number| if number % 4 == 0 { PREPAID } else { "valid" };
        let order = |number| (format!("C-{number}"), 10 + number % 500, card(number));
        self.place((1..=orders).map(order)).await?;
        self.end_outage_after(orders.into()).await
    }

    async fn end_outage_after(&self, faults: u64) -> Result<()> {
        let (open, grouping) = (FaultFilter::default(), Grouping::default());
        while self.client.fault_groups(&open, &grouping).await?.total < faults {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        self.is_cut_off.store(false, Ordering::Relaxed);
        Ok(())
    }

    async fn place(
        &self,
        orders: impl IntoIterator<Item = (impl Into<String>, u32, &str)>,
    ) -> Result<()> {
        let mut instances = Vec::new();
        for (number, total, card) in orders {
            let number = number.into();
            let variables = json!({"orderId": number, "total": total, "card": card});
            instances.push(NewInstance {
                process: "order".into(),
                version: None,
                variables: Json::of(&variables)?.parse()?,
                business_key: Some(number),
                traceparent: None,
            });
        }
        for instances in instances.chunks(1000) {
            self.client
                .start_batch(&Starts {
                    instances: instances.into(),
                })
                .await?;
        }
        Ok(())
    }
}

fn failed(code: &str, host: &str, message: String) -> Outcome {
    Err(Failure::Error(JobError {
        code: Some(code.into()),
        message,
        target: Some(host.into()),
        ..JobError::default()
    }))
}

fn ship(job: &LeasedJob, is_cut_off: bool) -> Outcome {
    if is_cut_off {
        let waited = fastrand::u16(2000..2100);
        return failed(
            "CARRIER_UNREACHABLE",
            "carrier.example",
            format!("no connection after {waited} ms"),
        );
    }
    done(json!({"parcel": format!("P-{}", job.id)}))
}

fn charge(job: &LeasedJob, is_cut_off: bool) -> Outcome {
    let order: Variables = job.payload.parse()?;
    let card = order
        .0
        .get("card")
        .and_then(|card| card.parse::<&str>().ok());
    if card == Some(PREPAID) {
        return Ok(None);
    }
    if is_cut_off {
        let request = fastrand::u32(..);
        return failed(
            "PAYMENT_DOWN",
            "pay.example",
            format!("the payment service answered 503 to request {request:08x}"),
        );
    }
    // Only a first attempt, so that no order of the tour is faulted by chance.
    if job.attempt == 1 && fastrand::u8(..3) == 0 {
        return Err(Failure::new(
            "PAYMENT_TIMEOUT",
            "the payment service did not answer in time",
        ));
    }
    if card == Some("expired") {
        return Err(Failure::Bpmn(BpmnError {
            code: "CARD_DECLINED".into(),
            message: "the card has expired".into(),
            ..BpmnError::default()
        }));
    }
    done(json!({"receipt": format!("R-{}", job.id)}))
}

fn done(variables: serde_json::Value) -> Outcome {
    Ok(Some(Json::of(&variables)?))
}
