// Adds to the demo what it lacks, so that every page has something to show.
const DEFINITIONS = `
[queues.invoices]
capacity = 8
rate = "600/1m"

[policies.carrier-outage]
queues = ["shipping"]
when = 'error.code = "CARRIER_BUSY"'
attempts = 20
backoff = "30s"

[policies.bad-address]
queues = ["invoices"]
when = 'error.code = "NO_SUCH_ADDRESS"'
then = { move = "manual-review" }

[searches.payment-outage]
faults = { code = "PAYMENT_DOWN" }

[channels.on-call]
webhook = "http://127.0.0.1:9/page"

[alerts.order-faults]
faults = { process = "order" }
count = 2
within = "1h"

[alerts.slow-invoices]
queues = ["invoices"]
age = "30m"
notify = ["on-call"]

[schedules.nightly-report]
cron = "30 2 * * *"
zone = "Europe/Berlin"
action = { enqueue = "mail" }

[schedules.dunning]
cron = "0 9 * * MON-FRI"
zone = "Europe/Berlin"
action = { enqueue = "mail" }

[schedules.stock-sync]
every = "15m"
action = { enqueue = "mail" }

[blackouts.patch-night]
queues = ["reports"]
weekly = { from = "Sat 20:00", to = "Sun 02:00" }
zone = "Europe/Berlin"

[subscriptions.escalated]
records = "incident"
on = ["update"]
when = 'before.priority != "high" and after.priority = "high"'
action = { enqueue = "mail" }

[subscriptions.crm-sync]
records = "incident"
rate = "1/1h"
action = { enqueue = "mail" }
`;

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

export async function furnish(server) {
  await server.apply("shop.toml", DEFINITIONS);
  await server.enqueue(
    "invoices",
    numbers(40).map((number) => ({
      invoice: `R-${4100 + number}`,
      total: 19.5 * number,
      to: `customer-${number}@example.org`,
    })),
  );
  await server.fail("invoices", 1, {
    code: "SMTP_TIMEOUT",
    message: "no answer from mail.example after 30000 ms",
    target: "mail.example",
  });
  await server.call("POST", "/queues/invoices/pause", { reason: "the ledger is being migrated" });
  const incident = (id, fields) => ({
    class: "incident",
    id: `I-${id}`,
    fields: { title: `Checkout is slow in region ${id}`, ...fields },
  });
  await server.call("POST", "/records", {
    writes: [
      { class: "service", id: "checkout", fields: { owner: "payments" } },
      ...numbers(30).map((id) => ({
        ...incident(id, { priority: "low" }),
        links: { affects: [{ class: "service", id: "checkout" }] },
      })),
      ...numbers(3).map((id) => incident(id, { priority: "high", assignee: "on-call" })),
    ],
  });
}
