// With SCREENSHOTS set to a folder, it also keeps a picture of each page there.
import { card, expect, expectAccessible, signIn, test } from "./support";

async function addresses(shop) {
  const [fault] = (await shop.get("/faults?code=PAYMENT_DOWN")).items;
  const [{ job }] = (await shop.get("/faults?queue=invoices")).items;
  const recovery = await shop.call("POST", "/recoveries", { filter: { queue: "shipping" }, rate: "1/10m" });
  return {
    "/": "PAYMENT_DOWN",
    "/queues": "invoices",
    "/queues/invoices": "customer-40@example.org",
    "/jobs": "invoices",
    [`/jobs/${job}`]: "SMTP_TIMEOUT",
    "/processes": "Order",
    "/processes/order": "Tell the",
    "/instances": "C-24",
    [`/instances/${fault.instance}`]: "Tell the",
    "/faults": "CARRIER_UNREACHABLE",
    [`/faults/${fault.id}`]: "pay.example",
    "/recoveries": "Retry queue shipping",
    [`/recoveries/${recovery.id}`]: "1/10m",
    "/searches": "payment-outage",
    "/policies": "Move to manual-review",
    "/alerts": "slow-invoices",
    "/subscriptions": "crm-sync",
    "/subscriptions/crm-sync": "incident records",
    "/records": "I-30",
    "/records/incident/I-1": "assignee",
    "/events": "I-1",
    "/calendar": "09:00 dunning",
    "/audit": "the ledger is being migrated",
    "/nodes": "Active",
    "/tokens": "admin",
    "/settings": "listen",
    "/search?q=nothing-has-this-key": "Nothing has that id",
    "/nowhere": "No such page",
  };
}

test.use({ expectedErrors: ["/why/nothing-has-this-key"] });

test("every page shows its data, passes axe-core, and fits a tablet", async ({ shop, page }) => {
  await signIn(page, shop);
  for (const [address, shown] of Object.entries(await addresses(shop))) {
    await page.setViewportSize({ width: 1360, height: 900 });
    await page.goto(shop.url + address);
    await expect(page.getByRole("main")).toContainText(shown);
    await expect(page.locator(".loading, .problem")).toHaveCount(0);
    await expectAccessible(page);
    const keep = (look) =>
      process.env.SCREENSHOTS &&
      page.screenshot({
        path: `${process.env.SCREENSHOTS}/${look}${address.replace(/\d+/g, "n").replace(/\W/g, "-")}.png`,
        fullPage: true,
      });
    await keep("desktop");
    await page.setViewportSize({ width: 768, height: 1024 });
    await page.emulateMedia({ colorScheme: "dark" });
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), address)
      .toBeLessThanOrEqual(768);
    await keep("tablet");
  }
});

test("an empty server says what to do next", async ({ plain, page }) => {
  await signIn(page, plain);
  await page.goto(plain.url);
  await expect(card(page, "Findings")).toContainText("nothing wrong");
  await page.getByRole("link", { name: "Processes" }).click();
  await expect(page.getByRole("main")).toContainText("Drop a BPMN file");
  await page.getByRole("button", { name: /^Theme/ }).dblclick();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(13, 18, 23)");
});
