// What an operator does at 3 a.m.
import { Weirgate } from "./demo";
import { button, card, confirm, expect, expectAccessible, signIn, test } from "./support";

test("the demo's link signs in, and its failing payments are recovered at a pace", async ({ page }) => {
  const demo = await new Weirgate().demo();
  try {
    await page.goto(demo.link);
    await expect(card(page, "Findings")).toContainText("faults");
    expect(page.url()).not.toContain("sign-in");
    await button(card(page, "What is failing").getByRole("row", { name: /PAYMENT_DOWN/ }), "Recover").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Pace").fill("1/2s");
    await expect(dialog).toContainText(/2 faults, at 1\/2s\. It finishes/);
    await expectAccessible(page);
    await confirm(page, "Retry 2 faults");
    await expect(page).toHaveURL(/\/recoveries\/\d+$/);
    await expect(page.getByText("2 of 2")).toBeVisible();
    await expect(page.getByText("Finished", { exact: true })).toBeVisible();
    const [recovery] = (await demo.get("/recoveries")).items;
    expect(recovery).toMatchObject({ done: 2, failed_again: 0, rate: "1/2s", by: "admin" });
    await page.getByRole("link", { name: "Dashboard" }).click();
    await expect(card(page, "What is failing")).toContainText("No fault is open.");
  } finally {
    await page.close();
    await demo.remove();
  }
});

test("an instance is found by its key, and repaired from its trace", async ({ shop, page }) => {
  await signIn(page, shop);
  await page.goto(shop.url);
  await expect(card(page, "Findings")).toBeVisible();
  await page.keyboard.press("/");
  await page.keyboard.type("C-1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Instance C-1");
  const element = (id) => page.locator(`[data-element-id="${id}"]`);
  await expect(element("charge")).toHaveClass(/faulted/);
  await expect(element("large-cleared")).toHaveClass(/taken/);
  await expect(element("large-approval")).not.toHaveClass(/taken/);
  await button(card(page, "Open faults"), "Retry").click();
  await page.getByLabel("Variables to set first").fill('{"card": "prepaid"}');
  await confirm(page, "Retry");
  await expect(element("shipped")).toHaveClass(/taken/);
  await expect(card(page, "Timeline").getByRole("row", { name: /Charge the card/ })).toContainText(
    /Faulted.*Retried.*Completed/,
  );
  await expect(card(page, "Variables")).toContainText('"prepaid"');
});

test("a pause is ended from its finding", async ({ shop, page }) => {
  await signIn(page, shop);
  await page.goto(shop.url);
  const finding = card(page, "Findings").getByRole("listitem").filter({ hasText: "the ledger is being migrated" });
  await button(finding, "Resume").click();
  await expect(page.getByRole("dialog")).toContainText("39 waiting jobs");
  await confirm(page, "Resume");
  await expect(finding).toHaveCount(0);
  expect((await shop.get("/pauses")).items).toEqual([]);
});

test("a blackout and a schedule are added, with their times shown first", async ({ plain, page }) => {
  await signIn(page, plain);
  await page.goto(`${plain.url}/calendar?from=2040-01-02`);
  const dialog = page.getByRole("dialog");
  await button(page, "New blackout").click();
  await dialog.getByLabel("Name").fill("backups");
  await dialog.getByLabel("Every week from").fill("Tue 03:00");
  await dialog.getByLabel("Every week to").fill("Tue 05:00");
  await dialog.getByLabel("Queues").fill('mail, "a,b"');
  await expect(dialog.getByRole("listitem").first()).toHaveText(/^Tue.*03:00.*05:00$/);
  await expectAccessible(page);
  await confirm(page, "Save");
  await expect(button(page, "backups")).toHaveAttribute("title", "Tue 3 Jan, 03:00 to Tue 3 Jan, 05:00");
  expect((await plain.get("/blackouts/backups")).settings).toEqual({
    queues: ["mail", "a,b"],
    weekly: { from: "Tue 03:00", to: "Tue 05:00" },
    zone: "Europe/Berlin",
  });

  await button(page, "New schedule").click();
  await dialog.getByLabel("Name").fill("report");
  await dialog.getByLabel("Cron", { exact: true }).fill("15 7 * * MON-FRI");
  await expect(dialog.getByRole("listitem").first()).toContainText("07:15");
  await dialog.getByLabel("Queue").fill("reports");
  await confirm(page, "Save");
  await expect(button(page, "07:15 report")).toHaveCount(5);
});

test("a lagging subscription is skipped forward, and its criteria are tried while typed", async ({ shop, page }) => {
  await signIn(page, shop);
  await page.goto(`${shop.url}/subscriptions`);
  await page.getByRole("link", { name: "crm-sync" }).click();
  await button(card(page, "Watermark"), "Skip forward").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("32 matches will never be acted on");
  await confirm(page, "Skip 32 matches");
  await expect(page.getByText("Caught up")).toBeVisible();
  expect(await shop.get("/subscriptions/crm-sync")).toMatchObject({ matches: 1, lag: { events: 0 } });

  await button(page, "Edit").click();
  await expect(dialog).toContainText("33 matches");
  await dialog.getByLabel("Criteria").fill('after.priority = "high"');
  await expect(dialog).toContainText(/^.*\D3 matches/);
  await confirm(page, "Save");
  expect((await shop.get("/subscriptions/crm-sync")).settings).toMatchObject({
    when: 'after.priority = "high"',
    rate: "1/1h",
  });
});

test("the hospital drills down, keeps its filter in the address, and aborts only what it counted", async ({
  shop,
  page,
}) => {
  await signIn(page, shop);
  await page.goto(`${shop.url}/faults?category=needs_recovery`);
  await button(page, "Recover 25 faults").click();
  await expect(button(page, "Retry 25 faults")).toBeEnabled();
  await page.keyboard.press("Escape");
  await page.getByLabel("Group by").selectOption("target");
  await card(page, "Groups").getByRole("link", { name: "carrier.example" }).click();
  await page.reload();
  await expect(card(page, "Faults").getByRole("link", { name: /at ship$/ })).toHaveCount(6);
  await button(page, "Save this search").click();
  await page.getByRole("dialog").getByLabel("Name").fill("carrier");
  await confirm(page, "Save");
  expect((await shop.get("/searches/carrier")).settings.faults).toMatchObject({ target: "carrier.example" });
  await button(page, "Abort").click();
  await confirm(page, "Abort 6 faults");
  await expect(page.getByText("6 of 6")).toBeVisible();
  expect((await shop.get("/processes/order")).counts).toMatchObject({ cancelled: 6, faulted: 18 });
});

test("editors change what was edited, and leave the rest", async ({ shop, page }) => {
  await signIn(page, shop);
  await page.goto(`${shop.url}/queues/invoices`);
  await button(page, "Limits and settings").click();
  await page.getByLabel("Capacity").fill("3");
  await page.getByLabel("Rate").fill("");
  await confirm(page, "Save");
  const stated = async (name) => (await shop.get("/definitions")).items.find((item) => item.name === name).definition;
  expect(await stated("invoices")).toEqual({ capacity: 3 });

  for (const [address, name, label, change, meanwhile] of [
    ["/policies", "bad-address", "Attempts", { attempts: 7 }, { backoff: "9s" }],
    ["/alerts", "order-faults", "At so many", { count: 7 }, { within: "2h" }],
  ]) {
    const before = await stated(name);
    await page.goto(shop.url + address);
    await button(page.getByRole("row", { name }), "Edit").click();
    await page.getByLabel(label).fill("7");
    await shop.call("PUT", `${address}/${name}`, { ...before, ...meanwhile });
    await expectAccessible(page);
    await confirm(page, "Save");
    expect(await stated(name)).toEqual({ ...before, ...meanwhile, ...change });
    await expect(button(page.getByRole("row", { name }), "Edit")).toBeFocused();
  }
});

test("the dashboard shows all namespaces, and an id leads into its own", async ({ plain, page }) => {
  await plain.call("PUT", "/namespaces/eu");
  const [job] = await plain.enqueue("mail", [1], "?namespace=eu");
  await plain.call("POST", "/queues/mail/pause?namespace=eu");
  await signIn(page, plain);
  await page.goto(plain.url);
  await expect(card(page, "Findings")).toContainText("Other namespaces have");
  await page.getByLabel("Namespace").selectOption("All namespaces");
  await button(card(page, "Findings"), "Resume").click();
  await confirm(page, "Resume");
  expect((await plain.get("/pauses?namespace=eu")).items).toEqual([]);
  await page.goto(`${plain.url}/search?q=${job}`);
  await expect(page).toHaveURL(`${plain.url}/jobs/${job}?namespace=eu`);
  await expect(card(page, "Why is this waiting?")).toContainText("No worker");
});

test("a new token is shown once, and a viewer's buttons are greyed out", async ({ plain, page }) => {
  await signIn(page, plain);
  await page.goto(`${plain.url}/tokens`);
  await button(page, "New token").click();
  await page.getByLabel("Name", { exact: true }).fill("night-shift");
  await button(page, "Make the token").click();
  await signIn(page, plain, await page.getByRole("dialog").getByText(/^wg_/).innerText());
  await page.goto(plain.url);
  await expect(page.getByRole("banner")).toContainText("night-shift");
  await expect(card(page, "Findings")).toContainText("nothing wrong");
  await expect(button(page, "Pause")).toBeDisabled();
});

test("a node is drained and enabled, and its failover is listed", async ({ page }) => {
  const store = ["--store", process.env.WEIRGATE_TEST_POSTGRES];
  const first = await new Weirgate().serve(...store);
  const second = await new Weirgate().serve(...store);
  try {
    await signIn(page, second);
    await page.goto(`${second.url}/nodes`);
    const roles = card(page, "Namespaces").getByRole("row", { name: /^default/ });
    await expect(roles).toContainText("Standby");
    const owner = card(page, "Nodes").getByRole("row", { name: (await first.get("/namespaces/default")).owner });
    await button(owner, "Drain").click();
    await confirm(page, "Drain");
    await expect(card(page, "Failovers")).toContainText("Drained");
    await expectAccessible(page);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/cluster.png` });
    await button(owner, "Enable").click();
    await confirm(page, "Enable");
    await expect(roles).toContainText("Standby");
  } finally {
    await page.close();
    await Promise.all([first.remove(), second.remove()]);
  }
});
