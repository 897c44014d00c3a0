//! The demo's orders, and the workers that stand in for a shop's services.

use std::future::{pending, ready};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use weirgate_api::{
    ApplyOptions, BpmnError, Fault, FaultFilter, Json, LeasedJob, Paging, Start, Variables,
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
const AFTER_OUTAGE: [Order; 4] = [
    ("A-3", 19, "valid"),
    ("A-4", 240, "valid"),
    ("A-5", 75, "expired"),
    (LARGE_ORDER, 1200, "valid"),
];

pub struct Shop {
    client: Client,
    payment_is_down: Arc<AtomicBool>,
}

impl Shop {
    pub async fn open(client: Client) -> Result<Self> {
        let files = FILES.map(|(name, content)| (name.into(), content.into()));
        client.apply(&files, &ApplyOptions::default()).await?;
        Ok(Self {
            client,
            payment_is_down: Arc::new(AtomicBool::new(true)),
        })
    }

    /// Ends only with an error.
    pub async fn work(&self) -> Result<()> {
        let is_down = self.payment_is_down.clone();
        tokio::try_join!(
            self.serve("payment", move |job| charge(
                job,
                is_down.load(Ordering::Relaxed)
            )),
            self.serve("shipping", |job| done(
                json!({"parcel": format!("P-{}", job.id)})
            )),
            self.serve("mail", |_| Ok(None)),
        )?;
        Ok(())
    }

    async fn serve(
        &self,
        queue: &str,
        service: impl Fn(&LeasedJob) -> Outcome + Send + Sync + 'static,
    ) -> Result<()> {
        let worker = Worker::new(&self.client, queue).name(format!("demo-{queue}"));
        let handler = move |work: Work| ready(service(&work.job));
        Ok(worker.run(handler, pending::<()>()).await?)
    }

    /// Gives the faults that the outage of the payment service leaves behind, oldest first.
    pub async fn place_orders(&self) -> Result<Vec<Fault>> {
        self.place(&DURING_OUTAGE).await?;
        let (open, paging) = (FaultFilter::default(), Paging::default());
        let mut faults = Vec::new();
        while faults.len() < DURING_OUTAGE.len() {
            tokio::time::sleep(Duration::from_millis(50)).await;
            faults = self.client.faults(&open, &paging).await?.items;
        }
        faults.sort_by_key(|fault| fault.instance);
        self.payment_is_down.store(false, Ordering::Relaxed);
        self.place(&AFTER_OUTAGE).await?;
        Ok(faults)
    }

    async fn place(&self, orders: &[Order]) -> Result<()> {
        for &(number, total, card) in orders {
            let variables = json!({"orderId": number, "total": total, "card": card});
            let start = Start {
                variables: Json::of(&variables)?.parse()?,
                business_key: Some(number.into()),
                ..Start::default()
            };
            self.client.start_process("order", &start).await?;
        }
        Ok(())
    }
}

fn charge(job: &LeasedJob, is_down: bool) -> Outcome {
    if is_down {
        return Err(Failure::new(
            "PAYMENT_DOWN",
            "the payment service answered 503",
        ));
    }
    // Only a first attempt, so that no order of the tour is faulted by chance.
    if job.attempt == 1 && fastrand::u8(..3) == 0 {
        return Err(Failure::new(
            "PAYMENT_TIMEOUT",
            "the payment service did not answer in time",
        ));
    }
    let order: Variables = job.payload.parse()?;
    if order
        .0
        .get("card")
        .is_some_and(|card| card.text() == r#""expired""#)
    {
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
