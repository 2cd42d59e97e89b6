// The user's text is never replaced, dropped or hidden without their asking, or an Undo.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { App, eventually, holds, shows, visit } from "./harness.js";

const kernel = (name) => `kernel void ${name}(global int *p) { *p = 1; }`;
const stored = (page) => page.evaluate(() => JSON.stringify(localStorage));
const isStored = (app, pattern) => eventually(async () => assert.match(await stored(app.page), pattern));
const targets = (app) => app.field("Target").evaluateAll((all) => all.map((one) => one.value));

async function anotherTab({ page, site }) {
  const app = new App(await page.context().newPage(), site);
  await app.page.goto(site.url);
  await app.settled();
  return app;
}

async function drop(app, name, text) {
  const transferOf = ([name, text]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    return transfer;
  };
  await app.editor.dispatchEvent("drop", { dataTransfer: await app.page.evaluateHandle(transferOf, [name, text]) });
}

test("a second tab does not bring back older text", async (t) => {
  const first = await visit(t);
  await first.write(kernel("older"));
  await isStored(first, /older/);
  const [reloaded, idle] = [await anotherTab(first), await anotherTab(first)];
  await first.write(kernel("newer"));
  await shows(idle.notices, /Another tab has changed this draft/);
  await idle.field("Target", idle.pane(0)).selectOption("ir");
  await reloaded.page.reload();
  await holds(reloaded.sources, /newer/);
  await reloaded.button("Go back to this tab's text").waitFor();
  for (const { page } of [first, reloaded, idle]) await page.goto("about:blank");
  const later = await anotherTab(first);
  assert.equal(await later.source(), kernel("newer"));
  assert.doesNotMatch(await stored(later.page), /older/);
});

test("a tab keeps the text that was typed in it, but the later edit is the newest draft", async (t) => {
  const first = await visit(t);
  await first.write(kernel("older"));
  await isStored(first, /older/);
  const second = await anotherTab(first);
  await second.write(kernel("newer"));
  await shows(first.notices, /Another tab has changed this draft/);
  await first.page.reload();
  await holds(first.sources, /older/);
  for (const { page } of [second, first]) await page.goto("about:blank");
  assert.equal(await (await anotherTab(first)).source(), kernel("newer"));
});

for (const storages of [["localStorage"], ["localStorage", "sessionStorage"]]) {
  test(`a draft that the first release wrote opens whole from ${storages.join(" and ")}`, async (t) => {
    const frozen = JSON.parse(readFileSync(new URL("draft-format-1.json", import.meta.url), "utf8"));
    const fill = (storage) => `Object.assign(${storage}, ${JSON.stringify(frozen[storage])});`;
    const app = await visit(t, { init: `if (location.host) { ${storages.map(fill).join("")} }` });
    await shows(app.drawer.locator("tbody"), /^0\s+121\s+121\s+121\s+121\s*$/);
    assert.equal(await app.field("Processor", app.pane(1)).inputValue(), "gfx1100");
    const workspacesIn = (storage) => Object.values(storage).map((draft) => JSON.parse(draft).workspace);
    assert.deepEqual(workspacesIn(JSON.parse(await stored(app.page))), workspacesIn(frozen.localStorage));
    assert.equal(await app.source(), workspacesIn(frozen.localStorage)[0].files[0].text);
  });
}

test("drafts are named by what the user wrote, and the browser is asked to keep them", async (t) => {
  const init = () => {
    if (navigator.storage) navigator.storage.persist = async () => (window.asked = (window.asked ?? 0) + 1);
  };
  const app = await visit(t, { init });
  assert.equal(await app.page.evaluate(() => window.asked), undefined);
  await app.write((await app.source()).replace("i < n", "i < n - 7"));
  await app.openExample("Histogram");
  await app.write(kernel("blur"));
  await app.openExample("Division");
  assert.equal(await app.page.evaluate(() => window.asked), 1);
  await app.button("Examples").click();
  await shows(app.page.locator(".draft").last(), /^saxpy\n.*if \(i < n - 7\)/s);
  let question;
  app.page.once("dialog", (dialog) => {
    question = dialog.message();
    dialog.accept();
  });
  await app.button("Delete the draft blur").click();
  assert.match(question, /blur \(1 line.*kernel void blur/s);
});

/** Starts a Shrink whose judge goes quiet once there is a first result, so that it is sure to be under way. */
async function shrinking(t) {
  const init = () => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      const hasResult = /so far/.test(document.querySelector(".status")?.textContent);
      if (message.name !== "meetsGoal" || !hasResult) post.call(this, message);
    };
  };
  const app = await visit(t, { init });
  const source = await app.source();
  await app.button("Shrink").click();
  await app.field("Pattern").fill("st_global");
  await app.button("Shrink", app.drawer).click();
  await shows(app.drawer, /so far/);
  return { app, source };
}

test("text typed during a Shrink stays, and the result is offered", async (t) => {
  const { app } = await shrinking(t);
  await app.editor.press("ControlOrMeta+End");
  await app.page.keyboard.insertText("// typed meanwhile");
  await app.button("Stop").click();
  await shows(app.notices, /Shrunk from.*among your drafts/);
  assert.match(await app.source(), /typed meanwhile/);
  await app.button("Open the result").click();
  await eventually(async () => assert.doesNotMatch(await app.source(), /\/\//));
  await app.button("Undo").click();
  await holds(app.sources, /typed meanwhile/);
});

test("leaving a Shrink, or closing its pane, replaces nothing and loses nothing", async (t) => {
  const leaves = [
    (app) => app.button("Run").click(),
    async (app) => {
      await app.button("Close this pane", app.pane(0)).click();
      await app.button("Stop").click();
    },
  ];
  for (const leave of leaves) {
    const { app, source } = await shrinking(t);
    await leave(app);
    await shows(app.notices, /among your drafts/);
    assert.equal(await app.source(), source);
    await app.button("Examples").click();
    await app.page.locator(".draft .card").click();
    await holds(app.pane(0), /st_global/);
    assert.ok((await app.source()).length < source.length);
  }
});

test("a file that is dropped again replaces its namesake, with an Undo", async (t) => {
  const app = await visit(t);
  await app.write('#include "consts.h"\nkernel void k(global int *p) { *p = VALUE; }');
  await drop(app, "consts.h", "#define VALUE 111");
  await holds(app.pane(0), /111/);
  await drop(app, "consts.h", "#define VALUE 222");
  await holds(app.pane(0), /222/);
  assert.deepEqual(await app.sources.locator(".tab").allInnerTexts(), ["saxpy.cl", "consts.h"]);
  await app.button("Undo").click();
  await holds(app.pane(0), /111/);
});

test("a binary file is refused by name", async (t) => {
  const app = await visit(t);
  await drop(app, "kernel.spv", "\x03\x02\x23\x07\0\0\x01\0");
  await shows(app.notices, /kernel\.spv could not be opened: it is not text/);
  assert.equal(await app.sources.locator(".tab").count(), 1);
});

test("a second source adds panes and takes only those away, and a double click removes no file", async (t) => {
  const app = await visit(t);
  const before = await targets(app);
  await app.button("Open a second source").dblclick();
  assert.deepEqual(await targets(app), [...before, "hsail", "amdgpu"]);
  await app.button("Close the second source").dblclick();
  assert.deepEqual(await targets(app), before);
  assert.deepEqual(await app.sources.locator(".tab:visible").allInnerTexts(), ["saxpy.cl", "saxpy-2.cl"]);
});

test("removing a file moves the panes to a source, not to a header", async (t) => {
  const app = await visit(t);
  await drop(app, "consts.h", "#define VALUE 1");
  await holds(app.sources, /VALUE/);
  await drop(app, "other.cl", kernel("other"));
  await holds(app.pane(0), /other/);
  await app.button("saxpy.cl").click();
  await app.button("Remove this file").click();
  await holds(app.pane(0), /other/);
  assert.equal(await app.source(), kernel("other"));
});
