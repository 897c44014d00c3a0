import { button, card, confirm, expect, expectAccessible, signIn, test } from "./support";

const MARKUP = `<img src=x onerror=alert(1)>'"/%2F?#`;
const inXml = (text) => text.replace(/[<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** It has no diagram section. */
const model = (
  label,
) => `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="d" targetNamespace="test">
  <process id="refund" isExecutable="true" name="${inXml(label)}">
    <startEvent id="begin"/>
    <sequenceFlow id="in" sourceRef="begin" targetRef="pay"/>
    <serviceTask id="pay" name="${inXml(label)}"><extensionElements><zeebe:taskDefinition type="pay"/></extensionElements></serviceTask>
    <sequenceFlow id="out" sourceRef="pay" targetRef="end"/>
    <endEvent id="end"/>
  </process>
</definitions>`;

async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

test("names, payloads and errors stay text, and remedies still find them", async ({ plain, page }) => {
  await plain.enqueue(MARKUP, [{ note: MARKUP }, 2]);
  await plain.fail(MARKUP, 1, { code: MARKUP, message: MARKUP });
  await plain.call("POST", `/queues/${encodeURIComponent(MARKUP)}/pause`, { reason: MARKUP });
  await signIn(page, plain);
  await page.goto(plain.url);
  await button(card(page, "Findings"), "Resume").click();
  await confirm(page, "Resume");
  expect((await plain.get("/pauses")).items).toEqual([]);
  await card(page, "Workers and push targets").getByRole("link", { name: MARKUP }).click();
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(card(page, "Jobs")).toContainText(JSON.stringify(MARKUP));
  await page.getByRole("link", { name: "Hospital" }).first().click();
  await card(page, "Groups").getByRole("link", { name: MARKUP }).click();
  await expect(card(page, "Faults")).toContainText(`${MARKUP} ${MARKUP}`);
  await expect(page.locator("main img")).toHaveCount(0);
});

test.describe(() => {
  test.use({ expectedErrors: ["/apply"] });

  test("a dropped model is checked, laid out and started, and its numbers keep their digits", async ({
    plain,
    page,
  }) => {
    await signIn(page, plain);
    await page.goto(`${plain.url}/processes`);
    await expect(card(page, "Definitions")).toBeVisible();
    await drop(page, "refund.bpmn", model(MARKUP).replace('targetRef="end"', 'targetRef="nowhere"'));
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/refund\.bpmn:6:.*nowhere/);
    await drop(page, "refund.bpmn", model(MARKUP));
    await confirm(page, "Apply 1 change");
    await button(page, "Start").click();
    await page.getByLabel("Variables").fill('{"big": 12345678901234567890123, "price": 1.10, "__proto__": 1}');
    await confirm(page, "Start");
    const element = (id) => page.locator(`[data-element-id="${id}"]`);
    await expect(element("pay")).toHaveClass(/active/);
    await expect(element("pay")).toContainText("<img");
    await expect(element("in")).toHaveClass(/taken/);
    await expect(card(page, "Variables")).toContainText("12345678901234567890123");
    await button(card(page, "Variables"), "Edit").click();
    const editor = page.getByRole("textbox", { name: "Variables" });
    await editor.fill((await editor.inputValue()).replace("890123,", "890124,"));
    await confirm(page, "Set variables");
    const stored = await plain.text("GET", new URL(page.url()).pathname);
    for (const part of ['"big":12345678901234567890124', '"price":1.10', '"__proto__":1'])
      expect(stored).toContain(part);
    await expect(page.locator("main img")).toHaveCount(0);
  });
});

test("a payload of 4 MiB is shown in part, downloaded whole, and replaced from a file", async ({ plain, page }) => {
  const payload = `[${"9007199254740993,".repeat(246_000)}1]`;
  const [job] = await plain.enqueue("large", [payload]);
  await plain.fail("large", 1, { code: "TOO_MUCH" });
  await signIn(page, plain);
  await page.goto(`${plain.url}/jobs/${job}`);
  await expect(card(page, "Payload")).toContainText("This is the start of 3.99 MiB.");
  expect((await page.locator("body").innerText()).length).toBeLessThan(30_000);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect(Buffer.concat(await (await download.createReadStream()).toArray()).toString() === payload).toBe(true);
  await button(page, "Retry").first().click();
  await page
    .getByRole("dialog")
    .getByLabel("Payload")
    .setInputFiles({
      name: "small.json",
      mimeType: "application/json",
      buffer: Buffer.from("\uFEFF[9007199254740993]\r\n"),
    });
  await expect(page.getByRole("textbox", { name: "Payload" })).toBeVisible();
  await confirm(page, "Retry");
  expect(await plain.text("GET", `/jobs/${job}`)).toContain('"payload":[9007199254740993]');
});

test.describe(() => {
  test.use({ expectedErrors: ["net::ERR_", "status of 503"] });

  test("when the server goes away the page says so, and recovers by itself", async ({ plain, page }) => {
    await plain.enqueue("before", [1]);
    await signIn(page, plain);
    await page.goto(`${plain.url}/queues`);
    await expect(page.getByRole("link", { name: "before" })).toBeVisible();
    await plain.stop();
    await expect(page.getByRole("banner").getByRole("alert")).toContainText("The server did not answer");
    await expect(page.getByRole("link", { name: "before" })).toBeVisible();
    await plain.serve();
    await plain.enqueue("after", [1]);
    await expect(page.getByRole("link", { name: "after" })).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
});

test.describe(() => {
  test.use({ expectedErrors: ["status of 401"] });

  test("a token signs in to a cookie that scripts and other sites cannot use", async ({ plain, page, context }) => {
    const response = await page.goto(`${plain.url}/queues?name=mail`);
    expect(response.headers()["content-security-policy"]).toContain(
      "default-src 'none'; script-src 'self'; style-src 'self'",
    );
    await page.getByLabel("Token").fill("wg_wrong");
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toContainText("token");
    await expectAccessible(page);
    await page.getByLabel("Token").fill(plain.token);
    await page.keyboard.press("Enter");
    await expect(page.getByLabel("Find a queue")).toHaveValue("mail");
    expect(await context.cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
    const foreign = await page.request.post(`${plain.url}/api/v1/pause`, { headers: { Origin: "http://127.0.0.1:9" } });
    expect(foreign.status()).toBe(403);
    await button(page, "Sign out").click();
    await expect(page.getByLabel("Token")).toBeVisible();
    expect(await context.cookies()).toEqual([]);
  });

  test("a link works once", async ({ plain, page }) => {
    const { url } = await plain.call("POST", "/sign-in-links");
    await page.goto(url);
    await button(page, "Sign out").click();
    await expect(page.getByLabel("Token")).toBeVisible();
    await page.goto(url);
    await expect(page.getByRole("alert")).toContainText("link");
  });
});

test("the second process of a Latin-1 file gets its own diagram", async ({ plain, page }) => {
  const first = '<process id="other" isExecutable="true"><startEvent id="only"/></process>';
  const file = `<?xml version="1.0" encoding="ISO-8859-1"?>${model("Prüfung").replace("<process", `${first}<process`)}`;
  await plain.apply("two.bpmn", Buffer.from(file, "latin1"));
  const { id } = await plain.call("POST", "/processes/refund/instances");
  await plain.call("POST", `/instances/${id}/suspend`);
  await signIn(page, plain);
  await page.goto(`${plain.url}/instances/${id}`);
  await expect(page.locator('[data-element-id="pay"]')).toHaveText("Prüfung");
  await expect(page.locator('[data-element-id="in"]')).toHaveClass(/taken/);
  // The trace of a suspension names the process, which is no element of the path.
  await expect(page.locator('.taken[data-element-id="end"], .taken [data-element-id="end"]')).toHaveCount(0);
});
