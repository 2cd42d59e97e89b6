// A file as people save or type it gives what a clean one does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, holds, shows, visit } from "./harness.js";

const CLEAN = `// A comment
#define TWICE(x) \\
    ((x) + (x))
kernel void plain(global int *p) {
    *p = TWICE(p[1]);
}
`;

const withCrlf = (text) => text.replaceAll("\n", "\r\n");
const inChinese = CLEAN.replace("A comment", "内核");

const SAVED = {
  "crlf.cl": Buffer.from(withCrlf(CLEAN)),
  "mark.cl": Buffer.from(`\ufeff${inChinese}`),
  "My Kernel.CL": Buffer.from(`\ufeff${withCrlf(inChinese)}`, "utf16le"),
  "big-endian.cl": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
  "tabs.cl": Buffer.from(CLEAN.replaceAll("    ", "\t").trimEnd()),
  "latin.cl": Buffer.from(CLEAN.replace("A comment", "Café"), "latin1"),
};

async function drop(app, name, buffer) {
  const transferOf = ([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  };
  const dataTransfer = await app.page.evaluateHandle(transferOf, [name, [...buffer]]);
  await app.editor.dispatchEvent("drop", { dataTransfer });
}

test("encodings, line ends, tabs and odd names change no output", async (t) => {
  const app = await visit(t);
  await app.write(CLEAN);
  const clean = await app.outputs();
  for (const [name, bytes] of Object.entries(SAVED)) {
    await app.write("kernel void other(void) {}");
    await drop(app, name, bytes);
    await eventually(async () => assert.deepEqual(await app.outputs(), clean, name));
    assert.equal(await app.page.locator(".problems:visible").count(), 0, name);
  }
});

test("no-break spaces change no output, and curly quotes are named", async (t) => {
  const app = await visit(t);
  await app.write(CLEAN);
  const clean = await app.outputs();
  await app.write("kernel void other(void) {}");
  await app.write(CLEAN.replaceAll(" ", "\u00a0"));
  assert.deepEqual(await app.outputs(), clean);
  await app.write("kernel void k(void) { printf(“hello”); }");
  await shows(app.sources, /curly quote/);
});

test("a dropped file keeps its text, and opens beside the one that was there", async (t) => {
  const app = await visit(t);
  await drop(app, "My Kernel.CL", SAVED["My Kernel.CL"]);
  await holds(app.pane(0), /plain/);
  assert.equal(await app.source(), inChinese);
  await app.button("saxpy.cl").click();
  await holds(app.pane(0), /saxpy/);
});
