import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect } from "@playwright/test";
import { Weirgate } from "./demo";
import { furnish } from "./shop";

export { expect };

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Fails on a serious or critical finding of axe-core, in either theme. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  for (const [colorScheme, runOnly] of [
    ["dark", ["color-contrast"]],
    ["light", undefined],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      (runOnly) => window.axe.run({ runOnly, resultTypes: ["violations"], preload: false }),
      runOnly,
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      `${page.url()}, ${colorScheme}`,
    ).toEqual([]);
  }
}

export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });

export async function confirm(page, name) {
  await button(page.getByRole("dialog"), name).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

export async function signIn(page, server, token = server.token) {
  await expect(await page.request.post(`${server.url}/api/v1/session`, { data: { token } })).toBeOK();
}

export const test = base.extend({
  /** The demo, with more in it. Each test has its own. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern
  shop: async ({}, use) => {
    const server = await new Weirgate().demo("--outage", "24");
    await furnish(server);
    await use(server);
    await server.remove();
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern
  plain: async ({}, use) => {
    const server = await new Weirgate().serve();
    await use(server);
    await server.remove();
  },

  /** The browser logs each refused request. A test that causes some adds their patterns. */
  expectedErrors: [[], { option: true }],

  page: async ({ page, expectedErrors }, use) => {
    const errors = [];
    page.on(
      "console",
      (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
    );
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("dialog", (dialog) => errors.push(`a script ran: ${dialog.message()}`));
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || errors.push(`it loaded ${request.url()}`),
    );
    await use(page);
    await page.close();
    expect(errors.filter((error) => !expectedErrors.some((part) => error.includes(part)))).toEqual([]);
  },
});
