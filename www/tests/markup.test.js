// Text from a link stays text, wherever it is shown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { holds, kernelscope, shows, visit } from "./harness.js";

const MARKUP = "<img src=x id=injected>";
const AS_TEXT = /<img src=x/;

async function assertHarmless(page) {
  assert.equal(await page.locator("#injected").count(), 0);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  assert.match(policy, /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
}

test("in a source, its symbols, a note and a graph", async (t) => {
  const source = `define spir_kernel void @"${MARKUP}"(ptr addrspace(1) %"${MARKUP}") {\n  ret void\n}\n`;
  const app = await visit(t, {
    hash: new URL(kernelscope(["link", "-", "--target", "ir", "--note", MARKUP, "--global", "1"], source)).hash,
  });
  await holds(app.sources, AS_TEXT);
  await app.field("View", app.pane(0)).selectOption("flow");
  await app.page.getByRole("img", { name: /^Flow graph/ }).waitFor();
  await shows(app.drawer, AS_TEXT);
  await shows(app.notices, AS_TEXT);
  await assertHarmless(app.page);
});

test("in a file's name, a diagnostic and the embed", async (t) => {
  const sender = await visit(t);
  sender.page.once("dialog", (dialog) => dialog.accept(MARKUP));
  await sender.button("Rename this file").click();
  await sender.write(`#error ${MARKUP}\n`);
  const { hash } = new URL(await sender.share());

  const { page, site, sources } = await visit(t, { hash });
  await shows(sources.locator(".tabs").first(), AS_TEXT);
  await shows(page.locator(".problems"), AS_TEXT);
  await assertHarmless(page);

  await page.goto(`${site.url}embed.html${hash}`);
  await shows(page.getByRole("region", { name: "Output" }), /<img src=x id=injected>:1.*error: .*<img src=x/);
  await assertHarmless(page);
});
