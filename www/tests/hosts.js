// Opens pages that are not the playground, and that may use several origins.

import assert from "node:assert/strict";
import { newContext } from "./harness.js";

/** The test fails on an uncaught error. `prepare(page)` runs before the page loads. */
export async function openPage(t, url, { prepare, ...options } = {}) {
  const context = await newContext(options);
  const [faults, requested] = [[], []];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("request", (request) => requested.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await prepare?.(page);
  await page.goto(url);
  return Object.assign(page, { downloads: (pattern) => requested.filter((url) => pattern.test(url)).length });
}

export const exampleIn = (scope, index = 0) => {
  const element = scope.locator("kernel-scope").nth(index);
  return {
    element,
    source: element.getByRole("textbox"),
    output: element.getByRole("region", { name: "Output" }),
    press: (name) => element.getByRole("button", { name, exact: true }).click(),
  };
};
